// The shortest way to give a tensor another shape with the same elements in the same order.
#ifndef PLEAT_PASS_RESHAPE_H
#define PLEAT_PASS_RESHAPE_H

#include "pass/sizes.h"

// Whether the op's result is its first operand, a plain tensor, under another shape or type:
// an expand_shape, collapse_shape, reshape or cast between ranked tensors, or a slice of
// everything.
bool op_is_reshape(Sizes *sizes, const Op *op);

// `source` with the available sizes `shape`, as a value of `type`, by the fewest ops. It makes no
// expand_shape with two dynamic sizes in a group, which MLIR cannot lower. Constants, empties and
// fills of empties are made anew in the shape, which takes no reshape.
Value *build_reshape(Sizes *sizes, Builder *builder, Value *source, const Size *shape,
                     const Type *type);

#endif
