/* Keeps nbench's 32-bit types at 32 bits. Its Makefile finds this out by running a program, which a cross
   build cannot do. */
#if __SIZEOF_LONG__ == 8
#define LONG64
#endif
