// PyTorch's broadcast of a dynamic dim: a gather at `n == 1 ? 0 : i`.
#ifndef PLEAT_PASS_FUSION_GATHERS_H
#define PLEAT_PASS_FUSION_GATHERS_H

#include "analysis/sizes/sizes.h"

typedef struct {
    Value *loop; // The `i`: a linalg.index.
    Size tested,
        extent; // The `n`, and the steps of that loop. If they are equal, the index is `i`.
} GuardedIndex;

// Whether `index`, in the body of a generic op, has that form.
bool read_guarded_index(Context *ctx, Sizes *sizes, Op *kernel, const Value *index,
                        GuardedIndex *guarded);

#endif
