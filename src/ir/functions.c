#include "ir/functions.h"

#include "ir/symbols.h"

const char *function_name(const Op *function) {
    const Attr *name = symbol_name(function);
    return (name ? name : function->info->name)->text;
}

static void search(Context *ctx, const Op *owner, bool is_closed, Units *units) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                if (op_is_function(op)) {
                    ARRAY_PUSH(&ctx->scratch, units->functions, op);
                } else if (op_has(op, TRAIT_SYMBOL_TABLE)) {
                    ARRAY_PUSH(&ctx->scratch, units->modules, op);
                } else if (op->region_count) {
                    bool closes = !op->kind && !op_holds_code(op);
                    if (closes && !is_closed)
                        ARRAY_PUSH(&ctx->scratch, units->closed, op);
                    search(ctx, op, is_closed || closes, units);
                }
            }
        }
    }
}

// Only an op of another dialect can give a function a reason to hold one, which spares most
// programs the walk.
void find_units(Context *ctx, const Op *owner, Units *units) {
    if (!op_is_function(owner) || op_table_has_met_foreign(ctx))
        search(ctx, owner, false, units);
}
