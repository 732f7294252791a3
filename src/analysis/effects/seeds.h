// Where the marks of analysis/effects/storage.h start: the ops that tie a tensor to memory.
#ifndef PLEAT_ANALYSIS_EFFECTS_SEEDS_H
#define PLEAT_ANALYSIS_EFFECTS_SEEDS_H

#include "ir/symbols.h"

// Whether the context has ever held such an op.
bool may_have_seeds(const Context *ctx);

// Clears the marks in a freshly numbered module, and marks the tensors of these ops.
void mark_seeds(Context *ctx, const Op *module, Symbols *symbols);

#endif
