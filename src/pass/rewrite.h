// The frame of a pass that rewrites ops one at a time, each by what defines its operands.
#ifndef PLEAT_PASS_REWRITE_H
#define PLEAT_PASS_REWRITE_H

#include "ir/op.h"

// May insert ops before `op`, and replace it. Returns whether anything changed.
typedef bool Rewrite(Context *ctx, Op *op);

// Calls `rewrite` once on each op of the function, in the order of the text but after the ops
// inside it. Of the regions that are not open, it enters only a vector.mask's. If anything changed,
// then merges equal ops, removes dead ones and renumbers.
void rewrite_each_op(Context *ctx, Op *function, Rewrite *rewrite);

#endif
