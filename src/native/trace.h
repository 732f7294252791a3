// Recording a call as kernels.
//
// The reference interpreter walks the function with the call's sizes, so that every size, stride
// and branch becomes a number, and every view an offset. Work on elements is recorded instead of
// done. If the walk needs an element, such as a size that was computed from data, the kernels so
// far run first.
#ifndef PLEAT_NATIVE_TRACE_H
#define PLEAT_NATIVE_TRACE_H

#include "eval/recorder.h"
#include "native/plan/plan.h"

typedef struct Tracer Tracer;

// Takes a finished plan. If it is not the call's last, it must run it: each buffer of its kept
// storages is then given bytes by give_bytes().
typedef void PlanUser(Tracer *tracer, Plan *plan, bool is_last);

// Start with the fields up to `user`, or for a rehearsal with at most `known_elements`. That has no
// `use_plan`: it drops its kernels, and stops with `needs_run` where only they could tell whether
// the sizes agree.
struct Tracer {
    Recorder recorder;
    const Target *target;
    bool fuses;
    PlanUser *use_plan;
    void *user;
    int64_t known_elements; // The most in an argument whose values the walk may read.

    Machine machine;
    Plan *plan;
    HashSet storages; // By buffer.
    ARRAY(Buffer *) recorded;
    uint64_t kernel_count;
    uint64_t most_values; // Of any function so far.
    bool needs_run;
    int64_t forecast_work;
    Taint rounding; // Of all the float arithmetic so far.
};

// An interpreter that records, in `arena`.
Interpreter *tracing_interpreter(Context *ctx, Arena *arena);

// Walks the call, and sets its outputs. All that this makes is in the call's heap.
void trace_call(Tracer *tracer, Interpreter *interpreter, Call *call);

// Where a plan is to write a kept storage.
void give_bytes(Tracer *tracer, Storage *storage);

// Traps as the reference engine would at the op that a kernel's check stands for.
_Noreturn void fail_check(Machine *m, const Node *check, int64_t culprit);

// For the files that record ops.

static inline Tracer *tracer_of(const Machine *m) {
    return (Tracer *)((char *)m - offsetof(Tracer, machine));
}

#define CANNOT_COMPILE(m, format, ...)                                                             \
    stop_run(m, STOP_UNSUPPORTED, "cannot be compiled: " format "; --engine=reference can run it", \
             __VA_ARGS__)

Storage *storage_of(Tracer *tracer, Buffer *buffer);

void record_kernel(Tracer *tracer, Kernel *kernel);

// A buffer for one scalar, that a pending element may stand for.
View new_pending_view(Tracer *tracer, const Type *type);

void trace_structured(Machine *m, const Op *op);
void trace_elementwise(Machine *m, const Op *op, const Operation *operation);
void trace_generate(Machine *m, const Op *op);
void trace_pad(Machine *m, const Op *op);
void trace_pack(Machine *m, const Op *op);
void trace_unpack(Machine *m, const Op *op);
void trace_softmax(Machine *m, const Op *op);
// An op that can_lower() takes, such as a loop over scalars, as one kernel.
void trace_in_order(Machine *m, const Op *op);

#endif
