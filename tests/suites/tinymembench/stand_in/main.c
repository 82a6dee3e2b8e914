/* Stands in for nuumio's tinymembench: its options and output, with fixed figures. */
#include <stdio.h>
#include <unistd.h>

void bandwidth_rows(void);
void latency_table(const char *advice);

int main(int argc, char **argv)
{
    const char *most = "10", *count = "10000000";
    int option;

    while ((option = getopt(argc, argv, "b:B:l:c:")) != -1)
        if (option == 'B')
            most = optarg;
        else if (option == 'c')
            count = optarg;
        else if (option == '?')
            return puts("Usage: tinymembench [options]") < 0;
    puts("tinymembench v0.4.9-nuumio (simple benchmark for memory throughput and latency)\n\nCFLAGS: " FLAGS);
    printf("bandwidth test max repeats (-B): %s\n        latency test count (-c): %s\n\n", most, count);
    bandwidth_rows();
    latency_table("MADV_NOHUGEPAGE");
    latency_table("MADV_HUGEPAGE");
    return 0;
}
