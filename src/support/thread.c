#include "support/thread.h"

#include <signal.h>

// A pass may recurse as deep as regions nest, and the default stack can be too small for that.
enum { STACK_SIZE = 8 << 20 };

// A thread inherits its floating-point environment, but not its locale.
static void *run_body(void *data) {
    Thread *thread = data;
    uselocale(thread->locale);
    thread->body(thread->data);
    return NULL;
}

// All but those that a thread's own faults raise, for which the host may have a handler.
static sigset_t outside_signals(void) {
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    sigset_t set;
    sigfillset(&set);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&set, faults[i]);
    return set;
}

bool thread_start(Thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    thread->locale = uselocale(NULL);
    sigset_t blocked = outside_signals();
    sigset_t usual;
    pthread_sigmask(SIG_BLOCK, &blocked, &usual);
    bool has_started = pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0 &&
                       pthread_create(&thread->handle, &attributes, run_body, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void thread_join(Thread *thread) {
    pthread_join(thread->handle, NULL);
}
