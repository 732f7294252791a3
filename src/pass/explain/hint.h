// What the user could state, so that more is fused.
#ifndef PLEAT_PASS_EXPLAIN_HINT_H
#define PLEAT_PASS_EXPLAIN_HINT_H

#include "analysis/sizes/sizes.h"

// A gather that would be a plain input of its kernel, if two dims of arguments were equal.
typedef struct {
    const Op *function;
    const Op *kernel; // The first with such a gather.
    uint32_t kernel_count;
    uint32_t arguments[2], dims[2];
} Hint;

typedef ARRAY(Hint) Hints;

// Adds those of an op that the analysis is about to visit, in the scratch arena.
void find_hints(Context *ctx, Sizes *sizes, Op *op, Hints *hints);

#endif
