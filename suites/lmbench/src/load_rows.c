/*
 * Chosen rows of lat_mem_rd's sweep, measured by its own unmodified routines.
 * usage: load_rows strided|random COPIES MB STRIDE BYTES...
 */
#define main whole_sweep
#include "lat_mem_rd.c"
#undef main

int main(int argc, char **argv)
{
	int row;

	if (argc < 6)
		lmbench_usage(argc, argv, "strided|random COPIES MB STRIDE BYTES...\n");
	if (strcmp(argv[1], "random") == 0)
		fpInit = thrash_initialize;
	fprintf(stderr, "\"stride=%s\n", argv[4]);
	for (row = 5; row < argc; row++)
		loads(bytes(argv[3]) << 20, bytes(argv[row]), bytes(argv[4]), atoi(argv[2]), 0, -1);
	fprintf(stderr, "\n");
	return 0;
}
