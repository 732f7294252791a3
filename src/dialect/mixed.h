// Lists that mix constants and values, and the slices and reassociations that several dialects
// have.
#ifndef PLEAT_DIALECT_MIXED_H
#define PLEAT_DIALECT_MIXED_H

#include "ir/builder.h"

// Reads a dense array whose DYNAMIC items stand for the operands of `op` from `first_operand` on.
// Returns the position of the operand after those.
uint32_t mixed_read(const Op *op, const Attr *constants, uint32_t first_operand, Mixed *list);

// A strided box in a tensor or memref of this rank.
typedef struct {
    uint32_t rank;
    Mixed offsets[MAX_RANK], sizes[MAX_RANK], strides[MAX_RANK];
} Slice;

// Of a verified extract_slice, insert_slice, parallel_insert_slice or subview.
void slice_read(const Op *op, Slice *slice);

// The unit dims of the box that a rank-reduced tensor type leaves out.
DimSet slice_dropped_dims(const Slice *slice, const Type *reduced);

// Of a verified expand_shape or collapse_shape, on tensors or memrefs.
Reassociation reshape_groups(const Op *op);

// Of a verified expand_shape: one size for each dim of the result.
void expand_output_shape(const Op *op, Mixed *sizes);

#endif
