/*
 * Makes sure that the file which lmbench reads is there, whole and on the disk. Without it the
 * programs print inf or nothing, and exit with 0.
 * usage: data_file PATH MB
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	/* lmdd's block size, since the size of the writes shapes the page cache. */
	static char block[8192];
	struct stat found;
	off_t size, written;
	ssize_t count = 0;
	int file;

	if (argc != 3) {
		fprintf(stderr, "usage: data_file PATH MB\n");
		return 2;
	}
	size = (off_t)atoi(argv[2]) << 20;
	if (stat(argv[1], &found) == 0 && found.st_size == size)
		return 0;
	file = open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0644);
	for (written = 0; file >= 0 && count >= 0 && written < size; written += count)
		count = write(file, block, sizeof block);
	if (file < 0 || count < 0 || fsync(file) != 0) {
		perror(argv[1]);
		unlink(argv[1]);
		return 1;
	}
	return 0;
}
