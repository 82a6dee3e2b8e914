/* Stands in for rambw: its arguments and samples, with 1000 MB/s for each thread. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef _REENTRANT
#error "older glibc needs -pthread"
#endif

int main(int argc, char **argv)
{
    long threads = 99, each;
    int sample;

    for (; argc > 1 && *argv[1] == '-'; argc--, argv++)
        if (!strcmp(argv[1], "-t"))
            threads = atol(argv[2]), argc--, argv++;
        else if (strcmp(argv[1], "-s"))
            return 1;
    each = argc > 3 ? atol(argv[3]) / threads : 16384;
    if (each & (each - 1))
        fprintf(stderr, "Notice: using fewer bytes per thread\n");
    for (sample = 0; sample < (argc > 2 ? atoi(argv[2]) : 1); sample++)
        printf("%ld\n", sample ? 1000 * threads : 700);
    return 0;
}
