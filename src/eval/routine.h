// What the interpreter works out once about a function: chiefly, when each tensor dies.
#ifndef PLEAT_EVAL_ROUTINE_H
#define PLEAT_EVAL_ROUTINE_H

#include "analysis/effects/readers.h"

typedef struct {
    const Value *first_dying; // Of the shaped values that nothing reads after the op.
    void *memo;
    bool splits_vectors; // It would have to look inside the elements of a memref of vectors.
} OpFacts;

typedef struct {
    const Value *next_dying;
    const Use *final_use; // The operand that is its only use by the last op to read it, or NULL.
    uint32_t row;         // In the compiled body that defines it; see rows.h.
} ValueFacts;

typedef struct {
    const Op *function;
    uint32_t value_count;
    const Readers *readers;
    bool assumes_fast_math; // Some op may ignore NaN, infinities or the sign of zero.
    OpFacts *ops;           // By id.
    ValueFacts *values;
} Routine;

static inline bool holds_vectors(const Type *type) {
    return type_is_shaped(type) && type->element->kind == TYPE_VECTOR;
}

// Renumbers `function`, and studies it.
Routine *routine_new(Context *ctx, Arena *arena, Op *function);

#endif
