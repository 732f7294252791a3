// Which ops work in any layout, and how they tie the dims of their tensors together.
#include "analysis/effects/effects.h"
#include "analysis/effects/storage.h"
#include "analysis/pinning/pinning.h"
#include "dialect/common/iterators.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "pass/layout/layout.h"

enum { CHANNELS = 1 << 1, GROUPS_AND_CHANNELS = 1 << 1 | 1 << 2 };

static const Form forms[] = {
    {OP_LINALG_CONV_1D_NCW_FCW, OP_LINALG_CONV_1D_NWC_WCF, CHANNELS, "210"},
    {OP_LINALG_CONV_2D_NCHW_FCHW, OP_LINALG_CONV_2D_NHWC_HWCF, CHANNELS, "2310"},
    {OP_LINALG_CONV_2D_NCHW_FCHW_Q, OP_LINALG_CONV_2D_NHWC_HWCF_Q, CHANNELS, "2310"},
    {OP_LINALG_CONV_2D_NGCHW_FGCHW, OP_LINALG_CONV_2D_NHWGC_GFHWC, GROUPS_AND_CHANNELS, "10342"},
    {OP_LINALG_CONV_2D_NGCHW_GFCHW, OP_LINALG_CONV_2D_NHWGC_GFHWC, GROUPS_AND_CHANNELS, "01342"},
    {OP_LINALG_CONV_2D_NGCHW_GFCHW_Q, OP_LINALG_CONV_2D_NHWGC_GFHWC_Q, GROUPS_AND_CHANNELS,
     "01342"},
    {OP_LINALG_CONV_3D_NCDHW_FCDHW, OP_LINALG_CONV_3D_NDHWC_DHWCF, CHANNELS, "23410"},
    {OP_LINALG_DEPTHWISE_CONV_1D_NCW_CW, OP_LINALG_DEPTHWISE_CONV_1D_NWC_WC, CHANNELS, "10"},
    {OP_LINALG_DEPTHWISE_CONV_2D_NCHW_CHW, OP_LINALG_DEPTHWISE_CONV_2D_NHWC_HWC, CHANNELS, "120"},
    {OP_LINALG_DEPTHWISE_CONV_3D_NCDHW_CDHW, OP_LINALG_DEPTHWISE_CONV_3D_NDHWC_DHWC, CHANNELS,
     "1230"},
    {OP_LINALG_POOLING_NCW_SUM, OP_LINALG_POOLING_NWC_SUM, CHANNELS, "0"},
    {OP_LINALG_POOLING_NCW_MAX, OP_LINALG_POOLING_NWC_MAX, CHANNELS, "0"},
    {OP_LINALG_POOLING_NCHW_SUM, OP_LINALG_POOLING_NHWC_SUM, CHANNELS, "01"},
    {OP_LINALG_POOLING_NCHW_MAX, OP_LINALG_POOLING_NHWC_MAX, CHANNELS, "01"},
};

// The other form of a convolution sums over the channels last, which half precision would show.
static bool would_round_differently(const Op *op, const Form *form) {
    const Type *sum = op_operand(op, op->operand_count - 1)->type->element;
    bool sums_channels = strlen(form->filter) >= op_operand(op, 0)->type->rank;
    return sums_channels && sum->kind == TYPE_FLOAT && sum->width < 32;
}

const Form *channels_last_form(const Op *op) {
    for (size_t i = 0; i < LENGTH_OF(forms) && op_has(op, TRAIT_STRUCTURED); i++)
        if (forms[i].kind == op->kind)
            return would_round_differently(op, &forms[i]) ? NULL : &forms[i];
    return NULL;
}

// A named op that reduces keeps its name, and so its layout. With effects other than an assert, the
// order of the points would show.
static bool is_plain_kernel(Context *ctx, const Op *op) {
    LinalgView view = linalg_view(ctx, op);
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (view.maps[i]->symbol_count)
            return false;
    bool is_generic = op->kind == OP_LINALG_GENERIC;
    return !(op_effects(op) & ~EFFECT_ABORT) &&
           !(is_generic && op_props(op)[GENERIC_LIBRARY_CALL]) &&
           (is_generic || op->kind == OP_LINALG_REDUCE || !view.reductions);
}

