#include "pass/rewrite.h"

#include "analysis/effects/effects.h"
#include "analysis/sizes/sizes.h"
#include "dialect/ops.h"
#include "pass/passes.h"
#include "pass/simplify/branches.h"

typedef struct {
    Context *ctx;
    Sizes *sizes; // May be NULL.
    Rewrite *rewrite;
    void *data;
} Walk;

static bool rewrite_regions(const Walk *walk, Op *owner);

static bool rewrite_block(const Walk *walk, Block *block) {
    bool changed = false;
    if (walk->sizes)
        sizes_enter(walk->sizes, block);
    FOR_OPS (op, block) {
        if (op_has_open_regions(op) || op->kind == OP_VECTOR_MASK)
            changed |= rewrite_regions(walk, op);
        changed |= walk->rewrite(walk->ctx, op, walk->data);
        if (walk->sizes && op->block)
            sizes_visit(walk->sizes, op);
    }
    if (walk->sizes)
        sizes_leave(walk->sizes);
    return changed;
}

static bool rewrite_regions(const Walk *walk, Op *owner) {
    bool changed = false;
    for (uint32_t i = 0; i < owner->region_count; i++) {
        const Region *region = op_region(owner, i);
        if (region->first == region->last) {
            changed |= region->first && rewrite_block(walk, region->first);
            continue;
        }
        DominatorOrder order = order_by_dominance(walk->ctx, region);
        FOR_EACH (place, order)
            changed |= rewrite_block(walk, place->block);
    }
    return changed;
}

bool rewrite_each_op(Context *ctx, Op *owner, Rewrite *rewrite, void *data) {
    return rewrite_regions(&(Walk){ctx, NULL, rewrite, data}, owner);
}

bool rewrite_while_visiting(Context *ctx, Op *function, Sizes *sizes, Rewrite *rewrite,
                            void *data) {
    return rewrite_regions(&(Walk){ctx, sizes, rewrite, data}, function);
}

bool rewrite_with_sizes(Context *ctx, Op *function, Rewrite *rewrite) {
    Sizes *sizes = sizes_new(ctx);
    return rewrite_while_visiting(ctx, function, sizes, rewrite, sizes);
}

void rewrite_and_simplify(Context *ctx, Op *function, Rewrite *rewrite) {
    rewrite_with_sizes(ctx, function, rewrite);
    ir_number(ctx, function);
    simplify(ctx, function);
}
