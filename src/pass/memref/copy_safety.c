#include "pass/memref/copy_safety.h"

#include "analysis/effects/aliases.h"
#include "analysis/effects/effects.h"
#include "dialect/ops.h"
#include "pass/memref/access.h"

// The op of `block` that is or holds `op`, or NULL.
static Op *holder_in(const Block *block, Op *op) {
    while (op && op->block != block)
        op = op_parent(op);
    return op;
}

typedef struct {
    Context *ctx;
    CopyPolicy policy;
    CopyPlan plan;
    Value *root;          // Of the source.
    bool root_is_private; // Allocated here, and reached only through views of `root`.
    bool root_is_dead;    // Private, and unused from the copy on.
} Planner;

// Keeps the first obstacle, but a certain one over a possible one.
static void object(Planner *planner, const Op *op, bool is_certain, const char *reason) {
    CopyPlan *plan = &planner->plan;
    if (is_certain ? plan->is_certain : plan->obstacle || planner->policy == COPY_ALWAYS)
        return;
    plan->obstacle = op;
    plan->reason = reason;
    plan->is_certain = is_certain;
}

static void find_live_range(Planner *planner, UseList uses) {
    CopyPlan *plan = &planner->plan;
    FOR_EACH (use, uses) {
        Op *holder = holder_in(plan->view->block, (*use)->user);
        if (!holder) {
            object(planner, (*use)->user, false, "uses the view in another block");
            plan->escapes = true;
            plan->first = plan->view->next;
            plan->last = plan->view->block->last;
            return;
        }
        if (!plan->first || holder->id < plan->first->id)
            plan->first = holder;
        if (!plan->last || holder->id > plan->last->id)
            plan->last = holder;
    }
}

static void study_root(Planner *planner) {
    Op *view = planner->plan.view;
    planner->root = memref_root(op_operand(view, 0), NULL);
    if (root_kind(planner->root) != ROOT_FRESH)
        return;
    // In an inner block, the next trip of a loop might read the source again.
    bool is_dead = planner->root->op->block == view->block;
    UseList uses = memref_uses(planner->ctx, planner->root, view);
    FOR_EACH (use, uses) {
        OperandRole role = use_role(*use);
        const Op *holder = holder_in(view->block, (*use)->user);
        if (role == OPERAND_ESCAPES)
            return;
        if (role == OPERAND_READ || role == OPERAND_WRITTEN)
            is_dead &= holder && holder->id < planner->plan.first->id;
    }
    planner->root_is_private = true;
    planner->root_is_dead = is_dead;
}

// These views reach the rest of the buffer, which the copy does not have.
static bool exposes_buffer(const Op *op) {
    return op->kind == OP_MEMREF_REINTERPRET_CAST || op->kind == OP_MEMREF_EXTRACT_STRIDED_METADATA;
}

static void check_use_of_copy(Planner *planner, const Use *use) {
    CopyPlan *plan = &planner->plan;
    const Op *user = use->user;
    OperandRole role = use_role(use);
    if (role == OPERAND_WRITTEN && !planner->root_is_dead)
        object(planner, user, true, "writes the view while its source is live");
    if (role == OPERAND_FREED)
        object(planner, user, true, "frees the source through the view");
    if (role == OPERAND_ESCAPES || exposes_buffer(user)) {
        object(planner, user, false, "lets the view escape");
        plan->escapes = true;
    }
    if (use->value == op_result(plan->view, 0))
        plan->needs_type |= role == OPERAND_VIEWED || role == OPERAND_ESCAPES;
    if (role != OPERAND_VIEWED && user->kind != OP_MEMREF_DIM && !use_is_access(use))
        plan->only_accessed = false;
}

// Whether the op is the last user itself, and takes the copy whole. MLIR leaves such an op
// undefined where its output overlaps its input in any way that the copy could change.
static bool consumes_copy(const Planner *planner, const Op *op) {
    return op == planner->plan.last && (op->kind == OP_MEMREF_COPY || op_has(op, TRAIT_STRUCTURED));
}

static void check_operand(Planner *planner, const Use *use) {
    const Op *op = use->user;
    if (use_role(use) != OPERAND_WRITTEN)
        return;
    const Value *root = memref_root(use->value, planner->plan.view);
    if (root == planner->root)
        object(planner, op, true, "writes the source while the view is live");
    else if (value_op(root) != planner->plan.view && !planner->root_is_private &&
             roots_may_alias(root, planner->root) && !consumes_copy(planner, op))
        object(planner, op, false, "may write the source while the view is live");
}

static void check_writes(Planner *planner, const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_memref(op_operand(op, i)->type))
            check_operand(planner, &op_uses(op)[i]);
    if (op_may_write_elsewhere(op) && !planner->root_is_private)
        object(planner, op, false, "may write the source while the view is live");
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_BLOCKS (block, op_region(op, i))
            FOR_OPS (inner, block)
                check_writes(planner, inner);
}

CopyPlan plan_copy(Context *ctx, Op *view, CopyPolicy policy) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Planner planner = {ctx, policy, .plan = {.view = view, .only_accessed = true}};
    UseList uses = memref_uses(ctx, op_result(view, 0), NULL);
    find_live_range(&planner, uses);
    study_root(&planner);
    FOR_EACH (use, uses)
        check_use_of_copy(&planner, *use);
    for (const Op *op = planner.plan.first; op != planner.plan.last->next; op = op->next)
        check_writes(&planner, op);
    arena_release(&ctx->scratch, mark);
    return planner.plan;
}
