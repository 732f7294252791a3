// Tensors that are memory, as they are after upstream's one-shot bufferization.
//
// Most tensors are values, and nothing changes them. But the result of a to_tensor, or of a load of
// a mutable global, is a view of that buffer and sees each later store. So do its slices, reshapes
// and casts, and what branches and calls pass on:
//
//   %t = to_tensor %m writable
//   %s = extract_slice %t       // A view of %m.
//   %u = insert %x into %s      // Writes to %m, since nothing reads %t or %s afterwards.
//
// An update is in place if the buffer is writable and no tensor in it will be read again; otherwise
// it makes a value. A buffer counts the tensors that may still be read. A tensor that is going to
// be freed, materialized in or made a buffer gets memory of its own where it is defined.
#ifndef PLEAT_EVAL_ALIASES_H
#define PLEAT_EVAL_ALIASES_H

#include "eval/machine.h"

static inline bool is_memory_tensor(const Type *type, const View *view) {
    return view && view->buffer->role != TENSORS_ARE_VALUES && type_is_tensor(type);
}

// Upstream removes dead code before it bufferizes, so a dead update writes nothing.
static inline bool is_dead(const Machine *m, const Op *op) {
    return m->frame->routine->readers->is_dead[op->id];
}

// Lets tensors be views of this buffer.
void share_with_tensors(Machine *m, Buffer *buffer, TensorRole role);

// A dense copy in new memory that tensors can be views of.
View copy_to_memory(Machine *m, const View *view, TensorRole role);

// Whether the op writes to the memory of this operand, if it updates it.
bool updates_in_place(Machine *m, const Op *op, uint32_t position);

// Whether a loop that is handed this tensor carries it in its own memory.
static inline bool is_carried_in_place(const View *view) {
    return view->buffer->role == TENSORS_ARE_WRITABLE && !view->buffer->live_tensors;
}

// Runs an op, by a function of any engine, once some tensor is memory.
void run_with_aliases(Machine *m, const Op *op, RunOp *run);

#endif
