// Timing a call that has run once.
#ifndef PLEAT_NATIVE_JIT_BENCH_H
#define PLEAT_NATIVE_JIT_BENCH_H

#include "native/jit/engine.h"

// The launches of one compiled kernel together.
typedef struct {
    const Step *step; // The first of them.
    uint32_t members; // Of its band, whose time this is; else 1.
    uint32_t launches;
    int64_t tasks;
    double seconds; // In one call.
} KernelTime;

typedef struct {
    uint32_t calls;
    uint32_t threads, launches;
    size_t workspace_size;
    double best, median;       // In seconds.
    ARRAY(KernelTime) kernels; // The slowest first.
} Timing;

// Repeats a native engine's last call for about `seconds`, and at least a few times. The result is
// in `arena`.
Timing time_repetitions(Engine *engine, double seconds, Arena *arena);

// Its loops, as in "64/6x[128]/4 over 256": the vector loop is in brackets, the side of the tile
// follows a slash, and the reduced loops come last.
const char *describe_loops(const KernelTime *time, Arena *arena);

#endif
