// Chains of vector.shape_cast, broadcast, transpose and extract, written in the fewest ops.
#ifndef PLEAT_PASS_SIMPLIFY_VECTOR_CHAIN_H
#define PLEAT_PASS_SIMPLIFY_VECTOR_CHAIN_H

#include "analysis/sizes/sizes.h"

// Folds the chain that ends in `op`, one of those four.
bool fold_vector_chain(Sizes *sizes, Builder *builder, Op *op);

#endif
