// Listing every small shape and every address, for the tests of the algebra.
#ifndef PLEAT_TESTS_SMALL_SHAPES_H
#define PLEAT_TESTS_SMALL_SHAPES_H

#include "shape/shape.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { SMALL_RANK = 8 };

// One of the lists of up to `max_rank` items drawn from `choices`.
typedef struct {
    const int64_t *choices;
    size_t choice_count, max_rank;
    size_t rank, picks[SMALL_RANK];
    int64_t items[SMALL_RANK];
} Tuple;

// Steps to the next list, shorter ones first.
static inline void tuple_next(Tuple *tuple) {
    size_t at = 0;
    while (at < tuple->rank && ++tuple->picks[at] == tuple->choice_count)
        tuple->picks[at++] = 0;
    if (at == tuple->rank)
        tuple->rank++;
}

// Sets the items. Returns false after the last list.
static inline bool tuple_fill(Tuple *tuple) {
    for (size_t at = 0; at < tuple->rank; at++)
        tuple->items[at] = tuple->choices[tuple->picks[at]];
    return tuple->rank <= tuple->max_rank;
}

// Visits every list of `least` to `most` items of the array `pool`.
#define FOR_TUPLES(tuple, pool, least, most)                                                       \
    for (Tuple tuple = {pool, sizeof(pool) / sizeof *(pool), most, least, {0}, {0}};               \
         tuple_fill(&tuple); tuple_next(&tuple))

static inline int64_t product_of(const int64_t *sizes, size_t rank) {
    int64_t product = 1;
    for (size_t dim = 0; dim < rank; dim++)
        product *= sizes[dim];
    return product;
}

// The offset of a view's element, by its position in row-major order.
static inline int64_t offset_of(const int64_t *sizes, const int64_t *strides, size_t rank,
                                int64_t element) {
    int64_t offset = 0;
    for (size_t dim = rank; dim-- > 0; element /= sizes[dim])
        offset += element % sizes[dim] * strides[dim];
    return offset;
}

// The grouping of `rank` dims, at least one, that cuts after each dim in `cuts`.
static inline Reassociation groups_cut_after(DimSet cuts, size_t rank) {
    Reassociation groups = {0};
    for (uint32_t dim = 0; dim < rank; dim++)
        if (has_dim(cuts, dim) || dim + 1 == rank)
            groups.starts[++groups.count] = (uint8_t)(dim + 1);
    return groups;
}

#endif
