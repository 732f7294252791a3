// Ops that only move the elements of a tensor to other dims: transposes, broadcasts and copies,
// whether named or generic.
#ifndef PLEAT_PASS_COPIES_H
#define PLEAT_PASS_COPIES_H

#include "analysis/sizes/sizes.h"

enum { BROADCAST_DIM = -1 };

typedef struct {
    Op *op;
    Value *source;
    // For each dim of the result, its dim of the source. Those that none names have size 1.
    int64_t from[MAX_RANK];
} Copy;

// Whether `value` is the result of such an op on plain tensors, which a rewrite may look through.
bool read_copy(Context *ctx, const Value *value, Copy *copy);

// The same, if it keeps the rank and only permutes the dims.
bool read_permutation(Context *ctx, const Value *value, Copy *copy);

// Whether the builder can have every size of a ranked value.
bool shape_is_available(Sizes *sizes, const Builder *builder, Value *value);

// The tensor whose dim `d` is dim from[d] of `source`. The dims that are left out have size 1, and
// the shape of `source` is available.
Value *build_permuted(Sizes *sizes, Builder *builder, Value *source, const int64_t *from,
                      uint32_t rank);

// `source` in a shape of available sizes, as the type that states them.
Value *build_in_shape(Sizes *sizes, Builder *builder, Value *source, const Size *shape,
                      uint32_t rank);

// Replaces the only result of `op` by a reshape of `value`, and erases the op.
void replace_by_reshape(Sizes *sizes, Builder *builder, Op *op, Value *value);

#endif
