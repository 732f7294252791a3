// The vectors whose parts can be made on their own: constants, splats, masks, steps and lists.
#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "dialect/vector/parts.h"
#include "ir/dense.h"

// A step is short however long it is, and its parts are constants that list each element.
enum { MAX_LISTED_STEPS = 1 << 22 };

Value *vector_splat_source(const Value *vector) {
    const Op *op = value_producer_of_kind(vector, OP_VECTOR_BROADCAST);
    return op && op_operand_type(op, 0)->kind != TYPE_VECTOR ? op_operand(op, 0) : NULL;
}

bool vector_is_generated(const Value *vector) {
    const Op *op = value_producer(vector);
    const Type *type = vector->type;
    TypeKind element = type->element->kind;
    switch (op ? op->kind : OP_UNREGISTERED) {
    case OP_ARITH_CONSTANT:
        // Only signless integers can be scalar constants.
        return dense_is_readable(op_props(op)[CONSTANT_VALUE]) && element >= TYPE_INDEX &&
               (element == TYPE_FLOAT || (element <= TYPE_INTEGER && !type->element->signedness));
    case OP_VECTOR_BROADCAST:
        return vector_splat_source(vector) != NULL;
    case OP_VECTOR_STEP:
        return !type->scalable && type->shape[0] <= MAX_LISTED_STEPS;
    case OP_VECTOR_CONSTANT_MASK:
    case OP_VECTOR_CREATE_MASK:
        return type->rank > 0;
    case OP_UB_POISON:
    case OP_VECTOR_FROM_ELEMENTS:
        return true;
    default:
        return false;
    }
}

static Value *constant_part(Builder *builder, const Attr *whole, const Box *box, const Type *type) {
    Context *ctx = builder->ctx;
    const int64_t *shape = whole->type->shape;
    bool is_splat = whole->kind == ATTR_DENSE && dense_is_splat(whole);
    if (type->kind != TYPE_VECTOR) {
        int64_t position = is_splat ? 0 : box_position(box, shape, 0);
        return build_constant(builder, dense_element(ctx, whole, (size_t)position));
    }
    if (is_splat)
        return build_constant(builder, attr_dense_blob(ctx, type, whole->blob));
    size_t size = dense_element_size(type->element);
    int64_t count = box_count(box);
    int64_t length = box_run_length(box, shape);
    char *bytes = arena_zeroed(&ctx->scratch, (size_t)count, size);
    for (int64_t run = 0; run < count; run += length)
        dense_read(whole, (size_t)box_position(box, shape, run), (size_t)length,
                   bytes + run * size);
    return build_constant(builder, attr_dense(ctx, type, bytes, count * size));
}

static Value *step_part(Builder *builder, const Box *box, const Type *type) {
    Context *ctx = builder->ctx;
    if (type->kind != TYPE_VECTOR)
        return build_index_constant(builder, box->offsets[0]);
    int64_t *steps = ARENA_NEW(&ctx->scratch, int64_t, box->sizes[0]);
    for (int64_t i = 0; i < box->sizes[0]; i++)
        steps[i] = box->offsets[0] + i;
    return build_constant(builder, attr_dense(ctx, type, steps, box->sizes[0] * sizeof *steps));
}

static Value *listed_part(Builder *builder, const Op *list, const Box *box, const Type *type) {
    const int64_t *shape = op_result_type(list, 0)->shape;
    if (type->kind != TYPE_VECTOR)
        return op_operand(list, (uint32_t)box_position(box, shape, 0));
    OpCounts counts = {.operands = (uint32_t)box_count(box), .results = 1};
    Op *part = build_op(builder, OP_VECTOR_FROM_ELEMENTS, counts);
    for (uint32_t i = 0; i < counts.operands; i++)
        op_set_operand(part, i, op_operand(list, (uint32_t)box_position(box, shape, i)));
    part->results[0].type = type;
    return op_result(part, 0);
}

