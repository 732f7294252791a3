// What a run of casts, broadcasts and transposes does: its index map, or its list of elements where
// it has no map. The steps are those of shape/index_map.h, on whichever of the two is known.
#ifndef PLEAT_SHAPE_MOVES_H
#define PLEAT_SHAPE_MOVES_H

#include "shape/element_list.h"

typedef struct {
    bool has_map, has_list;
    IndexMap map;
    ElementList list;
} Moves;

// No moves yet. The shape's elements can be counted.
Moves moves_start(SizeAlgebra *algebra, Size vscale, const VectorShape *shape);

// Each returns false if neither is known any longer, and `moves` is then of no further use.
bool moves_transpose(Moves *moves, const VectorShape *from, const int64_t *permutation);
bool moves_broadcast(Moves *moves, const VectorShape *from, const VectorShape *to);
bool moves_drop(Moves *moves, const VectorShape *from, DimSet dims);

// Whether every element stays at its position.
static inline bool moves_only_reshape(const Moves *moves) {
    return moves->has_map && index_map_is_identity(&moves->map);
}

#endif
