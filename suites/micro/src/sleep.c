/* How much longer than asked a sleep lasts, for lengths from 0.1 ms to 10 ms. */
#include "micro.h"

enum { LENGTHS = 3, LEAST_SLEEPS = 5, MOST_SLEEPS = 4096 };

static int ascending(const void *one, const void *other)
{
    double difference = *(const double *)one - *(const double *)other;
    return (difference > 0) - (difference < 0);
}

static void measure(long microseconds)
{
    static double late[MOST_SLEEPS];
    const struct timespec length = {.tv_nsec = 1000 * microseconds};
    double first = now();
    int count = 0;
    while (count < LEAST_SLEEPS || (count < MOST_SLEEPS && now() - first < options.nanoseconds / LENGTHS)) {
        double start = now();
        if (nanosleep(&length, NULL) == 0)
            late[count++] = now() - start - length.tv_nsec;
        else
            require(errno == EINTR, "nanosleep");
    }
    qsort(late, count, sizeof *late, ascending);
    printf("micro sleep %5ld us x %4d late by least %.0f median %.0f most %.0f ns\n", microseconds, count,
           late[0], late[count / 2], late[count - 1]);
}

int main(int argc, char **argv)
{
    begin("sleep", argc, argv, 1);
    for (long i = 0, microseconds = 100; i < LENGTHS; i++, microseconds *= 10)
        measure(microseconds);
    return finish();
}
