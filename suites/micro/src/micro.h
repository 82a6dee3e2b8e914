/* What the parts share. Each part is one C99 file and this header, and runs with no arguments too:
 *     PART [MILLISECONDS [SIZE [COUNT...]]]
 * SIZE is a block's bytes or a number of threads. Without COUNTs, they are fitted to MILLISECONDS. */
#ifndef MICRO_H
#define MICRO_H

#define _XOPEN_SOURCE 700
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef CLOCK_MONOTONIC
#define CLOCK_MONOTONIC CLOCK_REALTIME
#endif

enum { MOST_COUNTS = 32, LEAST_ROUNDS = 3, FINEST_STEP = 16 };

static struct {
    double nanoseconds;
    long size, counts[MOST_COUNTS];
    int count_number;
} options;

static inline double now(void)
{
    static time_t first_second; /* keeps a real-time clock within a double's precision */
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    if (!first_second)
        first_second = time.tv_sec;
    return 1e9 * (time.tv_sec - first_second) + time.tv_nsec;
}

static inline long positive(const char *text)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1) {
        fprintf(stderr, "usage: PART [MILLISECONDS [SIZE [COUNT...]]], each a whole number from 1\n");
        exit(2);
    }
    return value;
}

static inline void begin(const char *part, int argc, char **argv, long usual_size)
{
    options.nanoseconds = 1e6 * (argc > 1 ? positive(argv[1]) : 500);
    options.size = argc > 2 ? positive(argv[2]) : usual_size;
    for (int i = 3; i < argc && options.count_number < MOST_COUNTS; i++)
        options.counts[options.count_number++] = positive(argv[i]);
    printf("benchwiz micro, version 1: %s\n", part);
    fflush(stdout);
}

static inline int finish(void)
{
    puts("micro finished");
    return 0;
}

/* A call that the system lacks skips the part. Any other error fails it. */
static inline void require(int worked, const char *call)
{
    if (worked)
        return;
    if (errno == ENOSYS || errno == ENOTSUP) {
        printf("micro skipped: %s is not implemented\n", call);
        exit(finish());
    }
    printf("micro: %s: %s\n", call, strerror(errno));
    exit(1);
}

/* Does something `count` times, and gives the nanoseconds taken. */
typedef double timed_loop(long count);

static inline int fit_counts(timed_loop *loop, long most, long *counts)
{
    static const int SIXTEENTHS[] = {1, 2, 4, 8, 12, 16};
    long top = FINEST_STEP;
    loop(1);
    /* Two tries, so that one interruption cannot end the search early. */
    while (top <= most / 2 && (loop(top) < options.nanoseconds / 64 || loop(top) < options.nanoseconds / 64))
        top *= 2;
    for (int i = 0; i < 6; i++)
        counts[i] = top / FINEST_STEP * SIXTEENTHS[i];
    return 6;
}

/* Prints the best time for each count. The counts take turns until the time is used, so that a busy
 * moment cannot bend the line. One count stands for `operations` operations. */
static inline void sweep(const char *name, timed_loop *loop, long operations, long most)
{
    double start = now(), best[MOST_COUNTS] = {0};
    long fitted[MOST_COUNTS];
    const long *counts = options.count_number ? options.counts : fitted;
    int number = options.count_number ? options.count_number : fit_counts(loop, most, fitted);
    for (int round = 0; round < LEAST_ROUNDS || now() - start < options.nanoseconds; round++)
        for (int i = 0; i < number; i++) {
            double taken = loop(counts[i]);
            if (!round || taken < best[i])
                best[i] = taken;
        }
    for (int i = 0; i < number; i++)
        printf("micro %-14s count %9ld took %12.0f ns\n", name, counts[i], best[i]);
    printf("micro %-14s swept %d %s counts, each of %ld operations\n", name, number,
           options.count_number ? "given" : "fitted", operations);
    fflush(stdout);
}

#endif
