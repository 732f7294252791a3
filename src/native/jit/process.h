// A child process that does not outlive its use.
#ifndef PLEAT_NATIVE_JIT_PROCESS_H
#define PLEAT_NATIVE_JIT_PROCESS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

// Holds back the signals with which a user ends a program, such as SIGINT, where they would end
// this one at once. That leaves time to stop children and remove files. No handler is installed,
// and a signal that the host handles, ignores or blocks stays its own matter.
typedef struct {
    sigset_t held, usual;
    int caught; // 0 until one comes.
} SignalHold;

SignalHold signals_hold(void);

// Does not return if a signal came.
void signals_release(const SignalHold *hold);

// Starts words[0], without a shell, with these files as its input and as both of its outputs.
// Returns 0 or an errno.
int process_start(pid_t *process, const char *const *words, int input, int output,
                  const SignalHold *hold);

// Waits a moment for the process to end, and returns whether it has. Notes a signal in `hold`.
bool process_poll(pid_t process, SignalHold *hold);

// Takes a process that has ended, and returns whether it reported no failure. A host that ignores
// SIGCHLD gets no such report.
bool process_collect(pid_t process);

// Ends a process with all that it started. 0 is none.
void process_stop(pid_t process);

#endif
