// Folding, value numbering and the removal of dead code, in one sweep over a function.
//
// Ops are taken in an order in which definitions come before uses, so an op is folded when its
// operands are final, and one visit is enough. Ops that a fold makes are taken next. Once a block
// is done, a backward pass removes what has become dead in it.
//
// Why it ends: each fold removes an op, looks past one to an earlier value, or takes an op one way
// toward a normal form (constants on the right, static sizes, a smaller map), and none undoes
// another. A fold of an op with regions has them swept again, and the folds come from many
// dialects, so the sweep also stops folding after a number of visits in proportion to the size of
// the function. That would leave valid IR that is less simple.
#include "analysis/effects/effects.h"
#include "analysis/effects/storage.h"
#include "dialect/ops.h"
#include "ir/keep.h"
#include "pass/passes.h"
#include "pass/simplify/branches.h"
#include "pass/simplify/dead_code.h"
#include "pass/simplify/numbering.h"
#include "pass/simplify/refused_constants.h"
#include "pass/simplify/size_folds.h"

enum { VISITS_PER_VALUE_OR_OP = 32 };

// Joined blocks can make more branches constant. Each round that joins some is followed by another.
enum { MAX_BRANCH_ROUNDS = 4 };

typedef struct {
    Context *ctx;
    Sizes *sizes;   // NULL unless it folds.
    bool merges;    // Equal ops. Folding always merges constants.
    bool has_marks; // See analysis/effects/storage.h.
    Numbering numbering;
    ARRAY(const Block *) settled_in; // By op: where it was when the sweep was done with it.
    int64_t visits_left;
    uint64_t fold_count;
    uint64_t writes; // Names the run of ops, in one block, in which nothing has changed memory.
    Block *entry;
    Op *first_old_constant; // The foremost at the top that the function had from the start.
    uint32_t old_op_count;
} Sweep;

static void settle(Sweep *sweep, const Op *op) {
    *TABLE_AT(&sweep->ctx->scratch, sweep->settled_in, op->id) = op->block;
}

static bool is_settled(const Sweep *sweep, const Op *op) {
    return op->id < sweep->settled_in.count && sweep->settled_in.items[op->id] == op->block;
}

static void replace_with_equal(Op *op, const Op *equal) {
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i), op_result(equal, i));
    op_erase(op);
}

// MLIR leaves the constants that open a function in place, and puts each other one in front of them
// all: first those that were there, and then those that folds have made.
static void hoist_constant(Sweep *sweep, Op *op) {
    bool is_old = op->id < sweep->old_op_count;
    Op *first_old = sweep->first_old_constant;
    bool opens =
        op->block == sweep->entry && (!op->previous || op_has(op->previous, TRAIT_CONSTANT));
    if (is_old && (!opens || !first_old))
        sweep->first_old_constant = op;
    if (is_old && opens)
        return;
    op_detach(op);
    bool behind_new = is_old && first_old && first_old->block == sweep->entry;
    op_insert(sweep->entry, behind_new ? first_old : sweep->entry->first, op);
}

static void gather_constant(Sweep *sweep, Op *op) {
    if (is_settled(sweep, op))
        return;
    const Op *equal = find_or_offer(&sweep->numbering, op, 0, OFFER_ALWAYS);
    if (equal) {
        replace_with_equal(op, equal);
    } else {
        hoist_constant(sweep, op);
        settle(sweep, op);
    }
}

// Nothing leaves the scope of a function's only block, and a plain terminator merges with nothing.
static Offer offer_of(const Sweep *sweep, const Op *op) {
    if (op->block == sweep->entry && !sweep->entry->next)
        return OFFER_ALWAYS;
    const Op *next = op->next;
    return next && (next->next || next->successor_count || next->region_count) ? OFFER_IN_SCOPE
                                                                               : OFFER_NEVER;
}

// A tensor that a fold has made has no marks yet to say whether it will become a buffer.
static bool needs_own_memory(const Sweep *sweep, const Op *op) {
    return sweep->has_marks &&
           (result_marks(op) || (op->id >= sweep->old_op_count && op->kind == OP_TENSOR_EMPTY));
}

