// The fusion passes are one planner under different strategies.
#include "pass/fusion/plan.h"

#include "analysis/effects/storage.h"
#include "analysis/pinning/pinning.h"
#include "dialect/ops.h"
#include "ir/functions.h"
#include "pass/buffers/fuse.h"
#include "pass/fusion/carry.h"
#include "pass/fusion/guards.h"
#include "pass/fusion/idioms.h"
#include "pass/fusion/inspect.h"
#include "pass/fusion/phases.h"
#include "pass/passes.h"

// Most functions take one round. A reshape takes another for each loop or branch that it leaves.
enum { MAX_ROUNDS = 5 };

Strategy full_strategy(Aim aim) {
    return (Strategy){.aim = aim,
                      .fuses = true,
                      .moves_named_ops = true,
                      .rewrites_idioms = true,
                      .folds_constants = true,
                      .units = UNITS_DROPPED};
}

Planner planner_new(Context *ctx, Op *function, Strategy strategy) {
    Planner planner = {ctx, strategy, .has_marks = spread_storage_marks(ctx, function)};
    planner.sizes = sizes_new(ctx);
    if (strategy.rewrites_idioms)
        sizes_spell_afresh(planner.sizes);
    planner.algebra = sizes_algebra(planner.sizes);
    return planner;
}

static bool try_idioms(const Planner *planner, Op *op) {
    Context *ctx = planner->ctx;
    Sizes *sizes = planner->sizes;
    bool has_next = planner->strategy.aim == AIM_NEXT_COMPILER;
    // With free strides, the broadcast goes into the maps of any other contraction.
    bool drops_batch = has_next || op->kind == OP_LINALG_QUANTIZED_BATCH_MATMUL;
    return concat_from_inserts(ctx, sizes, op, has_next) ||
           slice_before_transpose(ctx, sizes, op) || slice_before_kernel(ctx, sizes, op) ||
           tile_before_reshape(ctx, sizes, op) ||
           (has_next && choice_from_concat(ctx, sizes, op)) ||
           concat_from_shuffle(ctx, sizes, op) || narrow_contraction(ctx, sizes, op) ||
           (drops_batch && drop_broadcast_batch(ctx, sizes, op)) ||
           matmul_from_patches(ctx, sizes, op) || inputs_from_gathers(ctx, sizes, op);
}

static bool may_be_idiom(Context *ctx, const Op *op) {
    return op->result_count && op_result_type(op, 0)->kind == TYPE_TENSOR &&
           !((operand_marks(op) | result_marks(op)) & (STORAGE_SHARED | STORAGE_PLACED)) &&
           !op_is_annotated(op) && user_allows_rewrite(ctx, op);
}

// The op after `before`, or the first of the block if that is NULL. An idiom may have erased
// `before` as a producer of its op.
static Op *resume_after(const Block *block, const Op *before) {
    while (before && !before->block)
        before = before->previous;
    return before ? before->next : block->first;
}

// Returns the op to visit next. The ops that an idiom leaves are tried in their turn.
static Op *rewrite_idioms(Planner *planner, Op *op) {
    Block *block = op->block;
    for (const Op *before = op->previous; may_be_idiom(planner->ctx, op) && try_idioms(planner, op);
         before = op->previous) {
        planner->has_changes = true;
        op = resume_after(block, before);
    }
    return op;
}

static void plan_regions(Planner *planner, const Op *op);

// Returns whether the ops from `first` up to `end` make any tensor.
static bool visit_segment(Planner *planner, Op *first, const Op *end) {
    bool has_tensors = false;
    for (Op *op = first; op != end; op = op->next) {
        if (planner->strategy.rewrites_idioms)
            op = rewrite_idioms(planner, op);
        if (planner->has_marks)
            mark_results(op);
        if (op_holds_code(op))
            plan_regions(planner, op);
        sizes_visit(planner->sizes, op);
        if (planner->strategy.rewrites_idioms && !op_is_kept(op))
            planner->has_changes |= respell_sizes(planner->ctx, planner->sizes, op);
        for (uint32_t i = 0; i < op->result_count; i++)
            has_tensors |= op_result_type(op, i)->kind == TYPE_TENSOR;
    }
    return has_tensors;
}

