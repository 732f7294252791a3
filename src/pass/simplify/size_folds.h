// The folds of sizes and shapes: of tensor.dim and arithmetic on it, and of reshapes and their
// chains.
#ifndef PLEAT_PASS_SIMPLIFY_SIZE_FOLDS_H
#define PLEAT_PASS_SIMPLIFY_SIZE_FOLDS_H

#include "analysis/sizes/sizes.h"

// Like a row's `fold`: simplifies `op` in place, or replaces its results and erases it, and returns
// whether anything changed. `builder` stands just before `op`, which is not yet visited, while the
// ops before it are. It may also erase earlier reshapes that only `op` used.
bool fold_with_sizes(Sizes *sizes, Builder *builder, Op *op);

// The same, for a tensor.dim or a memref.dim.
bool fold_dim(Sizes *sizes, Builder *builder, Op *op);

#endif
