// What the interpreter works out once about a function: chiefly, when each tensor dies.
#ifndef PLEAT_EVAL_ROUTINE_H
#define PLEAT_EVAL_ROUTINE_H

#include "ir/op.h"

typedef struct {
    const Value *first_dying; // Of the shaped values that nothing reads after the op.
    void *memo;
    bool splits_vectors; // It would have to look inside the elements of a memref of vectors.
    bool is_dead; // It has no effect but on tensors, and no op that is not dead uses its results.
} OpFacts;

typedef struct {
    const Value *next_dying;
    const Use *final_use;  // The operand that is its only use by the last op to read it, or NULL.
    const Op *last_reader; // Of the elements of a tensor, in the text; NULL if there is none.
    bool needs_memory;     // It, or a view of it, is freed, materialized in or made a buffer.
    uint32_t row;          // In the compiled body that defines it; see rows.h.
} ValueFacts;

typedef struct {
    const Op *function;
    uint32_t value_count;
    bool frees_memory;
    bool assumes_fast_math; // Some op may ignore NaN, infinities or the sign of zero.
    OpFacts *ops;           // By id.
    ValueFacts *values;
} Routine;

static inline bool holds_vectors(const Type *type) {
    return type_is_shaped(type) && type->element->kind == TYPE_VECTOR;
}

// Whether the op needs more of its tensor operands than their sizes and their memory. A dead op
// does not.
bool reads_elements(const Routine *routine, const Op *op);

// Whether the op's result is a tensor without contents.
bool makes_blank_tensor(const Op *op);

// Whether the elements of a tensor may be read once `op` has started, by another op or by a later
// round of a loop.
bool is_read_after(const Routine *routine, const Value *tensor, const Op *op);

// Renumbers `function`, and studies it.
Routine *routine_new(Context *ctx, Arena *arena, Op *function);

#endif
