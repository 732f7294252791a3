#include "pass/manager.h"

#include "analysis/effects/storage.h"
#include "dialect/ops.h"
#include "dialect/traits.h"
#include "ir/parallel.h"

static void run_on_function(Context *ctx, Op *function, const void *data) {
    const PassStep *step = data;
    if (step->pass->on_function)
        step->pass->on_function(ctx, function);
    else
        step->pass->on_function_with(ctx, function, step->values);
}

static void run_on_functions(Context *ctx, Op *module, const PassStep *step) {
    mark_storage(ctx, module);
    ARRAY(Op *) functions = {0};
    FOR_OPS (op, op_body(module))
        if (op_defines_function(op))
            ARRAY_PUSH(&ctx->scratch, functions, op);
    for_each_isolated(ctx, functions.items, functions.count, run_on_function, step);
}

// `levels` is how many modules the anchor still has to go down.
static void run_on_module(Context *ctx, Op *module, const PassStep *step, uint32_t levels) {
    if (levels || !step->anchor.functions) {
        FOR_OPS (op, op_body(module))
            if (op->kind == OP_BUILTIN_MODULE)
                run_on_module(ctx, op, step, levels ? levels - 1 : 0);
    }
    if (levels)
        return;
    ArenaMark mark = arena_mark(&ctx->scratch);
    if ((step->pass->on_module || step->pass->on_module_with) && !step->anchor.functions) {
        ir_number(ctx, module);
        if (step->pass->on_module)
            step->pass->on_module(ctx, module);
        else
            step->pass->on_module_with(ctx, module, step->values);
        arena_release(&ctx->scratch, mark);
    }
    if (step->pass->on_function || step->pass->on_function_with)
        run_on_functions(ctx, module, step);
    arena_release(&ctx->scratch, mark);
}

void run_pass(Context *ctx, Op *module, const PassStep *step) {
    run_on_module(ctx, module, step, step->anchor.modules);
}
