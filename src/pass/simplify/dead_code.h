// Removing what nothing needs, in one backward sweep.
#ifndef PLEAT_PASS_SIMPLIFY_DEAD_CODE_H
#define PLEAT_PASS_SIMPLIFY_DEAD_CODE_H

#include "ir/op.h"

typedef enum {
    DEAD_OPS,             // Removable ops whose results are unused.
    DEAD_OPS_AND_RESULTS, // Also the unused results of loops and conditionals.
} DeadCode;

// The regions of the block's ops are taken to hold no dead code, unless an op loses a result.
void remove_dead_code_in_block(Context *ctx, Block *block, DeadCode what);

#endif
