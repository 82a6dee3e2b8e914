/* The cheapest system call. */
#include "micro.h"

#include <unistd.h>

/* Called through a pointer, since some C libraries declare it constant. */
static pid_t (*volatile ask)(void) = getpid;

static double ask_often(long count)
{
    double start = now();
    while (count--)
        ask();
    return now() - start;
}

int main(int argc, char **argv)
{
    begin("getpid", argc, argv, 1);
    require(ask() >= 0, "getpid");
    sweep("getpid", ask_often, 1, 1L << 26);
    return finish();
}
