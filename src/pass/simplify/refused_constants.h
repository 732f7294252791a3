// Keeping IR valid where folds have made an operand a constant that MLIR's verifier refuses. A step
// of 0 is undefined only if its loop runs, but invalid as soon as it is a constant.
#ifndef PLEAT_PASS_SIMPLIFY_REFUSED_CONSTANTS_H
#define PLEAT_PASS_SIMPLIFY_REFUSED_CONSTANTS_H

#include "ir/op.h"

// Puts each such operand of `op` behind an op that is marked to stay.
void hide_refused_constants(Context *ctx, Op *op);

// The same for all the ops in its regions.
void hide_refused_constants_inside(Context *ctx, const Op *owner);

#endif
