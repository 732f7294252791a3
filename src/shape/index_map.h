// Which element of a source each element of a result is, after casts, broadcasts and transposes.
//
// A map is a nest with two flat operands (see nest.h), so a cast does not change it. The result
// has every loop. The source has them in another order, and lacks those that repeat it:
//
//     3x2, transposed to 2x3, broadcast to 4x2x3     source (i: 3, j: 2), result (r: 4, j, i)
//
// Loops are kept merged as far as they go, so two chains that do the same have the same map. A step
// has no map if it needs a cut that the loops cannot have, as when that 2x3 is cast to 3x2 and
// transposed again, or if it needs more than MAX_LOOPS.
#ifndef PLEAT_SHAPE_INDEX_MAP_H
#define PLEAT_SHAPE_INDEX_MAP_H

#include "shape/nest.h"
#include "shape/vector_shape.h"

// It may be copied. No shape that it is given has more elements than 64 bits can count.
typedef struct {
    SizeAlgebra *algebra;
    Size vscale; // A symbol, if any shape is scalable.
    Loop loops[MAX_LOOPS];
    DimSet live;
    Axes source, result;
} IndexMap;

IndexMap index_map_identity(SizeAlgebra *algebra, Size vscale, const VectorShape *shape);

static inline bool index_map_is_identity(const IndexMap *map) {
    return axes_equal(&map->source, &map->result);
}

static inline bool index_map_repeats(const IndexMap *map, uint32_t loop) {
    return !has_dim(axes_set(&map->source), loop);
}

// Steps. Each takes the result as a vector of the shape `from`. If it returns false, there is no
// such map, and `map` is of no further use.

// Dim `d` of the new result is dim permutation[d] of the old.
bool index_map_transpose(IndexMap *map, const VectorShape *from, const int64_t *permutation);

bool index_map_broadcast(IndexMap *map, const VectorShape *from, const VectorShape *to);

// Takes any one index in each of `dims`, along all of which the result must only repeat.
bool index_map_drop(IndexMap *map, const VectorShape *from, DimSet dims);

// Dims and loops.

// The elements from one index of a dim to the next, and those in the whole dim: its two cuts.
typedef struct {
    Size below, above;
} DimCuts;

void index_map_dim_cuts(const IndexMap *map, const VectorShape *shape, DimCuts *cuts);

// The same for a loop of the result.
DimCuts index_map_loop_cuts(const IndexMap *map, uint32_t loop);

// Splits loops until each of `dims` that is no unit dim is one loop of `side`, which is the map's
// source or its result and has this shape. Sets loops[d] for those. Returns false if one is not.
bool index_map_split(IndexMap *map, const Axes *side, const VectorShape *shape, DimSet dims,
                     uint8_t *loops);

#endif
