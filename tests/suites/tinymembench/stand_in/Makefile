# Like the fork's Makefile, it has no LDFLAGS and turns CFLAGS into a C string.
tinymembench: main.c rows.o
	$(CC) -O2 $(CFLAGS) "-DFLAGS=\"$(CFLAGS)\"" main.c rows.o -o $@

rows.o: rows.c
	$(CC) -O2 $(CFLAGS) -c rows.c
