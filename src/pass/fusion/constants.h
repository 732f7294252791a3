#ifndef PLEAT_PASS_FUSION_CONSTANTS_H
#define PLEAT_PASS_FUSION_CONSTANTS_H

#include "pass/fusion/graph.h"

// If a parallel kernel with one output and plain maps reads only constants, and is small, computes
// its result now and removes it. Returns whether it did.
bool fold_constant_kernel(Graph *graph, GraphNode *node, Access *output);

// The same for a kernel that only permutes the loops of `source`, whatever its size.
bool permute_constant(Graph *graph, const Access *source, Access *output);

#endif
