// The state that unrolling and the lowering of casts share, and the tiles of each vector.
//
// Both sweep a function once. An op is rewritten by making the tiles of its results, and stays in
// place meanwhile. Later ops take their parts from those tiles. Only if something else still uses a
// result at the end are its tiles joined, so no large vector stands between two rewritten ops.
#ifndef PLEAT_PASS_VECTOR_UNROLLER_H
#define PLEAT_PASS_VECTOR_UNROLLER_H

#include "dialect/ops.h"
#include "dialect/vector/parts.h"
#include "pass/vector/options.h"

typedef struct {
    TileGrid tiling;
    // Each may lack leading unit dims, but is a vector. One that is NULL is that part of `base`.
    // The list itself is NULL for a generated vector, whose parts are made where they are needed.
    Value **tiles;
    Value *base;
} Tiled;

typedef struct Unroller Unroller;

// Rewrites an op, or leaves it alone. The builder stands before it.
typedef void UnrollStep(Unroller *unroller, Op *op);

struct Unroller {
    Context *ctx;
    Builder builder;
    const UnrollOptions *options;
    UnrollStep *step;
    bool folds;            // Whether parts are folded, which may make casts.
    const Op *op;          // That is being rewritten.
    ARRAY(Tiled *) tiled;  // By value.
    ARRAY(Op *) rewritten; // In the order of the sweep.
    uint32_t old_op_count;
    int64_t tile_count;
};

// Takes each op of the function, after those that define its operands and before those inside it.
void sweep_vectors(Unroller *unroller, Op *function);

// The same for the regions of one op, which is how a step enters an op that it has made.
void sweep_inside(Unroller *unroller, Op *op);

// Raises an error if the function's new ops and `coming` more would be past the limit.
void check_op_limit(const Unroller *unroller, int64_t coming);

// Has `op` erased at the end. Each of its results is tiled, or has no uses.
void mark_rewritten(Unroller *unroller, Op *op);

// Starts the tiles of a vector, all NULL.
Tiled *add_tiled(Unroller *unroller, const Value *vector, const TileGrid *tiling);

// The same for a generated vector, which gets tiles only if it is needed whole.
void add_generated(Unroller *unroller, const Value *vector, const TileGrid *tiling);

// NULL if the vector is whole or generated.
Tiled *tiled_of(const Unroller *unroller, const Value *vector);

// The part of any vector that keeps the last `rank` dims of a box. See dialect/vector/parts.h.
Value *take_box(Unroller *unroller, Value *vector, const Box *box, uint32_t rank);

// The steps of unrolling. Each takes the kinds of op that unroll.c gives it.

void unroll_nest(Unroller *unroller, Op *op,
                 Op *mask); // `mask` is a vector.mask around it, or NULL.
void unroll_reduction(Unroller *unroller, Op *op, Op *mask);
void unroll_shape_cast(Unroller *unroller, Op *op);
void unroll_shuffle(Unroller *unroller, Op *op);
void unroll_extract(Unroller *unroller, Op *op);
void unroll_insert(Unroller *unroller, Op *op);
void unroll_bitcast(Unroller *unroller, Op *op);
void unroll_to_elements(Unroller *unroller, Op *op);
void unroll_carried_vectors(Unroller *unroller, Op *op);

// Makes a transpose's tiles by shuffles, and returns true, if transposing tiles would be worse.
bool shuffle_transpose(Unroller *unroller, Op *op, const TileGrid *tiling);

#endif
