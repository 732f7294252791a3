// The `fold` hooks of the linalg dialect. Each removes an op or reads past one, so they end.
#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/linalg/hooks.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "ir/dense.h"

// The static size of a dim that the loop indexes alone; DYNAMIC if there is none.
static int64_t static_extent(const Op *op, const LinalgView *view, int64_t loop) {
    for (uint32_t i = 0; i < op->operand_count; i++) {
        for (uint32_t d = 0; d < view->maps[i]->count; d++) {
            const AffineExpr *index = view->maps[i]->results[d];
            int64_t size = op_operand_type(op, i)->shape[d];
            if (index->kind == AFFINE_DIM && index->value == loop && size != DYNAMIC)
                return size;
        }
    }
    return DYNAMIC;
}

// A loop of one step is always at 0.
bool fold_linalg_index(Builder *builder, Op *op) {
    LinalgView view = linalg_view(builder->ctx, op_parent(op));
    return static_extent(op_parent(op), &view, linalg_index_loop(op)) == 1 &&
           fold_to(op, build_index_constant(builder, 0));
}

// Whether the op stays valid with an input of this more static type. It might not where its maps
// have arithmetic, whose bounds are checked once all extents are known.
static bool takes_static_input(const Op *op, const LinalgView *view, uint32_t input,
                               const Type *type) {
    DimSet dims;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!map_listed_dims(view->maps[i], &dims))
            return false;
    for (uint32_t d = 0; d < type->rank; d++) {
        int64_t extent = static_extent(op, view, view->maps[input]->results[d]->value);
        if (extent != DYNAMIC && type->shape[d] != DYNAMIC && extent != type->shape[d])
            return false;
    }
    return true;
}

// An input need not forget its sizes: exp(cast(x : 4 to ?)) = exp(x).
static bool absorb_input_casts(Context *ctx, Op *op) {
    bool changed = false;
    for (uint32_t i = 0, count = linalg_input_count(op); i < count; i++) {
        Value *source = tensor_before_cast(op_operand(op, i));
        if (source == op_operand(op, i))
            continue;
        LinalgView view = linalg_view(ctx, op);
        if (takes_static_input(op, &view, i, source->type))
            changed = fold_operand_to(op, i, source);
    }
    return changed;
}

// The input that an op's body copies to every element of one result, each to its own place; or
// NULL.
static Value *copied_input(const Op *op, const LinalgView *view, uint32_t result) {
    const Value *yielded = op_operand(view->body->last, result);
    const Attr *map = view->maps[view->input_count + result];
    DimSet dims;
    if (value_block(yielded) != view->body || yielded->position >= view->input_count ||
        view->maps[yielded->position] != map || !map_listed_dims(map, &dims) ||
        dims != all_dims(view->loop_count))
        return NULL;
    Value *input = op_operand(op, yielded->position);
    return type_is_plain_tensor(input->type) && type_is_plain_tensor(op_result_type(op, result))
               ? input
               : NULL;
}

// An op on tensors that only yields inputs through the maps of its inits gives those inputs, unless
// it says where they should lie.
static bool forward_copies(Builder *builder, Op *op) {
    if (!op->result_count || op_body(op)->first != op_body(op)->last)
        return false;
    LinalgView view = linalg_view(builder->ctx, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!copied_input(op, &view, i) ||
            (!tensor_is_scratch(op_operand(op, view.input_count + i)) &&
             op_operand(op, view.input_count + i) != copied_input(op, &view, i)))
            return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i), build_tensor_cast(builder, copied_input(op, &view, i),
                                                          op_result_type(op, i)));
    op_erase(op);
    return true;
}

bool fold_generic(Builder *builder, Op *op) {
    return forward_copies(builder, op) || absorb_input_casts(builder->ctx, op);
}

