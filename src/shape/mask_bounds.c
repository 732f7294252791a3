// A bound b on a loop with the cuts `below` and `above` says of a position p in the result that
//
//     p % above < b * below
//
// The mask is all those conditions together, and each has to become bounds on the result's dims.
// For [2, 4] of 4x4, p % 16 < 8, which is [8] of 16, and [1, 8] of 2x8.
#include "shape/mask_bounds.h"

typedef struct {
    SizeAlgebra *algebra;
    const VectorShape *shape;
    DimCuts cuts[MAX_RANK];
    MaskBound *bounds;
} Mask;

static bool tighten(Mask *mask, uint32_t dim, int64_t constant) {
    MaskBound *bound = &mask->bounds[dim];
    if (!has_dim(mask->shape->scalable, dim) && constant >= mask->shape->shape[dim])
        return true;
    if (bound->constant == DYNAMIC)
        return false;
    bound->constant = constant < bound->constant ? constant : bound->constant;
    return true;
}

// Whether p % cut, for the elements that are still set, is the position within this dim and those
// inside it: the dim ends at the cut, or its bound keeps it below.
static bool ends_at(const Mask *mask, uint32_t dim, Size cut) {
    DimCuts cuts = mask->cuts[dim];
    int64_t bound = mask->bounds[dim].constant;
    Size room;
    Size rest;
    return size_same(cuts.above, cut) ||
           (bound != DYNAMIC && size_divide(mask->algebra, cuts.above, cut, &rest) &&
            size_divide(mask->algebra, cut, cuts.below, &room) && size_is_static(room) &&
            bound <= room.factor);
}

static bool add_constant_bound(Mask *mask, DimCuts loop, int64_t constant) {
    Size limit;
    if (!size_multiply(mask->algebra, size_constant(constant), loop.below, &limit))
        return false;
    uint32_t dim = 0;
    while (dim < mask->shape->rank && !ends_at(mask, dim, loop.above))
        dim++;
    for (; dim < mask->shape->rank; dim++) {
        if (is_unit_dim(mask->shape, dim))
            continue;
        Size below = mask->cuts[dim].below;
        Size steps;
        if (size_divide(mask->algebra, limit, below, &steps))
            return size_is_static(steps) && tighten(mask, dim, steps.factor);
        // The limit must then lie within the dim's first step.
        if (limit.symbols != below.symbols || limit.factor > below.factor || !tighten(mask, dim, 1))
            return false;
    }
    return false;
}

// A run-time bound needs a dim that starts with its loop. That of a unit dim, which has no loop,
// takes any unit dim.
static bool add_dynamic_bound(Mask *mask, const DimCuts *loop, MaskBound bound) {
    for (uint32_t d = 0; d < mask->shape->rank; d++) {
        Size scale = size_constant(1);
        bool fits = loop ? size_same(mask->cuts[d].above, loop->above) &&
                               size_divide(mask->algebra, loop->below, mask->cuts[d].below, &scale)
                         : is_unit_dim(mask->shape, d);
        if (fits && size_is_static(scale) && mask->bounds[d].constant == WHOLE_DIM) {
            mask->bounds[d] = (MaskBound){DYNAMIC, bound.dim, scale.factor};
            return true;
        }
    }
    return false;
}

bool map_mask_bounds(IndexMap map, const VectorShape *from, const MaskBound *bounds,
                     const VectorShape *to, MaskBound *mapped) {
    Mask mask = {.algebra = map.algebra, .shape = to, .bounds = mapped};
    index_map_dim_cuts(&map, to, mask.cuts);
    for (uint32_t d = 0; d < to->rank; d++)
        mapped[d] = (MaskBound){.constant = WHOLE_DIM};
    DimSet bounded = 0;
    for (uint32_t d = 0; d < from->rank; d++) {
        if (bounds[d].constant == WHOLE_DIM)
            continue;
        if (!is_unit_dim(from, d))
            bounded |= dim_bit(d);
        else if (!add_dynamic_bound(&mask, NULL, bounds[d]))
            return false;
    }
    uint8_t loops[MAX_RANK] = {0};
    if (!index_map_split(&map, &map.source, from, bounded, loops))
        return false;
    // From the outside inwards, so that ends_at() sees the bounds that may help it.
    for (uint32_t i = 0; i < map.result.count; i++) {
        for (uint32_t d = 0; d < from->rank; d++) {
            if (!has_dim(bounded, d) || loops[d] != map.result.loops[i])
                continue;
            DimCuts loop = index_map_loop_cuts(&map, loops[d]);
            if (bounds[d].constant == DYNAMIC
                    ? !add_dynamic_bound(&mask, &loop, bounds[d])
                    : !add_constant_bound(&mask, loop, bounds[d].constant))
                return false;
        }
    }
    return true;
}
