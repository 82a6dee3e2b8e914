/* Opening, reading and writing one file in the current folder. Nothing is synced. */
#include "micro.h"

#include <fcntl.h>
#include <unistd.h>

static const char NAME[] = "micro.tmp";
static int file;
static char *block;

static void remove_file(void)
{
    close(file);
    unlink(NAME);
}

static double open_and_close(long count)
{
    double start = now();
    while (count--) {
        int opened = open(NAME, O_RDONLY);
        require(opened >= 0, "open");
        close(opened);
    }
    return now() - start;
}

static double read_block(long count)
{
    double start = now();
    while (count--)
        require(lseek(file, 0, SEEK_SET) == 0 && read(file, block, options.size) == options.size, "read");
    return now() - start;
}

static double write_block(long count)
{
    double start = now();
    while (count--)
        require(lseek(file, 0, SEEK_SET) == 0 && write(file, block, options.size) == options.size, "write");
    return now() - start;
}

int main(int argc, char **argv)
{
    begin("file", argc, argv, 4096);
    require((block = malloc(options.size)) != NULL, "malloc");
    memset(block, 'x', options.size);
    require((file = open(NAME, O_RDWR | O_CREAT | O_EXCL, 0600)) >= 0, "creating micro.tmp");
    atexit(remove_file);
    write_block(1);
    sweep("file_open", open_and_close, 1, 1L << 24);
    sweep("file_read", read_block, 1, 1L << 24);
    sweep("file_write", write_block, 1, 1L << 24);
    return finish();
}
