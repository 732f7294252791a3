#include "pass/memref/copy_safety.h"

#include "dialect/linalg.h"
#include "dialect/memref.h"
#include "dialect/ops.h"
#include "pass/memref/access.h"

// What an op does with a memref operand.
typedef enum {
    USE_VIEWS,
    USE_READS,
    USE_WRITES,
    USE_FREES,
    USE_ESCAPES, // It goes where it cannot be followed.
} UseKind;

typedef ARRAY(Use *) UseList;

static UseKind classify(Context *ctx, const Use *use) {
    const Op *op = use->user;
    uint32_t position = use_position(use);
    if (access_kind(use) != ACCESS_NONE)
        return access_kind(use) == ACCESS_READS ? USE_READS : USE_WRITES;
    if (op_is_memref_view(op))
        return position == 0 ? USE_VIEWS : USE_READS;
    if (op_has(op, TRAIT_STRUCTURED))
        return position < linalg_view(ctx, op).input_count ? USE_READS : USE_WRITES;
    switch (op->kind) {
    case OP_MEMREF_COPY:
        return position == 0 ? USE_READS : USE_WRITES;
    case OP_MEMREF_DIM:
    case OP_MEMREF_RANK:
        return USE_READS;
    case OP_MEMREF_DEALLOC:
        return USE_FREES;
    default:
        return USE_ESCAPES;
    }
}

// The uses of a memref and of the views of it, but not of `skipped` and the views of that.
static UseList collect_uses(Context *ctx, Value *memref, const Op *skipped) {
    UseList uses = {0};
    FOR_USES (use, memref)
        ARRAY_PUSH(&ctx->scratch, uses, use);
    for (uint32_t i = 0; i < uses.count; i++) {
        const Op *user = uses.items[i]->user;
        if (user != skipped && classify(ctx, uses.items[i]) == USE_VIEWS)
            FOR_USES (use, op_result(user, 0))
                ARRAY_PUSH(&ctx->scratch, uses, use);
    }
    return uses;
}

// The memref that `memref` is a view of, going no further than the result of `stop`. In unreachable
// code views may form a cycle, which takes fewer steps than there are ops.
static Value *find_root(const Context *ctx, Value *memref, const Op *stop) {
    for (uint32_t steps = 0; steps < ctx->op_count; steps++) {
        const Op *op = value_op(memref);
        if (!op || op == stop || !op_is_memref_view(op))
            break;
        memref = op_operand(op, 0);
    }
    return memref;
}

static bool is_fresh(const Value *root) {
    return value_op_of_kind(root, OP_MEMREF_ALLOC) || value_op_of_kind(root, OP_MEMREF_ALLOCA);
}

// Whether the buffer was there before the function began.
static bool is_given(const Value *root) {
    if (!root->is_argument)
        return root->op->kind == OP_MEMREF_GET_GLOBAL;
    const Region *region = root->block->region;
    return region->owner->kind == OP_FUNC_FUNC && region->first == root->block;
}

// Of two roots that are different values.
static bool may_alias(const Value *a, const Value *b) {
    const Op *global = value_op_of_kind(a, OP_MEMREF_GET_GLOBAL);
    if (global && value_op_of_kind(b, OP_MEMREF_GET_GLOBAL))
        return op_props(global)[0] == op_props(b->op)[0];
    if (is_fresh(a) || is_fresh(b))
        return !(is_fresh(a) || is_given(a)) || !(is_fresh(b) || is_given(b));
    return true;
}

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
    planner->root = find_root(planner->ctx, op_operand(view, 0), NULL);
    if (!is_fresh(planner->root))
        return;
    // In an inner block, the next trip of a loop might read the source again.
    bool is_dead = planner->root->op->block == view->block;
    UseList uses = collect_uses(planner->ctx, planner->root, view);
    FOR_EACH (use, uses) {
        UseKind kind = classify(planner->ctx, *use);
        const Op *holder = holder_in(view->block, (*use)->user);
        if (kind == USE_ESCAPES)
            return;
        if (kind == USE_READS || kind == USE_WRITES)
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
    UseKind kind = classify(planner->ctx, use);
    if (kind == USE_WRITES && !planner->root_is_dead)
        object(planner, user, true, "writes the view while its source is live");
    if (kind == USE_FREES)
        object(planner, user, true, "frees the source through the view");
    if (kind == USE_ESCAPES || exposes_buffer(user)) {
        object(planner, user, false, "lets the view escape");
        plan->escapes = true;
    }
    if (use->value == op_result(plan->view, 0))
        plan->needs_type |= kind == USE_VIEWS || kind == USE_ESCAPES;
    if (kind != USE_VIEWS && user->kind != OP_MEMREF_DIM && access_kind(use) == ACCESS_NONE)
        plan->only_accessed = false;
}

// Whether the op is the last user itself, and takes the copy whole. MLIR leaves such an op
// undefined where its output overlaps its input in any way that the copy could change.
static bool consumes_copy(const Planner *planner, const Op *op) {
    return op == planner->plan.last && (op->kind == OP_MEMREF_COPY || op_has(op, TRAIT_STRUCTURED));
}

static void check_operand(Planner *planner, const Use *use) {
    const Op *op = use->user;
    UseKind kind = classify(planner->ctx, use);
    bool only_passes_on =
        op_has(op, TRAIT_PURE | TRAIT_READS | TRAIT_TERMINATOR) || op_has(op, TRAIT_EFFECTS_INSIDE);
    if (kind != USE_WRITES && (kind != USE_ESCAPES || only_passes_on))
        return;
    const Value *root = find_root(planner->ctx, use->value, planner->plan.view);
    if (root == planner->root && kind == USE_WRITES)
        object(planner, op, true, "writes the source while the view is live");
    else if (root == planner->root ||
             (value_op(root) != planner->plan.view && !planner->root_is_private &&
              may_alias(root, planner->root) && !consumes_copy(planner, op)))
        object(planner, op, false, "may write the source while the view is live");
}

static void check_writes(Planner *planner, const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_memref(op_operand(op, i)->type))
            check_operand(planner, &op_uses(op)[i]);
    bool is_opaque = op->kind == OP_UNREGISTERED || op->kind == OP_FUNC_CALL ||
                     op->kind == OP_FUNC_CALL_INDIRECT;
    if (is_opaque && !planner->root_is_private)
        object(planner, op, false, "may write the source while the view is live");
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_BLOCKS (block, op_region(op, i))
            FOR_OPS (inner, block)
                check_writes(planner, inner);
}

CopyPlan plan_copy(Context *ctx, Op *view, CopyPolicy policy) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Planner planner = {ctx, policy, .plan = {.view = view, .only_accessed = true}};
    UseList uses = collect_uses(ctx, op_result(view, 0), NULL);
    find_live_range(&planner, uses);
    study_root(&planner);
    FOR_EACH (use, uses)
        check_use_of_copy(&planner, *use);
    for (const Op *op = planner.plan.first; op != planner.plan.last->next; op = op->next)
        check_writes(&planner, op);
    arena_release(&ctx->scratch, mark);
    return planner.plan;
}
