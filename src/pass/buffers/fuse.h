// Fusion of kernels on memrefs, by way of the planner for tensors.
#ifndef PLEAT_PASS_BUFFERS_FUSE_H
#define PLEAT_PASS_BUFFERS_FUSE_H

#include "pass/fusion/graph.h"

// Simplifies and plans a freshly numbered function on tensors.
typedef void TensorPlanner(Context *ctx, Op *function, Strategy strategy);

// Replaces each run of kernels and copies on memrefs by fewer, where `plan` finds them. The
// function is simplified before and after, and need not be freshly numbered.
void fuse_buffers(Context *ctx, Op *function, TensorPlanner *plan, Strategy strategy);

#endif
