// memref.collapse_shape and expand_shape: which are views, and how MLIR wants them spelled.
//
// MLIR takes one result type for each source type. pleat takes every type that gives the elements
// their addresses, and rewrites the op to MLIR's type followed by a cast.
#include "dialect/memref/hooks.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "ir/describe.h"

#include <inttypes.h>

typedef struct {
    Reassociation groups;
    bool expands;
    Layout source, stated;
    Layout spelled;  // The result's layout as MLIR computes it,
    bool is_spelled; // unless MLIR refuses the op whatever its result type is.
} Reshape;

// Fills in the rest from the groups, the source and the stated sizes.
static void spell(Reshape *reshape) {
    reshape->is_spelled = true;
    if (reshape->expands)
        layout_expand(&reshape->source, &reshape->groups, reshape->stated.sizes,
                      reshape->stated.rank, &reshape->spelled);
    else
        reshape->is_spelled =
            layout_collapse(&reshape->source, &reshape->groups, &reshape->spelled);
}

static void read_reshape(const Op *op, Reshape *reshape) {
    reshape->groups = reshape_groups(op);
    reshape->expands = op->kind == OP_MEMREF_EXPAND_SHAPE;
    memref_layout(op_operand(op, 0)->type, &reshape->source);
    memref_layout(op->results[0].type, &reshape->stated);
    spell(reshape);
}

static bool can_agree(const Reshape *reshape, const Layout *result, SizeRange range) {
    if (reshape->expands)
        return layouts_can_agree(result, &reshape->groups, &reshape->source, range);
    return layouts_can_agree(&reshape->source, &reshape->groups, result, range);
}

// Whether MLIR's own spelling is right for some view that is not empty, if only at dynamic sizes of
// 1.
static bool spelling_can_be_right(const Reshape *reshape) {
    return reshape->is_spelled && can_agree(reshape, &reshape->spelled, SIZES_FROM_ONE);
}

static bool is_no_view(const Reshape *reshape, Reassociation *closest, LayoutGap *gap) {
    return !reshape->expands && !spelling_can_be_right(reshape) &&
           layout_split_at_gaps(&reshape->source, &reshape->groups, closest, gap);
}

bool collapse_needs_copy(const Op *op) {
    Reshape reshape;
    Reassociation closest;
    LayoutGap gap;
    read_reshape(op, &reshape);
    return is_no_view(&reshape, &closest, &gap);
}

static const char *gap_text(Context *ctx, const Layout *source, const LayoutGap *gap) {
    int64_t stride = source->strides[gap->dim];
    if (gap->is_factor)
        return arena_printf(&ctx->scratch,
                            "dim %u of the source has stride %" PRId64
                            ", but the dims inside it span a multiple of %" PRId64
                            " that is never %" PRId64 " for sizes above 1",
                            gap->dim, stride, gap->span, stride);
    if (gap->element == DYNAMIC)
        return arena_printf(&ctx->scratch,
                            "dim %u of the source has stride %" PRId64
                            ", but the dims inside it span %" PRId64,
                            gap->dim, stride, gap->span);
    return arena_printf(&ctx->scratch,
                        "element %" PRId64 " of result dim %u lies at offset %" PRId64
                        ", but one stride for that dim would read offset %" PRId64,
                        gap->element, gap->group, stride, gap->span);
}

static _Noreturn void fail_no_view(Context *ctx, const Op *op, const Layout *source,
                                   const Reassociation *closest, const LayoutGap *gap) {
    Layout layout;
    layout_collapse(source, closest, &layout);
    op_fail(ctx, op,
            "is not a view: %s. The closest grouping that is one is %s, into %s. To keep this "
            "grouping, use --legalize-reshapes",
            gap_text(ctx, source, gap), attr_to_text(ctx, groups_attr(ctx, closest)),
            type_text(ctx, memref_with_layout(ctx, op->results[0].type, &layout)));
}

