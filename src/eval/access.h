// Checked ways to make views and to reach their elements, for tensors, vectors and memrefs alike.
#ifndef PLEAT_EVAL_ACCESS_H
#define PLEAT_EVAL_ACCESS_H

#include "eval/machine.h"

// The element of a shaped type, or a scalar type itself. Stops if a buffer cannot hold it.
const Type *storable_element(Machine *m, const Type *type);

// Traps on a negative size, and stops if there are too many elements. Returns their count.
int64_t require_sizes(Machine *m, const int64_t *sizes, uint32_t rank);

// The sizes of the op's result: those of its type, and for dynamic ones the operands from `first`.
void result_sizes(Machine *m, const Op *op, uint32_t first, int64_t *sizes);

// A dense, uninitialised view with the elements of `type`.
View new_view(Machine *m, const Type *type, const int64_t *sizes, uint32_t rank);

// The same for a type whose sizes are static.
View new_static_view(Machine *m, const Type *type);

// A view of a ranked type whose every element is `element`.
View new_splat(Machine *m, const Type *type, Element element, const int64_t *sizes);

// An uninitialised view in the layout of a memref type, dense where that is left open.
View new_memref(Machine *m, const Type *type, const int64_t *sizes, uint32_t rank);

// A dense copy, and view_reshape(), with their work counted.
View copy_of(Machine *m, const View *view);
View reshaped(Machine *m, const View *view, const int64_t *sizes, uint32_t rank);

// Traps unless the views have equal sizes. `what` names the second, as in "the destination".
void require_same_sizes(Machine *m, const View *view, const View *other, const char *what);

// Traps unless every element of the view lies in live memory.
void require_memory(Machine *m, const View *view);

// Traps if the memory is constant, and records that it is written.
void require_writable(Machine *m, const View *view);

// For an op that updates a memref in place, or a tensor as its result: the view to write to, and
// the end of the writing.
View open_destination(Machine *m, const Op *op, uint32_t position);
void close_destination(Machine *m, const Op *op, const View *destination);

// Traps if the memory was deallocated already.
void deallocate(Machine *m, const View *view);

// Copies with all of these checks.
void copy_checked(Machine *m, const View *to, const View *from);

void require_index(Machine *m, int64_t index, const View *view, uint32_t dim);

// The position of an element. Traps unless it lies in the view, and in live memory.
int64_t locate(Machine *m, const View *view, const int64_t *indices);

// The same for a position in the buffer.
int64_t require_position(Machine *m, const View *view, int64_t position);

// Moves a scalar, or a vector that runs along the last dims from `indices` on.
void load_result(Machine *m, const Op *op, const View *source, const int64_t *indices);
void store_value(Machine *m, const Value *value, const View *target, const int64_t *indices);

// Whether a mask, which may be NULL, is on at these indices.
static inline bool is_enabled(Machine *m, const View *mask, const int64_t *indices) {
    return !mask || decisive_integer(m, mask->buffer->element, view_read(mask, indices));
}

// view_narrow(), which traps unless all the indices are in bounds.
void narrow_checked(Machine *m, View *view, uint32_t dim, int64_t first, int64_t size,
                    int64_t step);

// The box that a slice op or subview takes from `whole`, without the unit dims that `reduced`
// leaves out. Its dynamic offsets, sizes and strides are the operands from `first` on.
View slice_box(Machine *m, const Op *op, const View *whole, uint32_t first, const Type *reduced);

// The dims of group `g` of a reshape's reassociation.
Span reshape_group(const Op *op, uint32_t g);

// The sizes of the result of a collapse_shape or an expand_shape; the latter must fit the source.
void collapsed_sizes(Machine *m, const Op *op, int64_t *sizes);
void expanded_sizes(Machine *m, const Op *op, int64_t *sizes);

// The sizes of the result of a tensor.pad, and where its source starts in that.
void padded_sizes(Machine *m, const Op *op, int64_t *low, int64_t *sizes);

// Reads the shape operand of a tensor.reshape or memref.reshape, which must fit the source, and
// returns the rank.
uint32_t shape_operand(Machine *m, const Op *op, int64_t *sizes);

// Ops that several dialects have. Operand 0 is the source.
void run_identity(Machine *m, const Op *op);
void run_nothing(Machine *m, const Op *op);
void run_dim(Machine *m, const Op *op);
void run_rank(Machine *m, const Op *op);
void run_load(Machine *m, const Op *op);
void run_store(Machine *m, const Op *op); // Operand 1 is the target.
void run_from_elements(Machine *m, const Op *op);
void run_empty(Machine *m, const Op *op);

#endif
