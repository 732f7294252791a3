// Folding chains of memref reshapes.
#ifndef PLEAT_PASS_SIMPLIFY_MEMREF_CHAIN_H
#define PLEAT_PASS_SIMPLIFY_MEMREF_CHAIN_H

#include "analysis/sizes/sizes.h"
#include "shape/reshape_plan.h"

// As fold_with_sizes(), for a memref.collapse_shape or expand_shape.
bool fold_memref_chain(Sizes *sizes, Builder *builder, Op *op);

// Takes the steps of a plan that ends in `shape`. The caller knows that each is a view. Returns
// NULL where MLIR would refuse one.
Value *build_memref_plan(Sizes *sizes, Builder *builder, Value *source, const ReshapePlan *plan,
                         SizeShape shape);

#endif