// A linalg.copy asks for another buffer, so it only goes when it copies something onto itself.
bool fold_named(Builder *builder, Op *op) {
    if (op->kind != OP_LINALG_COPY || op_operand(op, 0) != op_operand(op, 1))
        return absorb_input_casts(builder->ctx, op);
    if (op->result_count)
        return fold_to(op, op_operand(op, 0));
    op_erase(op);
    return true;
}

// Moving the elements of a uniform tensor gives a uniform one: transpose(fill(x)) = fill(x).
static bool fold_uniform_input(Builder *builder, Op *op) {
    const Type *type = op_result_type(op, 0);
    const Op *fill = value_producer_of_kind(op_operand(op, 0), OP_LINALG_FILL);
    if (fill)
        return fold_to(op, build_fill(builder, op_operand(fill, 0), op_operand(op, 1)));
    const Attr *constant = value_constant(op_operand(op, 0));
    const Attr *element = constant ? dense_splat_value(builder->ctx, constant) : NULL;
    return !type->encoding && tensor_is_scratch(op_operand(op, 1)) &&
           fold_to(op, build_splat_constant(builder, type, element));
}

// Two transposes are one, through the first permutation as the second picks from it.
bool fold_transpose(Builder *builder, Op *op) {
    if (!op->result_count)
        return false;
    const Op *first = value_producer_of_kind(op_operand(op, 0), OP_LINALG_TRANSPOSE);
    if (!first)
        return forward_copies(builder, op) || fold_uniform_input(builder, op);
    const Attr *second = op_props(op)[LINALG_DIMS];
    int64_t permutation[MAX_RANK] = {0};
    for (uint32_t d = 0; d < second->count; d++)
        permutation[d] = op_props(first)[LINALG_DIMS]->integers[second->integers[d]];
    op_props(op)[LINALG_DIMS] = attr_i64s(builder->ctx, permutation, second->count);
    return fold_operand_to(op, 0, op_operand(first, 0));
}

// Two broadcasts are one, which adds the dims of both.
bool fold_broadcast(Builder *builder, Op *op) {
    if (!op->result_count)
        return false;
    const Op *first = value_producer_of_kind(op_operand(op, 0), OP_LINALG_BROADCAST);
    if (!first)
        return forward_copies(builder, op) || fold_uniform_input(builder, op);
    DimSet added_first = listed_dims(op_props(first)[LINALG_DIMS]);
    DimSet added_second = listed_dims(op_props(op)[LINALG_DIMS]);
    int64_t added[MAX_RANK] = {0};
    uint32_t count = 0;
    for (uint32_t d = 0, middle = 0; d < op_result_type(op, 0)->rank; d++)
        if (has_dim(added_second, d) || has_dim(added_first, middle++))
            added[count++] = d;
    op_props(op)[LINALG_DIMS] = attr_i64s(builder->ctx, added, count);
    return fold_operand_to(op, 0, op_operand(first, 0));
}

// With the same static tiles and types, unpack(pack(x)) = x. So is pack(unpack(x)), unless the pack
// pads: then it replaces the elements that the unpack dropped.
bool fold_tiling(Builder *builder, Op *op) {
    (void)builder;
    bool packs = op->kind == OP_LINALG_PACK;
    const Op *first =
        value_producer_of_kind(op_operand(op, 0), packs ? OP_LINALG_UNPACK : OP_LINALG_PACK);
    const Type *type = op_result_type(op, 0);
    if (!first || op_operand_type(first, 0) != type || type_dynamic_dims(type) ||
        type_dynamic_dims(op_operand_type(op, 0)) || op->operand_count != 2 ||
        op_props(first)[TILING_DIMS] != op_props(op)[TILING_DIMS] ||
        op_props(first)[TILING_TILES] != op_props(op)[TILING_TILES])
        return false;
    for (uint32_t d = 0; d < op_operand_type(op, !packs)->rank; d++)
        if (outer_dim(first, d) != outer_dim(op, d))
            return false;
    return fold_to(op, op_operand(first, 0));
}
