// Why the reshapes of an optimised program have to stay.
//
// The planner pictures the program once more, and each reshape is traced both ways through the ops
// that could take either shape, to the nearest participant on each side that cannot. Those two are
// the terminals of the minimum cut that put the reshape there.
#ifndef PLEAT_PASS_EXPLAIN_BLAME_H
#define PLEAT_PASS_EXPLAIN_BLAME_H

#include "pass/explain/hint.h"
#include "pass/fusion/graph.h"

// In the order of precedence: a reshape's cause is the earlier of those of its two sides.
typedef enum {
    CAUSE_MEMREF,
    CAUSE_KEPT,
    CAUSE_UNKNOWN_SIZES,
    CAUSE_CONFLICT,
    CAUSE_WINDOW,
    CAUSE_CONTRACTION,
    CAUSE_GATHER,
    CAUSE_CALL,
    CAUSE_PINNED_OP,
    CAUSE_REGION,
    CAUSE_SLICE,
    CAUSE_RESULT,
    CAUSE_ARGUMENT,
    CAUSE_LOOPS,
    CAUSE_NONE_CHEAPER,
    CAUSE_COUNT,
} Cause;

// What one side of a reshape needs its shape for.
typedef struct {
    Cause cause;
    const Op *op;     // NULL if no op is to blame.
    const char *text; // What `op` does, to follow its name; else a clause of its own. NULL if none.
} Need;

typedef struct {
    const Op *reshape;
    Cause cause;
    const char *conflict; // Such as "cuts 6x4 and 4x6 conflict"; NULL if none do.
    Need before, after;
} Blame;

typedef ARRAY(Blame) Blames;

// A few words, such as "function result".
const char *cause_name(Cause cause);

// Appends a blame for each such op in the module, and the hints, in the order of the text, in the
// scratch arena. The module was planned with this aim. Renumbers the IR.
void find_blames(Context *ctx, Op *module, Aim aim, Blames *blames, Hints *hints);

#endif
