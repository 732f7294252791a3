#include "dialect/tensor/tensor.h"

#include "dialect/arith/arith.h"
#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "ir/dense.h"

bool tensor_is_scratch(const Value *value) {
    const Op *op = value_producer(value);
    if (op && op->kind == OP_LINALG_FILL)
        op = value_producer(op_operand(op, 1));
    return op && (op->kind == OP_TENSOR_EMPTY || op->kind == OP_TENSOR_SPLAT ||
                  op_has(op, TRAIT_CONSTANT));
}

Value *tensor_before_cast(Value *value) {
    const Op *cast = value_producer_of_kind(value, OP_TENSOR_CAST);
    if (!cast)
        return value;
    Value *source = op_operand(cast, 0);
    const Type *from = source->type;
    const Type *to = value->type;
    bool forgets = from->kind == TYPE_TENSOR && from->encoding == to->encoding &&
                   (to->kind != TYPE_TENSOR || !(type_dynamic_dims(from) & ~type_dynamic_dims(to)));
    return forgets ? source : value;
}

void pad_amounts(const Op *op, Mixed *low, Mixed *high) {
    uint32_t next = mixed_read(op, op_props(op)[PAD_LOW], 1, low);
    mixed_read(op, op_props(op)[PAD_HIGH], next, high);
}

bool pad_is_nofold(const Op *op) {
    return op_props(op)[PAD_NOFOLD] != NULL;
}

Value *pad_uniform_value(const Op *op) {
    Value *value = op_operand(op_body(op)->last, 0);
    return value_block(value) != op_body(op) || value_constant(value) ? value : NULL;
}

bool padded_size(int64_t size, int64_t low, int64_t high, int64_t *padded) {
    *padded = DYNAMIC;
    if (size == DYNAMIC || low == DYNAMIC || high == DYNAMIC)
        return true;
    return !__builtin_add_overflow(size, low, padded) &&
           !__builtin_add_overflow(*padded, high, padded) && *padded >= 0;
}

uint32_t concat_dim(const Op *op) {
    return (uint32_t)op_props(op)[CONCAT_DIM]->integer;
}

bool concat_size(const Op *op, uint32_t dim, int64_t *size) {
    bool joined = dim == concat_dim(op);
    *size = joined ? 0 : DYNAMIC;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        int64_t part = op_operand(op, i)->type->shape[dim];
        if (joined) {
            if (!padded_size(*size, 0, part, size))
                return false;
        } else if (part != DYNAMIC) {
            if (*size != DYNAMIC && *size != part)
                return false;
            *size = part;
        }
    }
    return true;
}

const Type *type_of_sizes(Context *ctx, const Mixed *sizes, uint32_t rank, const Type *element,
                          const Attr *encoding) {
    int64_t shape[MAX_RANK] = {0};
    for (uint32_t d = 0; d < rank; d++)
        shape[d] = sizes[d].constant;
    return type_tensor(ctx, shape, rank, element, encoding);
}

Value *build_empty(Builder *builder, const Mixed *sizes, uint32_t rank, const Type *element) {
    Value *values[MAX_RANK] = {0};
    uint32_t count = 0;
    for (uint32_t d = 0; d < rank; d++)
        if (sizes[d].value)
            values[count++] = sizes[d].value;
    const Type *type = type_of_sizes(builder->ctx, sizes, rank, element, NULL);
    return build_value(builder, OP_TENSOR_EMPTY, type, values, count);
}

Value *build_tensor_cast(Builder *builder, Value *source, const Type *type) {
    return source->type == type ? source : build_value(builder, OP_TENSOR_CAST, type, &source, 1);
}

Value *build_collapse_shape(Builder *builder, Value *source, const Reassociation *groups) {
    int64_t shape[MAX_RANK] = {0};
    for (uint32_t g = 0; g < groups->count; g++)
        if (!group_size(source->type->shape, groups, g, &shape[g]))
            fail_at(builder->ctx, builder->loc.at, "a collapsed size overflows 64 bits");
    const Type *type = type_tensor(builder->ctx, shape, groups->count, source->type->element, NULL);
    return build_reassociating_op(builder, OP_TENSOR_COLLAPSE_SHAPE, source, groups, NULL, type);
}

Value *build_expand_shape(Builder *builder, Value *source, const Reassociation *groups,
                          const Mixed *sizes, uint32_t rank) {
    const Type *type = type_of_sizes(builder->ctx, sizes, rank, source->type->element, NULL);
    return build_reassociating_op(builder, OP_TENSOR_EXPAND_SHAPE, source, groups, sizes, type);
}

