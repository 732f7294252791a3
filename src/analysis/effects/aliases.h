// Which memrefs may share memory, and which ops may write it.
#ifndef PLEAT_ANALYSIS_EFFECTS_ALIASES_H
#define PLEAT_ANALYSIS_EFFECTS_ALIASES_H

#include "ir/op.h"

// Whether the op's first result is a view of the buffer of its first operand.
bool op_is_memref_view(const Op *op);

// The memref that `memref` is a view of, going no further than the result of `stop`, which may be
// NULL. The root of a very long chain of views may itself be a view.
Value *memref_root(Value *memref, const Op *stop);

typedef enum {
    ROOT_FRESH,   // Allocated by its op.
    ROOT_GIVEN,   // There before the function began: an argument or a global.
    ROOT_UNKNOWN, // Anything else, such as what a call or a branch gives.
} RootKind;

RootKind root_kind(const Value *root);

bool roots_may_alias(const Value *a, const Value *b);

typedef ARRAY(Use *) UseList;

// The uses of a memref and of the views of it, but not those of the view `skipped`, which may be
// NULL. The list is in the scratch arena.
UseList memref_uses(Context *ctx, Value *memref, const Op *skipped);

// Whether the op itself may write memory that none of its memref operands names.
bool op_may_write_elsewhere(const Op *op);

#endif
