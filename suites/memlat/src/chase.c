/* Load latency by working-set size: follows a random cycle of pointers, one to a cache line.
 * Usage: memlat [LARGEST_BYTES [LINE_BYTES [POINTS_PER_DOUBLING [MILLISECONDS_PER_POINT]]]] */
#define _GNU_SOURCE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { SMALLEST_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20, MOST_POINTS = 512, PASSES = 3, UNROLLED = 64 };
static const double SAMPLE_SECONDS = 0.0005; /* short, so that some samples escape every interruption */

static char *area;
static size_t line_bytes;
static void *volatile position;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

/* So long that a coarse clock, such as a 100 Hz tick, costs a sample at most 2%. */
static double sample_seconds(void)
{
    double tick = 1;
    for (int i = 0; i < 5; i++) {
        double start = now(), end;
        while ((end = now()) == start) {
        }
        if (end - start < tick)
            tick = end - start;
    }
    return 50 * tick > SAMPLE_SECONDS ? 50 * tick : SAMPLE_SECONDS;
}

static size_t random_below(size_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)((state >> 32) * limit >> 32);
}

static void **node(size_t index)
{
    return (void **)(area + index * line_bytes);
}

/* Each new node goes in after a random older one, so one growing cycle serves every size. */
static void grow_cycle(size_t from, size_t to)
{
    for (size_t i = from; i < to; i++) {
        void **earlier = node(random_below(i));
        *node(i) = *earlier;
        *earlier = node(i);
    }
}

#define FOUR(x) x x x x

static double chase(size_t rounds)
{
    double start = now();
    register void *at = position;
    while (rounds--) {
        FOUR(FOUR(FOUR(at = *(void **)at;)))
    }
    position = at;
    return now() - start;
}

/* The best sample, in ns a load. The first lap only settles the caches, and gets at most half the time. */
static double latency(size_t nodes, double seconds, double sample)
{
    double start = now(), best = 1e9;
    size_t rounds = 4, warmed = 0;
    int samples = 0;
    while (samples < 2 || now() - start < seconds) {
        double taken = chase(rounds), each = 1e9 * taken / ((double)rounds * UNROLLED);
        int warm = warmed >= nodes || now() - start > seconds / 2;
        warmed += rounds * UNROLLED;
        if (taken < sample) {
            rounds *= 2;
        } else if (warm) {
            samples++;
            best = each < best ? each : best;
        }
    }
    return best;
}

static void fail(const char *message)
{
    fprintf(stderr, "memlat: %s\n", message);
    exit(1);
}

static size_t argument(int argc, char **argv, int index, size_t usual, size_t least, size_t most)
{
    char *end;
    if (index >= argc)
        return usual;
    unsigned long long value = strtoull(argv[index], &end, 10);
    if (*end || value < least || value > most)
        fail("usage: memlat [LARGEST_BYTES [LINE_BYTES [POINTS_PER_DOUBLING [MILLISECONDS_PER_POINT]]]]");
    return (size_t)value;
}

int main(int argc, char **argv)
{
    size_t largest = argument(argc, argv, 1, 32 << 20, SMALLEST_BYTES, SIZE_MAX / 2);
    size_t points = argument(argc, argv, 3, 2, 1, 8);
    double seconds = 1e-3 * argument(argc, argv, 4, 90, 1, 60000) / PASSES;
    line_bytes = argument(argc, argv, 2, 64, sizeof(void *), 1024) / sizeof(void *) * sizeof(void *);

    static size_t sizes[MOST_POINTS];
    static double best[MOST_POINTS];
    int count = 0;
    for (size_t base = SMALLEST_BYTES; base <= largest; base *= 2)
        for (size_t i = 0; i < points && base + base / points * i <= largest; i++)
            sizes[count++] = base + base / points * i;
    printf("benchwiz memlat, version 1: %d sizes, %u-byte lines\n", count, (unsigned)line_bytes);
    fflush(stdout);

    char *block = malloc(largest + 2 * HUGE_PAGE_BYTES);
    if (!block)
        fail("Cannot allocate memory; lower memlat.max_size");
    area = block + (HUGE_PAGE_BYTES - (uintptr_t)block % HUGE_PAGE_BYTES);
#ifdef MADV_HUGEPAGE
    /* With small pages, TLB misses and page colouring blur the steps. */
    madvise(area, largest + HUGE_PAGE_BYTES, MADV_HUGEPAGE);
#endif

    /* Several passes, so that one busy moment cannot put a false step into the curve. */
    double sample = sample_seconds();
    for (int pass = 0; pass < PASSES; pass++) {
        size_t nodes = 1;
        position = *node(0) = node(0);
        for (int i = 0; i < count; i++) {
            grow_cycle(nodes, sizes[i] / line_bytes);
            nodes = sizes[i] / line_bytes;
            double found = latency(nodes, seconds, sample);
            if (!pass || found < best[i])
                best[i] = found;
        }
    }
    for (int i = 0; i < count; i++)
        printf("memlat %12llu bytes %9.3f ns\n", (unsigned long long)sizes[i], best[i]);
    puts("memlat finished");
    return 0;
}
