// Folding chains of memref reshapes.
#ifndef PLEAT_PASS_SIMPLIFY_MEMREF_CHAIN_H
#define PLEAT_PASS_SIMPLIFY_MEMREF_CHAIN_H

#include "analysis/sizes/sizes.h"

// As fold_with_sizes(), for a memref.collapse_shape or expand_shape.
bool fold_memref_chain(Sizes *sizes, Builder *builder, Op *op);

#endif
