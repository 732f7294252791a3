#include "progress.h"

#include "command.h"
#include "stats.h"

#include <stdio.h>
#include <unistd.h>

#define QUIET_SECONDS 0.5
#define UPDATE_SECONDS 0.1
#define ERASE_LINE "\r\033[K"

enum { LONGEST_NAME = 40 };

static bool show(Progress *progress, const char *doing, const char *function, const char *thing,
                 size_t done, size_t total) {
    double now = stats_now();
    if (now >= progress->next_update) {
        char name[LONGEST_NAME + 1];
        snprintf(name, sizeof name, "%s", function);
        fprintf(stderr, ERASE_LINE "%s @", doing);
        print_text(stderr, name);
        fprintf(stderr, ": %s %zu of %zu", thing, done, total);
        *progress = (Progress){now + UPDATE_SECONDS, true};
    }
    return true;
}

static bool show_running(void *user, const char *function, size_t done, size_t total) {
    return show(user, "running", function, "op", done, total);
}

static bool show_compiling(void *user, const char *function, size_t done, size_t total) {
    return show(user, "compiling", function, "file", done + 1, total);
}

void progress_attach(Progress *progress, PleatRunOptions *options) {
    *progress = (Progress){stats_now() + QUIET_SECONDS, false};
    options->progress = isatty(STDERR_FILENO) ? show_running : NULL;
    options->native.progress = options->progress ? show_compiling : NULL;
    options->user = progress;
}

void progress_clear(Progress *progress) {
    if (progress->is_shown)
        fputs(ERASE_LINE, stderr);
    progress->is_shown = false;
}
