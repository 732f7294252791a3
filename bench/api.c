// Times the C API in a process that has already started, with the text in memory.
//
//   bench_api FILE [--PASS[=OPTIONS]]...
//
// Prints the least milliseconds that reading, the passes and printing took in any run. Reading
// includes making the context. The output is dropped.
#include "cli/command.h"
#include "cli/input.h"
#include "cli/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { READ, PASSES, PRINT, PHASE_COUNT };

static const double seconds_to_spend = 0.2;

static bool drop(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return true;
}

static void end_phase(double *best, double *start) {
    double now = stats_now();
    *best = fmin(*best, now - *start);
    *start = now;
}

static bool run_once(const Input *input, const PleatPipeline *pipeline, double best[PHASE_COUNT]) {
    double start = stats_now();
    PleatContext *context = new_context();
    if (!context)
        return false;
    PleatReadOptions options = {.name = input->name, .borrow_text = true};
    PleatModule *module;
    bool done =
        succeeded(context, pleat_read(context, input->bytes, input->size, &options, &module));
    end_phase(&best[READ], &start);
    done = done && succeeded(context, pleat_apply(module, pipeline));
    end_phase(&best[PASSES], &start);
    done = done && succeeded(context, pleat_print(module, NULL, drop, NULL));
    end_phase(&best[PRINT], &start);
    pleat_context_destroy(context);
    return done;
}

static bool measure(PleatContext *context, const Input *input, char **flags) {
    PleatPipeline *pipeline;
    if (!succeeded(context, pleat_pipeline_create(context, &pipeline)))
        return false;
    for (; *flags; flags++) {
        char *options = *flags + strspn(*flags, "-");
        const char *name = strsep(&options, "=");
        if (!succeeded(context, pleat_pipeline_add(pipeline, name, options)))
            return false;
    }
    double best[PHASE_COUNT] = {INFINITY, INFINITY, INFINITY};
    double end = stats_now() + seconds_to_spend;
    do {
        if (!run_once(input, pipeline, best))
            return false;
    } while (stats_now() < end);
    printf("%f %f %f\n", best[READ] * 1e3, best[PASSES] * 1e3, best[PRINT] * 1e3);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: bench_api FILE [--PASS[=OPTIONS]]...\n", stderr);
        return EXIT_FAILURE;
    }
    PleatContext *context = new_context();
    Input input = {0};
    bool done = context && input_open(&input, argv[1]) && measure(context, &input, argv + 2);
    input_close(&input);
    pleat_context_destroy(context);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
