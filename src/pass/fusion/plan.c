// The fusion passes are one planner under different strategies.
#include "pass/fusion/plan.h"

#include "analysis/effects/storage.h"
#include "dialect/ops.h"
#include "pass/fusion/carry.h"
#include "pass/fusion/guards.h"
#include "pass/fusion/idioms.h"
#include "pass/fusion/phases.h"
#include "pass/passes.h"

// Most functions take one round. A reshape takes another for each loop or branch that it leaves.
enum { MAX_ROUNDS = 5 };

const Strategy full_strategy = {.fuses = true,
                                .moves_named_ops = true,
                                .rewrites_idioms = true,
                                .folds_constants = true,
                                .units = UNITS_DROPPED};

Planner planner_new(Context *ctx, Op *function, Strategy strategy) {
    Planner planner = {ctx, strategy, .has_marks = spread_storage_marks(ctx, function)};
    planner.sizes = sizes_new(ctx);
    planner.algebra = sizes_algebra(planner.sizes);
    return planner;
}

bool op_holds_plannable_blocks(const Op *op) {
    return op->kind == OP_FUNC_FUNC || op_has(op, TRAIT_CONTROL_FLOW);
}

// Returns the op to visit next.
static Op *rewrite_idiom(Planner *planner, Op *op) {
    Op *first = concat_from_inserts(planner->ctx, planner->sizes, op);
    if (!first)
        first = unbatch_quantized_matmul(planner->ctx, op);
    if (!first)
        first = inputs_from_gathers(planner->ctx, planner->sizes, op);
    planner->has_changes |= first != NULL;
    return first ? first : op;
}

static void plan_regions(Planner *planner, const Op *op);

// Returns whether the ops from `first` up to `end` make any tensor.
static bool visit_segment(Planner *planner, Op *first, const Op *end) {
    bool has_tensors = false;
    for (Op *op = first; op != end; op = op->next) {
        if (planner->strategy.rewrites_idioms)
            op = rewrite_idiom(planner, op);
        if (planner->has_marks)
            mark_results(op);
        if (op_has(op, TRAIT_CONTROL_FLOW))
            plan_regions(planner, op);
        sizes_visit(planner->sizes, op);
        for (uint32_t i = 0; i < op->result_count; i++)
            has_tensors |= op_result_type(op, i)->kind == TYPE_TENSOR;
    }
    return has_tensors;
}

// `end` is the op after the segment, or NULL.
static void plan_segment(Planner *planner, Op *first, Op *end) {
    const Strategy *strategy = &planner->strategy;
    Block *block = first->block;
    const Op *before = first->previous; // An idiom may replace the first.
    if (!visit_segment(planner, first, end) || sizes_contradict(planner->sizes))
        return;
    Graph *graph = lift_segment(planner, before ? before->next : block->first, end);
    if (strategy->fuses) {
        absorb_views(graph);
        merge_kernels(graph);
    }
    place_cuts(graph);
    place_units(graph);
    emit_plan(graph);
}

static void plan_block(Planner *planner, Block *block) {
    SegmentStarts starts = divide_at_guards(planner->ctx, planner->sizes, block);
    Op *first = block->first;
    FOR_EACH (start, starts) {
        plan_segment(planner, first, *start);
        first = *start;
    }
    plan_segment(planner, first, NULL);
}

static void plan_regions(Planner *planner, const Op *op) {
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_BLOCKS (block, op_region(op, i)) {
            sizes_enter(planner->sizes, block);
            plan_block(planner, block);
            sizes_leave(planner->sizes);
        }
    }
}

static bool plan(Context *ctx, Op *function, Strategy strategy) {
    Planner planner = planner_new(ctx, function, strategy);
    plan_regions(&planner, function);
    remove_dead_code(ctx, function);
    return planner.has_changes;
}

// Whether a tensor is carried by a loop or a branch, or made inside one.
static bool has_nested_tensors(const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                bool holds_blocks = op->region_count && op_holds_plannable_blocks(op);
                for (uint32_t k = 0; k < op->result_count; k++)
                    if (op_result(op, k)->type->kind == TYPE_TENSOR &&
                        (holds_blocks || owner->kind != OP_FUNC_FUNC))
                        return true;
                if (holds_blocks && has_nested_tensors(op))
                    return true;
            }
        }
    }
    return false;
}

// Starts a step: takes back the scratch memory of the last, and numbers the function anew.
static Op *afresh(Context *ctx, Op *function, ArenaMark mark) {
    arena_release(&ctx->scratch, mark);
    ir_number(ctx, function);
    return function;
}

// Counts the generic ops, the inputs that they use, and the bodies that compute something.
static uint64_t weigh_kernels(const Op *owner) {
    uint64_t weight = 0;
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                if (op->kind != OP_LINALG_GENERIC) {
                    weight +=
                        op->region_count && op_holds_plannable_blocks(op) ? weigh_kernels(op) : 0;
                    continue;
                }
                const Block *body = op_body(op);
                weight += 1 + (body->first != body->last);
                for (uint32_t k = 0; k < body->arg_count; k++)
                    weight += body->args[k].uses != NULL;
            }
        }
    }
    return weight;
}

// Returns whether simplifying the result changed its kernels, so that planning again may gain more:
// a fused body can fold down to a copy, and two fused kernels can turn out equal.
static bool plan_and_simplify(Context *ctx, Op *function, Strategy strategy, ArenaMark mark) {
    if (!plan(ctx, afresh(ctx, function, mark), strategy))
        return false;
    uint64_t weight = weigh_kernels(function);
    simplify(ctx, afresh(ctx, function, mark));
    return strategy.fuses && weigh_kernels(function) < weight;
}

static void run_strategy(Context *ctx, Op *function, Strategy strategy) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    simplify(ctx, function);
    bool is_nested = strategy.fuses && has_nested_tensors(function);
    if (is_nested && push_reshapes_in(ctx, afresh(ctx, function, mark)))
        simplify(ctx, afresh(ctx, function, mark));
    for (uint32_t round = 1;; round++) {
        bool may_gain = plan_and_simplify(ctx, function, strategy, mark);
        if (round == MAX_ROUNDS)
            break;
        if (is_nested && pull_reshapes_out(ctx, afresh(ctx, function, mark)))
            simplify(ctx, afresh(ctx, function, mark));
        else if (!may_gain)
            break;
    }
}

void optimize(Context *ctx, Op *function) {
    run_strategy(ctx, function, full_strategy);
}

void fuse_elementwise_ops(Context *ctx, Op *function) {
    run_strategy(ctx, function, (Strategy){.fuses = true, .moves_named_ops = true});
}

void fold_unit_extent_dims(Context *ctx, Op *function) {
    run_strategy(ctx, function, (Strategy){.cuts = CUTS_KEPT, .units = UNITS_FORBIDDEN});
}

void fuse_reshapes(Context *ctx, Op *function, ReshapeMethod method) {
    run_strategy(ctx, function,
                 (Strategy){.moves_named_ops = true,
                            .linearizes = method == BY_LINEARIZATION,
                            .cuts = method == BY_COLLAPSING ? CUTS_REMOVED : CUTS_ADDED});
}
