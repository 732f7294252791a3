#include "pass/simplify/refused_constants.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"

void hide_refused_constants(Context *ctx, Op *op) {
    for (uint32_t i = 0; op->info->def->refuses_constant && i < op->operand_count; i++) {
        int64_t constant;
        if (!value_written_integer(op_operand(op, i), &constant) ||
            !op->info->def->refuses_constant(op, i, constant))
            continue;
        Builder builder = builder_before(ctx, op);
        Value *hidden = build_binary(&builder, OP_ARITH_ORI, op_operand(op, i), op_operand(op, i));
        hidden->op->attrs =
            dictionary_with(ctx, NULL, attr_string(ctx, STR(KEEP_ATTRIBUTE)), attr_unit(ctx));
        op_set_operand(op, i, hidden);
    }
}

void hide_refused_constants_inside(Context *ctx, const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                hide_refused_constants(ctx, op);
                hide_refused_constants_inside(ctx, op);
            }
        }
    }
}
