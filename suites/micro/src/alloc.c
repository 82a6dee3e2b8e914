/* The heap: allocating many blocks before freeing them all, and freeing each at once. */
#include "micro.h"

enum { MOST_HELD_BYTES = 4 << 20 };

/* Called through pointers, or the compiler would drop each pair. */
static void *(*volatile allocate)(size_t) = malloc;
static void (*volatile release)(void *) = free;

static char *touched_block(void)
{
    char *block = allocate(options.size);
    require(block != NULL, "malloc");
    block[0] = 1;
    return block;
}

static double all_then_free(long count)
{
    char **blocks = calloc(count, sizeof *blocks);
    require(blocks != NULL, "calloc");
    double start = now();
    for (long i = 0; i < count; i++)
        blocks[i] = touched_block();
    for (long i = 0; i < count; i++)
        release(blocks[i]);
    double taken = now() - start;
    free(blocks);
    return taken;
}

static double each_freed(long count)
{
    double start = now();
    while (count--)
        release(touched_block());
    return now() - start;
}

int main(int argc, char **argv)
{
    begin("alloc", argc, argv, 256);
    sweep("alloc_all_free", all_then_free, 1, MOST_HELD_BYTES / options.size);
    sweep("alloc_free", each_freed, 1, 1L << 26);
    return finish();
}
