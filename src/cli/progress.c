#include "progress.h"

#include "stats.h"

#include <stdio.h>
#include <unistd.h>

#define QUIET_SECONDS 0.5
#define UPDATE_SECONDS 0.1
#define ERASE_LINE "\r\033[K"

static bool show(void *user, const char *function, size_t done, size_t total) {
    Progress *progress = user;
    double now = stats_now();
    if (now >= progress->next_update) {
        fprintf(stderr, ERASE_LINE "running @%.40s: op %zu of %zu", function, done, total);
        *progress = (Progress){now + UPDATE_SECONDS, true};
    }
    return true;
}

void progress_attach(Progress *progress, PleatRunOptions *options) {
    *progress = (Progress){stats_now() + QUIET_SECONDS, false};
    options->progress = isatty(STDERR_FILENO) ? show : NULL;
    options->user = progress;
}

void progress_clear(Progress *progress) {
    if (progress->is_shown)
        fputs(ERASE_LINE, stderr);
    progress->is_shown = false;
}
