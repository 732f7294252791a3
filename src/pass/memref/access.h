// Ops that read or write elements of a memref at some indices, and moving them to a view's source.
#ifndef PLEAT_PASS_MEMREF_ACCESS_H
#define PLEAT_PASS_MEMREF_ACCESS_H

#include "analysis/sizes/sizes.h"

// Whether the user of a memref is a load or a store that indexes it.
bool use_is_access(const Use *use);

// How many views one access moves through, which keeps the time and the output linear.
enum { MAX_FOLDED_VIEWS = 32 };

// Makes such an op index the source of the subview, reshape or cast that defines its memref, and so
// on for as long as that reaches the same elements. An affine load or store becomes a memref one
// only if no map can give its new indices. Returns whether `op` was replaced.
bool fold_views_into_access(Context *ctx, Sizes *sizes, Op *op);

#endif
