#include <math.h>
#include <string.h>

static char strings[64];
static volatile size_t length = 32;

/* Twice the K6 in the memory tests, three times in the integer ones and four in floating point. */
double rate_of(int test, double k6)
{
    static const double squared_gain[10] = {9, 4, 4, 9, 16, 4, 9, 9, 16, 16};

    if (test == 1)
        memmove(strings + 1, strings, length);
    return k6 * sqrt(squared_gain[test]) + strings[0];
}
