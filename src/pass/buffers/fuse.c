// run.h tells the whole of it. Nothing in the program changes until a run's new ops are known to be
// better than its old ones.
#include "pass/buffers/fuse.h"

#include "analysis/effects/effects.h"
#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "pass/buffers/run.h"
#include "pass/passes.h"

static bool holds_buffer_work(const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                if (op_has(op, TRAIT_STRUCTURED)
                        ? !op->result_count
                        : op->kind == OP_MEMREF_COPY || (op->region_count && holds_buffer_work(op)))
                    return true;
            }
        }
    }
    return false;
}

static void erase_all(Block *block) {
    FOR_OPS_REVERSED (op, block)
        op_erase(op);
}

// The allocations and views that are then unused go with the next sweep.
static void replace_members(const Run *run, Block *lowered) {
    Op *last = ARRAY_LAST(run->members);
    move_ops_before(lowered, last);
    FOR_EACH (buffer, run->buffers)
        if ((*buffer)->is_private)
            FOR_EACH (use, (*buffer)->lifetime->deallocs)
                op_erase((*use)->user);
    FOR_EACH (dealloc, run->deallocs) {
        if (!(*dealloc)->block)
            continue;
        op_detach(*dealloc);
        op_insert(last->block, last, *dealloc);
    }
    FOR_EACH (member, run->members)
        op_erase(*member);
}

static Lowered plan_and_lower(Context *ctx, const Run *run, TensorPlanner *plan, Strategy strategy,
                              Block *block) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    ir_number(ctx, run->function);
    plan(ctx, run->function, strategy);
    make_elementwise_ops_kernels(ctx, run->function);
    arena_release(&ctx->scratch, mark);
    ir_number(ctx, run->function);
    Lowered lowered = lower_run(ctx, run, block);
    arena_release(&ctx->scratch, mark);
    return lowered;
}

// The planner takes any reshape to be free. Where strides say otherwise, it plans again with loops
// that are as fine as their operands: an expansion is always a view.
//
// `spare` counts the allocations that earlier runs of the block have saved, which this one may
// spend.
static bool try_run(Context *ctx, const Run *run, TensorPlanner *plan, Strategy strategy,
                    uint32_t *spare) {
    Block *block = block_new(ctx, 0, (Loc){0});
    Lowered lowered = plan_and_lower(ctx, run, plan, strategy, block);
    if (lowered.lacks_view) {
        erase_all(block);
        strategy.cuts = CUTS_ADDED;
        lowered = plan_and_lower(ctx, run, plan, strategy, block);
    }
    Cost cost = {0};
    FOR_OPS (op, block)
        cost_add(&cost, op);
    Cost limit = run->cost;
    limit.heap_buffers += *spare;
    bool gains = lowered.is_whole && cost_is_lower(&cost, &limit);
    if (!gains) {
        erase_all(block);
        return false;
    }
    *spare = limit.heap_buffers - cost.heap_buffers;
    replace_members(run, block);
    return true;
}

// A function that leaves its deallocs to a later pass must not get any.
static bool frees_temporaries(RunList runs) {
    FOR_EACH (run, runs)
        FOR_EACH (buffer, (*run)->buffers)
            if ((*buffer)->is_private && (*buffer)->lifetime->deallocs.count)
                return true;
    return false;
}

void fuse_buffers(Context *ctx, Op *function, TensorPlanner *plan, Strategy strategy) {
    if (!holds_buffer_work(function))
        return;
    // A folded kernel would need a new global.
    strategy.folds_constants = false;
    ArenaMark mark = arena_mark(&ctx->scratch);
    ir_number(ctx, function);
    uint32_t block_count = ctx->block_count;
    RunList runs = find_runs(ctx, function);
    bool changed = false;
    bool frees = frees_temporaries(runs);
    uint32_t *spares = ARENA_NEW(&ctx->scratch, uint32_t, block_count);
    FOR_EACH (run, runs) {
        (*run)->frees = frees;
        changed |= try_run(ctx, *run, plan, strategy, &spares[(*run)->members.items[0]->block->id]);
    }
    arena_release(&ctx->scratch, mark);
    remove_dead_code(ctx, function);
    if (changed) {
        ir_number(ctx, function);
        simplify(ctx, function);
    }
}
