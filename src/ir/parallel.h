// Work on several isolated ops, such as functions, in threads.
#ifndef PLEAT_IR_PARALLEL_H
#define PLEAT_IR_PARALLEL_H

#include "ir/op.h"

typedef void OpTask(Context *ctx, Op *op, const void *data);

// Runs `task` on each op, freshly numbered by ir_number(), and releases its scratch memory. Where
// there is enough work, that happens in up to ctx->thread_limit threads, each with a copy of the
// context. So a task edits only what is inside its op, and reads nothing that another may edit.
//
// The result and the remarks do not depend on the threads. Nor does a failure: it is that of the
// first op that fails, although the task may by then have run on later ones.
void for_each_isolated(Context *ctx, Op *const *ops, uint32_t count, OpTask *task,
                       const void *data);

#endif
