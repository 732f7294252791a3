// What an op does besides computing its results, and so what a pass may do with it.
//
// The queries look into regions, in time up to their size.
#ifndef PLEAT_ANALYSIS_EFFECTS_EFFECTS_H
#define PLEAT_ANALYSIS_EFFECTS_EFFECTS_H

#include "ir/op.h"

typedef enum {
    EFFECT_NONE = 0,
    EFFECT_READ = 1 << 0,
    EFFECT_ALLOCATE = 1 << 1,
    EFFECT_ANY = 1 << 2, // It may write, free, print or abort. An unknown op has this.
} Effects;

// Leaves out what the regions of an op with TRAIT_EFFECTS_INSIDE do.
static inline Effects op_own_effects(const Op *op) {
    if (op_has(op, TRAIT_PURE))
        return EFFECT_NONE;
    if (!op_has(op, TRAIT_EFFECTS_INSIDE))
        return op_has(op, TRAIT_READS)       ? EFFECT_READ
               : op_has(op, TRAIT_ALLOCATES) ? EFFECT_ALLOCATE
                                             : EFFECT_ANY;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_memref(op_operand(op, i)->type))
            return EFFECT_ANY;
    return EFFECT_NONE;
}

// Once it has found EFFECT_ANY, it may miss the others.
Effects op_effects(const Op *op);

// Whether the op may go once its results are unused.
static inline bool op_is_removable(const Op *op) {
    return !op_has(op, TRAIT_TERMINATOR) && !(op_effects(op) & EFFECT_ANY);
}

// Whether its results depend on its operands alone, so that it may move to any place that runs only
// where it would have, and merge with an equal op. A linalg.index must also stay in its block.
static inline bool op_is_pure(const Op *op) {
    return !op_has(op, TRAIT_TERMINATOR) && op_effects(op) == EFFECT_NONE;
}

// Whether it is a structured op that is pure but for the cf.asserts in its body. Once it has run,
// an equal op cannot fail, and so need not run.
bool op_only_asserts(const Op *op);

// Whether it is pure and defined for all operands, so that it may run even where it would not have.
// Its results may be poison.
bool op_is_speculatable(const Op *op);

// Whether a pass may rewrite the ops in this op's regions as it would those of a function. That is
// not so for an unknown op, for the body that a named linalg op implies, or for a masked op.
bool op_has_open_regions(const Op *op);

#endif
