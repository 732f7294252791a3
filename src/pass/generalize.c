// Rewrites named linalg ops as linalg.generic, with the maps, iterators and body of their view.
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "ir/keep.h"
#include "pass/passes.h"

void generalize_named_ops(Context *ctx, Op *function) {
    for (uint32_t i = 0; i < function->region_count; i++) {
        FOR_BLOCKS (block, op_region(function, i)) {
            FOR_OPS (op, block) {
                generalize_named_ops(ctx, op);
                if (op_has(op, TRAIT_STRUCTURED) && op->kind != OP_LINALG_GENERIC &&
                    !op_is_kept(op)) {
                    Builder builder = builder_before(ctx, op);
                    linalg_generalize(&builder, op);
                }
            }
        }
    }
}
