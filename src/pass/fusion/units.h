// Unit dims, as decoration on shapes whose cuts are settled.
#ifndef PLEAT_PASS_FUSION_UNITS_H
#define PLEAT_PASS_FUSION_UNITS_H

#include "pass/fusion/graph.h"

// The shape of an access in `storage`, which has room for MAX_RANK, with unit dims where `like`, a
// shape of the same tensor, has them. `like` may be no shape.
SizeShape shape_like(const Graph *graph, const Access *access, SizeShape like, Size *storage);

// The shape that an access which can take any unit dims should have, for it to be one reshape away
// from `source` if it can.
SizeShape shape_near(const Graph *graph, const Access *access, SizeShape source, Size *storage);

// How many unit dims of `shape` have `below` elements under them.
uint32_t count_units_at(SizeAlgebra *algebra, SizeShape shape, Size below);

uint32_t count_units(SizeShape shape);

// Whether two shapes are equal once their unit dims are left out.
bool shapes_match_but_for_units(SizeShape a, SizeShape b);

// Whether a contraction can have operands with this many unit dims. It takes no constant index, so
// each unit dim of an input needs one of the other input or of the result to share a loop with.
static inline bool contraction_takes_units(uint32_t left, uint32_t right, uint32_t result) {
    return left <= right + result && right <= left + result;
}

#endif
