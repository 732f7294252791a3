// The passes on functions.
//
// Each takes a verified func.func with a body, freshly numbered by ir_number(), and leaves it
// valid. It may leave memory in the scratch arena.
#ifndef PLEAT_PASS_PASSES_H
#define PLEAT_PASS_PASSES_H

#include "ir/op.h"
#include "pass/vector/options.h"

// Folds ops, gathers constants at the top and removes dead code.
void canonicalize_function(Context *ctx, Op *function);

// Merges equal ops, and removes dead code.
void eliminate_common_subexpressions(Context *ctx, Op *function);

// Both of the above, in one sweep.
void simplify(Context *ctx, Op *function);

// Removes unused ops without effects, and the unused results of loops and conditionals. The
// function need not be freshly numbered.
void remove_dead_code(Context *ctx, Op *function);

// Fuses kernels, and places the reshapes between them where the fewest are needed.
void fuse_elementwise_ops(Context *ctx, Op *function);

// Places the reshapes so, and fuses nothing.
void remove_needless_reshapes(Context *ctx, Op *function);

typedef enum { BY_EXPANSION, BY_COLLAPSING, BY_LINEARIZATION } ReshapeMethod;

// Moves reshapes through ops by one method, wherever it is legal.
void fuse_reshapes(Context *ctx, Op *function, ReshapeMethod method);

void fold_unit_extent_dims(Context *ctx, Op *function);
void generalize_named_ops(Context *ctx, Op *function);

// All of the above, planned over the whole function for the compiler that comes next.
void optimize(Context *ctx, Op *function);

// The same for a back end with free strides: contractions take any loops that save a reshape.
void remove_most_reshapes(Context *ctx, Op *function);

// Gives convolutions and poolings their channels-last forms, and the ops between them that order.
void put_channels_last(Context *ctx, Op *function);

// Makes loads and stores of subviews, reshapes and casts of a memref index the memref itself.
void fold_memref_alias_ops(Context *ctx, Op *function);

// Makes each subview and reshape of a memref a reinterpret_cast.
void expand_strided_metadata(Context *ctx, Op *function);

typedef enum {
    COPY_IF_SAFE, // Only where nothing can tell the copy from a view.
    COPY_ALWAYS,  // Also where the function does not show whether anything can.
} CopyPolicy;

// Replaces each memref.collapse_shape that is no view, or raises an error that says why it cannot.
void legalize_reshapes(Context *ctx, Op *function, CopyPolicy policy);

// Makes each contiguous n-D transfer, load or store next to a flattening a 1-D one, or only those
// that read. The function need not be freshly numbered, and stays so if it is.
void flatten_transfers(Context *ctx, Op *function);
void flatten_reads(Context *ctx, Op *function);

// Splits ops on large vectors into ops on tiles. Asks ctx->tile_hook, and remarks on what stays.
void unroll_vectors(Context *ctx, Op *function, const UnrollOptions *options);

// Replaces each vector.shape_cast by moves of rows and shuffles. Of the options, it has the limit.
void lower_shape_casts(Context *ctx, Op *function, const UnrollOptions *options);

#endif
