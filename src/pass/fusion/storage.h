// What the marks of analysis/effects/storage.h mean for the planner's tensors.
#ifndef PLEAT_PASS_FUSION_STORAGE_H
#define PLEAT_PASS_FUSION_STORAGE_H

#include "pass/fusion/graph.h"

// Records which carried memory the results of a freshly lifted node lie in.
void trace_carried_storage(Graph *graph, const GraphNode *node);

// Whether `node` would find the elements that it reads now, if it ran as a part of `later`. That
// includes leaving each update of a carried tensor free to be made in place.
bool reads_stay_valid(const GraphNode *node, const GraphNode *later);

#endif
