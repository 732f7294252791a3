// Making some short vectors from the lanes of others, with few shuffles of two vectors each.
#ifndef PLEAT_SHAPE_SHUFFLE_PLAN_H
#define PLEAT_SHAPE_SHUFFLE_PLAN_H

#include "support/array.h"

// Vectors are numbered: first the pieces that are given, and then the result of each shuffle.
typedef struct {
    uint32_t vector, lane;
} Lane;

typedef struct {
    const uint32_t *piece_sizes;
    uint32_t piece_count;
    // Target `t` is the lanes from wanted[starts[t]] up to wanted[starts[t + 1]], in this order.
    // It may be empty. Planning overwrites them.
    Lane *wanted;
    const uint32_t *starts;
    uint32_t target_count;
    uint32_t width; // No shuffle gives more lanes, and no target has more.
} ShuffleProblem;

// The lanes of `second` are counted on from those of `first`. The two may be the same vector.
typedef struct {
    uint32_t first, second;
    uint32_t count;
    const int64_t *mask;
} Shuffle;

typedef struct {
    ARRAY(Shuffle) shuffles;
    uint32_t *targets;    // The vector that each target is, unless it is empty.
    uint32_t used_pieces; // How many of the pieces a target draws on.
} ShufflePlan;

// A target that draws on k pieces takes at most k - 1 shuffles, or one if k is 1. Targets share
// shuffles where there is room, so that n of them that each draw on the same n pieces, as in a
// transpose, take n log n. The plan is in `arena`.
ShufflePlan plan_shuffles(Arena *arena, const ShuffleProblem *problem);

#endif
