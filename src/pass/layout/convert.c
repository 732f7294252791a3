// Writing one op in another layout.
#include "dialect/arith/arith.h"
#include "dialect/common/iterators.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "ir/dense.h"
#include "ir/keep.h"
#include "pass/layout/layout.h"

// How many ops, each writing the result of the last, are followed to their first destination.
enum { MAX_UPDATES = 8 };

typedef struct {
    Context *ctx;
    Builder builder;
    Op *op;
    DimSet axes;
    DimSet *layouts;  // Of its operands and results.
    Value **operands; // In those.
} Conversion;

// The order of the dims of one of the op's values.
static void order_at(const Conversion *c, uint32_t position, int64_t *from) {
    const Form *form = channels_last_form(c->op);
    uint32_t rank = op_value(c->op, position)->type->rank;
    layout_order(c->layouts[position], rank, from);
    for (uint32_t d = 0; form && position == 1 && d < rank; d++)
        from[d] = form->filter[d] - '0';
}

static const Type *result_type(const Conversion *c, uint32_t result) {
    const Type *type = op_result_type(c->op, result);
    int64_t from[MAX_RANK];
    int64_t shape[MAX_RANK] = {0};
    order_at(c, c->op->operand_count + result, from);
    for (uint32_t d = 0; d < type->rank; d++)
        shape[d] = type->shape[from[d]];
    return type_tensor(c->ctx, shape, type->rank, type->element, NULL);
}

static void invert(const int64_t *from, uint32_t rank, int64_t *to) {
    for (uint32_t d = 0; d < rank; d++)
        to[from[d]] = d;
}

static void permute_list(const Mixed *list, const int64_t *from, uint32_t rank, Mixed *permuted) {
    for (uint32_t d = 0; d < rank; d++)
        permuted[d] = list[from[d]];
}

static bool is_identity(const int64_t *from, uint32_t rank) {
    for (uint32_t d = 0; d < rank; d++)
        if (from[d] != d)
            return false;
    return true;
}

static Value *build_permuted_empty(Builder *builder, Value *like, const int64_t *from) {
    const Type *type = like->type;
    Mixed sizes[MAX_RANK] = {0};
    for (uint32_t d = 0; d < type->rank; d++)
        sizes[d] = type->shape[from[d]] == DYNAMIC
                       ? mixed_value(build_dim(builder, like, (uint32_t)from[d]))
                       : mixed_constant(type->shape[from[d]]);
    return build_empty(builder, sizes, type->rank, type->element);
}

static Value *convert_operand(Conversion *c, uint32_t position) {
    Value *value = op_operand(c->op, position);
    if (value->type->kind != TYPE_TENSOR)
        return value;
    int64_t from[MAX_RANK];
    order_at(c, position, from);
    if (is_identity(from, value->type->rank))
        return value;
    const Attr *elements = value_constant(value);
    if (elements && dense_is_readable(elements))
        return build_constant(&c->builder, dense_permuted(c->ctx, elements, from));
    Value *empty = build_permuted_empty(&c->builder, value, from);
    return value_producer_of_kind(value, OP_TENSOR_EMPTY)
               ? empty
               : build_transpose(&c->builder, value, empty, from);
}

static void renumber_indices(Context *ctx, const Op *owner, const int64_t *new_loops) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                if (op->kind == OP_LINALG_INDEX)
                    op_props(op)[LINALG_INDEX_LOOP] =
                        attr_i64(ctx, new_loops[linalg_index_loop(op)]);
                else if (!op_has(op, TRAIT_STRUCTURED))
                    renumber_indices(ctx, op, new_loops);
            }
        }
    }
}

// A parallel kernel runs in the order of its first result. Reduced loops keep their order.
static void order_loops(const Conversion *c, const LinalgView *view, int64_t *loops) {
    const Attr *map = view->maps[view->input_count];
    DimSet listed;
    layout_order(c->axes & ~view->reductions, view->loop_count, loops);
    if (view->reductions || !map_listed_dims(map, &listed) || listed != all_dims(view->loop_count))
        return;
    int64_t from[MAX_RANK];
    order_at(c, view->input_count, from);
    for (uint32_t d = 0; d < map->count; d++)
        loops[d] = map->results[from[d]]->value;
}

