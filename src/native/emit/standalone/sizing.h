// The part of host code that decides a call's memory and the sizes of its results.
//
// A standalone file allocates nothing, so its caller must learn both before the call. The sizing
// code is the host code without its launches, its callouts, and all that follows from data that
// kernels compute. It allocates and frees in the same order, so a dry run of it finds the bytes
// that the call will need. Data may still decide an offset, or whether a requirement holds.
#ifndef PLEAT_NATIVE_EMIT_STANDALONE_SIZING_H
#define PLEAT_NATIVE_EMIT_STANDALONE_SIZING_H

#include "kernel/lift.h"

typedef struct {
    ARRAY(Instruction) code;
    const Callout *results; // NULL if no call gets that far.
    bool is_open;           // It takes sizes or indices.
    size_t most_blocks;     // For the pool of runtime/pool.h,
    size_t tables_size;     // and the bytes of its tables.

    // As each call starts, with a made-up address of its own for all memory that is supplied, since
    // host code compares addresses to tell buffers apart.
    const int64_t *first_registers;

    // What a dry run finds.
    int64_t *registers;
    size_t pool_size;
} Sizing;

// Whether the argument is an index that the caller gives.
static inline bool is_open_index(const Supplied *argument, const KnownArgument *known) {
    return argument->array.type->kind == TYPE_INDEX && !known->has_value;
}

// Raises a failure if data decides a size or a branch, or if the code needs more of its caller than
// the addresses of the results. It is in the host's arena.
Sizing make_sizing(const HostCode *host, const LiftRequest *request);

// Takes 1 for each open size and index. Returns how the call ends; see runtime/host.h.
int run_sizing(Sizing *sizing, const HostCode *host, const LiftRequest *request,
               uint64_t step_limit);

#endif
