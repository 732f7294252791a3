#include "dialect/vector/vector.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "ir/affine.h"

VectorShape vector_shape_of(const Type *type) {
    VectorShape shape = {0};
    for (uint32_t d = 0; type->kind == TYPE_VECTOR && d < type->rank; d++)
        vector_shape_append(&shape, type, d);
    return shape;
}

void vector_shape_append(VectorShape *shape, const Type *type, uint32_t dim) {
    shape->scalable |= has_dim(type->scalable, dim) ? dim_bit(shape->rank) : 0;
    shape->shape[shape->rank++] = type->shape[dim];
}

const Type *vector_of_shape(Context *ctx, const VectorShape *shape, const Type *element) {
    return type_vector(ctx, shape->shape, shape->rank, shape->scalable, element);
}

const Type *vector_without_dims(Context *ctx, const Type *type, DimSet dropped) {
    VectorShape kept = {0};
    for (uint32_t d = 0; d < type->rank; d++)
        if (!has_dim(dropped, d))
            vector_shape_append(&kept, type, d);
    return kept.rank ? vector_of_shape(ctx, &kept, type->element) : type->element;
}

const Type *vector_transposed(Context *ctx, const Type *type, const int64_t *permutation) {
    VectorShape shape = {0};
    for (uint32_t d = 0; d < type->rank; d++)
        vector_shape_append(&shape, type, (uint32_t)permutation[d]);
    return vector_of_shape(ctx, &shape, type->element);
}

const Type *vector_resized(Context *ctx, const Type *type, const int64_t *sizes, uint32_t count) {
    VectorShape shape = {.rank = type->rank ? type->rank : count, .scalable = type->scalable};
    for (uint32_t d = 0; d < shape.rank; d++)
        shape.shape[d] = d < count ? sizes[d] : type->shape[d];
    return vector_of_shape(ctx, &shape, type->element);
}

int64_t vector_row_bits(const Type *type) {
    const Type *element = type_scalar(type);
    int64_t count = type->kind == TYPE_VECTOR && type->rank ? type->shape[type->rank - 1] : 1;
    int64_t bits;
    bool has_width = element->kind >= TYPE_INDEX && element->kind <= TYPE_FLOAT;
    return has_width && !__builtin_mul_overflow(count, element->width, &bits) ? bits : 0;
}

unsigned combining_op_kind(CombiningKind kind, const Type *element) {
    static const OpKind ops[] = {
        [COMBINE_ADD] = OP_ARITH_ADDI,          [COMBINE_MUL] = OP_ARITH_MULI,
        [COMBINE_MINUI] = OP_ARITH_MINUI,       [COMBINE_MINSI] = OP_ARITH_MINSI,
        [COMBINE_MINNUMF] = OP_ARITH_MINNUMF,   [COMBINE_MAXUI] = OP_ARITH_MAXUI,
        [COMBINE_MAXSI] = OP_ARITH_MAXSI,       [COMBINE_MAXNUMF] = OP_ARITH_MAXNUMF,
        [COMBINE_AND] = OP_ARITH_ANDI,          [COMBINE_OR] = OP_ARITH_ORI,
        [COMBINE_XOR] = OP_ARITH_XORI,          [COMBINE_MINIMUMF] = OP_ARITH_MINIMUMF,
        [COMBINE_MAXIMUMF] = OP_ARITH_MAXIMUMF,
    };
    if (element->kind == TYPE_FLOAT && kind <= COMBINE_MUL)
        return kind == COMBINE_ADD ? OP_ARITH_ADDF : OP_ARITH_MULF;
    return ops[kind];
}

Transfer transfer_parts(const Op *op) {
    bool writes = op->kind == OP_VECTOR_TRANSFER_WRITE;
    Span mask = op_operand_group(op, TRANSFER_MASK_GROUP);
    return (Transfer){.base = op_operand(op, writes),
                      .indices = op_operand_group(op, 1 + writes),
                      .mask = mask.count ? op_operand(op, mask.first) : NULL,
                      .vector = writes ? op_operand_type(op, 0) : op_result_type(op, 0)};
}

const Attr *transfer_default_map(Context *ctx, const Type *base, const Type *vector) {
    const AffineExpr *indices[MAX_RANK] = {0};
    uint32_t inner_rank = base->element->kind == TYPE_VECTOR ? base->element->rank : 0;
    if (vector->rank < inner_rank || vector->rank - inner_rank > base->rank)
        return NULL;
    uint32_t count = vector->rank - inner_rank;
    for (uint32_t d = 0; d < count; d++)
        indices[d] = affine_dim(ctx, base->rank - count + d);
    return attr_map(ctx, base->rank, 0, indices, count);
}

const Type *transfer_mask_type(Context *ctx, const Type *vector, const Attr *map) {
    VectorShape shape = {0};
    for (uint32_t dim = 0; dim < map->dim_count; dim++)
        for (uint32_t d = 0; d < map->count; d++)
            if (map->results[d]->kind == AFFINE_DIM && map->results[d]->value == dim)
                vector_shape_append(&shape, vector, d);
    if (!shape.rank)
        shape = (VectorShape){.rank = 1, .shape = {1}};
    return vector_of_shape(ctx, &shape, type_bool(ctx));
}

Value *build_shape_cast(Builder *builder, Value *source, const Type *type) {
    return source->type == type ? source
                                : build_value(builder, OP_VECTOR_SHAPE_CAST, type, &source, 1);
}

Value *build_vector_broadcast(Builder *builder, Value *source, const Type *type) {
    return source->type == type ? source
                                : build_value(builder, OP_VECTOR_BROADCAST, type, &source, 1);
}

