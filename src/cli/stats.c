#include "stats.h"

#include "command.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { NAME_WIDTH = 32 };

bool stats_init(Stats *stats, const PleatPipeline *pipeline) {
    // One more, since calloc() may return NULL for none.
    double *step_seconds = calloc(pleat_pipeline_length(pipeline) + 1, sizeof *step_seconds);
    *stats = (Stats){.pipeline = pipeline, .step_seconds = step_seconds};
    return step_seconds || report("out of memory");
}

void stats_free(Stats *stats) {
    free(stats->step_seconds);
}

double stats_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void stats_add_counts(PleatCounts *sum, const PleatModule *module) {
    PleatCounts counts = pleat_count(module);
    sum->functions += counts.functions;
    sum->ops += counts.ops;
    sum->reshapes += counts.reshapes;
    sum->kernels += counts.kernels;
}

static void print_count(const char *name, size_t before, size_t after) {
    fprintf(stderr, "%-*s %10zu %10zu\n", NAME_WIDTH, name, before, after);
}

void stats_print_counts(const Stats *stats) {
    fprintf(stderr, "%-*s %10s %10s\n", NAME_WIDTH, "count", "before", "after");
    print_count("functions", stats->before.functions, stats->after.functions);
    print_count("ops", stats->before.ops, stats->after.ops);
    print_count("reshapes", stats->before.reshapes, stats->after.reshapes);
    print_count("kernels", stats->before.kernels, stats->after.kernels);
}

static double print_time(const char *name, double seconds) {
    fprintf(stderr, "%-*s %10.3f\n", NAME_WIDTH, name, seconds * 1e3);
    return seconds;
}

void stats_print_times(const Stats *stats) {
    fprintf(stderr, "%-*s %10s\n", NAME_WIDTH, "phase", "ms");
    double total = print_time("read", stats->read_seconds);
    for (size_t step = 0; step < pleat_pipeline_length(stats->pipeline); step++)
        total += print_time(pleat_pipeline_pass(stats->pipeline, step), stats->step_seconds[step]);
    total += print_time("print", stats->print_seconds);
    print_time("total", total);
}
