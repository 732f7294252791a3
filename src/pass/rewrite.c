#include "pass/rewrite.h"

#include "analysis/effects/effects.h"
#include "dialect/ops.h"
#include "pass/passes.h"
#include "pass/simplify/branches.h"

static bool rewrite_block(Context *ctx, Block *block, Rewrite *rewrite, void *data) {
    bool changed = false;
    FOR_OPS (op, block) {
        if (op_has_open_regions(op) || op->kind == OP_VECTOR_MASK)
            changed |= rewrite_each_op(ctx, op, rewrite, data);
        changed |= rewrite(ctx, op, data);
    }
    return changed;
}

bool rewrite_each_op(Context *ctx, Op *owner, Rewrite *rewrite, void *data) {
    bool changed = false;
    for (uint32_t i = 0; i < owner->region_count; i++) {
        const Region *region = op_region(owner, i);
        if (region->first == region->last) {
            changed |= region->first && rewrite_block(ctx, region->first, rewrite, data);
            continue;
        }
        DominatorOrder order = order_by_dominance(ctx, region);
        FOR_EACH (place, order)
            changed |= rewrite_block(ctx, place->block, rewrite, data);
    }
    return changed;
}

void rewrite_and_simplify(Context *ctx, Op *function, Rewrite *rewrite) {
    rewrite_each_op(ctx, function, rewrite, NULL);
    ir_number(ctx, function);
    simplify(ctx, function);
}