static Op *convert_kernel(Conversion *c) {
    LinalgView view = linalg_view(c->ctx, c->op);
    int64_t loops[MAX_RANK] = {0};
    int64_t new_loops[MAX_RANK];
    order_loops(c, &view, loops);
    invert(loops, view.loop_count, new_loops);
    const AffineExpr *dims[MAX_RANK];
    DimSet reductions = 0;
    for (uint32_t loop = 0; loop < view.loop_count; loop++) {
        dims[loop] = affine_dim(c->ctx, (uint32_t)new_loops[loop]);
        reductions |= has_dim(view.reductions, loop) ? dims[loop]->dims : 0;
    }
    const Attr **maps = ARENA_NEW(&c->ctx->scratch, const Attr *, c->op->operand_count);
    for (uint32_t i = 0; i < c->op->operand_count; i++) {
        const Attr *map = view.maps[i];
        int64_t from[MAX_RANK];
        const AffineExpr *results[MAX_RANK] = {0};
        if (map->count)
            order_at(c, i, from);
        for (uint32_t d = 0; d < map->count; d++)
            results[d] = affine_substitute(c->ctx, map->results[from[d]], dims, NULL);
        maps[i] = attr_map(c->ctx, view.loop_count, 0, results, map->count);
    }
    renumber_indices(c->ctx, c->op, new_loops);
    view.maps = maps;
    view.reductions = reductions;
    *op_region(c->op, 0) = (Region){.owner = c->op};
    return build_generic(&c->builder, &view, c->operands);
}

static Op *convert_windowed(Conversion *c, const Form *form) {
    Op *op =
        build_plain_named_op(&c->builder, form->last_kind, c->operands, c->op->operand_count - 1);
    op_props(op)[WINDOW_STRIDES] = op_props(c->op)[WINDOW_STRIDES];
    op_props(op)[WINDOW_DILATIONS] = op_props(c->op)[WINDOW_DILATIONS];
    return op;
}

static Op *convert_slice(Conversion *c) {
    Slice slice;
    slice_read(c->op, &slice);
    int64_t from[MAX_RANK];
    layout_order(c->axes, slice.rank, from);
    Slice moved = {.rank = slice.rank};
    permute_list(slice.offsets, from, slice.rank, moved.offsets);
    permute_list(slice.sizes, from, slice.rank, moved.sizes);
    permute_list(slice.strides, from, slice.rank, moved.strides);
    return build_slice_op(&c->builder, c->op->kind, c->operands, &moved, result_type(c, 0));
}

static Op *convert_pad(Conversion *c) {
    uint32_t rank = c->operands[0]->type->rank;
    int64_t from[MAX_RANK];
    Mixed amounts[2][MAX_RANK];
    Mixed moved[2][MAX_RANK];
    order_at(c, 0, from);
    pad_amounts(c->op, amounts[0], amounts[1]);
    for (uint32_t side = 0; side < 2; side++)
        permute_list(amounts[side], from, rank, moved[side]);
    return build_pad(&c->builder, c->operands[0], moved[0], moved[1], pad_uniform_value(c->op),
                     result_type(c, 0))
        ->op;
}

static Op *convert_concat(Conversion *c) {
    int64_t from[MAX_RANK];
    int64_t to[MAX_RANK];
    order_at(c, 0, from);
    invert(from, c->operands[0]->type->rank, to);
    return build_concat(&c->builder, c->operands, c->op->operand_count,
                        (uint32_t)to[concat_dim(c->op)], result_type(c, 0))
        ->op;
}

// Whole groups move, so the op keeps its kind.
static Op *convert_reshape(Conversion *c) {
    bool expands = c->op->kind == OP_TENSOR_EXPAND_SHAPE;
    Reassociation groups = reshape_groups(c->op);
    Reassociation moved = groups;
    int64_t from[MAX_RANK];
    layout_order(c->axes, groups.count, from);
    for (uint32_t i = 0; i < groups.count; i++)
        moved.starts[i + 1] = moved.starts[i] + groups.starts[from[i] + 1] - groups.starts[from[i]];
    Mixed sizes[MAX_RANK];
    Mixed moved_sizes[MAX_RANK];
    if (expands) {
        expand_output_shape(c->op, sizes);
        order_at(c, c->op->operand_count, from);
        permute_list(sizes, from, op_result_type(c->op, 0)->rank, moved_sizes);
    }
    return build_reassociating_op(&c->builder, c->op->kind, c->operands[0], &moved,
                                  expands ? moved_sizes : NULL, result_type(c, 0))
        ->op;
}

