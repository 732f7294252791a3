// Telling the memref.reinterpret_cast ops that are only reshapes, or boxes of reshapes.
#ifndef PLEAT_PASS_MEMREF_REINTERPRET_H
#define PLEAT_PASS_MEMREF_REINTERPRET_H

#include "analysis/sizes/sizes.h"

// The elements of a reinterpret_cast, at the same indices, by collapses, expansions and a subview
// of its source. The type may say more or less than the cast's. Returns NULL if the sizes and
// strides show no such views, and may then have built ops that nothing uses.
Value *build_views_for_cast(Sizes *sizes, Builder *builder, Op *cast);

// Builds those views before each cast of a freshly numbered function, and maps the cast to them.
// The ops that were there keep their ids. The map is in the scratch arena.
ValueMap build_views_for_casts(Context *ctx, Op *function);

#endif
