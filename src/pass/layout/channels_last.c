#include "analysis/effects/storage.h"
#include "ir/functions.h"
#include "pass/layout/layout.h"
#include "pass/passes.h"

static void convert_regions(Context *ctx, const Op *owner, DimSet *axes_by_op) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            choose_layouts(ctx, block, axes_by_op);
            FOR_OPS (op, block) {
                if (op_holds_code(op))
                    convert_regions(ctx, op, axes_by_op);
                else if (axes_by_op[op->id])
                    convert_op(ctx, op, axes_by_op[op->id]);
            }
        }
    }
}

static bool holds_channels_first(const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++)
        FOR_BLOCKS (block, op_region(owner, i))
            FOR_OPS (op, block)
                if (channels_last_form(op) || (op_holds_code(op) && holds_channels_first(op)))
                    return true;
    return false;
}

void put_channels_last(Context *ctx, Op *function) {
    if (!holds_channels_first(function))
        return;
    // One that merges the channels with other dims would end their spread.
    remove_needless_reshapes(ctx, function);
    ir_number(ctx, function);
    spread_storage_marks(ctx, function);
    convert_regions(ctx, function, ARENA_NEW(&ctx->scratch, DimSet, ctx->op_count));
    ir_number(ctx, function);
    simplify(ctx, function);
}
