/* A child makes an illegal access, and another overflows its stack. Each must be stopped by a
 * signal while the parent lives on. */
#include "micro.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FRAME_BYTES = 1024, MOST_FRAMES = 64 << 10 };

#ifdef __linux__
#include <sys/prctl.h>
#include <sys/resource.h>

static void die_of(int number)
{
    raise(number);
}

/* Leaves no core dump and no crash report. The kernel logs only faults that have no handler. */
static void prepare_child(void)
{
    static char spare[64 << 10];
    const struct rlimit no_core = {0, 0}, small_stack = {1 << 20, 1 << 20};
    const stack_t stack = {.ss_sp = spare, .ss_size = sizeof spare};
    const struct sigaction once = {.sa_handler = die_of, .sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_STACK, &small_stack);
    prctl(PR_SET_DUMPABLE, 0);
    if (sigaltstack(&stack, NULL) == 0)
        sigaction(SIGSEGV, &once, NULL);
}
#else
static void prepare_child(void)
{
}
#endif

static void illegal_access(void)
{
    static volatile int *volatile nowhere;
    *nowhere = 1;
}

/* Bounded, so that a system with no stack limit fails the test instead of running out of memory. */
static int descend(long frames, volatile char *above)
{
    volatile char frame[FRAME_BYTES];
    frame[0] = above[0];
    return frames ? descend(frames - 1, frame) + frame[0] : 0;
}

static void stack_overflow(void)
{
    volatile char top = 1;
    descend(MOST_FRAMES, &top);
}

static void provoke(const char *name, void (*fault)(void))
{
    int status;
    printf("micro fault %s begins\n", name);
    fflush(stdout);
    pid_t child = fork();
    require(child >= 0, "fork");
    if (!child) {
        prepare_child();
        fault();
        _exit(0);
    }
    require(waitpid(child, &status, 0) == child, "waitpid");
    if (WIFSIGNALED(status))
        printf("micro fault %s caught: the child ended on signal %d\n", name, WTERMSIG(status));
    else if (WEXITSTATUS(status)) /* how kernels without signals end a process */
        printf("micro fault %s caught: the child ended with status %d\n", name, WEXITSTATUS(status));
    else
        printf("micro fault %s missed: the child ran on\n", name);
}

int main(int argc, char **argv)
{
    begin("fault", argc, argv, 1);
    signal(SIGCHLD, SIG_DFL);
    provoke("illegal_access", illegal_access);
    provoke("stack_overflow", stack_overflow);
    return finish();
}