Value *build_vector_transpose(Builder *builder, Value *source, const int64_t *permutation) {
    const Type *type = vector_transposed(builder->ctx, source->type, permutation);
    Value *result = build_value(builder, OP_VECTOR_TRANSPOSE, type, &source, 1);
    op_props(result->op)[VECTOR_PERMUTATION] = attr_i64s(builder->ctx, permutation, type->rank);
    return result;
}

Value *build_vector_mask(Builder *builder, const Type *type, const Mixed *bounds) {
    uint32_t count = type->rank ? type->rank : 1;
    if (mixed_value_count(bounds, count)) {
        Value *operands[MAX_RANK];
        for (uint32_t d = 0; d < count; d++)
            operands[d] = build_mixed(builder, bounds[d]);
        return build_value(builder, OP_VECTOR_CREATE_MASK, type, operands, count);
    }
    int64_t constants[MAX_RANK];
    for (uint32_t d = 0; d < count; d++)
        constants[d] = bounds[d].constant;
    Value *mask = build_value(builder, OP_VECTOR_CONSTANT_MASK, type, NULL, 0);
    op_props(mask->op)[CONSTANT_MASK_SIZES] = attr_i64s(builder->ctx, constants, count);
    return mask;
}

Value *build_shuffle(Builder *builder, Value *first, Value *second, const int64_t *mask,
                     uint32_t count) {
    const Type *type = vector_resized(builder->ctx, first->type, &(int64_t){count}, 1);
    Value *result = build_value(builder, OP_VECTOR_SHUFFLE, type, (Value *[]){first, second}, 2);
    op_props(result->op)[SHUFFLE_MASK] = attr_i64s(builder->ctx, mask, count);
    return result;
}

// An extract or an insert, whose operands start with the `next` in `values`.
static Value *build_positioned(Builder *builder, unsigned kind, const Type *type,
                               Value *const *values, uint32_t next, const Mixed *position,
                               uint32_t count) {
    OpCounts counts = {.operands = next + mixed_value_count(position, count), .results = 1};
    Op *op = build_op(builder, kind, counts);
    for (uint32_t i = 0; i < next; i++)
        op_set_operand(op, i, values[i]);
    op_props(op)[VECTOR_POSITION] = mixed_write(builder->ctx, op, &next, position, count);
    op->results[0].type = type;
    return op_result(op, 0);
}

Value *build_vector_extract(Builder *builder, Value *source, const Mixed *position,
                            uint32_t count) {
    const Type *type = vector_without_dims(builder->ctx, source->type, all_dims(count));
    return build_positioned(builder, OP_VECTOR_EXTRACT, type, &source, 1, position, count);
}

Value *build_vector_insert(Builder *builder, Value *value, Value *dest, const Mixed *position,
                           uint32_t count) {
    Value *values[] = {value, dest};
    return build_positioned(builder, OP_VECTOR_INSERT, dest->type, values, 2, position, count);
}

// An array of integer attributes: `count` of `integers`, or as many ones if that is NULL.
static const Attr *integer_array(Context *ctx, const int64_t *integers, uint32_t count) {
    const Attr *items[MAX_RANK] = {0};
    for (uint32_t i = 0; i < count; i++)
        items[i] = attr_i64(ctx, integers ? integers[i] : 1);
    return attr_array(ctx, items, count);
}

Value *build_extract_strided_slice(Builder *builder, Value *source, const int64_t *offsets,
                                   const int64_t *sizes) {
    Context *ctx = builder->ctx;
    uint32_t rank = source->type->rank;
    const Type *type = vector_resized(ctx, source->type, sizes, rank);
    Value *result = build_value(builder, OP_VECTOR_EXTRACT_STRIDED_SLICE, type, &source, 1);
    op_props(result->op)[STRIDED_OFFSETS] = integer_array(ctx, offsets, rank);
    op_props(result->op)[STRIDED_SIZES] = integer_array(ctx, sizes, rank);
    op_props(result->op)[STRIDED_STRIDES] = integer_array(ctx, NULL, rank);
    return result;
}

Value *build_insert_strided_slice(Builder *builder, Value *value, Value *dest,
                                  const int64_t *offsets) {
    Value *operands[] = {value, dest};
    Value *result = build_value(builder, OP_VECTOR_INSERT_STRIDED_SLICE, dest->type, operands, 2);
    op_props(result->op)[STRIDED_OFFSETS] = integer_array(builder->ctx, offsets, dest->type->rank);
    op_props(result->op)[STRIDED_STRIDES] = integer_array(builder->ctx, NULL, value->type->rank);
    return result;
}

// In the order of CombiningKind. The verifier admits a kind only for types that have its op.
static const struct {
    OpKind integer, real;
} combining_ops[] = {
    {OP_ARITH_ADDI, OP_ARITH_ADDF}, {OP_ARITH_MULI, OP_ARITH_MULF}, {.integer = OP_ARITH_MINUI},
    {.integer = OP_ARITH_MINSI},    {.real = OP_ARITH_MINNUMF},     {.integer = OP_ARITH_MAXUI},
    {.integer = OP_ARITH_MAXSI},    {.real = OP_ARITH_MAXNUMF},     {.integer = OP_ARITH_ANDI},
    {.integer = OP_ARITH_ORI},      {.integer = OP_ARITH_XORI},     {.real = OP_ARITH_MINIMUMF},
    {.real = OP_ARITH_MAXIMUMF},
};

unsigned combining_op(int64_t kind, const Type *element) {
    return element->kind == TYPE_FLOAT ? combining_ops[kind].real : combining_ops[kind].integer;
}
