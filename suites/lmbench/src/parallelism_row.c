/*
 * One row of par_mem's sweep, measured by lmbench's unmodified library.
 * usage: parallelism_row LINE_BYTES BYTES
 */
#include "bench.h"

int main(int argc, char **argv)
{
	static struct mem_state chains;
	double loads_at_once;

	if (argc != 3)
		lmbench_usage(argc, argv, "LINE_BYTES BYTES\n");
	chains.line = bytes(argv[1]);
	chains.pagesize = getpagesize();
	loads_at_once = par_mem(bytes(argv[2]), 0, -1, &chains);
	if (loads_at_once <= 0)
		return 1;
	fprintf(stderr, "%.6f %.2f\n", bytes(argv[2]) / 1e6, loads_at_once);
	return 0;
}
