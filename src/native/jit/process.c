// Each child leads a process group, so that a signal can reach the stages that it has started.
#include "native/jit/process.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// Waiting for either a child or a signal would take a handler for SIGCHLD, which is the host's.
static const struct timespec poll_interval = {.tv_nsec = 500000};

enum { POLLS_BEFORE_KILLING = 1000 };

SignalHold signals_hold(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    SignalHold hold = {.caught = 0};
    sigemptyset(&hold.held);
    pthread_sigmask(SIG_BLOCK, NULL, &hold.usual);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL &&
            !sigismember(&hold.usual, numbers[i]))
            sigaddset(&hold.held, numbers[i]);
    }
    pthread_sigmask(SIG_BLOCK, &hold.held, NULL);
    return hold;
}

void signals_release(const SignalHold *hold) {
    if (hold->caught)
        (void)raise(hold->caught);
    pthread_sigmask(SIG_UNBLOCK, &hold->held, NULL);
}

int process_start(pid_t *process, const char *const *words, int input, int output,
                  const SignalHold *hold) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &hold->usual);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO && !error; file++)
        error = posix_spawn_file_actions_adddup2(&actions, output, file);
    if (!error)
        error = posix_spawn(process, words[0], &actions, &attributes, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

// It is not collected yet, so its number cannot pass to another process.
static bool has_ended(pid_t process) {
    siginfo_t info = {.si_pid = 0};
    return waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

bool process_collect(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

bool process_poll(pid_t process, SignalHold *hold) {
    if (has_ended(process))
        return true;
    int number = sigtimedwait(&hold->held, NULL, &poll_interval);
    if (number > 0)
        hold->caught = number;
    return false;
}

// SIGTERM comes first, so that a compiler can remove its own temporary files.
void process_stop(pid_t process) {
    if (!process)
        return;
    kill(-process, SIGTERM);
    for (int i = 0; i < POLLS_BEFORE_KILLING && !has_ended(process); i++)
        nanosleep(&poll_interval, NULL);
    kill(-process, SIGKILL);
    process_collect(process);
}
