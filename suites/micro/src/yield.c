/* One thread yielding, with nobody to yield to. */
#include "micro.h"

#include <sched.h>

static double yield_alone(long count)
{
    double start = now();
    while (count--)
        sched_yield();
    return now() - start;
}

int main(int argc, char **argv)
{
    begin("yield", argc, argv, 1);
    require(sched_yield() == 0, "sched_yield");
    sweep("yield", yield_alone, 1, 1L << 26);
    return finish();
}
