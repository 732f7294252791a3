// The native engine: it records a call as kernels, compiles them, and runs them.
#ifndef PLEAT_NATIVE_JIT_ENGINE_H
#define PLEAT_NATIVE_JIT_ENGINE_H

#include "eval/engine.h"
#include "native/jit/team.h"
#include "native/plan/plan.h"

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

// What repeating the engine's last call takes. It is in that call's heap.
typedef struct {
    ARRAY(Launch) launches;    // Without those that prepare constants.
    ARRAY(const Step *) steps; // By launch.
    size_t workspace_size;
    Team *team; // NULL if the call is too short for threads.
} Replay;

const Replay *last_replay(const Engine *engine);

#endif
