// What `pleat opt --stats` measures: the time of each phase, and counts before and after.
#ifndef PLEAT_CLI_STATS_H
#define PLEAT_CLI_STATS_H

#include <pleat/pleat.h>

// Sums over all chunks of the input. The phases are reading, each step of the pipeline, printing.
typedef struct {
    const PleatPipeline *pipeline;
    double read_seconds, print_seconds, *step_seconds;
    PleatCounts before, after;
} Stats;

// Reports a failure and returns false.
bool stats_init(Stats *stats, const PleatPipeline *pipeline);
void stats_free(Stats *stats);

// Seconds on a steady clock.
double stats_now(void);

void stats_add_counts(PleatCounts *sum, const PleatModule *module);

// These print a table to standard error.
void stats_print_counts(const Stats *stats);
void stats_print_times(const Stats *stats);

#endif
