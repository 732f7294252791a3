// A create_mask or a constant_mask, made anew where an index map would move its elements.
#ifndef PLEAT_PASS_SIMPLIFY_VECTOR_MASKS_H
#define PLEAT_PASS_SIMPLIFY_VECTOR_MASKS_H

#include "ir/builder.h"
#include "shape/index_map.h"

typedef enum { SAME_BOUNDS, COMPUTED_BOUNDS } BoundPolicy;

// The result of `map` on `mask`, as one mask or constant of `type`. Returns NULL, and builds
// nothing, if `mask` is not the result of such an op, or if no one mask will do.
Value *build_mapped_mask(Builder *builder, const Value *mask, const IndexMap *map, const Type *type,
                         BoundPolicy policy);

#endif
