// Who needs a tensor in the shape that it has, in the user's terms.
#ifndef PLEAT_PASS_EXPLAIN_NEED_H
#define PLEAT_PASS_EXPLAIN_NEED_H

#include "pass/explain/blame.h"
#include "pass/fusion/graph.h"

// The nearest participant that makes one side of a reshape have a cut, or lack it, as it does. The
// side is `access`, or the tensor's root if that is NULL. The cause is CAUSE_NONE_CHEAPER if there
// is none.
Need trace_cut(const Graph *graph, const Tensor *tensor, const Access *access, Size cut);

// The same for a reshape that only adds or removes unit dims.
Need trace_units(const Graph *graph, const Tensor *tensor, const Access *access);

#endif
