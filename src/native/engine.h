// The native engine: it records a call as kernels, compiles them, and runs them.
#ifndef PLEAT_NATIVE_ENGINE_H
#define PLEAT_NATIVE_ENGINE_H

#include "eval/engine.h"
#include "native/plan.h"
#include "native/runtime.h"

typedef struct {
    const Target *target;
    uint32_t threads;
    bool fuses;
    ProgressFunction *progress; // Of compiling. May be NULL.
    void *user;
} NativeOptions;

// It lives in `arena`, and keeps the kernels of all its calls until it is closed.
Engine *native_engine(Context *ctx, Arena *arena, const NativeOptions *options);

void native_engine_close(Engine *engine);

// A step that is ready to run.
typedef struct {
    KernelFunction *function;
    void **memory;
    int64_t tasks;
    const Step *step;
} Launch;

// What repeating the engine's last call takes. It is in that call's heap.
typedef struct {
    ARRAY(Launch) launches; // Without those that prepare constants.
    size_t workspace_size;
    ShareFunction *share; // NULL for one thread.
    uint32_t threads;
} Replay;

const Replay *last_replay(const Engine *engine);

// Returns 0, or the number of the check that failed.
static inline int launch(const Replay *replay, const Launch *launch, int64_t *culprit) {
    if (launch->tasks == 1 || !replay->share)
        return launch->function(launch->memory, 0, launch->tasks, culprit);
    return replay->share(launch->function, launch->memory, launch->tasks, (int)replay->threads,
                         culprit);
}

#endif
