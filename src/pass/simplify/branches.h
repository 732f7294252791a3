// Tidying the control flow of a region with several blocks.
#ifndef PLEAT_PASS_SIMPLIFY_BRANCHES_H
#define PLEAT_PASS_SIMPLIFY_BRANCHES_H

#include "ir/op.h"

typedef struct {
    Block *block;
    uint32_t end; // It dominates the blocks that follow it in the list, up to this position.
} DominatingBlock;

typedef ARRAY(DominatingBlock) DominatorOrder;

// The blocks that the entry reaches, each before those that it dominates, in the scratch arena.
DominatorOrder order_by_dominance(Context *ctx, const Region *region);

// Removes the blocks that the entry does not reach, and appends to a block that ends in cf.br its
// successor, if nothing else leads there. Returns whether it joined any.
bool tidy_branches(Context *ctx, Region *region);

#endif
