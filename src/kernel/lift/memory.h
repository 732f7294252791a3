// Memory: what a memref views, and what a tensor does that is a buffer.
//
// Each allocation is a storage, and is freed when its last viewer dies. What passes through a join
// comes out as an alias, whose address only host code knows. Such memory has escaped, and stays
// until the program frees it. Host code then notes which of the storages in use that was, so that
// a later access fails.
//
// Most tensors are values. But that of a to_tensor or of a mutable global is a view of the buffer,
// and so are its slices and reshapes, and what branches and calls pass on:
//
//     %t = to_tensor %m writable
//     %s = extract_slice %t       // A view of %m.
//     %u = insert %x into %s      // Writes to %m, since nothing reads %t or %s afterwards.
//
// An update is in place if the memory is writable and no tensor in it will be read again. Between
// aliases that is a question of addresses, so the answer is a formula, and host code may branch on
// it. The op itself is lifted as for values, and its result is then copied to where it belongs.
#ifndef PLEAT_KERNEL_LIFT_MEMORY_H
#define PLEAT_KERNEL_LIFT_MEMORY_H

#include "kernel/lift/lower.h"

// What the tensors in a storage are; see Holding.role.
typedef enum { ROLE_VALUE, ROLE_READ_ONLY, ROLE_WRITABLE } MemoryRole;

// --- memory.c ---

// New memory in the layout of a memref type. It holds zeros, so that runs repeat; planning drops
// those if a kernel overwrites them all.
Strided new_memory(Lifter *l, const Type *type, const Size *sizes, uint32_t rank);

// A dense copy in new memory.
Strided clone_to_memory(Lifter *l, const Strided *view, MemoryRole role);

// A condition.
Size is_same_memory(Lifter *l, const Storage *a, const Storage *b);

void free_memory(Lifter *l, Storage *storage);

// The condition that the program has freed it, as far as that is known at this point of the host
// code. It is always known for memory that is really gone.
Size is_freed(Lifter *l, const Storage *storage);

// Whether the program has ops that free memory.
bool may_free_memory(const Lifter *l);

// Has each dealloc keep Holding.freed up to date, while the storage is viewed.
void watch_memory(Lifter *l, Storage *storage);

static inline Size is_blank(const Lifter *l, const Storage *storage) {
    const Holding *holding = storage->holding;
    return host_is_within(l->host, holding->written_in) ? size_constant(0) : holding->is_blank;
}

// Lowers memref.atomic_rmw and memref.generic_atomic_rmw.
void lower_atomic_update(Body *body, const Op *op);

// --- globals.c ---

// These come before and after the body of the function. They set up the globals whose sizes may
// change, and hand what was stored in them to the caller.
void start_globals(Lifter *l);
void finish_globals(Lifter *l);

// --- layouts.c ---

// The layout that a type states for a view of this rank. Only a ranked memref states any.
Layout stated_layout(const Type *type, uint32_t rank);

// The condition that the view has the strides and the offset of a memref type.
Size has_layout(Lifter *l, const Strided *view, const Type *type);

// Requires that, and has the view spell them as the type does.
void require_layout(Lifter *l, Strided *view, const Type *type);

// The lowest and the highest position of a view that is not empty.
void strided_span(Lifter *l, const Strided *view, Size *lowest, Size *highest);

// Sets `result` to what a collapse, an expansion or a reshape makes of its first operand without
// a copy, and returns the condition that this is right. For a memref that is required.
Size reshape_in_place(Lifter *l, const Op *op, Strided *result);

// --- tensor_memory.c ---

// A tensor in memory whose elements may still be read.
typedef struct LiveTensor {
    Storage *storage;
    bool is_released;
    uint32_t retired_in; // The scope in which its last reader on some path has started.
    struct LiveTensor *older;
} LiveTensor;

static inline bool is_memory_tensor(const Type *type, const Lifted *lifted) {
    return type_is_tensor(type) && lifted->storage && lifted->storage->is_memory;
}

// A condition.
Size has_role(Lifter *l, const Storage *storage, MemoryRole role);

// The condition that the op writes to the memory of this operand, if it updates it.
Size may_update_in_place(Lifter *l, const Op *op, uint32_t position);

// Whether the present op is sure to update this operand in place, and can do so in any view.
bool writes_directly(const Lifter *l, const Op *op, uint32_t position);

// Lifts an op of a function in which tensors may be memory.
void lift_with_memory(Lifter *l, const Op *op, LiftOp *lift);

// These take what is held, and return what is held instead.

// A tensor as a value.
Lifted as_value(Lifter *l, const Lifted *held, const Type *type);

// What `value` is to be: an update where it belongs, and in memory if it needs that.
Lifted settle_tensor(Lifter *l, const Value *value, const Lifted *held);

// The result of an update of `destination`: there if the condition holds, and else a value.
Lifted place_update(Lifter *l, Size is_in_place, const Lifted *destination, const Lifted *held,
                    const Type *type);

// What a loop carries on: a tensor stays in its memory only if it could be updated there.
void carry_tensors(Lifter *l, const Value *models, Lifted *held, uint32_t count);

// Starts to count a value that has just been bound as live, if it is such a tensor; else NULL.
LiveTensor *track_tensor(Lifter *l, const Value *value, const Lifted *lifted);

#endif
