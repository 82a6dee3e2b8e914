/* Creating a thread that does nothing, and joining it. */
#include "micro.h"

#include <pthread.h>

static void *nothing(void *argument)
{
    return argument;
}

static double create_and_join(long count)
{
    double start = now();
    while (count--) {
        pthread_t thread;
        require(!(errno = pthread_create(&thread, NULL, nothing, NULL)), "pthread_create");
        pthread_join(thread, NULL);
    }
    return now() - start;
}

int main(int argc, char **argv)
{
    begin("thread", argc, argv, 1);
    sweep("thread_create", create_and_join, 1, 1L << 20);
    return finish();
}
