#ifndef PLEAT_PASS_FUSION_CONCAT_H
#define PLEAT_PASS_FUSION_CONCAT_H

#include "pass/sizes.h"

// If `op` ends a chain of insert_slices that together overwrite their whole destination, side by
// side along one dim, replaces its uses by one tensor.concat and returns that. Else returns NULL.
//
//     insert b at 2 into (insert a at 0 into d : 2 of 5) : 3 of 5   is   concat(a, b)
Op *concat_from_inserts(Context *ctx, Sizes *sizes, Op *op);

#endif
