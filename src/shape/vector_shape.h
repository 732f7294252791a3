// The shapes of vectors: static sizes, of which some are multiplied by the run-time `vscale`.
#ifndef PLEAT_SHAPE_VECTOR_SHAPE_H
#define PLEAT_SHAPE_VECTOR_SHAPE_H

#include "shape/shape.h"

#include <string.h>

typedef struct {
    uint32_t rank;
    DimSet scalable;
    int64_t shape[MAX_RANK];
} VectorShape;

// A scalable [1] is no unit dim.
static inline bool is_unit_dim(const VectorShape *shape, uint32_t dim) {
    return shape->shape[dim] == 1 && !has_dim(shape->scalable, dim);
}

static inline void vector_shape_set(VectorShape *shape, uint32_t dim, int64_t size,
                                    bool is_scalable) {
    shape->shape[dim] = size;
    shape->scalable = (shape->scalable & ~dim_bit(dim)) | (is_scalable ? dim_bit(dim) : 0);
}

// Makes a dim of `shape` like one of `other`.
static inline void vector_shape_copy_dim(VectorShape *shape, uint32_t dim, const VectorShape *other,
                                         uint32_t other_dim) {
    vector_shape_set(shape, dim, other->shape[other_dim], has_dim(other->scalable, other_dim));
}

static inline bool vector_shapes_equal(const VectorShape *a, const VectorShape *b) {
    return a->rank == b->rank && a->scalable == b->scalable &&
           memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

// Whether no dim but the last is scalable. LLVM has no type for other vectors.
static inline bool scales_only_last_dim(const VectorShape *shape) {
    return !shape->scalable || shape->scalable == dim_bit(shape->rank - 1);
}

#endif
