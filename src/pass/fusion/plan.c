// The fusion passes are one planner under different strategies.
#include "pass/fusion/plan.h"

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

Planner planner_new(Context *ctx, Strategy strategy) {
    Sizes *sizes = sizes_new(ctx);
    return (Planner){
        .ctx = ctx, .strategy = strategy, .sizes = sizes, .algebra = sizes_algebra(sizes)};
}

bool op_holds_plannable_blocks(const Op *op) {
    switch (op->kind) {
    case OP_FUNC_FUNC:
    case OP_AFFINE_FOR:
    case OP_SCF_FOR:
    case OP_SCF_IF:
    case OP_SCF_WHILE:
    case OP_SCF_FORALL:
    case OP_SCF_PARALLEL:
    case OP_SCF_EXECUTE_REGION:
    case OP_SCF_INDEX_SWITCH:
    case OP_AFFINE_IF:
        return true;
    default:
        return false;
    }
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

static void plan_block(Planner *planner, Block *block) {
    const Strategy *strategy = &planner->strategy;
    hoist_guards(planner->ctx, block);
    bool has_tensors = false;
    for (Op *op = block->first; op; op = op->next) {
        if (strategy->rewrites_idioms)
            op = rewrite_idiom(planner, op);
        sizes_visit(planner->sizes, op);
        if (op->region_count && op_holds_plannable_blocks(op))
            plan_regions(planner, op);
        has_tensors |= op->result_count && op_result(op, 0)->type->kind == TYPE_TENSOR;
    }
    if (!has_tensors)
        return;
    Graph *graph = lift_block(planner, block);
    if (strategy->fuses) {
        absorb_views(graph);
        merge_kernels(graph);
    }
    place_cuts(graph);
    place_units(graph);
    emit_plan(graph);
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
    Planner planner = planner_new(ctx, strategy);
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
