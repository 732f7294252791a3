#include "pass/rewrite.h"

#include "dialect/ops.h"
#include "pass/effects.h"
#include "pass/passes.h"

bool rewrite_each_op(Context *ctx, Op *owner, Rewrite *rewrite) {
    bool changed = false;
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                if (op_has_open_regions(op) || op->kind == OP_VECTOR_MASK)
                    changed |= rewrite_each_op(ctx, op, rewrite);
                changed |= rewrite(ctx, op);
            }
        }
    }
    return changed;
}

void rewrite_and_simplify(Context *ctx, Op *function, Rewrite *rewrite) {
    rewrite_each_op(ctx, function, rewrite);
    ir_number(ctx, function);
    simplify(ctx, function);
}
