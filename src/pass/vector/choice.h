// Which tile an op gets: that of the options, unless the context's hook gives another.
#ifndef PLEAT_PASS_VECTOR_CHOICE_H
#define PLEAT_PASS_VECTOR_CHOICE_H

#include "pass/vector/unroller.h"

// What the options give a vector of this type in `op`.
void default_tiling(const Unroller *unroller, const Op *op, const Type *type, TileGrid *tiling);

typedef enum {
    TILES_REFUSED, // By the hook.
    TILES_ONE,     // With a remark, if that is only since scalable dims stay whole.
    TILES_MANY,
} TileVerdict;

// Lets the hook change a tiling of the shape of `type`, and then keeps scalable dims whole.
TileVerdict confirm_tiling(const Unroller *unroller, const Op *op, const Type *type,
                           TileGrid *tiling);

// Both of those.
TileVerdict decide_tiling(const Unroller *unroller, const Op *op, const Type *type,
                          TileGrid *tiling);

// The same, for an op that unrolls only if it has several tiles. Returns whether it has.
static inline bool needs_tiles(const Unroller *unroller, const Op *op, const Type *type,
                               TileGrid *tiling) {
    return decide_tiling(unroller, op, type, tiling) == TILES_MANY;
}

#endif
