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

enum { NEVER_ESCAPES = UINT32_MAX };

// What a function does with a root and its views. Places in the text are the ids of ops.
typedef struct {
    UseList accesses; // All uses but views, queries and deallocs, in the order of the text.
    UseList deallocs;
    // The first op after which a value with another root may be this memory. Returning it does not
    // count, and an op that has to stay with its attributes does.
    uint32_t escape;
    bool is_measured; // Something reads its sizes, strides or offset.
} Lifetime;

// The function is numbered. The lists are in the scratch arena.
Lifetime root_lifetime(Context *ctx, Value *root);

// The first access by an op whose id is at least `id`, or NULL.
const Use *lifetime_next_access(const Lifetime *lifetime, uint32_t id);

// Whether the root is an argument of which the function says that no other reaches its memory.
bool root_is_noalias(const Value *root);

// Whether the op itself may write memory that none of its memref operands names.
bool op_may_write_elsewhere(const Op *op);

#endif
