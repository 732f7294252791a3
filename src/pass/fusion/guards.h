#ifndef PLEAT_PASS_FUSION_GUARDS_H
#define PLEAT_PASS_FUSION_GUARDS_H

#include "ir/op.h"

// Moves each cf.assert on sizes up to the last op with effects before it, with what it tests.
//
// The planner uses all that a block teaches about sizes anywhere in the block. If an assert says
// that n = m, an earlier kernel over m elements may come to write a tensor of n. With the assert
// first, a run that breaks it stops there, as it should, and not with an access out of bounds.
void hoist_guards(Context *ctx, Block *block);

#endif