// Returns whether an equal op has replaced this one. Once a kernel with asserts has run, an equal
// one cannot fail, and so need not run.
static bool merge(Sweep *sweep, Op *op, Effects effects) {
    if (op_has(op, TRAIT_STRUCTURED))
        effects &= ~EFFECT_ABORT;
    if (!op->result_count || (effects & ~EFFECT_READ) || op_is_kept(op) ||
        needs_own_memory(sweep, op))
        return false;
    uint64_t context = effects                       ? sweep->writes
                       : op->kind == OP_LINALG_INDEX ? (uintptr_t)op->block
                                                     : 0;
    const Op *equal = find_or_offer(&sweep->numbering, op, context, offer_of(sweep, op));
    if (equal)
        replace_with_equal(op, equal);
    return equal != NULL;
}

// Most ops are the float arithmetic in kernels, which says nothing about sizes.
static bool concerns_sizes(const Op *op) {
    bool is_arithmetic = op->kind == OP_LINALG_YIELD ||
                         (op_has(op, TRAIT_ELEMENTWISE) && op->results[0].type->kind == TYPE_FLOAT);
    return !is_arithmetic || !op_has(op->block->region->owner, TRAIT_STRUCTURED);
}

static bool fold(Sweep *sweep, Op *op) {
    if (!sweep->sizes || sweep->visits_left < 0 || op_is_kept(op) ||
        (sweep->has_marks && op_touches_buffer(op) && !op->info->def->measures))
        return false;
    Builder builder = builder_before(sweep->ctx, op);
    bool stays = (sweep->has_marks && op_needs_own_storage(op)) ||
                 (op_has(op, TRAIT_STRUCTURED) && op_is_annotated(op));
    bool (*hook)(Builder *, Op *) = stays ? NULL : op->info->def->fold;
    bool changed = (hook && hook(&builder, op)) ||
                   (concerns_sizes(op) && fold_with_sizes(sweep->sizes, &builder, op));
    sweep->fold_count += changed;
    return changed;
}

// The first op of `block` that is left to do, after a fold of `op`. An erased op still points to
// what followed it.
static Op *resume_after_fold(const Sweep *sweep, const Block *block, Op *op) {
    while (op && !op->block)
        op = op->next;
    Op *next = op && op->block == block ? op : NULL;
    for (Op *earlier = next ? next->previous : block->last; earlier && !is_settled(sweep, earlier);
         earlier = earlier->previous)
        next = earlier;
    return next;
}

static Effects sweep_region(Sweep *sweep, Region *region);

static Effects sweep_regions(Sweep *sweep, Op *op) {
    if (op->kind == OP_UNREGISTERED)
        hide_refused_constants_inside(sweep->ctx, op);
    if (!op_has_open_regions(op))
        return op_effects(op);
    Effects inside = EFFECT_NONE;
    for (uint32_t i = 0; i < op->region_count; i++)
        inside |= sweep_region(sweep, op_region(op, i));
    return op_own_effects(op) | inside;
}

// Returns the next op to take, and adds the effects of this one to `all`.
static Op *sweep_op(Sweep *sweep, Op *op, Effects *all) {
    Block *block = op->block;
    Op *next = op->next;
    if (sweep->has_marks)
        mark_results(op);
    if (sweep->sizes && op_has(op, TRAIT_CONSTANT) && !op_is_kept(op)) {
        gather_constant(sweep, op);
        return next;
    }
    if (op_is_unused(op) && !op->region_count && op_is_removable(op)) {
        op_erase(op);
        return next;
    }
    // Folding first spares the regions that go away, and folding again sees what they have become.
    if (fold(sweep, op))
        return resume_after_fold(sweep, block, op);
    Effects effects = op_own_effects(op);
    if (op->region_count) {
        uint64_t folds_before = sweep->fold_count;
        effects = sweep_regions(sweep, op);
        if ((folds_before != sweep->fold_count || !op_has(op, TRAIT_STRUCTURED)) && fold(sweep, op))
            return resume_after_fold(sweep, block, op);
    }
    hide_refused_constants(sweep->ctx, op);
    *all |= effects;
    sweep->writes += (effects & EFFECT_WRITE) != 0;
    if (sweep->merges && merge(sweep, op, effects))
        return next;
    if (sweep->sizes) {
        settle(sweep, op);
        if (concerns_sizes(op))
            sizes_visit(sweep->sizes, op);
    }
    return next;
}

