// Rewrites of what exporters emit into forms that the planner can do more with.
//
// Each looks at one op that the size analysis is about to visit. It returns NULL, or erases the op
// and returns the first of the new ops, which stand in its place and are yet to be visited.
#ifndef PLEAT_PASS_FUSION_IDIOMS_H
#define PLEAT_PASS_FUSION_IDIOMS_H

#include "analysis/sizes/sizes.h"

// A chain of insert_slices that together overwrite their whole destination, side by side along one
// dim, is one tensor.concat:
//
//     insert b at 2 into (insert a at 0 into d : 2 of 5) : 3 of 5   is   concat(a, b)
Op *concat_from_inserts(Context *ctx, Sizes *sizes, Op *op);

// A quantized batch matmul whose weights are one matrix, broadcast, is a quantized matmul of all
// the rows. The op has no indexing maps that the broadcast could go into.
//
//     BxMxK times broadcast(KxN)   is   expand((B * M)xK times KxN)
Op *unbatch_quantized_matmul(Context *ctx, Op *op);

// A tensor.extract in a generic op, whose indices are loops that span the tensor, is an input.
// PyTorch broadcasts dynamic dims so, with a guard that changes nothing if the loop has `n` steps:
//
//     extract x[n == 1 ? 0 : i, 0]   is   an input x with the map (i, j) -> (i, 0)
Op *inputs_from_gathers(Context *ctx, Sizes *sizes, Op *op);

#endif
