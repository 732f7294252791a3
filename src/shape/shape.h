// Shapes as types state them: each size is a number or unknown.
#ifndef PLEAT_SHAPE_SHAPE_H
#define PLEAT_SHAPE_SHAPE_H

#include "pleat/shape.h"

#include <stdbool.h>
#include <stdint.h>

// A size, stride or offset that is known only at run time, written `?`.
#define DYNAMIC PLEAT_DYNAMIC

// The most dims in a type, and the most loops in an op.
enum { MAX_RANK = PLEAT_MAX_RANK };

// A set of dims or loops.
typedef uint64_t DimSet;

static inline DimSet dim_bit(uint32_t dim) {
    return (DimSet)1 << dim;
}

static inline DimSet all_dims(uint32_t rank) {
    return rank == MAX_RANK ? ~(DimSet)0 : dim_bit(rank) - 1;
}

static inline bool has_dim(DimSet dims, uint32_t dim) {
    return (dims >> dim) & 1;
}

static inline uint32_t count_dims(DimSet dims) {
    return (uint32_t)__builtin_popcountll(dims);
}

// Which dims of the expanded shape make each dim of the collapsed one: group `g` is the dims from
// starts[g] up to starts[g + 1]. A reshape to or from rank 0 has no groups.
typedef PleatGroups Reassociation;

// The last of some dims, of which there is at least one.
static inline uint32_t innermost_dim(DimSet dims) {
    return MAX_RANK - 1 - (uint32_t)__builtin_clzll(dims);
}

// The dim that has `nth` of `dims` before it. There is one.
static inline uint32_t nth_dim(DimSet dims, uint32_t nth) {
    while (nth--)
        dims &= dims - 1;
    return (uint32_t)__builtin_ctzll(dims);
}

// The dims of one group of `shape` that may take a step, since their size is not a static 1.
static inline DimSet group_steps(const int64_t *shape, const Reassociation *groups,
                                 uint32_t group) {
    DimSet steps = 0;
    for (uint32_t dim = groups->starts[group]; dim < groups->starts[group + 1]; dim++)
        steps |= shape[dim] == 1 ? 0 : dim_bit(dim);
    return steps;
}

#endif
