// The frame of a pass that rewrites ops one at a time, each by what defines its operands.
#ifndef PLEAT_PASS_REWRITE_H
#define PLEAT_PASS_REWRITE_H

#include "analysis/sizes/sizes.h"

// May insert ops before `op`, and replace it. Returns whether anything changed.
typedef bool Rewrite(Context *ctx, Op *op, void *data);

// Calls `rewrite` once on each op inside `owner`, after those that define its operands and those
// inside it. It skips unreachable blocks, where an op may use its own result, and regions that are
// not open, except a vector.mask's. Returns whether anything changed.
bool rewrite_each_op(Context *ctx, Op *owner, Rewrite *rewrite, void *data);

// The same on a freshly numbered function, with its size analysis as `data`.
bool rewrite_with_sizes(Context *ctx, Op *function, Rewrite *rewrite);

// The same with other data, and an analysis that knows nothing yet.
bool rewrite_while_visiting(Context *ctx, Op *function, Sizes *sizes, Rewrite *rewrite, void *data);

// rewrite_with_sizes(), and then simplify(), as MLIR too folds what such a pass leaves.
void rewrite_and_simplify(Context *ctx, Op *function, Rewrite *rewrite);

#endif
