// The linalg dialect, and the one view that all of its structured ops share.
#ifndef PLEAT_DIALECT_LINALG_LINALG_H
#define PLEAT_DIALECT_LINALG_LINALG_H

#include "ir/builder.h"

// A nest of loops whose body reads one element of each operand and yields one for each init.
// The operands are the inputs, then the inits. On tensors, result `i` is init `i` as updated.
typedef struct {
    uint32_t input_count, init_count;
    uint32_t loop_count;
    DimSet reductions;
    const Attr *const *maps; // From the loops to each operand's indices.
    Block *body;             // One argument for each operand, in every op, read or not.
} LinalgView;

// `op` is verified and has TRAIT_STRUCTURED. A named op holds the body that its name implies. Only
// the first op with some name, ranks and attributes makes the context allocate.
LinalgView linalg_view(Context *ctx, const Op *op);

// Whether `op` is one whose name implies its body, such as linalg.matmul or linalg.transpose.
bool linalg_has_implied_body(const Op *op);

// The loop that a linalg.index reads.
uint32_t linalg_index_loop(const Op *op);

// A linalg.generic that takes over `view->body`, a block in no region. It has a result for each
// init that is a tensor.
Op *build_generic(Builder *builder, const LinalgView *view, Value *const *operands);

// Replaces a structured op by a linalg.generic with its view. `builder` stands just before it.
void linalg_generalize(Builder *builder, Op *op);

// How the inputs of a contraction are converted to the result's element type.
typedef enum { CAST_SIGNED, CAST_UNSIGNED } LinalgCast;

// Whether `op` is a named op or a linalg.contract that computes init += cast(a) * cast(b) through
// maps that are projected permutations.
bool linalg_is_contraction(const Op *op, LinalgCast *cast);

// Whether a named contraction has its default maps and cast.
bool linalg_is_plain_product(Context *ctx, const Op *op);

// Whether `op` is a named op that computes init += cast(a) * cast(b) through windows of `a`.
bool linalg_is_convolution(const Op *op);

// The contraction of operands (a, b, init) through three projected permutations: a linalg.matmul,
// batch_matmul or other named op where one can have these maps once the parallel loops are
// reordered and maybe the inputs swapped, else a linalg.contract. That needs a reduced loop, and
// every reduced loop in both inputs; otherwise it is a linalg.generic.
Op *build_contraction(Builder *builder, Value *const operands[3], const Attr *const maps[3],
                      LinalgCast cast);

// These two return NULL if `init` is a memref.
// A named op with no attributes, on `input_count` inputs and then one init.
Op *build_plain_named_op(Builder *builder, unsigned kind, Value *const *operands,
                         uint32_t input_count);

Value *build_fill(Builder *builder, Value *scalar, Value *init);
// Dim `d` of the result is dim permutation[d] of the input.
Value *build_transpose(Builder *builder, Value *input, Value *init, const int64_t *permutation);
Value *build_linalg_index(Builder *builder, uint32_t loop);
Op *build_linalg_yield(Builder *builder, Value *const *values, uint32_t count);

#endif
