// Whether a copy can stand in for a view: it can while nothing writes either buffer as the other is
// live.
#ifndef PLEAT_PASS_MEMREF_COPY_SAFETY_H
#define PLEAT_PASS_MEMREF_COPY_SAFETY_H

#include "pass/passes.h"

typedef struct {
    Op *view;
    // The ops of the view's block that hold the first and the last use of it, or of a view of it.
    // The copy is made before the one and, unless it escapes, freed after the other.
    Op *first, *last;
    bool escapes;
    bool needs_type;    // Some user depends on the view's layout.
    bool only_accessed; // Every user loads, stores or asks for a size.

    const Op *obstacle; // NULL if the copy may be made; else the op that
    const char *reason; // does this.
    bool is_certain;    // COPY_ALWAYS would not help.
} CopyPlan;

// Plans a copy for the result of a view op that has a use, in a function numbered by ir_number().
CopyPlan plan_copy(Context *ctx, Op *view, CopyPolicy policy);

#endif
