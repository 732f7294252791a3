// A vector op as a nest of loops, each of whose vectors has a loop for each dim. The same op on a
// box of those loops computes that box, given the parts of its operands.
#ifndef PLEAT_PASS_VECTOR_NEST_H
#define PLEAT_PASS_VECTOR_NEST_H

#include "dialect/vector/vector.h"

enum { NO_LOOP = -1, NO_OPERAND = -1 };

// The loop of each dim of a value. A dim with NO_LOOP is taken whole, or is an index that stays.
typedef struct {
    int8_t loops[MAX_RANK];
} DimLoops;

// An op has at most this many vector operands.
enum { MAX_NEST_VECTORS = 3 };

typedef struct {
    const Type *loops;                  // A vector with a dim for each.
    DimLoops vectors[MAX_NEST_VECTORS]; // Of the vector operands, in order.
    DimLoops result;                    // Of each vector result.
    DimLoops mask;                      // Of a vector.mask around it.
    Span indices;                       // The operands that say where in memory it starts.
    DimLoops memory;                    // The loop that advances each of those.
    int32_t carried; // The operand that takes the last result for the same place, or NO_OPERAND.
    DimSet ordered;  // The loops whose order of iterations shows in the result.
    const char *obstacle; // Why it cannot be split, or NULL.
} VectorNest;

// `op` is elementwise, a broadcast of a vector, a transpose, a product, a multi_reduction,
// or an access to memory other than expandload and compressstore.
void describe_vector_nest(Context *ctx, const Op *op, VectorNest *nest);

#endif