// Leaves the block's scope open, for the blocks that it dominates.
static Effects enter_block(Sweep *sweep, Block *block) {
    if (sweep->sizes)
        sizes_enter(sweep->sizes, block);
    Effects effects = EFFECT_NONE;
    uint64_t outer_writes = sweep->writes;
    sweep->writes = ((uint64_t)block->id + 1) << 32;
    for (Op *op = block->first; op; sweep->visits_left--)
        op = sweep_op(sweep, op, &effects);
    sweep->writes = outer_writes;
    return effects;
}

static void leave_block(Sweep *sweep, Block *block, uint32_t scope) {
    numbering_leave(&sweep->numbering, scope);
    if (sweep->sizes)
        sizes_leave(sweep->sizes);
    remove_dead_code_in_block(sweep->ctx, block, sweep->sizes ? DEAD_OPS_AND_RESULTS : DEAD_OPS);
}

static Effects sweep_dominator_tree(Sweep *sweep, const Region *region) {
    typedef struct {
        DominatingBlock place;
        uint32_t scope;
    } OpenBlock;
    DominatorOrder order = order_by_dominance(sweep->ctx, region);
    ARRAY(OpenBlock) open = {0};
    Effects effects = EFFECT_NONE;
    for (uint32_t i = 0; i < order.count; i++) {
        OpenBlock entered = {order.items[i], numbering_enter(&sweep->numbering)};
        ARRAY_PUSH(&sweep->ctx->scratch, open, entered);
        effects |= enter_block(sweep, entered.place.block);
        while (open.count && ARRAY_LAST(open).place.end == i + 1) {
            OpenBlock done = ARRAY_POP(open);
            leave_block(sweep, done.place.block, done.scope);
        }
    }
    return effects;
}

static Effects sweep_region(Sweep *sweep, Region *region) {
    Block *block = region->first;
    if (!block)
        return EFFECT_NONE;
    if (!block->next) {
        uint32_t scope = numbering_enter(&sweep->numbering);
        Effects effects = enter_block(sweep, block);
        leave_block(sweep, block, scope);
        return effects;
    }
    Effects effects = EFFECT_NONE;
    for (uint32_t round = 0; round < MAX_BRANCH_ROUNDS; round++) {
        effects = sweep_dominator_tree(sweep, region);
        if (!sweep->sizes || !tidy_branches(sweep->ctx, region))
            break;
    }
    return effects;
}

static void sweep_function(Context *ctx, Op *function, bool folds, bool merges) {
    Sweep sweep = {.ctx = ctx,
                   .sizes = folds ? sizes_new(ctx) : NULL,
                   .merges = merges,
                   .has_marks = spread_storage_marks(ctx, function),
                   .numbering = {.ctx = ctx},
                   .visits_left =
                       ((int64_t)ctx->op_count + ctx->value_count) * VISITS_PER_VALUE_OR_OP,
                   .entry = op_body(function),
                   .old_op_count = ctx->op_count};
    if (folds)
        ARRAY_RESERVE(&ctx->scratch, sweep.settled_in, ctx->op_count);
    sweep_region(&sweep, op_region(function, 0));
}

void canonicalize_function(Context *ctx, Op *function) {
    sweep_function(ctx, function, true, false);
}

void eliminate_common_subexpressions(Context *ctx, Op *function) {
    sweep_function(ctx, function, false, true);
}

void simplify(Context *ctx, Op *function) {
    sweep_function(ctx, function, true, true);
}
