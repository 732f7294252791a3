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

// While a call is repeated, its runner's launches come here.
typedef struct {
    const Program *program;
    uint32_t threads;
    double *seconds; // By launch, in this call; NULL unless they are timed.
    uint32_t *runs;
    int64_t *tasks;
} Watch;

// Of the launch at `first`, or of its band.
static uint32_t band_end(const Program *program, uint32_t first) {
    while (program->launches.items[first++].launch.is_joined)
        continue;
    return first;
}

// A function that updates its arguments may fail a check when it is repeated. The kernel has then
// left memory alone, and the others can still be timed.
static Fault watch_launches(Runner *runner, Team *team, uint32_t first, uint32_t end) {
    Watch *watch = runner->watcher;
    const Launch *launches = runner->runnable->launches;
    watch->threads = team && watch->threads == 1 ? team_size(team) : watch->threads;
    while (first < end) {
        uint32_t next = watch->seconds ? band_end(watch->program, first) : end;
        double start = watch->seconds ? now() : 0;
        Fault fault = team_run(team, launches + first, next - first, runner->registers);
        if (watch->seconds && (next > first + 1 || runner->registers[launches[first].condition])) {
            watch->seconds[first] += now() - start;
            watch->runs[first]++;
            watch->tasks[first] = runner->registers[launches[first].tasks];
        }
        first = fault.check ? band_end(watch->program, first + fault.launch) : next;
    }
    return (Fault){0};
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
static double *profile(Engine *engine, Watch *watch, uint32_t calls, Arena *arena) {
    uint32_t count = watch->program->launches.count;
    double *best = ARENA_NEW(arena, double, count);
    watch->seconds = ARENA_NEW(arena, double, count + 1);
    watch->runs = ARENA_NEW(arena, uint32_t, count);
    watch->tasks = ARENA_NEW(arena, int64_t, count);
    for (uint32_t call = 0; call < calls; call++) {
        for (uint32_t i = 0; i < count; i++)
            watch->seconds[i] = watch->runs[i] = 0;
        repeat_last_call(engine);
        for (uint32_t i = 0; i < count; i++)
            best[i] = call ? fmin(best[i], watch->seconds[i]) : watch->seconds[i];
    }
    return best;
}

// Of a band, the launch that is likely to take the most time.
static const PlannedLaunch *heaviest_launch(const Program *program, uint32_t first,
                                            uint32_t *members) {
    const PlannedLaunch *heaviest = &program->launches.items[first];
    *members = 0;
    for (uint32_t i = first, end = band_end(program, first); i < end; i++) {
        const PlannedLaunch *launch = &program->launches.items[i];
        *members += i == first || !launch->step->is_alternative;
        heaviest = launch->step->tiling.cycles > heaviest->step->tiling.cycles ? launch : heaviest;
    }
    return heaviest;
}

static void sum_by_kernel(const Watch *watch, const double *seconds, Timing *timing, Arena *arena) {
    const Program *program = watch->program;
    ARRAY(uint32_t) rows = {0}; // By the number of a listing, from 1.
    for (uint32_t i = 0; i < program->launches.count; i++) {
        if (!watch->runs[i])
            continue;
        uint32_t members;
        const PlannedLaunch *heaviest = heaviest_launch(program, i, &members);
        uint32_t *row = TABLE_AT(arena, rows, heaviest->listing->number);
        if (!*row || timing->kernels.items[*row - 1].members != members) {
            ARRAY_PUSH(arena, timing->kernels,
                       (KernelTime){.step = heaviest->step, .members = members});
            *row = timing->kernels.count;
        }
        KernelTime *time = &timing->kernels.items[*row - 1];
        time->launches += watch->runs[i];
        time->tasks = watch->tasks[i];
        time->seconds += seconds[i];
        timing->launches += watch->runs[i] * time->members;
    }
    if (timing->kernels.count)
        qsort(timing->kernels.items, timing->kernels.count, sizeof(KernelTime),
              slowest_kernel_first);
}

Timing time_repetitions(Engine *engine, double seconds, Arena *arena) {
    Watch watch = {last_program(engine), .threads = 1};
    Runner *runner = last_runner(engine);
    runner->launch = watch_launches;
    runner->watcher = &watch;
    ARRAY(double) times = {0};
    double end = now() + seconds;
    while (times.count < LEAST_CALLS || (times.count < MOST_CALLS && now() < end)) {
        double start = now();
        repeat_last_call(engine);
        ARRAY_PUSH(arena, times, now() - start);
    }
    qsort(times.items, times.count, sizeof(double), quickest_first);
    Timing timing = {times.count, watch.threads,
                     .workspace_size = runner->held_bytes + watch.program->prepared_size,
                     .best = times.items[0], .median = times.items[times.count / 2]};
    sum_by_kernel(&watch, profile(engine, &watch, times.count / PROFILED_SHARE + 1, arena), &timing,
                  arena);
    runner->launch = NULL;
    runner->watcher = NULL;
    return timing;
}

const char *describe_loops(const KernelTime *time, Arena *arena) {
    const Step *step = time->step;
    const Kernel *kernel = step->kernel;
    const Tiling *tiling = &step->tiling;
    const char *text = kernel_is_copy(kernel) ? "copy " : "";
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        const char *before = l == kernel->parallel_count ? (l ? " over " : "over ") : l ? "x" : "";
        bool has_lanes = l == tiling->vector_loop && tiling->lanes > 1;
        text = arena_printf(
            arena, "%s%s%s%s%s%s", text, before, has_lanes ? "[" : "",
            size_is_static(kernel->extents[l]) ? formula_text(kernel->formulas, kernel->extents[l])
                                               : "?",
            has_lanes ? "]" : "",
            tiling->unroll[l] > 1 ? arena_printf(arena, "/%u", tiling->unroll[l]) : "");
    }
    if (tiling->block)
        text = arena_printf(arena, "%s in blocks of %" PRId64, text, tiling->block);
    if (time->members > 1)
        text = arena_printf(arena, "%s and %u more in %" PRId64 " slices", text, time->members - 1,
                            time->tasks);
    return kernel->loop_count ? text : "scalar code";
}
