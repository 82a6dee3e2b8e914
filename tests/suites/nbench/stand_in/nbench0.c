/* Stands in for nbench: its file layout, command file, complaints and output, with fixed figures. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include "pointer.h"

#ifndef LINUX
#error "the K6 indices need -DLINUX"
#endif
#ifdef LONG64
typedef unsigned int u32;
#else
typedef unsigned long u32;
#endif
typedef char u32_has_four_bytes[sizeof(u32) == 4 ? 1 : -1];

extern int emfloat, misc, sysspec, hardware;
double rate_of(int test, double k6);

static const struct { const char *name, *key; double pentium, k6; } tests[10] = {
    {"NUMERIC SORT", "DONUMSORT", 38.993, 118.73}, {"STRING SORT", "DOSTRINGSORT", 2.238, 14.459},
    {"BITFIELD", "DOBITFIELD", 5829704, 27910000}, {"FP EMULATION", "DOEMF", 2.084, 9.0314},
    {"FOURIER", "DOFOUR", 879.278, 1565.5}, {"ASSIGNMENT", "DOASSIGN", 0.2628, 1.0132},
    {"IDEA", "DOIDEA", 65.382, 220.21}, {"HUFFMAN", "DOHUFF", 36.062, 112.93},
    {"NEURAL NET", "DONNET", 0.6225, 1.4799}, {"LU DECOMPOSITION", "DOLU", 19.3031, 26.732}};
static int skipped[10];

static void obey(char *line)
{
    char *value;
    int i, known;

    line[strlen(line) - 1] = 0;
    if (!(value = strchr(line, '='))) {
        printf("**COMMAND FILE ERROR at LINE:\n %s\n", line);
        return;
    }
    *value++ = 0;
    known = !strcmp(line, "MINSECONDS");
    for (i = 0; i < 10; i++)
        if (!strcmp(line, "CUSTOMRUN"))
            known = 1, skipped[i] = *value == 'T';
        else if (!strcmp(line, tests[i].key))
            known = 1, skipped[i] = *value != 'T';
    if (!known)
        printf("**COMMAND FILE ERROR -- UNKNOWN PARAM: %s", line);
}

int main(int argc, char **argv)
{
    char line[40], *c;
    FILE *file;
    int i;

#include "sysinfo.c"
#include "sysinfoc.c"
    if (argc > 1) {
        for (c = argv[1]; *c; c++)
            *c = toupper(*c);
        if (!(file = fopen(argv[1] + 2, "r"))) {
            printf("**Error opening file: %s\nUsage: nbench [-v] [-c<FILE>]\n", argv[1] + 2);
            return 0;
        }
        while (fgets(line, 39, file))
            obey(line);
    }
    puts("\nBYTEmark* Native Mode Benchmark ver. 2 (10/95)\n");
    puts("TEST                : Iterations/sec.  : Old Index   : New Index");
    for (i = 0; i < 10; i++) {
        double rate;

        if (skipped[i])
            continue;
        printf("%-20s:", tests[i].name);
        if (i == 8 && !fopen("NNET.DAT", "r")) {
            puts("\n CPU:NNET--error in opening file!");
            return 1;
        }
        rate = rate_of(i, tests[i].k6);
        printf(" %15.5g  :  %9.2f  :  %9.2f\n", rate, rate / tests[i].pentium, rate / tests[i].k6);
    }
    return emfloat + misc + sysspec + hardware;
}
