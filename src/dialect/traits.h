// Questions about an op that take more than one trait. For the others, ask op_has().
#ifndef PLEAT_DIALECT_TRAITS_H
#define PLEAT_DIALECT_TRAITS_H

#include "dialect/ops.h"
#include "ir/op.h"

// Whether the op is a reshape or a cast of a tensor, its first operand.
static inline bool op_keeps_order(const Op *op) {
    return op_has(op, TRAIT_RESHAPE | TRAIT_CAST) && type_is_tensor(op_operand_type(op, 0));
}

// Whether its result is such a tensor, or a slice of it.
static inline bool op_is_tensor_view(const Op *op) {
    return op_keeps_order(op) || op->kind == OP_TENSOR_EXTRACT_SLICE;
}

// Whether the op counts as a reshape to a user. Lowering writes one as a reinterpret_cast.
static inline bool op_is_listed_reshape(const Op *op) {
    return op_has(op, TRAIT_RESHAPE) || op->kind == OP_MEMREF_REINTERPRET_CAST;
}

// Whether it can be called, inlined and run. Passes run on more: see ir/functions.h.
static inline bool op_is_callable(const Op *op) {
    return op->kind == OP_FUNC_FUNC && op_body(op);
}

#endif
