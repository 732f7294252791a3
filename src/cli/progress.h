// A line on the terminal that shows how far a long run has got.
#ifndef PLEAT_CLI_PROGRESS_H
#define PLEAT_CLI_PROGRESS_H

#include <pleat/eval.h>

typedef struct {
    double next_update;
    bool is_shown;
} Progress;

// Makes `options` report to `progress`, if standard error is a terminal.
void progress_attach(Progress *progress, PleatRunOptions *options);

// Erases the line, before anything else is printed.
void progress_clear(Progress *progress);

#endif
