#include "shape/index_map.h"

// Every product here is part of the size of a vector, and so cannot overflow.
static Size times(const IndexMap *map, Size a, Size b) {
    size_multiply(map->algebra, a, b, &a);
    return a;
}

static Size dim_size(const IndexMap *map, const VectorShape *shape, uint32_t dim) {
    Size size = size_constant(shape->shape[dim]);
    return has_dim(shape->scalable, dim) ? times(map, size, map->vscale) : size;
}

// A nest that works in the map's own memory. Its `live` is a copy.
static Nest nest_of(IndexMap *map, Axes *operands[2]) {
    operands[0] = &map->source;
    operands[1] = &map->result;
    return (Nest){.algebra = map->algebra,
                  .loops = {map->loops, MAX_LOOPS, MAX_LOOPS},
                  .live = map->live,
                  .order = map->result,
                  .operands = {operands, 2, 2}};
}

static void coalesce(IndexMap *map) {
    Axes *operands[2];
    Nest nest = nest_of(map, operands);
    nest_coalesce(&nest);
    map->live = nest.live;
}

static bool make_cut(IndexMap *map, const Axes *side, Size cut) {
    if (size_is(cut, 1))
        return true;
    Axes *operands[2];
    Nest nest = nest_of(map, operands);
    CutPlace place = nest_locate(&nest, side, cut);
    if (place.kind != CUT_INSIDE_LOOP || nest_is_full(&nest))
        return place.kind == CUT_BETWEEN_LOOPS;
    nest_split(&nest, place.loop, place.inner);
    map->live = nest.live;
    return true;
}

static bool make_cuts(IndexMap *map, const Axes *side, DimCuts cuts) {
    return make_cut(map, side, cuts.below) && make_cut(map, side, cuts.above);
}

// How many loops of a side lie outside a cut that it has.
static uint32_t loops_outside(const IndexMap *map, const Axes *side, Size cut) {
    uint32_t count = side->count;
    for (Size below = size_constant(1); !size_same(below, cut);)
        below = times(map, below, map->loops[side->loops[--count]].extent);
    return count;
}

// Appends the loops between two cuts that a side has.
static void append_between(const IndexMap *map, const Axes *side, DimCuts cuts, Axes *axes) {
    uint32_t end = loops_outside(map, side, cuts.below);
    for (uint32_t i = loops_outside(map, side, cuts.above); i < end; i++)
        axes_append(axes, side->loops[i]);
}

void index_map_dim_cuts(const IndexMap *map, const VectorShape *shape, DimCuts *cuts) {
    Size below = size_constant(1);
    for (uint32_t d = shape->rank; d-- > 0;) {
        cuts[d] = (DimCuts){below, times(map, below, dim_size(map, shape, d))};
        below = cuts[d].above;
    }
}

DimCuts index_map_loop_cuts(const IndexMap *map, uint32_t loop) {
    Size below = size_constant(1);
    for (uint32_t i = map->result.count - 1U; map->result.loops[i] != loop; i--)
        below = times(map, below, map->loops[map->result.loops[i]].extent);
    return (DimCuts){below, times(map, below, map->loops[loop].extent)};
}

IndexMap index_map_identity(SizeAlgebra *algebra, Size vscale, const VectorShape *shape) {
    IndexMap map = {.algebra = algebra, .vscale = vscale};
    Size count = size_constant(1);
    for (uint32_t d = 0; d < shape->rank; d++)
        count = times(&map, count, dim_size(&map, shape, d));
    if (!size_is(count, 1)) {
        map.loops[0].extent = count;
        map.live = dim_bit(0);
        axes_append(&map.source, 0);
        axes_append(&map.result, 0);
    }
    return map;
}

// Dims that stay neighbours move as one, and need no cut between them.
bool index_map_transpose(IndexMap *map, const VectorShape *from, const int64_t *permutation) {
    DimCuts dims[MAX_RANK];
    DimCuts runs[MAX_RANK];
    uint32_t run_count = 0;
    index_map_dim_cuts(map, from, dims);
    for (uint32_t d = 0; d < from->rank; d++) {
        uint32_t dim = (uint32_t)permutation[d];
        if (is_unit_dim(from, dim))
            continue;
        if (run_count && size_same(runs[run_count - 1].below, dims[dim].above))
            runs[run_count - 1].below = dims[dim].below;
        else
            runs[run_count++] = dims[dim];
    }
    for (uint32_t run = 0; run < run_count; run++)
        if (!make_cuts(map, &map->result, runs[run]))
            return false;
    Axes moved = {0};
    for (uint32_t run = 0; run < run_count; run++)
        append_between(map, &map->result, runs[run], &moved);
    map->result = moved;
    coalesce(map);
    return true;
}

static bool insert_repeat(IndexMap *map, Size cut, Size extent) {
    if (!make_cut(map, &map->result, cut) || count_dims(map->live) == MAX_LOOPS)
        return false;
    uint32_t loop = nth_dim(~map->live, 0);
    uint32_t at = loops_outside(map, &map->result, cut);
    uint8_t *loops = map->result.loops;
    memmove(loops + at + 1, loops + at, map->result.count++ - at);
    loops[at] = (uint8_t)loop;
    map->loops[loop] = (Loop){.extent = extent};
    map->live |= dim_bit(loop);
    coalesce(map);
    return true;
}

bool index_map_broadcast(IndexMap *map, const VectorShape *from, const VectorShape *to) {
    DimCuts cuts[MAX_RANK];
    index_map_dim_cuts(map, to, cuts);
    uint32_t added = to->rank - from->rank;
    for (uint32_t d = to->rank; d-- > 0;) {
        bool is_stretched = !is_unit_dim(to, d) && (d < added || is_unit_dim(from, d - added));
        if (is_stretched && !insert_repeat(map, cuts[d].below, dim_size(map, to, d)))
            return false;
    }
    return true;
}

// From the outside inwards, since dropping a dim leaves the cuts inside it as they are.
bool index_map_drop(IndexMap *map, const VectorShape *from, DimSet dims) {
    DimCuts cuts[MAX_RANK];
    index_map_dim_cuts(map, from, cuts);
    for (uint32_t d = 0; d < from->rank; d++) {
        if (!has_dim(dims, d) || is_unit_dim(from, d))
            continue;
        if (!make_cuts(map, &map->result, cuts[d]))
            return false;
        Axes dropped = {0};
        append_between(map, &map->result, cuts[d], &dropped);
        if (axes_set(&dropped) & axes_set(&map->source))
            return false;
        map->result = axes_without(&map->result, axes_set(&dropped));
        map->live &= ~axes_set(&dropped);
        coalesce(map);
    }
    return true;
}

bool index_map_split(IndexMap *map, const Axes *side, const VectorShape *shape, DimSet dims,
                     uint8_t *loops) {
    DimCuts cuts[MAX_RANK];
    index_map_dim_cuts(map, shape, cuts);
    for (uint32_t d = 0; d < shape->rank; d++) {
        if (!has_dim(dims, d) || is_unit_dim(shape, d))
            continue;
        if (!make_cuts(map, side, cuts[d]))
            return false;
    }
    for (uint32_t d = 0; d < shape->rank; d++) {
        if (!has_dim(dims, d) || is_unit_dim(shape, d))
            continue;
        Axes dim = {0};
        append_between(map, side, cuts[d], &dim);
        if (dim.count != 1)
            return false;
        loops[d] = dim.loops[0];
    }
    return true;
}
