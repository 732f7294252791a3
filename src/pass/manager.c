#include "pass/manager.h"

#include "analysis/effects/storage.h"
#include "dialect/ops.h"
#include "dialect/vector/vector.h"
#include "ir/functions.h"
#include "ir/parallel.h"

// Whether a pass could have found work in the op, other than in the functions there.
static bool holds_work(const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++)
        FOR_BLOCKS (block, op_region(owner, i))
            FOR_OPS (op, block)
                if (op_has(op, TRAIT_RESHAPE | TRAIT_STRUCTURED) ||
                    op_is_of_dialect(op, &vector_dialect) ||
                    (!op_is_function(op) && !op_has(op, TRAIT_SYMBOL_TABLE) && holds_work(op)))
                    return true;
    return false;
}

static void remark_on_closed_ops(Context *ctx, const Units *units) {
    FOR_EACH (op, units->closed)
        if (holds_work(*op))
            op_remark(ctx, *op,
                      "is not known to hold ordinary code, so its body stays as it is; "
                      "`pleat opt` can be told so with --function-ops or --enterable-ops");
}

static void run_on_function(Context *ctx, Op *function, const void *data) {
    const PassStep *step = data;
    if (step->pass->on_function)
        step->pass->on_function(ctx, function);
    else
        step->pass->on_function_with(ctx, function, step->values);
}

static void run_on_module(Context *ctx, Op *module, const PassStep *step, uint32_t levels);

// A function within another comes after it, since the pass may move or remove it.
static void run_on_functions(Context *ctx, Units units, const PassStep *step) {
    for_each_isolated(ctx, units.functions.items, units.functions.count, run_on_function, step);
    Units inner = {0};
    FOR_EACH (function, units.functions)
        find_units(ctx, *function, &inner);
    remark_on_closed_ops(ctx, &inner);
    FOR_EACH (module, inner.modules)
        run_on_module(ctx, *module, step, 0);
    if (inner.functions.count)
        run_on_functions(ctx, inner, step);
}

static void run_module_step(Context *ctx, Op *module, const PassStep *step) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    ir_number(ctx, module);
    if (step->pass->on_module)
        step->pass->on_module(ctx, module);
    else
        step->pass->on_module_with(ctx, module, step->values);
    arena_release(&ctx->scratch, mark);
}

// The units of a module on which the step runs. An anchor means the functions right in it.
static Units anchored_units(Context *ctx, const Op *module, const PassStep *step) {
    Units units = {0};
    if (!step->anchor.functions)
        find_units(ctx, module, &units);
    FOR_OPS (op, op_body(module))
        if (step->anchor.functions && op_is_function(op))
            ARRAY_PUSH(&ctx->scratch, units.functions, op);
    return units;
}

// `levels` is how many modules the anchor still has to go down.
static void run_on_module(Context *ctx, Op *module, const PassStep *step, uint32_t levels) {
    if (levels) {
        FOR_OPS (op, op_body(module))
            if (op->kind == OP_BUILTIN_MODULE)
                run_on_module(ctx, op, step, levels - 1);
        return;
    }
    ArenaMark mark = arena_mark(&ctx->scratch);
    Units before = anchored_units(ctx, module, step);
    FOR_EACH (inner, before.modules)
        run_on_module(ctx, *inner, step, 0);
    if ((step->pass->on_module || step->pass->on_module_with) && !step->anchor.functions)
        run_module_step(ctx, module, step);
    if (step->pass->on_function || step->pass->on_function_with) {
        Units units = anchored_units(ctx, module, step);
        remark_on_closed_ops(ctx, &units);
        mark_storage(ctx, module);
        run_on_functions(ctx, units, step);
    }
    arena_release(&ctx->scratch, mark);
}

void run_pass(Context *ctx, Op *module, const PassStep *step) {
    run_on_module(ctx, module, step, step->anchor.modules);
}
