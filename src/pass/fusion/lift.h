// Turning one op into a node.
//
// Each function gives a fresh pinned `node` its kind, loops and accesses, or returns false, after
// which the node is of no use. The accesses have their original values but no tensors yet.
#ifndef PLEAT_PASS_FUSION_LIFT_H
#define PLEAT_PASS_FUSION_LIFT_H

#include "pass/fusion/graph.h"

// A structured op, or a scalar op on tensors.
bool lift_kernel(Graph *graph, GraphNode *node);

// Any other op that lets reshapes pass: a slice, pad, concat, softmax, bitcast, pack or unpack.
bool lift_copy_op(Graph *graph, GraphNode *node);
bool can_lift_copy_op(unsigned kind);

// Parts of that. The accesses are the first `count` operands; the next one if it is a destination
// that matters; and the result. Each gets room for the multiples of so many loops.
bool add_copy_op_accesses(Graph *graph, GraphNode *node, uint32_t count, bool has_destination,
                          uint32_t loop_count);
bool lift_packing(Graph *graph, GraphNode *node);

// Whether a value is a tensor whose shape the planner can change: one with no encoding, that has
// some elements and not too many to count.
bool value_is_reshapable(const Graph *graph, Value *value);

// Whether a compiler would pick the op out as a matmul or a convolution: by its name, or as a sum
// of products that uses each element of both inputs many times.
bool op_is_known_contraction(Context *ctx, const Op *op);

#endif
