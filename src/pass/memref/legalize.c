// --legalize-reshapes: a memref.collapse_shape that is no view gets the meaning that a view would
// have. Its loads and stores index its source instead, and other users get a copy.
#include "analysis/effects/aliases.h"
#include "dialect/arith/arith.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "ir/describe.h"
#include "ir/location.h"
#include "pass/memref/access.h"
#include "pass/memref/copy_safety.h"
#include "pass/rewrite.h"
#include "pass/simplify/size_folds.h"

static bool is_illegal(const Op *op) {
    return op && op->kind == OP_MEMREF_COLLAPSE_SHAPE && collapse_needs_copy(op);
}

static bool comes_from_illegal(const Value *memref) {
    const Op *op = value_op(memref);
    for (uint32_t views = 0; views < MAX_FOLDED_VIEWS && op && op_is_memref_view(op); views++) {
        if (is_illegal(op))
            return true;
        op = value_op(op_operand(op, 0));
    }
    return false;
}

// Reports a change at each illegal op, so that one that is unused goes with the other dead code.
static bool bypass_illegal(Context *ctx, Op *op, void *sizes) {
    Builder builder = builder_before(ctx, op);
    if (op->kind == OP_MEMREF_DIM)
        return comes_from_illegal(op_operand(op, 0)) && fold_dim(sizes, &builder, op);
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (use_is_access(&op_uses(op)[i]) && comes_from_illegal(op_operand(op, i)))
            return fold_views_into_access(ctx, sizes, op);
    return is_illegal(op);
}

// Whether a buffer with the identity layout has each stride and the offset that `stated` uses.
static bool fits_packed(const Layout *stated) {
    Layout packed;
    layout_identity(stated->sizes, stated->rank, &packed);
    for (uint32_t dim = 0; dim < stated->rank; dim++)
        if (stated->sizes[dim] != 1 && stated->strides[dim] != DYNAMIC &&
            stated->strides[dim] != packed.strides[dim])
            return false;
    return static_compatible(stated->offset, 0);
}

// Allocates a packed buffer in the source's shape, and returns its collapse.
static Value *build_packed_copy(Builder *builder, const Op *op, const Mixed *sizes, Value **buffer,
                                Value **target) {
    const Type *source = op_operand(op, 0)->type;
    Reassociation groups = reshape_groups(op);
    *buffer = *target = build_memref_alloc(builder, OP_MEMREF_ALLOC, source, sizes, source->rank);
    return build_memref_reshape(builder, *buffer, &groups, NULL, groups.count);
}

static _Noreturn void fail_no_room(Context *ctx, const Op *op) {
    op_fail(ctx, op,
            "is not a view, and its type, %s, may give two elements of a copy one address or one "
            "a negative address; state the identity layout instead",
            type_text(ctx, op->results[0].type));
}

// Allocates a flat buffer with room for the stated layout, and sets the rest of `metadata` from its
// sizes. Dynamic strides go outside all the static ones.
static void build_strided_buffer(Builder *builder, const Op *op, const Layout *stated,
                                 Metadata *metadata) {
    LayoutRoom room;
    if (!layout_find_room(stated, &room))
        fail_no_room(builder->ctx, op);
    Mixed span = mixed_constant(room.span);
    if (room.open_dim < stated->rank) {
        Mixed stride = mixed_constant(stated->strides[room.open_dim]);
        span = build_index_op(builder, OP_ARITH_MULI, metadata->sizes[room.open_dim], stride);
    }
    for (uint32_t dim = stated->rank; dim-- > 0;) {
        bool is_free = stated->strides[dim] == DYNAMIC;
        metadata->strides[dim] = is_free ? span : mixed_constant(stated->strides[dim]);
        if (is_free)
            span = build_index_op(builder, OP_ARITH_MULI, span, metadata->sizes[dim]);
    }
    metadata->offset = mixed_constant(room.offset);
    Mixed length = build_index_op(builder, OP_ARITH_ADDI, span, mixed_constant(room.start));
    metadata->buffer =
        build_memref_alloc(builder, OP_MEMREF_ALLOC, op->results[0].type, &length, 1);
}

