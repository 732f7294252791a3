// What an op does besides computing its results, and so what a pass may do with it.
//
// The answers come from the op's row. An op that states nothing there may do anything. A tensor
// that is a buffer counts as memory: see analysis/effects/storage.h. The queries look into regions,
// in time up to their size.
#ifndef PLEAT_ANALYSIS_EFFECTS_EFFECTS_H
#define PLEAT_ANALYSIS_EFFECTS_EFFECTS_H

#include "ir/op.h"

typedef enum {
    EFFECT_NONE = 0,
    EFFECT_READ = 1 << 0,
    EFFECT_ALLOCATE = 1 << 1,
    EFFECT_WRITE = 1 << 2,  // Or free.
    EFFECT_ABORT = 1 << 3,  // So the op is a guard: what follows it may rely on its having passed.
    EFFECT_SIGNAL = 1 << 4, // Something outside memory, such as output.
    EFFECTS_OBSERVABLE = EFFECT_WRITE | EFFECT_ABORT | EFFECT_SIGNAL,
    EFFECTS_ANY = EFFECT_READ | EFFECT_ALLOCATE | EFFECTS_OBSERVABLE,
} Effects;

static inline bool op_states_effects(const Op *op) {
    return op_has(op, TRAITS_OF_EFFECTS);
}

// What the user does with a tensor or a memref.
OperandRole use_role(const Use *use);

// Leaves out what the regions of an op with TRAIT_EFFECTS_INSIDE do.
Effects op_own_effects(const Op *op);

Effects op_effects(const Op *op);

// Whether the op may go once its results are unused.
bool op_is_removable(const Op *op);

// Whether its results depend on its operands alone, so that it may move to any place that runs only
// where it would have, and merge with an equal op. A linalg.index must also stay in its block.
static inline bool op_is_pure(const Op *op) {
    return !op_has(op, TRAIT_TERMINATOR) && op_effects(op) == EFFECT_NONE;
}

// Whether it is pure and defined for all operands, so that it may run even where it would not have.
// Its results may be poison.
bool op_is_speculatable(const Op *op);

// The bytes that the op takes of its function's stack until that returns; INT64_MAX if its type
// does not tell.
int64_t op_stack_bytes(const Op *op);

// Whether a pass may rewrite the ops in this op's regions as it would those of a function. That is
// not so for an unknown op, for the body that a named linalg op implies, or for a masked op.
static inline bool op_has_open_regions(const Op *op) {
    return op_has(op, TRAIT_OPEN_REGIONS | TRAIT_CONTROL_FLOW);
}

#endif
