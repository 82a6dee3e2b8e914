/* Prints the clock of one CPU in MHz, from a chain of dependent register XORs.
 * An XOR takes one cycle everywhere, and no core folds it away as some fold small additions. */
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The barrier after each step keeps the compiler from collapsing the chain. */
#define STEP(x, y) x ^= y; __asm__ volatile("" : "+r"(x));
#define TIMES4(code) code code code code
#define STEPS_PER_ROUND 512

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds_for(long rounds)
{
    unsigned long a = rounds, b = ~a;
    double start = now();
    while (rounds--) {
        TIMES4(TIMES4(TIMES4(TIMES4(STEP(a, b) STEP(b, a)))))
    }
    return now() - start;
}

int main(int argc, char **argv)
{
    cpu_set_t one;
    struct timespec tick;
    double span, start, best = 0;
    long rounds = 16;

    CPU_ZERO(&one);
    CPU_SET(argc > 1 ? atoi(argv[1]) : 0, &one);
    if (sched_setaffinity(0, sizeof one, &one) || clock_getres(CLOCK_MONOTONIC, &tick))
        return 1;
    /* Short enough to fit between two interruptions, long enough for a coarse timer. */
    span = 0.001 + 50 * (tick.tv_nsec / 1e9);
    while (seconds_for(rounds) < span || seconds_for(rounds) < span)
        rounds *= 2;
    /* The governor ramps up during the first runs; only the fastest counts. */
    for (start = now(); now() - start < 0.3 + 3 * span;) {
        double mhz = rounds / seconds_for(rounds) * STEPS_PER_ROUND / 1e6;
        if (mhz > best)
            best = mhz;
    }
    printf("%.0f\n", best);
    return 0;
}
