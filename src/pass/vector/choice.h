// Which tile an op gets: that of the options, unless the context's hook gives another.
#ifndef PLEAT_PASS_VECTOR_CHOICE_H
#define PLEAT_PASS_VECTOR_CHOICE_H

#include "pass/vector/unroller.h"

// What the options give a vector of this type in `op`.
void default_tiling(const Unroller *unroller, const Op *op, const Type *type, Tiling *tiling);

// Lets the hook change a tiling of the shape of `type`, and keeps scalable dims whole. Returns
// whether the op is then to unroll, which it is if there are several tiles. Remarks on it if only
// scalable dims are too long.
bool confirm_tiling(const Unroller *unroller, const Op *op, const Type *type, Tiling *tiling);

// Both of those.
bool decide_tiling(const Unroller *unroller, const Op *op, const Type *type, Tiling *tiling);

#endif