static void run_phase(void (*phase)(Graph *), Graph *graph) {
    phase(graph);
    verify_graph(graph);
}

// `end` is the op after the segment, or NULL.
static void plan_segment(Planner *planner, Op *first, Op *end) {
    const Strategy *strategy = &planner->strategy;
    Block *block = first->block;
    const Op *before = first->previous; // An idiom may replace the first.
    if (!visit_segment(planner, first, end) || sizes_contradict(planner->sizes))
        return;
    Graph *graph = lift_segment(planner, resume_after(block, before), end);
    verify_graph(graph);
    GraphPrinter printer = graph_printer(graph);
    print_graph(&printer, "as lifted");
    if (strategy->fuses) {
        run_phase(absorb_views, graph);
        run_phase(merge_kernels, graph);
        bool may_merge = fuse_packings(graph);
        verify_graph(graph);
        if (may_merge)
            run_phase(merge_kernels, graph);
    }
    run_phase(place_cuts, graph);
    run_phase(place_units, graph);
    print_graph(&printer, "as planned");
    print_verdict(&printer, emit_plan(graph));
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
                bool holds_blocks = op_holds_code(op);
                for (uint32_t k = 0; k < op->result_count; k++)
                    if (op_result(op, k)->type->kind == TYPE_TENSOR &&
                        (holds_blocks || !op_is_function(owner)))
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
                    weight += op_holds_code(op) ? weigh_kernels(op) : 0;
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

static bool holds_broadcast_batch(Context *ctx, const Op *function) {
    FOR_BLOCKS (block, op_region(function, 0))
        FOR_OPS (op, block)
            if (has_broadcast_batch(ctx, op))
                return true;
    return false;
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
    if (is_nested && push_reshapes_in(ctx, afresh(ctx, function, mark), strategy.aim))
        simplify(ctx, afresh(ctx, function, mark));
    for (uint32_t round = 1;; round++) {
        bool may_gain = plan_and_simplify(ctx, function, strategy, mark);
        // A broadcast may show only once the copies around it are one.
        may_gain |= round == 1 && strategy.rewrites_idioms && holds_broadcast_batch(ctx, function);
        if (round == MAX_ROUNDS)
            break;
        if (is_nested && pull_reshapes_out(ctx, afresh(ctx, function, mark), strategy.aim))
            simplify(ctx, afresh(ctx, function, mark));
        else if (!may_gain)
            break;
    }
}

void optimize(Context *ctx, Op *function) {
    run_strategy(ctx, function, full_strategy(AIM_NEXT_COMPILER));
    fuse_buffers(ctx, function, run_strategy, full_strategy(AIM_NEXT_COMPILER));
}

void remove_most_reshapes(Context *ctx, Op *function) {
    run_strategy(ctx, function, full_strategy(AIM_FEWEST_RESHAPES));
    fuse_buffers(ctx, function, run_strategy, full_strategy(AIM_FEWEST_RESHAPES));
}

void fuse_elementwise_ops(Context *ctx, Op *function) {
    run_strategy(ctx, function, (Strategy){.fuses = true, .moves_named_ops = true});
}

void remove_needless_reshapes(Context *ctx, Op *function) {
    run_strategy(ctx, function, (Strategy){.moves_named_ops = true});
}

void fold_unit_extent_dims(Context *ctx, Op *function) {
    run_strategy(ctx, function, (Strategy){.cuts = CUTS_KEPT, .units = UNITS_FORBIDDEN});
}

void fuse_reshapes(Context *ctx, Op *function, ReshapeMethod method) {
    run_strategy(ctx, function,
                 (Strategy){.aim = AIM_FEWEST_RESHAPES,
                            .moves_named_ops = true,
                            .linearizes = method == BY_LINEARIZATION,
                            .cuts = method == BY_COLLAPSING ? CUTS_REMOVED : CUTS_ADDED});
}
