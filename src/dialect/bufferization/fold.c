// Folds of the bridges between tensors and buffers.
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"

// A buffer that is only loaded from holds the tensor throughout: load(to_buffer(t))[i] = t[i].
bool fold_to_buffer(Builder *builder, Op *op) {
    Value *tensor = op_operand(op, 0);
    if (tensor->type->kind != TYPE_TENSOR)
        return false;
    FOR_USES (use, op_result(op, 0))
        if (use->user->kind != OP_MEMREF_LOAD || op_is_kept(use->user))
            return false;
    FOR_USES (use, op_result(op, 0)) {
        Op *load = use->user;
        Value *indices[MAX_RANK];
        for (uint32_t d = 0; d < tensor->type->rank; d++)
            indices[d] = op_operand(load, 1 + d);
        Builder at_load = builder_before(builder->ctx, load);
        op_replace(load, build_tensor_extract(&at_load, tensor, indices));
    }
    op_erase(op);
    return true;
}
