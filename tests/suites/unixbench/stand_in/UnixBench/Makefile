# Like UnixBench's Makefile, it loses -DTIME and -lm to a CFLAGS or LDFLAGS on the command line.
CC = gcc
CFLAGS += $(or $(UB_GCC_OPTIONS),-march=native) -DTIME
LDFLAGS += -lm

all check: pgms/gain

pgms/gain: src/gain.c
	mkdir -p pgms
	$(CC) -o $@ $(CFLAGS) $< $(LDFLAGS)
