// The folds that need the ranges of integers, as the arithmetic that exporters do on dims does.
// Each is like fold_with_sizes().
#ifndef PLEAT_PASS_SIMPLIFY_INTEGER_FOLDS_H
#define PLEAT_PASS_SIMPLIFY_INTEGER_FOLDS_H

#include "analysis/sizes/sizes.h"

// A comparison that the ranges of its sides decide: dim(x : ?x12, 0) * 3 < 0 is false.
bool fold_decided_comparison(Sizes *sizes, Builder *builder, Op *compare);

// A cf.assert of what an earlier one, or a branch around it, has tested.
bool fold_repeated_assert(Sizes *sizes, Op *assertion);

// A division that undoes a product that has not wrapped: dim(x : ?x12, 0) * 6 / 6 is dim(x, 0).
bool fold_undone_product(Sizes *sizes, Op *division);

#endif
