// The passes on functions.
//
// Each takes a verified func.func with a body, freshly numbered by ir_number(), and leaves it
// valid. It may leave memory in the scratch arena.
#ifndef PLEAT_PASS_PASSES_H
#define PLEAT_PASS_PASSES_H

#include "ir/op.h"

// Folds ops, gathers constants at the top and removes dead code.
void canonicalize(Context *ctx, Op *function);

// Merges equal ops, and removes dead code.
void eliminate_common_subexpressions(Context *ctx, Op *function);

// Both of the above, in one sweep.
void simplify(Context *ctx, Op *function);

// Removes unused ops without effects, and the unused results of loops and conditionals. The
// function need not be freshly numbered.
void remove_dead_code(Context *ctx, Op *function);

// Fuses kernels, and places the reshapes between them where the fewest are needed.
void fuse_elementwise_ops(Context *ctx, Op *function);

typedef enum { BY_EXPANSION, BY_COLLAPSING, BY_LINEARIZATION } ReshapeMethod;

// Moves reshapes through ops by one method, wherever it is legal.
void fuse_reshapes(Context *ctx, Op *function, ReshapeMethod method);

void fold_unit_extent_dims(Context *ctx, Op *function);
void generalize_named_ops(Context *ctx, Op *function);

// All of the above, planned over the whole function.
void optimize(Context *ctx, Op *function);

#endif
