// When a fusion that is right is also worth making. See the cost model in docs/fusion.md.
#ifndef PLEAT_PASS_FUSION_COSTS_H
#define PLEAT_PASS_FUSION_COSTS_H

#include "pass/fusion/graph.h"

// These note what the next compiler will look for: the nodes that work on constants alone, and
// those that make up a softmax.
void mark_constant_work(Graph *graph);
void mark_softmaxes(Graph *graph);

// Whether kernels widen a narrower tensor into this one, for the one op that reads it as `read`.
bool is_dequantised(const Tensor *tensor, const Value *read);

// Whether a view is better stored than read through the maps of its readers.
bool is_better_stored(const Graph *graph, const Access *source, const Access *output);

// Whether a view of a constant is better made in the constant's data.
bool is_better_in_data(const Graph *graph, const Access *source, const Access *output);

// Whether two kernels that could be one run faster as two, under the planner's aim.
bool is_better_apart(const Graph *graph, const GraphNode *from, const GraphNode *into);

// Whether computing a kernel's one result in each of its readers costs less than storing it.
bool is_better_repeated(const GraphNode *node, const Access *output);

// The same where the readers broadcast it along their inner loops, as with a norm's mean. The next
// compiler hoists it out of those, so it runs no more often than once a row.
bool is_better_hoisted(const Graph *graph, const GraphNode *node, const Access *output);

#endif