// How much of a box's dim a mask sets: its own bound, less the offset.
static Mixed mask_bound(Builder *builder, const Op *mask, const Box *box, uint32_t dim) {
    int64_t offset = box->offsets[dim];
    bool is_scalable = has_dim(op_result_type(mask, 0)->scalable, dim);
    int64_t bound;
    if (mask->kind == OP_VECTOR_CONSTANT_MASK) {
        bound = op_props(mask)[CONSTANT_MASK_SIZES]->integers[dim];
    } else if (is_scalable || !value_integer(op_operand(mask, dim), &bound)) {
        if (!offset)
            return mixed_value(op_operand(mask, dim));
        // A bound may be any number, and must not wrap around.
        Value *start = build_index_constant(builder, offset);
        Value *end = build_binary(builder, OP_ARITH_MAXSI, op_operand(mask, dim), start);
        return mixed_value(build_binary(builder, OP_ARITH_SUBI, end, start));
    }
    int64_t set = bound < offset ? 0 : bound - offset;
    return mixed_constant(set < box->sizes[dim] ? set : box->sizes[dim]);
}

// A mask with the last `rank` dims of the box, and any others whose bound is not a constant.
static Value *mask_part(Builder *builder, const Op *mask, const Box *box, uint32_t rank) {
    Context *ctx = builder->ctx;
    const Type *type = vector_part_type(ctx, op_result_type(mask, 0), box, box->rank);
    Mixed bounds[MAX_RANK];
    bool is_full = true;
    for (uint32_t d = 0; d < box->rank; d++) {
        bounds[d] = mask_bound(builder, mask, box, d);
        if (!bounds[d].constant)
            return build_constant(builder, attr_splat(ctx, type, attr_bool(ctx, false)));
        is_full &= bounds[d].constant == box->sizes[d];
    }
    if (is_full)
        return build_constant(builder, attr_splat(ctx, type, attr_bool(ctx, true)));
    uint32_t dropped = 0;
    while (dropped + rank < box->rank && !bounds[dropped].value)
        dropped++;
    type = vector_part_type(ctx, op_result_type(mask, 0), box, box->rank - dropped);
    return build_vector_mask(builder, type, bounds + dropped);
}

// One element of a mask is set if each index is below its bound.
static Value *mask_element(Builder *builder, const Op *mask, const Box *box) {
    Value *is_set = build_constant(builder, attr_bool(builder->ctx, true));
    for (uint32_t d = 0; d < box->rank; d++) {
        Mixed bound = mask->kind == OP_VECTOR_CONSTANT_MASK
                          ? mixed_constant(op_props(mask)[CONSTANT_MASK_SIZES]->integers[d])
                          : mixed_value(op_operand(mask, d));
        Value *index = build_index_constant(builder, box->offsets[d]);
        Value *is_below = build_cmpi(builder, CMPI_SLT, index, build_mixed(builder, bound));
        is_set = d ? build_binary(builder, OP_ARITH_ANDI, is_set, is_below) : is_below;
    }
    return is_set;
}

Value *build_generated_part(Builder *builder, const Value *vector, const Box *box,
                            const Type *type) {
    const Op *op = vector->op;
    switch (op->kind) {
    case OP_ARITH_CONSTANT:
        return constant_part(builder, op_props(op)[CONSTANT_VALUE], box, type);
    case OP_VECTOR_BROADCAST:
        return build_vector_broadcast(builder, op_operand(op, 0), type);
    case OP_VECTOR_STEP:
        return step_part(builder, box, type);
    case OP_VECTOR_FROM_ELEMENTS:
        return listed_part(builder, op, box, type);
    case OP_UB_POISON:
        return build_poison(builder, type);
    default:
        return type->kind == TYPE_VECTOR
                   ? build_vector_reshape(builder, mask_part(builder, op, box, type->rank), type)
                   : mask_element(builder, op, box);
    }
}
