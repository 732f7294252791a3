// Which blocks of a region dominate which.
#ifndef PLEAT_IR_DOMINANCE_H
#define PLEAT_IR_DOMINANCE_H

#include "ir/op.h"

// A block's place in the dominator tree: it dominates those whose `first` lies in its span.
typedef struct {
    uint32_t first, count; // Zero for a block that the entry does not reach.
} Dominance;

// Fills in `by_block`, which block ids index and which is zero for the blocks of this region. Their
// successors lie in the region.
void find_dominators(Context *ctx, const Region *region, Dominance *by_block);

static inline bool dominates(Dominance a, Dominance b) {
    return b.first - a.first < a.count;
}

#endif
