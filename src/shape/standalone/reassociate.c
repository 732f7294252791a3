// Reassociation: cutting the wider of two shapes into one group for each size of the narrower.
//
// If two nested runs of dims both make a size, so does every run between them. Hence the earlier of
// each cut of two groupings is a grouping again, and so is the later: there is an earliest and a
// latest grouping, and all others lie between. The answer is unique when these two agree.
#include "pleat/shape.h"

#include <stdbool.h>

typedef struct {
    const int64_t *sizes;
    size_t rank;
} Shape;

// No group ends before its first dim.
enum { NO_END = 0 };

// The least end, from `least_end` on, of a run that begins at `start` and makes `size`.
static inline size_t find_end(Shape wide, size_t start, size_t least_end, int64_t size) {
    if (size == PLEAT_DYNAMIC) {
        for (size_t dim = start; dim < wide.rank; dim++)
            if (wide.sizes[dim] == PLEAT_DYNAMIC)
                return dim < least_end ? least_end : dim + 1;
        return NO_END;
    }
    uint64_t product = 1;
    for (size_t dim = start; dim < wide.rank && wide.sizes[dim] != PLEAT_DYNAMIC; dim++) {
        // A product that overflows equals no size, but a later 0 still makes it 0.
        if (__builtin_mul_overflow(product, (uint64_t)wide.sizes[dim], &product))
            product = UINT64_MAX;
        if (product == (uint64_t)size && dim + 1 >= least_end)
            return dim + 1;
    }
    return NO_END;
}

// Each cut starts as early as it could be, and moves only when no grouping can have it there. No
// cut moves back, so the search takes O(wide.rank * narrow.rank) steps.
static inline bool find_earliest(Shape wide, Shape narrow, PleatGroups *groups) {
    *groups = (PleatGroups){.count = (uint8_t)narrow.rank};
    uint8_t *starts = groups->starts;
    starts[narrow.rank] = (uint8_t)wide.rank;
    for (size_t group = 0; group < narrow.rank;) {
        size_t end = find_end(wide, starts[group], starts[group + 1], narrow.sizes[group]);
        if (end != NO_END)
            starts[++group] = (uint8_t)end;
        else if (group == 0 || starts[group] + (narrow.rank - group) >= wide.rank)
            return false;
        else
            starts[group--]++;
    }
    return true;
}

static Shape mirror(Shape shape, int64_t *storage) {
    for (size_t dim = 0; dim < shape.rank; dim++)
        storage[dim] = shape.sizes[shape.rank - 1 - dim];
    return (Shape){storage, shape.rank};
}

// The latest grouping is the mirror image of the earliest grouping of the mirrored shapes.
static void find_latest(Shape wide, Shape narrow, PleatGroups *groups) {
    int64_t wide_sizes[PLEAT_MAX_RANK], narrow_sizes[PLEAT_MAX_RANK];
    PleatGroups mirrored;
    find_earliest(mirror(wide, wide_sizes), mirror(narrow, narrow_sizes), &mirrored);
    *groups = (PleatGroups){.count = mirrored.count};
    for (size_t cut = 0; cut <= narrow.rank; cut++)
        groups->starts[cut] = (uint8_t)(wide.rank - mirrored.starts[narrow.rank - cut]);
}

static bool all_unit(const int64_t *sizes, size_t start, size_t end) {
    for (size_t dim = start; dim < end; dim++)
        if (sizes[dim] != 1)
            return false;
    return true;
}

static bool is_valid(Shape shape) {
    if (shape.rank > PLEAT_MAX_RANK || (shape.rank && !shape.sizes))
        return false;
    bool valid = true;
    for (size_t dim = 0; dim < shape.rank; dim++)
        valid &= (uint64_t)shape.sizes[dim] <= (uint64_t)PLEAT_DYNAMIC;
    return valid;
}

// A positive size fixes its group, up to unit dims, once either end is known. So a cut can move
// only between two sizes that are dynamic or 0.
static bool may_be_ambiguous(Shape narrow) {
    size_t open = 0;
    for (size_t dim = 0; dim < narrow.rank; dim++)
        open += narrow.sizes[dim] <= 0;
    return open > 1;
}

PleatShapeStatus pleat_reassociate(const int64_t *sizes, size_t rank, const int64_t *new_sizes,
                                   size_t new_rank, PleatGroups *groups, PleatGroups *other) {
    Shape from = {sizes, rank}, to = {new_sizes, new_rank};
    if (!groups || !is_valid(from) || !is_valid(to))
        return PLEAT_SHAPE_INVALID;
    Shape wide = rank < new_rank ? to : from;
    Shape narrow = rank < new_rank ? from : to;
    if (narrow.rank == 0) {
        *groups = (PleatGroups){0};
        return all_unit(wide.sizes, 0, wide.rank) ? PLEAT_SHAPE_OK : PLEAT_SHAPE_NO_GROUPING;
    }
    if (!find_earliest(wide, narrow, groups))
        return PLEAT_SHAPE_NO_GROUPING;
    if (!may_be_ambiguous(narrow))
        return PLEAT_SHAPE_OK;

    PleatGroups unwanted;
    PleatGroups *latest = other ? other : &unwanted;
    find_latest(wide, narrow, latest);
    for (size_t cut = 1; cut < narrow.rank; cut++)
        if (!all_unit(wide.sizes, groups->starts[cut], latest->starts[cut]))
            return PLEAT_SHAPE_AMBIGUOUS;
    return PLEAT_SHAPE_OK;
}
