// Rewrites named linalg ops as linalg.generic, with the maps, iterators and body of their view.
#include "dialect/linalg.h"
#include "dialect/ops.h"
#include "pass/passes.h"

static void generalize(Context *ctx, Op *op) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Value **operands = ARENA_NEW(&ctx->scratch, Value *, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        operands[i] = op_operand(op, i);
    LinalgView view = linalg_view(ctx, op);
    *op_region(op, 0) = (Region){.owner = op};
    Builder builder = builder_before(ctx, op);
    Op *generic = build_generic(&builder, &view, operands);
    generic->attrs = op->attrs;
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i), op_result(generic, i));
    op_erase(op);
    arena_release(&ctx->scratch, mark);
}

void generalize_named_ops(Context *ctx, Op *function) {
    for (uint32_t i = 0; i < function->region_count; i++) {
        FOR_BLOCKS (block, op_region(function, i)) {
            FOR_OPS (op, block) {
                generalize_named_ops(ctx, op);
                if (op_has(op, TRAIT_STRUCTURED) && op->kind != OP_LINALG_GENERIC)
                    generalize(ctx, op);
            }
        }
    }
}
