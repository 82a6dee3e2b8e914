/* Many threads yielding to each other. They wait behind a barrier: without one, each would finish
 * before the next was made, and the time would not depend on the count. */
#include "micro.h"

#include <pthread.h>
#include <sched.h>

enum { STACK_BYTES = 256 << 10 };

/* Made from a mutex and conditions, since pthread barriers are often missing. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrived = PTHREAD_COND_INITIALIZER, opened = PTHREAD_COND_INITIALIZER;
static long waiting, yields, running;
static double end;

static void *yield_often(void *argument)
{
    pthread_mutex_lock(&lock);
    waiting++;
    pthread_cond_signal(&arrived);
    while (!yields)
        pthread_cond_wait(&opened, &lock);
    long count = yields;
    pthread_mutex_unlock(&lock);

    while (count--)
        sched_yield();

    pthread_mutex_lock(&lock);
    if (!--running)
        end = now();
    pthread_mutex_unlock(&lock);
    return argument;
}

static double all_yield(long count)
{
    pthread_t *threads = calloc(options.size, sizeof *threads);
    pthread_attr_t small_stack;
    require(threads != NULL, "calloc");
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, STACK_BYTES);
    waiting = yields = 0;
    running = options.size;
    for (long i = 0; i < options.size; i++)
        require(!(errno = pthread_create(&threads[i], &small_stack, yield_often, NULL)), "pthread_create");

    pthread_mutex_lock(&lock);
    while (waiting < options.size)
        pthread_cond_wait(&arrived, &lock);
    yields = count;
    double start = now();
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&opened);

    for (long i = 0; i < options.size; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&small_stack);
    free(threads);
    return end - start;
}

int main(int argc, char **argv)
{
    begin("switch", argc, argv, 50);
    require(sched_yield() == 0, "sched_yield");
    printf("micro threads %ld\n", options.size);
    sweep("yield_threads", all_yield, options.size, 1L << 20);
    return finish();
}
