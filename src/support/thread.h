// Starting a thread inside someone else's process.
#ifndef PLEAT_SUPPORT_THREAD_H
#define PLEAT_SUPPORT_THREAD_H

#include <locale.h>
#include <pthread.h>
#include <stdbool.h>

// Start with the fields up to `data`.
typedef struct {
    void (*body)(void *data);
    void *data;
    locale_t locale;
    pthread_t handle;
} Thread;

// Runs the body in a new thread, which computes in the caller's mode (see mode.h) and takes none of
// the host's signals. Returns false if the system has no more threads to give. `thread` stays in
// place until it is joined.
bool thread_start(Thread *thread);

void thread_join(Thread *thread);

#endif
