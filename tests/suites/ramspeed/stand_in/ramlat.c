/* Stands in for ramlat: its arguments and table, with fixed figures. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    long area, size;
    int column, nanoseconds = 0;

    for (; argc > 1 && *argv[1] == '-'; argc--, argv++)
        if (!strcmp(argv[1], "-n") || !strcmp(argv[1], "-b"))
            nanoseconds = argv[1][1] == 'n';
        else if (strcmp(argv[1], "-s"))
            return 1;
    area = argc > 2 ? atol(argv[2]) : 16384;
    if (area & (area - 1))
        return puts("Failed to allocate memory"), 1;
    puts("   size:  1x32  2x32  1x64  2x64 1xPTR 2xPTR 4xPTR 8xPTR");
    for (size = 4; size <= area; size *= 2) {
        printf("%6ldk: ", size);
        for (column = 0; column < 8; column++)
            printf(!nanoseconds ? "%5.0f " : size > 32 ? "%.1f " : "%.3f ", (size > 32 ? 100.0 : 2.0) + column);
        puts("");
    }
    return 0;
}