// A tensor of rank 1 that lists the sizes.
static Value *build_shape(Builder *builder, const Mixed *sizes, uint32_t rank) {
    Context *ctx = builder->ctx;
    const Type *type = type_tensor(ctx, &(int64_t){rank}, 1, type_index(ctx), NULL);
    if (!mixed_value_count(sizes, rank)) {
        int64_t constants[MAX_RANK] = {0};
        for (uint32_t d = 0; d < rank; d++)
            constants[d] = sizes[d].constant;
        return build_constant(builder, attr_dense(ctx, type, constants, rank * sizeof *constants));
    }
    Value *values[MAX_RANK] = {0};
    for (uint32_t d = 0; d < rank; d++)
        values[d] = build_mixed(builder, sizes[d]);
    return build_value(builder, OP_TENSOR_FROM_ELEMENTS, type, values, rank);
}

Value *build_tensor_reshape(Builder *builder, Value *source, const Mixed *sizes, uint32_t rank) {
    Value *operands[] = {source, build_shape(builder, sizes, rank)};
    const Type *type = type_of_sizes(builder->ctx, sizes, rank, source->type->element, NULL);
    return build_value(builder, OP_TENSOR_RESHAPE, type, operands, 2);
}

Value *build_extract_slice(Builder *builder, Value *source, const Slice *slice, DimSet dropped) {
    int64_t shape[MAX_RANK] = {0};
    uint32_t rank = 0;
    for (uint32_t d = 0; d < slice->rank; d++)
        if (!has_dim(dropped, d))
            shape[rank++] = slice->sizes[d].constant;
    const Type *type =
        type_tensor(builder->ctx, shape, rank, source->type->element, source->type->encoding);
    return op_result(build_slice_op(builder, OP_TENSOR_EXTRACT_SLICE, &source, slice, type), 0);
}

Value *build_insert_slice(Builder *builder, Value *source, Value *dest, const Slice *slice) {
    Value *shaped[] = {source, dest};
    return op_result(build_slice_op(builder, OP_TENSOR_INSERT_SLICE, shaped, slice, dest->type), 0);
}

Op *build_pad_without_body(Builder *builder, Value *source, const Mixed *low, const Mixed *high,
                           const Type *type) {
    Context *ctx = builder->ctx;
    uint32_t segments[] = {1, mixed_value_count(low, type->rank),
                           mixed_value_count(high, type->rank)};
    OpCounts counts = {.operands = 1 + segments[1] + segments[2], .results = 1, .regions = 1};
    Op *op = build_op(builder, OP_TENSOR_PAD, counts);
    op_set_operand(op, 0, source);
    uint32_t next = 1;
    op_props(op)[PAD_LOW] = mixed_write(ctx, op, &next, low, type->rank);
    op_props(op)[PAD_HIGH] = mixed_write(ctx, op, &next, high, type->rank);
    op_set_segments(ctx, op, segments);
    op->results[0].type = type;
    return op;
}

Value *build_pad(Builder *builder, Value *source, const Mixed *low, const Mixed *high, Value *value,
                 const Type *type) {
    Op *op = build_pad_without_body(builder, source, low, high, type);
    Block *body = block_new(builder->ctx, type->rank, builder->loc);
    for (uint32_t d = 0; d < type->rank; d++)
        body->args[d].type = type_index(builder->ctx);
    region_append(op_region(op, 0), body);
    Builder inside = builder_at_end(builder->ctx, body, builder->loc);
    build_terminator(&inside, OP_TENSOR_YIELD, &value, 1);
    return op_result(op, 0);
}

Value *build_concat(Builder *builder, Value *const *inputs, uint32_t count, uint32_t dim,
                    const Type *type) {
    Value *result = build_value(builder, OP_TENSOR_CONCAT, type, inputs, count);
    op_props(result->op)[CONCAT_DIM] = attr_i64(builder->ctx, dim);
    return result;
}

Value *build_tensor_extract(Builder *builder, Value *source, Value *const *indices) {
    Value *operands[1 + MAX_RANK] = {source};
    for (uint32_t d = 0; d < source->type->rank; d++)
        operands[1 + d] = indices[d];
    return build_value(builder, OP_TENSOR_EXTRACT, source->type->element, operands,
                       1 + source->type->rank);
}
