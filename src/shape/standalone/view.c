// Strided views whose sizes and strides are all known: coalescing, reshaping and indexing.
//
// Each function first checks that the element count and the span of offsets fit in 64 bits. Every
// later product is bounded by one of those two.
#include "pleat/shape.h"

#include <stdbool.h>
#include <string.h>

// The dim that varies `nth` fastest.
static size_t nth_fastest(size_t nth, size_t rank, PleatOrder order) {
    return order == PLEAT_ROW_MAJOR ? rank - 1 - nth : nth;
}

static bool is_order(PleatOrder order) {
    return order == PLEAT_ROW_MAJOR || order == PLEAT_COLUMN_MAJOR;
}

static bool is_array(const int64_t *items, size_t rank) {
    return rank <= PLEAT_MAX_RANK && (items || rank == 0);
}

// A shape with a 0 is empty however large its other sizes are.
static PleatShapeStatus count_elements(const int64_t *sizes, size_t rank, int64_t *count) {
    if (!is_array(sizes, rank))
        return PLEAT_SHAPE_INVALID;
    bool empty = false, overflows = false;
    *count = 1;
    for (size_t dim = 0; dim < rank; dim++) {
        if (sizes[dim] < 0)
            return PLEAT_SHAPE_INVALID;
        empty |= sizes[dim] == 0;
        overflows |= __builtin_mul_overflow(*count, sizes[dim], count);
    }
    return overflows && !empty ? PLEAT_SHAPE_OVERFLOW : PLEAT_SHAPE_OK;
}

// Checks that the sum of size * |stride| over the dims that step fits.
static PleatShapeStatus check_strides(const int64_t *sizes, const int64_t *strides, size_t rank,
                                      int64_t count) {
    if (!is_array(strides, rank))
        return PLEAT_SHAPE_INVALID;
    int64_t span = 0;
    for (size_t dim = 0; dim < rank && count > 0; dim++) {
        int64_t size = strides[dim] < 0 ? -sizes[dim] : sizes[dim], extent;
        if (sizes[dim] > 1 && (__builtin_mul_overflow(size, strides[dim], &extent) ||
                               __builtin_add_overflow(span, extent, &span)))
            return PLEAT_SHAPE_OVERFLOW;
    }
    return PLEAT_SHAPE_OK;
}

// Whether, in every view, a step along `outer` is one more step along `inner`.
static bool continues(const int64_t *sizes, int64_t *const *strides, size_t view_count,
                      size_t inner, size_t outer) {
    for (size_t view = 0; view < view_count; view++)
        if (strides[view][outer] != strides[view][inner] * sizes[inner])
            return false;
    return true;
}

// Coalesces checked views that are not empty, and returns their new rank.
static size_t merge_dims(int64_t *sizes, size_t rank, int64_t *const *strides, size_t view_count,
                         PleatOrder order) {
    bool row_major = order == PLEAT_ROW_MAJOR;
    size_t kept = 0;
    for (size_t dim = 0; dim < rank; dim++) {
        if (sizes[dim] == 1)
            continue;
        size_t inner = row_major ? dim : kept - 1;
        size_t outer = row_major ? kept - 1 : dim;
        if (kept > 0 && continues(sizes, strides, view_count, inner, outer)) {
            sizes[kept - 1] *= sizes[dim];
        } else {
            sizes[kept++] = sizes[dim];
            inner = dim;
        }
        for (size_t view = 0; view < view_count; view++)
            strides[view][kept - 1] = strides[view][inner];
    }
    return kept;
}

PleatShapeStatus pleat_coalesce(int64_t *sizes, size_t *rank, int64_t *const *strides,
                                size_t view_count, PleatOrder order) {
    if (!rank || (view_count && !strides) || !is_order(order))
        return PLEAT_SHAPE_INVALID;
    int64_t count;
    PleatShapeStatus status = count_elements(sizes, *rank, &count);
    for (size_t view = 0; view < view_count && !status; view++)
        status = check_strides(sizes, strides[view], *rank, count);
    if (status)
        return status;

    if (count > 0) {
        *rank = merge_dims(sizes, *rank, strides, view_count, order);
        return PLEAT_SHAPE_OK;
    }
    *rank = 1;
    sizes[0] = 0;
    for (size_t view = 0; view < view_count; view++)
        strides[view][0] = 0;
    return PLEAT_SHAPE_OK;
}

typedef struct {
    size_t rank;
    int64_t sizes[PLEAT_MAX_RANK], strides[PLEAT_MAX_RANK];
} View;

