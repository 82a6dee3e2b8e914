#include <stdio.h>

#ifdef __thumb__
#error "the assembly routines are not valid Thumb"
#endif

void bandwidth_rows(void)
{
    puts(" C copy backwards (32 byte blocks)                :   1200.5 MB/s (3, 1.5%)");
    puts(" C fill                                           :   5000.0 MB/s (2)\n ---");
    puts(" libc memcpy copy                                 :   1400.2 MB/s (2)");
}

void latency_table(const char *advice)
{
    int bits;

    printf("\nblock size : single random read / dual random read, [%s]\n", advice);
    for (bits = 10; bits <= 26; bits++)
        printf("%10d : %6.1f ns          /  %6.1f ns \n", 1 << bits, (bits - 10) * 9.0, (bits - 10) * 11.0);
}
