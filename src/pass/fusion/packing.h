// Packs and unpacks as nodes.
//
// Both sides run over the same loops, in different orders. A tile is a rigid loop, since back ends
// match on its size; the count of tiles is a parallel one, so that cuts pass through it:
//
//     32x12 with tiles of 8 along dim 0   is   (i: 4, t: 8, j: 12) beside (i, j, t)
//
// On the plain side a tile shares its dim with the loop above it. The cut between the two is
// optional: with it the tile is a whole dim, and the packed side has a count of 1 for that dim.
// A dim that its tile may not divide is a rigid loop too, with its own multiple on each side, and
// then only the packed side has the tile.
#ifndef PLEAT_PASS_FUSION_PACKING_H
#define PLEAT_PASS_FUSION_PACKING_H

#include "dialect/linalg/pack.h"
#include "dialect/ops.h"
#include "pass/fusion/graph.h"

struct Packing {
    DimSet tiles;                   // The loops that are tiles.
    DimSet whole;                   // Those of them that are a whole dim of the plain side.
    DimSet padded;                  // The loops of dims that their tiles may not divide.
    uint8_t padded_tile[MAX_LOOPS]; // For each of those, its tile.
};

static inline Access *plain_access(const GraphNode *node) {
    return node->op->kind == OP_LINALG_PACK ? access_at(node, 0) : last_access(node);
}

static inline Access *packed_access(const GraphNode *node) {
    return node->op->kind == OP_LINALG_PACK ? last_access(node) : access_at(node, 0);
}

// The axis just above `loop`; MAX_LOOPS if there is none.
uint32_t loop_above(const Axes *axes, uint32_t loop);

// What an access of the node says to the cut that its axes have just above `loop`. If that is a
// tile of the plain side, the cut is inside it when it is optional. It is not where a pinned op
// would mind a unit dim more or less on the packed side.
CutPlace locate_above_tile(const Access *access, uint32_t loop);

// Gives the accesses their shapes. The two sides have equally many unit dims of their own, so each
// gets the shape that is wanted of it or offered to it only as far as that allows.
void shape_packing(const Graph *graph, GraphNode *node, SizeShape offered, SizeShape wanted);

// The layout that the node has in those shapes. Its tiles are not set.
PackLayout planned_layout(const GraphNode *node);

#endif
