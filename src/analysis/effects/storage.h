// Tensors whose storage matters.
//
// A tensor is a value, and a rewrite may compute it anywhere or let an equal one stand for it. That
// ends where bufferization lets the program see the memory behind it:
//
//     %t = bufferization.to_tensor %m     %t is %m,
//     %s = tensor.extract_slice %t        and %s is a part of it.
//     %a = linalg.exp ins(%s)             So this reads %m, and must do so before
//     memref.store %x, %m[%i]             this.
//
// The analysis sets the StorageMarks of such values, which ir/op.h lists. They start at the ops
// that tie a tensor to memory, and at the arguments of loops. They spread through views, updates in
// place, regions, branches and calls. A buffer that nothing changes while its tensor is in use
// stays unmarked.
#ifndef PLEAT_ANALYSIS_EFFECTS_STORAGE_H
#define PLEAT_ANALYSIS_EFFECTS_STORAGE_H

#include "ir/op.h"

// Marks the values of a module's functions anew, but not those of nested modules. It may renumber.
void mark_storage(Context *ctx, Op *module);

// Spreads the marks in a freshly numbered function to the values that rewrites have made since.
// Returns whether it has any marks.
bool spread_storage_marks(Context *ctx, Op *function);

// The same for the results of one op, from its operands.
void mark_results(Op *op);

// The marks of its operands, and of its results.
StorageMarks operand_marks(const Op *op);
StorageMarks result_marks(const Op *op);

// Whether the op reads, views, updates or makes a tensor that is a buffer.
static inline bool op_touches_buffer(const Op *op) {
    return (operand_marks(op) | result_marks(op)) & STORAGE_SHARED;
}

// Whether the op makes a new tensor that must stay one. If it only copies, its source still cannot
// stand for it: that may be overwritten, or the place of the result matters.
bool op_needs_own_storage(const Op *op);

#endif
