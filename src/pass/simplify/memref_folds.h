// The folds of memref views that need sizes. Each is like fold_with_sizes().
#ifndef PLEAT_PASS_SIMPLIFY_MEMREF_FOLDS_H
#define PLEAT_PASS_SIMPLIFY_MEMREF_FOLDS_H

#include "analysis/sizes/sizes.h"

// A subview of everything is its source.
bool fold_whole_subview(Sizes *sizes, Builder *builder, Op *op);

// A reinterpret_cast that restates the layout of its source is that source.
bool fold_restated_layout(Sizes *sizes, Op *op);

#endif
