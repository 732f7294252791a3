// Taking a node that only copies into the nodes that read its result. Each function removes the
// node once nothing reads that.
#ifndef PLEAT_PASS_FUSION_VIEWS_H
#define PLEAT_PASS_FUSION_VIEWS_H

#include "pass/fusion/graph.h"

// `source` and `output` say how it copies, in loops that are all parallel.
void absorb_view(Graph *graph, GraphNode *view, const Access *source, const Access *output);

// The result of `last` has the elements of `source` in their order, which `first` reads. Returns
// false if the result has to be a tensor of its own.
bool forward_readers(Graph *graph, GraphNode *last, const GraphNode *first, Tensor *source);

// --- pack_folds.c ---

// A pack can do a transpose of its source too, if that leaves each tile beside its count. Returns
// whether `reader` is such a pack, and now reads `source`.
bool absorb_into_pack(Graph *graph, const Access *source, const Access *output, Access *reader);

// Removes a pack or an unpack that moves nothing, that undoes the one before it, or whose elements
// are all equal.
void fold_packing(Graph *graph, GraphNode *node);

#endif
