// What each participant in a tensor has to say about one of its cuts.
#ifndef PLEAT_PASS_FUSION_CUTS_H
#define PLEAT_PASS_FUSION_CUTS_H

#include "pass/fusion/graph.h"

// Whether the tensor's root stays, with the shape that it has, and so has a say.
static inline bool root_is_participant(const Tensor *tensor) {
    return !tensor->writer && !tensor->is_free;
}

bool value_has_cut(const Graph *graph, Value *value, Size cut);

// Where a cut falls in an access of any role but ROLE_INDEX. For a pinned one, only the kind is
// set.
CutPlace access_locate(const Graph *graph, const Access *access, Size cut);

// Finds the cut that splitting a loop at `inner` would give to the access's tensor, if any.
bool access_cut_at(const Access *access, uint32_t loop, Size inner, Size *cut);

#endif
