#include "pass/copies.h"

#include "analysis/pinning/pinning.h"
#include "dialect/linalg/linalg.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "pass/reshape.h"

bool read_copy(Context *ctx, const Value *value, Copy *copy) {
    Op *op = value_producer(value);
    if (!op || !op_has(op, TRAIT_STRUCTURED) || op->operand_count != 2 ||
        op_body(op)->first != op_body(op)->last || !type_is_plain_tensor(value->type) ||
        !type_is_plain_tensor(op_operand_type(op, 0)) || value->storage || op_is_annotated(op) ||
        !user_allows_rewrite(ctx, op))
        return false;
    LinalgView view = linalg_view(ctx, op);
    if (view.input_count != 1 || op_operand(view.body->last, 0) != &view.body->args[0] ||
        !map_is_identity(view.maps[1]))
        return false;
    copy->op = op;
    copy->source = op_operand(op, 0);
    for (uint32_t d = 0; d < value->type->rank; d++)
        copy->from[d] = BROADCAST_DIM;
    for (uint32_t d = 0; d < copy->source->type->rank; d++) {
        const AffineExpr *index = view.maps[0]->results[d];
        if (index->kind == AFFINE_DIM && copy->from[index->value] == BROADCAST_DIM)
            copy->from[index->value] = d;
        else if (index->kind != AFFINE_CONSTANT || copy->source->type->shape[d] != 1)
            return false;
    }
    return true;
}

bool read_permutation(Context *ctx, const Value *value, Copy *copy) {
    if (!read_copy(ctx, value, copy) || copy->source->type->rank != value->type->rank)
        return false;
    for (uint32_t d = 0; d < value->type->rank; d++)
        if (copy->from[d] == BROADCAST_DIM)
            return false;
    return true;
}

bool shape_is_available(Sizes *sizes, const Builder *builder, Value *value) {
    for (uint32_t d = 0; d < value->type->rank; d++) {
        Size size = sizes_of_dim(sizes, value, d);
        if (size.factor <= 0 || !sizes_available_to(sizes, size, builder))
            return false;
    }
    return true;
}

Value *build_in_shape(Sizes *sizes, Builder *builder, Value *source, const Size *shape,
                      uint32_t rank) {
    return build_reshape(sizes, builder, source, shape,
                         stated_type(builder->ctx, shape, rank, source->type->element));
}

Value *build_permuted(Sizes *sizes, Builder *builder, Value *source, const int64_t *from,
                      uint32_t rank) {
    Size kept[MAX_RANK] = {0};
    Mixed extents[MAX_RANK];
    int64_t permutation[MAX_RANK];
    bool moves = false;
    for (uint32_t d = 0; d < rank; d++) {
        permutation[d] = 0;
        for (uint32_t other = 0; other < rank; other++)
            permutation[d] += from[other] < from[d];
        moves |= permutation[d] != d;
        kept[permutation[d]] = sizes_of_dim(sizes, source, (uint32_t)from[d]);
    }
    Value *value = build_in_shape(sizes, builder, source, kept, rank);
    if (!moves)
        return value;
    for (uint32_t d = 0; d < rank; d++)
        extents[d] = build_size(sizes, builder, kept[permutation[d]]);
    Value *empty = build_empty(builder, extents, rank, source->type->element);
    return build_transpose(builder, value, empty, permutation);
}

void replace_by_reshape(Sizes *sizes, Builder *builder, Op *op, Value *value) {
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, op_result(op, 0), shape);
    op_replace(op, build_reshape(sizes, builder, value, shape, op_result_type(op, 0)));
}
