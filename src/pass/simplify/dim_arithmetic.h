// Folds of the arithmetic that exporters do on dims. They rest on a dim never being negative, and
// on nothing that the size analysis has learnt, so a check of the inputs' sizes stays.
//
// Arithmetic on dims and constants is taken not to wrap if it cannot while each dim is below 2^20.
#ifndef PLEAT_PASS_SIMPLIFY_DIM_ARITHMETIC_H
#define PLEAT_PASS_SIMPLIFY_DIM_ARITHMETIC_H

#include "ir/builder.h"

// A comparison that the sign of its left side decides: dim(x, 0) * 6 < 0 is false.
bool fold_sign_test(Builder *builder, Op *compare);

// A division that undoes a product: dim(x, 0) * 6 / 6 is dim(x, 0).
bool fold_undone_product(Op *division);

#endif
