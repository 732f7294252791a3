// The native engine: it lifts a call's function to kernels, compiles them, and runs them.
#ifndef PLEAT_NATIVE_JIT_ENGINE_H
#define PLEAT_NATIVE_JIT_ENGINE_H

#include "eval/engine.h"
#include "native/jit/runner.h"

typedef struct {
    const Target *target;
    uint32_t threads;
    bool fuses;
    bool takes_any_size;        // Sizes that the types leave open stay so, as do indices.
    ProgressFunction *progress; // Of compiling. May be NULL.
    void *user;
} NativeOptions;

// It lives in `arena`, and keeps the kernels of all its calls until it is closed. The reference
// engine gives it the data that the text leaves out.
Engine *native_engine(Context *ctx, Arena *arena, Engine *reference, const NativeOptions *options);

// From now on, calls run this function in the place of their own. See LiftRequest.optimised.
void native_engine_substitute(Engine *engine, Op *optimised);

void native_engine_close(Engine *engine);

// What is known of an argument that is this view.
KnownArgument argument_of_view(const Type *type, const View *view);

// Raises the failure of a call that did not end well.
_Noreturn void fail_call(Call *call, const HostCode *host, const int64_t *registers, int end);

// The engine's last call, which is in that call's heap.
const Program *last_program(const Engine *engine);
Runner *last_runner(Engine *engine);

// Makes that call again, with the outputs that it has and the answers that it got.
void repeat_last_call(Engine *engine);

#endif