// An element that the stated layout misplaces, where the types show one.
static const char *misplaced_text(Context *ctx, const Layout *right, const Layout *stated) {
    if (!static_compatible(right->offset, stated->offset))
        return arena_printf(&ctx->scratch,
                            "the first element lies at offset %" PRId64
                            ", but the result type reads offset %" PRId64,
                            right->offset, stated->offset);
    for (uint32_t dim = right->rank; dim-- > 0;)
        if (right->sizes[dim] != 1 && !static_compatible(right->strides[dim], stated->strides[dim]))
            return arena_printf(&ctx->scratch,
                                "element 1 of result dim %u lies at offset %" PRId64
                                ", but the result type reads offset %" PRId64,
                                dim, right->strides[dim], stated->strides[dim]);
    return "no run-time values give each element its address for sizes above 1";
}

// MLIR asks a little more of these shapes than it does on tensors.
static void verify_shapes(Context *ctx, Op *op, const Type *source, const Type *result) {
    bool expands = op->kind == OP_MEMREF_EXPAND_SHAPE;
    (expands ? verify_expand_shape : verify_collapse_shape)(ctx, op);
    verify_same_memory(ctx, op, source, result);
    if ((!source->rank || !result->rank) && (type_dynamic_dims(source) | type_dynamic_dims(result)))
        op_fail(ctx, op, "pairs rank 0 only with static sizes of 1, unlike %s",
                type_text(ctx, expands ? result : source));
    for (uint32_t dim = 0; expands && dim < result->rank; dim++)
        if (result->shape[dim] != DYNAMIC &&
            op_props(op)[RESHAPE_OUTPUT_SHAPE]->integers[dim] == DYNAMIC)
            op_fail(ctx, op, "needs the constant %" PRId64 " in 'output_shape' for dim %u of %s",
                    result->shape[dim], dim, type_text(ctx, result));
}

void verify_memref_reshape(Context *ctx, Op *op) {
    const Type *source = op_operand(op, 0)->type, *result = op->results[0].type;
    verify_shapes(ctx, op, source, result);
    if (!source->layout && !result->layout)
        return;

    Reshape reshape;
    verify_strided(ctx, op, source, &reshape.source);
    verify_strided(ctx, op, result, &reshape.stated);
    read_reshape(op, &reshape);
    if (can_agree(&reshape, &reshape.stated, SIZES_FROM_TWO))
        return;
    const Type *spelled = memref_with_layout(ctx, result, &reshape.spelled);
    if (result == spelled && spelling_can_be_right(&reshape))
        return;
    Reassociation closest;
    LayoutGap gap;
    if (!is_no_view(&reshape, &closest, &gap))
        op_fail(ctx, op, "has the wrong layout: %s. The result type ought to be '%s'",
                misplaced_text(ctx, &reshape.spelled, &reshape.stated), type_text(ctx, spelled));
    if (!ctx->allow_reshape_copies)
        fail_no_view(ctx, op, &reshape.source, &closest, &gap);
}

void respell_memref_reshape(Builder *builder, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *stated = op->results[0].type;
    if (!source->type->layout && !stated->layout)
        return;
    Reshape reshape;
    read_reshape(op, &reshape);
    const Type *spelled = memref_with_layout(builder->ctx, stated, &reshape.spelled);
    if ((reshape.is_spelled && stated == spelled) || collapse_needs_copy(op))
        return;
    if (!reshape.is_spelled) {
        op_replace(op, build_view_from_metadata(builder, op));
        return;
    }
    Op *respelled = build_spliced(builder, op, 0, &source, 1);
    respelled->results[0].type = spelled;
    op_replace(op, build_memref_as(builder, op_result(respelled, 0), stated));
}

Value *build_memref_reshape(Builder *builder, Value *source, const Reassociation *groups,
                            const Mixed *sizes, uint32_t rank) {
    Reshape reshape = {.groups = *groups, .expands = sizes != NULL, .stated.rank = rank};
    memref_layout(source->type, &reshape.source);
    for (uint32_t dim = 0; sizes && dim < rank; dim++)
        reshape.stated.sizes[dim] = sizes[dim].constant;
    spell(&reshape);
    if (!spelling_can_be_right(&reshape))
        return NULL;
    return build_reassociating_op(
        builder, sizes ? OP_MEMREF_EXPAND_SHAPE : OP_MEMREF_COLLAPSE_SHAPE, source, groups, sizes,
        memref_with_layout(builder->ctx, source->type, &reshape.spelled));
}
