#include "native/bench.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { LEAST_CALLS = 5, MOST_CALLS = 100000, PROFILED_SHARE = 4 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// A function that updates its arguments may fail a check when it is repeated. The kernel has then
// left memory alone, and the others can still be timed.
static double time_launches(const Replay *replay, const Launch *first, uint32_t count) {
    int64_t culprit;
    double start = now();
    for (uint32_t i = 0; i < count; i++)
        launch(replay, &first[i], &culprit);
    return now() - start;
}

static int quickest_first(const void *a, const void *b) {
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

static int slowest_kernel_first(const void *a, const void *b) {
    return quickest_first(&((const KernelTime *)b)->seconds, &((const KernelTime *)a)->seconds);
}

// The best time of each launch, within whole calls so that the caches are as they would be.
static double *profile(const Replay *replay, uint32_t calls, Arena *arena) {
    double *best = ARENA_NEW(arena, double, replay->launches.count);
    for (uint32_t call = 0; call < calls; call++) {
        for (uint32_t i = 0; i < replay->launches.count; i++) {
            double seconds = time_launches(replay, &replay->launches.items[i], 1);
            best[i] = call ? fmin(best[i], seconds) : seconds;
        }
    }
    return best;
}

static void sum_by_kernel(const Replay *replay, const double *seconds, Timing *timing,
                          Arena *arena) {
    ARRAY(KernelFunction *) functions = {0};
    for (uint32_t i = 0; i < replay->launches.count; i++) {
        const Launch *each = &replay->launches.items[i];
        uint32_t k = 0;
        while (k < functions.count && functions.items[k] != each->function)
            k++;
        if (k == functions.count) {
            ARRAY_PUSH(arena, functions, each->function);
            ARRAY_PUSH(arena, timing->kernels, (KernelTime){.step = each->step});
        }
        timing->kernels.items[k].launches++;
        timing->kernels.items[k].seconds += seconds[i];
    }
    if (timing->kernels.count)
        qsort(timing->kernels.items, timing->kernels.count, sizeof(KernelTime),
              slowest_kernel_first);
}

Timing time_replay(const Replay *replay, double seconds, Arena *arena) {
    ARRAY(double) times = {0};
    double end = now() + seconds;
    while (times.count < LEAST_CALLS || (times.count < MOST_CALLS && now() < end)) {
        double time = time_launches(replay, replay->launches.items, replay->launches.count);
        ARRAY_PUSH(arena, times, time);
    }
    qsort(times.items, times.count, sizeof(double), quickest_first);
    Timing timing = {times.count, times.items[0], .median = times.items[times.count / 2]};
    sum_by_kernel(replay, profile(replay, times.count / PROFILED_SHARE + 1, arena), &timing, arena);
    return timing;
}

const char *describe_step(const Step *step, Arena *arena) {
    const Kernel *kernel = step->kernel;
    const Tiling *tiling = &step->tiling;
    const char *text = kernel_is_copy(kernel) ? "copy " : "";
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        const char *before = l == kernel->parallel_count ? (l ? " over " : "over ") : l ? "x" : "";
        bool has_lanes = l == tiling->vector_loop && tiling->lanes > 1;
        text = arena_printf(arena, "%s%s%s%" PRId64 "%s%s", text, before, has_lanes ? "[" : "",
                            kernel->extents[l], has_lanes ? "]" : "",
                            tiling->unroll[l] > 1 ? arena_printf(arena, "/%u", tiling->unroll[l])
                                                  : "");
    }
    if (tiling->block)
        text = arena_printf(arena, "%s in blocks of %" PRId64, text, tiling->block);
    return kernel->loop_count ? text : "scalar code";
}
