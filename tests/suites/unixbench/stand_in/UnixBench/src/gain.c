/* Prints how many times the baseline N copies score: 50 for one, growing with the square root. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#if !defined(TIME) || __STDC_VERSION__ >= 199901L
#error "needs -DTIME, and an old C"
#endif

int main(int argc, char **argv)
{
    return printf("%f\n", 50 * sqrt(argc > 1 ? atof(argv[1]) : 1)) < 0;
}