// Allocates a buffer for the stated type, and returns it as that. `target` is its expansion.
static Value *build_strided_copy(Builder *builder, const Op *op, const Layout *stated,
                                 const Mixed *sizes, Value **buffer, Value **target) {
    const Type *source = op_operand(op, 0)->type, *type = op->results[0].type;
    Reassociation groups = reshape_groups(op);
    Metadata metadata = {.rank = groups.count};
    for (uint32_t group = 0; group < groups.count; group++)
        metadata.sizes[group] = build_group_size(builder, sizes, &groups, group);
    build_strided_buffer(builder, op, stated, &metadata);
    *buffer = metadata.buffer;
    Value *copy = build_reinterpret_cast(builder, &metadata, type);

    // Not an expand_shape, which MLIR cannot lower with two dynamic sizes in a group.
    Layout expanded;
    layout_expand(stated, &groups, source->shape, source->rank, &expanded);
    build_expanded_metadata(builder, &metadata, &groups, sizes, source->rank);
    *target = build_reinterpret_cast(builder, &metadata,
                                     memref_with_layout(builder->ctx, type, &expanded));
    return copy;
}

static void make_copy(Context *ctx, const CopyPlan *plan) {
    Op *op = plan->view;
    const Type *type = op->results[0].type;
    Builder builder = {ctx, op->block, plan->first, op->loc};
    Mixed sizes[MAX_RANK];
    Value *source = op_operand(op, 0);
    for (uint32_t dim = 0; dim < source->type->rank; dim++)
        sizes[dim] = source->type->shape[dim] == DYNAMIC
                         ? mixed_value(build_dim(&builder, source, dim))
                         : mixed_constant(source->type->shape[dim]);

    Layout stated;
    memref_layout(type, &stated);
    Value *buffer, *target;
    Value *copy = !plan->needs_type || fits_packed(&stated)
                      ? build_packed_copy(&builder, op, sizes, &buffer, &target)
                      : build_strided_copy(&builder, op, &stated, sizes, &buffer, &target);
    Op *transfer = build_op(&builder, OP_MEMREF_COPY, (OpCounts){.operands = 2});
    op_set_operand(transfer, 0, source);
    op_set_operand(transfer, 1, target);
    if (plan->needs_type)
        copy = build_memref_as(&builder, copy, type);
    if (!plan->escapes) {
        builder.before = plan->last->next;
        op_set_operand(build_op(&builder, OP_MEMREF_DEALLOC, (OpCounts){.operands = 1}), 0, buffer);
    }
    op_replace(op, copy);
}

static _Noreturn void fail_unsafe(Context *ctx, const CopyPlan *plan) {
    const Op *obstacle = plan->obstacle;
    const char *place = "";
    if (source_of(ctx, obstacle->loc.at))
        place =
            arena_printf(&ctx->scratch, " on line %u", source_position(ctx, obstacle->loc.at).line);
    op_fail(ctx, plan->view, "is not a view, and a copy cannot stand in for it: '%s'%s %s. %s",
            obstacle->info->name->text, place, plan->reason,
            plan->is_certain
                ? "Only loads and stores can be sent to the source"
                : "If nothing writes either buffer while the other is live, vouch for that with "
                  "--legalize-reshapes=copy=always");
}

static bool collect_illegal(Context *ctx, Op *op, void *list) {
    if (is_illegal(op) && !op_is_unused(op))
        ARRAY_PUSH(&ctx->scratch, *(OpList *)list, op);
    return false;
}

typedef ARRAY(CopyPlan) CopyPlans;

// All are planned before any is made, while the ids still give the order of the ops.
static CopyPlans plan_copies(Context *ctx, Op *function, CopyPolicy policy) {
    OpList views = {0};
    rewrite_each_op(ctx, function, collect_illegal, &views);
    CopyPlans plans = {0};
    FOR_EACH (view, views) {
        CopyPlan plan = plan_copy(ctx, *view, policy);
        ARRAY_PUSH(&ctx->scratch, plans, plan);
    }
    return plans;
}

// A view that only loads and stores use is never copied. Any other is copied for all of its users
// where that is safe. Failing that, its loads and stores go to the source, which may make a later
// copy safe for the rest.
void legalize_reshapes(Context *ctx, Op *function, CopyPolicy policy) {
    CopyPlans plans = plan_copies(ctx, function, COPY_IF_SAFE);
    FOR_EACH (plan, plans)
        if (!plan->obstacle && !plan->only_accessed)
            make_copy(ctx, plan);

    if (!rewrite_with_sizes(ctx, function, bypass_illegal))
        return;
    ir_number(ctx, function);
    eliminate_common_subexpressions(ctx, function);
    ir_number(ctx, function);

    plans = plan_copies(ctx, function, policy);
    FOR_EACH (plan, plans) {
        if (plan->obstacle)
            fail_unsafe(ctx, plan);
        make_copy(ctx, plan);
    }
}