static Op *convert_elementwise(Conversion *c) {
    Op *op = build_like(&c->builder, c->op, c->op->operand_count, c->op->result_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(op, i, c->operands[i]);
    for (uint32_t i = 0; i < op->result_count; i++)
        op->results[i].type = result_type(c, i);
    return op;
}

static Op *convert_by_kind(Conversion *c) {
    switch (c->op->kind) {
    case OP_TENSOR_EXTRACT_SLICE:
    case OP_TENSOR_INSERT_SLICE:
        return convert_slice(c);
    case OP_TENSOR_PAD:
        return convert_pad(c);
    case OP_TENSOR_CONCAT:
        return convert_concat(c);
    case OP_TENSOR_EXPAND_SHAPE:
    case OP_TENSOR_COLLAPSE_SHAPE:
        return convert_reshape(c);
    default:
        return channels_last_form(c->op)         ? convert_windowed(c, channels_last_form(c->op))
               : op_has(c->op, TRAIT_STRUCTURED) ? convert_kernel(c)
                                                 : convert_elementwise(c);
    }
}

// Where the program asked for a result to lie, if anywhere.
static Value *chosen_destination(Value *result) {
    Value *value = result;
    for (uint32_t i = 0; i < MAX_UPDATES && value_op(value) && op_has(value->op, TRAIT_STRUCTURED);
         i++)
        value = op_operand(value->op,
                           value->op->operand_count - value->op->result_count + value->position);
    bool is_given = value->is_argument || op_has(value->op, TRAIT_ALLOCATES);
    return is_given && value->type == result->type ? value : NULL;
}

// A gather reads any layout for free.
static void redirect_gathers(Value *old, Value *moved, const int64_t *from) {
    FOR_USES (use, old) {
        Op *gather = use->user;
        if (gather->kind != OP_TENSOR_EXTRACT || op_is_kept(gather))
            continue;
        Value *indices[MAX_RANK];
        for (uint32_t d = 0; d < old->type->rank; d++)
            indices[d] = op_operand(gather, 1 + (uint32_t)from[d]);
        op_set_operand(gather, 0, moved);
        for (uint32_t d = 0; d < old->type->rank; d++)
            op_set_operand(gather, 1 + d, indices[d]);
    }
}

static void replace_result(Conversion *c, uint32_t result, Value *moved) {
    Value *old = op_result(c->op, result);
    int64_t from[MAX_RANK];
    int64_t back[MAX_RANK];
    order_at(c, c->op->operand_count + result, from);
    redirect_gathers(old, moved, from);
    if (!is_identity(from, old->type->rank)) {
        invert(from, old->type->rank, back);
        Value *init = chosen_destination(old);
        moved = build_transpose(&c->builder, moved,
                                init ? init : build_permuted_empty(&c->builder, moved, back), back);
    }
    value_replace(old, moved);
}

void convert_op(Context *ctx, Op *op, DimSet axes) {
    Conversion c = {ctx,
                    builder_before(ctx, op),
                    op,
                    axes,
                    ARENA_NEW(&ctx->scratch, DimSet, op_value_count(op)),
                    ARENA_NEW(&ctx->scratch, Value *, op->operand_count)};
    for (uint32_t i = 0; i < op_value_count(op); i++)
        c.layouts[i] = layout_at(ctx, op, i, axes);
    for (uint32_t i = 0; i < op->operand_count; i++)
        c.operands[i] = convert_operand(&c, i);
    Op *converted = convert_by_kind(&c);
    for (uint32_t i = 0; i < op->result_count; i++)
        replace_result(&c, i, op_result(converted, i));
    op_erase(op);
}