bool op_can_change_layout(Context *ctx, const Op *op) {
    if (!op->result_count || op_result_type(op, 0)->kind != TYPE_TENSOR || operand_marks(op) ||
        result_marks(op) || op_is_annotated(op))
        return false;
    for (uint32_t i = 0; i < op_value_count(op); i++)
        if (type_is_shaped(op_value(op, i)->type) && !type_is_plain_tensor(op_value(op, i)->type))
            return false;
    if (!user_allows_rewrite(ctx, op))
        return false;
    switch (op->kind) {
    case OP_TENSOR_CAST:
    case OP_TENSOR_CONCAT:
    case OP_TENSOR_EXTRACT_SLICE:
    case OP_TENSOR_INSERT_SLICE:
    case OP_TENSOR_EXPAND_SHAPE:
    case OP_TENSOR_COLLAPSE_SHAPE:
        return true;
    case OP_TENSOR_PAD:
        return pad_uniform_value(op) && value_block(pad_uniform_value(op)) != op_body(op) &&
               !pad_is_nofold(op);
    default:
        return op_has(op, TRAIT_ELEMENTWISE) || channels_last_form(op) ||
               (op_has(op, TRAIT_STRUCTURED) && is_plain_kernel(ctx, op));
    }
}

// For each dim of a value, its axis as a set of one, or none. The axes of a kernel are its loops,
// those of a reshape its groups, and those of any other op the dims of its largest tensor.
static void list_axes(Context *ctx, const Op *op, uint32_t position, DimSet *axes) {
    const Type *type = op_value(op, position)->type;
    bool is_result = position >= op->operand_count;
    for (uint32_t d = 0; d < type->rank; d++)
        axes[d] = dim_bit(d);
    if (op_has(op, TRAIT_STRUCTURED)) {
        const Attr *map = linalg_view(ctx, op).maps[position - (is_result ? op->result_count : 0)];
        for (uint32_t d = 0; d < type->rank; d++)
            axes[d] = map->results[d]->kind == AFFINE_DIM ? map->results[d]->dims : 0;
    } else if (op->kind == (is_result ? OP_TENSOR_EXPAND_SHAPE : OP_TENSOR_COLLAPSE_SHAPE)) {
        Reassociation groups = reshape_groups(op);
        for (uint32_t group = 0; group < groups.count; group++)
            for (uint32_t d = groups.starts[group]; d < groups.starts[group + 1]; d++)
                axes[d] = dim_bit(group);
    } else if (is_result ? op->kind == OP_TENSOR_EXTRACT_SLICE
                         : op->kind == OP_TENSOR_INSERT_SLICE && position == 0) {
        Slice slice;
        slice_read(op, &slice);
        DimSet dropped = slice_dropped_dims(&slice, type);
        for (uint32_t d = 0, kept = 0; d < slice.rank; d++)
            if (!has_dim(dropped, d))
                axes[kept++] = dim_bit(d);
    }
}

DimSet layout_at(Context *ctx, const Op *op, uint32_t position, DimSet axes) {
    const Type *type = op_value(op, position)->type;
    if (type->kind != TYPE_TENSOR)
        return 0;
    const Form *form = channels_last_form(op);
    if (form)
        return position == 1 ? 0 : form->channels;
    DimSet of_dims[MAX_RANK];
    list_axes(ctx, op, position, of_dims);
    DimSet layout = 0;
    for (uint32_t d = 0; d < type->rank; d++)
        layout |= of_dims[d] & axes ? dim_bit(d) : 0;
    return layout;
}

DimSet axes_for(Context *ctx, const Op *op, uint32_t position, DimSet layout) {
    const Type *type = op_value(op, position)->type;
    DimSet of_dims[MAX_RANK];
    list_axes(ctx, op, position, of_dims);
    DimSet moved = 0;
    DimSet staying = 0;
    for (uint32_t d = 0; d < type->rank; d++) {
        if (type->shape[d] == 1)
            continue;
        if (has_dim(layout, d) && !of_dims[d])
            return 0;
        *(has_dim(layout, d) ? &moved : &staying) |= of_dims[d];
    }
    return moved & staying ? 0 : moved;
}

void layout_order(DimSet layout, uint32_t rank, int64_t *from) {
    uint32_t count = 0;
    for (uint32_t moves = 0; moves < 2; moves++)
        for (uint32_t d = 0; d < rank; d++)
            if (has_dim(layout, d) == moves)
                from[count++] = d;
}
