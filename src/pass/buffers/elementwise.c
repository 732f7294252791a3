// Scalar ops on whole tensors have no form on memrefs, so they become linalg.generic ops.
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "pass/buffers/run.h"

// arith.select and math.fma have the most.
enum { MAX_INPUTS = 3 };

static bool maps_over_tensors(const Op *op) {
    if (!op_has(op, TRAIT_ELEMENTWISE) || op->result_count != 1 || !op->operand_count ||
        op->operand_count > MAX_INPUTS)
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!type_is_plain_tensor(op_operand_type(op, i)))
            return false;
    return true;
}

static void replace_by_generic(Context *ctx, Op *op) {
    Builder builder = builder_before(ctx, op);
    const Type *type = op_result_type(op, 0);
    uint32_t count = op->operand_count;
    Mixed sizes[MAX_RANK];
    for (uint32_t dim = 0; dim < type->rank; dim++)
        sizes[dim] = type->shape[dim] == DYNAMIC
                         ? mixed_value(build_dim(&builder, op_operand(op, 0), dim))
                         : mixed_constant(type->shape[dim]);
    Value *operands[MAX_INPUTS + 1];
    const Attr *maps[MAX_INPUTS + 1];
    LinalgView view = {count, 1, type->rank, .maps = maps,
                       .body = block_new(ctx, count + 1, op->loc)};
    for (uint32_t i = 0; i <= count; i++) {
        operands[i] =
            i < count ? op_operand(op, i) : build_empty(&builder, sizes, type->rank, type->element);
        maps[i] = map_identity(ctx, type->rank);
        view.body->args[i].type = operands[i]->type->element;
    }
    Builder body = builder_at_end(ctx, view.body, op->loc);
    Op *scalar = build_like(&body, op, count, 1);
    for (uint32_t i = 0; i < count; i++)
        op_set_operand(scalar, i, &view.body->args[i]);
    scalar->results[0].type = type->element;
    build_linalg_yield(&body, (Value *[]){op_result(scalar, 0)}, 1);
    op_replace(op, op_result(build_generic(&builder, &view, operands), 0));
}

void make_elementwise_ops_kernels(Context *ctx, Op *function) {
    FOR_OPS (op, op_body(function))
        if (maps_over_tensors(op))
            replace_by_generic(ctx, op);
}
