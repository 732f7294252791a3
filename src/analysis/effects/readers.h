// Which ops of a function read and update each tensor, and which tensors need memory of their own.
// For a tensor that is a buffer, that decides whether an update is in place.
#ifndef PLEAT_ANALYSIS_EFFECTS_READERS_H
#define PLEAT_ANALYSIS_EFFECTS_READERS_H

#include "ir/op.h"

typedef struct {
    // By op: it has no effect but on tensors, and no op that is not dead uses its results.
    bool *is_dead;
    const Op **last; // By value: the last op in the text to read its elements, or NULL.
    bool
        *needs_memory; // By value: it, or a view of it, is freed, materialized in or made a buffer.
    bool frees_memory;
} Readers;

// The function is freshly numbered.
Readers *find_readers(const Context *ctx, Arena *arena, const Op *function);

// Whether the op needs more of its tensor operands than their sizes and their memory. A dead op
// does not.
bool reads_elements(const Readers *readers, const Op *op);

// Whether the op's result is a tensor without contents.
bool makes_blank_tensor(const Op *op);

// Whether the elements of a tensor may be read once `op` has started, by another op or by a later
// round of a loop.
bool is_read_after(const Readers *readers, const Value *tensor, const Op *op);

// Whether the results are updates of operands, which then follow each other from `*position` on.
bool find_destinations(const Op *op, uint32_t *position);

#endif
