// The views of a memref that a tensor can have too, and what kernels do with their operands.
#ifndef PLEAT_PASS_BUFFERS_VIEWS_H
#define PLEAT_PASS_BUFFERS_VIEWS_H

#include "dialect/linalg/linalg.h"

// A longer chain of views starts at a view.
enum { MAX_PATH = 12 };

// The reshapes, subviews and casts that lead to a memref, from the last backwards.
typedef struct {
    Value *start;
    uint32_t count;
    Op *views[MAX_PATH];
    bool is_whole; // It has all elements of `start`, in their order.
} Path;

// `plain` maps each reinterpret_cast that has them to its plain views.
Path trace_path(const ValueMap *plain, Value *memref);

// The dynamic sizes of a memref.reshape, as the integers that were stored in its shape operand.
// Returns false if the function does not show them. The function is numbered.
bool read_stored_sizes(const Op *reshape, Value **sizes);

// Whether the types show that two elements of a strided memref have one address.
bool memref_overlaps_itself(const Type *type);

// Whether each point of a kernel has its own element of this operand, and each element a point.
bool operand_is_pointwise(const Op *op, const LinalgView *view, uint32_t position);

// Whether a kernel or a copy writes every element of this operand.
bool use_covers(Context *ctx, const Use *use);

// Whether it also reads none through it.
bool use_overwrites(Context *ctx, const Use *use);

// Whether the op is a memref.copy, or a linalg.copy that converts nothing.
bool op_is_plain_copy(const Op *op);

// Makes a memref.load a tensor.extract, or the other way round, with the operands that it has.
void replace_by_access(Context *ctx, Op *op, unsigned kind);

#endif
