// Folding chains of tensor reshapes.
#ifndef PLEAT_PASS_SIMPLIFY_TENSOR_CHAIN_H
#define PLEAT_PASS_SIMPLIFY_TENSOR_CHAIN_H

#include "analysis/sizes/sizes.h"

// As fold_with_sizes(), for a tensor reshape or cast, or a slice or transpose that may be one.
bool fold_tensor_chain(Sizes *sizes, Builder *builder, Op *op);

#endif