// Sets the sizes of `view` to `sizes`, which are to hold `count` elements.
static PleatShapeStatus infer_shape(const int64_t *sizes, int64_t count, View *view) {
    int64_t *inferred = NULL;
    for (size_t dim = 0; dim < view->rank; dim++) {
        view->sizes[dim] = sizes[dim];
        if (sizes[dim] == PLEAT_INFERRED && !inferred) {
            inferred = &view->sizes[dim];
            *inferred = 1;
        }
    }
    int64_t known;
    PleatShapeStatus status = count_elements(view->sizes, view->rank, &known);
    if (status)
        return status;
    if (!inferred)
        return known == count ? PLEAT_SHAPE_OK : PLEAT_SHAPE_COUNTS_DIFFER;
    if (known == 0)
        return count == 0 ? PLEAT_SHAPE_INVALID : PLEAT_SHAPE_COUNTS_DIFFER;
    *inferred = count / known;
    return count % known == 0 ? PLEAT_SHAPE_OK : PLEAT_SHAPE_COUNTS_DIFFER;
}

// Finds the strides of `result`, given the coalesced form of a view of two elements or more.
//
// The dims of that form are the longest evenly spaced runs of offsets. A new dim is evenly spaced
// too, so it must lie within one run: the reshape is a view exactly when it only splits runs.
static bool split_runs(const View *runs, View *result, PleatOrder order, PleatWitness *witness) {
    size_t nth_run = 0, run = nth_fastest(0, runs->rank, order);
    int64_t run_end = runs->sizes[run], covered = 1; // Both count elements.
    int64_t stride = runs->strides[run];
    for (size_t nth = 0; nth < result->rank; nth++) {
        size_t dim = nth_fastest(nth, result->rank, order);
        if (covered == run_end && result->sizes[dim] > 1) {
            run = nth_fastest(++nth_run, runs->rank, order);
            run_end *= runs->sizes[run];
            stride = runs->strides[run];
        }
        covered *= result->sizes[dim];
        if (covered > run_end) {
            int64_t offset = runs->strides[nth_fastest(nth_run + 1, runs->rank, order)];
            *witness = (PleatWitness){run_end, offset, runs->strides[run] * runs->sizes[run], dim};
            return false;
        }
        result->strides[dim] = stride;
        stride *= result->sizes[dim];
    }
    return true;
}

static void copy_array(int64_t *to, const int64_t *from, size_t count) {
    if (count)
        memcpy(to, from, count * sizeof *to);
}

PleatShapeStatus pleat_reshape_view(const int64_t *sizes, const int64_t *strides, size_t rank,
                                    int64_t *new_sizes, int64_t *new_strides, size_t new_rank,
                                    PleatOrder order, PleatWitness *witness) {
    if (!is_array(new_sizes, new_rank) || !is_array(new_strides, new_rank) || !is_order(order))
        return PLEAT_SHAPE_INVALID;
    View result = {.rank = new_rank};
    int64_t count;
    PleatShapeStatus status = count_elements(sizes, rank, &count);
    if (!status)
        status = check_strides(sizes, strides, rank, count);
    if (!status)
        status = infer_shape(new_sizes, count, &result);
    if (status)
        return status;

    if (count > 1) {
        View runs;
        copy_array(runs.sizes, sizes, rank);
        copy_array(runs.strides, strides, rank);
        runs.rank = merge_dims(runs.sizes, rank, (int64_t *[]){runs.strides}, 1, order);
        PleatWitness unwanted;
        if (!split_runs(&runs, &result, order, witness ? witness : &unwanted))
            status = PLEAT_SHAPE_NEEDS_COPY;
    }
    copy_array(new_sizes, result.sizes, new_rank);
    if (!status)
        copy_array(new_strides, result.strides, new_rank);
    return status;
}

PleatShapeStatus pleat_map_index(const int64_t *sizes, const int64_t *index, size_t rank,
                                 const int64_t *new_sizes, int64_t *new_index, size_t new_rank,
                                 PleatOrder order) {
    if (!is_array(index, rank) || !is_array(new_index, new_rank) || !is_order(order))
        return PLEAT_SHAPE_INVALID;
    int64_t count, new_count;
    PleatShapeStatus status = count_elements(sizes, rank, &count);
    if (!status)
        status = count_elements(new_sizes, new_rank, &new_count);
    if (status)
        return status;
    if (count != new_count)
        return PLEAT_SHAPE_COUNTS_DIFFER;
    if (count == 0)
        return PLEAT_SHAPE_INVALID;

    int64_t element = 0;
    for (size_t nth = rank; nth-- > 0;) {
        size_t dim = nth_fastest(nth, rank, order);
        if (index[dim] < 0 || index[dim] >= sizes[dim])
            return PLEAT_SHAPE_INVALID;
        element = element * sizes[dim] + index[dim];
    }
    for (size_t nth = 0; nth < new_rank; nth++) {
        size_t dim = nth_fastest(nth, new_rank, order);
        new_index[dim] = element % new_sizes[dim];
        element /= new_sizes[dim];
    }
    return PLEAT_SHAPE_OK;
}
