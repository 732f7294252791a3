#include "native/jit/bench.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LEAST_CALLS = 5, MOST_CALLS = 100000, PROFILED_SHARE = 4 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Of the launch at `first`, or of its band.
static uint32_t band_end(const Replay *replay, uint32_t first) {
    while (replay->launches.items[first++].is_joined)
        continue;
    return first;
}

// A function that updates its arguments may fail a check when it is repeated. The kernel has then
// left memory alone, and the others can still be timed.
static double time_launches(const Replay *replay, uint32_t first, uint32_t end) {
    double start = now();
    while (first < end) {
        Fault fault = team_run(replay->team, &replay->launches.items[first], end - first);
        first = fault.check ? band_end(replay, first + fault.launch) : end;
    }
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

// The best time of each launch or band, within whole calls so that the caches are as they would be.
static double *profile(const Replay *replay, uint32_t calls, Arena *arena) {
    double *best = ARENA_NEW(arena, double, replay->launches.count);
    for (uint32_t call = 0; call < calls; call++) {
        for (uint32_t i = 0; i < replay->launches.count; i = band_end(replay, i)) {
            double seconds = time_launches(replay, i, band_end(replay, i));
            best[i] = call ? fmin(best[i], seconds) : seconds;
        }
    }
    return best;
}

// The one that is likely to take the most time in a band.
static const Step *chief_step(const Replay *replay, uint32_t first) {
    const Step *chief = replay->steps.items[first];
    for (uint32_t i = first, end = band_end(replay, first); i < end; i++)
        if (replay->steps.items[i]->tiling.cycles > chief->tiling.cycles)
            chief = replay->steps.items[i];
    return chief;
}

static void sum_by_kernel(const Replay *replay, const double *seconds, Timing *timing,
                          Arena *arena) {
    ARRAY(KernelFunction *) functions = {0};
    for (uint32_t i = 0; i < replay->launches.count; i = band_end(replay, i)) {
        KernelFunction *function = replay->launches.items[i].function;
        uint32_t k = 0;
        while (k < functions.count && functions.items[k] != function)
            k++;
        if (k == functions.count) {
            ARRAY_PUSH(arena, functions, function);
            ARRAY_PUSH(arena, timing->kernels,
                       (KernelTime){chief_step(replay, i), .members = band_end(replay, i) - i});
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
        double time = time_launches(replay, 0, replay->launches.count);
        ARRAY_PUSH(arena, times, time);
    }
    qsort(times.items, times.count, sizeof(double), quickest_first);
    Timing timing = {times.count, times.items[0], .median = times.items[times.count / 2]};
    sum_by_kernel(replay, profile(replay, times.count / PROFILED_SHARE + 1, arena), &timing, arena);
    return timing;
}

// getrusage() would count what the process held before its exec, which was its parent's.
size_t peak_memory(void) {
    enum { LINE_SIZE = 256, KIB = 1024 };
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return 0;
    size_t peak = 0;
    for (char line[LINE_SIZE]; !peak && fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            peak = strtoull(line + strlen(key), NULL, 10) * KIB;
    (void)fclose(status);
    return peak;
}

const char *describe_loops(const KernelTime *time, Arena *arena) {
    const Step *step = time->step;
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
    if (time->members > 1)
        text = arena_printf(arena, "%s and %u more in %" PRId64 " slices", text, time->members - 1,
                            tiling->tasks);
    return kernel->loop_count ? text : "scalar code";
}
