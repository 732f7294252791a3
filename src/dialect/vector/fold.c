// The folds of the vector ops that only move elements. Chains of casts, broadcasts and transposes
// are left to pass/simplify/vector_chain.c.
#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "dialect/vector/hooks.h"
#include "dialect/vector/parts.h"
#include "ir/dense.h"
#include "shape/move_plan.h"

// The dims that take a step. A scalable [1] does.
static DimSet stepping_dims(const Type *type) {
    DimSet dims = type->scalable;
    for (uint32_t d = 0; d < type->rank; d++)
        dims |= type->shape[d] == 1 ? 0 : dim_bit(d);
    return dims;
}

// What `vector` is a reshape of: through a cast, or a broadcast that only adds unit dims. Or NULL.
static Value *reshape_source(const Value *vector) {
    const Op *op = value_producer(vector);
    if (!op || (op->kind != OP_VECTOR_SHAPE_CAST && op->kind != OP_VECTOR_BROADCAST))
        return NULL;
    Value *source = op_operand(op, 0);
    bool is_reshape =
        op->kind == OP_VECTOR_SHAPE_CAST ||
        (source->type->kind == TYPE_VECTOR &&
         count_dims(stepping_dims(source->type)) == count_dims(stepping_dims(vector->type)));
    return is_reshape ? source : NULL;
}

bool cast_would_be_misfolded(const Value *vector, const Type *type) {
    const Op *broadcast = value_op_of_kind(vector, OP_VECTOR_BROADCAST);
    if (!broadcast)
        return false;
    VectorShape from = vector_shape_of(op_operand_type(broadcast, 0));
    VectorShape spread = vector_shape_of(vector->type);
    VectorShape to = vector_shape_of(type);
    return cast_of_broadcast_is_misfolded(&from, &spread, &to);
}

Value *simplify_vector_reshape(Builder *builder, Value *vector, const Type *type) {
    if (vector->type == type)
        return vector;
    Value *source = reshape_source(vector);
    if (source) {
        Value *simpler = source->type == type || !reshape_source(source)
                             ? simplify_vector_reshape(builder, source, type)
                             : NULL;
        return simpler ? simpler : build_shape_cast(builder, source, type);
    }
    const Op *op = value_producer(vector);
    switch (op ? op->kind : OP_UNREGISTERED) {
    case OP_ARITH_CONSTANT: {
        const Attr *reshaped = dense_reshaped(builder->ctx, op_props(op)[CONSTANT_VALUE], type);
        return reshaped ? build_constant(builder, reshaped) : NULL;
    }
    case OP_UB_POISON:
        return build_poison(builder, type);
    case OP_VECTOR_BROADCAST:
        return vector_splat_source(vector)
                   ? build_vector_broadcast(builder, op_operand(op, 0), type)
                   : NULL;
    default:
        return NULL;
    }
}

Value *build_vector_reshape(Builder *builder, Value *vector, const Type *type) {
    Value *simpler = simplify_vector_reshape(builder, vector, type);
    return simpler ? simpler : build_shape_cast(builder, vector, type);
}

bool fold_shape_cast(Builder *builder, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *type = op_result_type(op, 0);
    if (value_producer_of_kind(source, OP_VECTOR_FROM_ELEMENTS) && value_has_one_use(source)) {
        Box whole;
        box_whole(&whole, source->type->shape, source->type->rank);
        return fold_to(op, build_generated_part(builder, source, &whole, type));
    }
    if (value_constant(source) || value_producer_of_kind(source, OP_UB_POISON))
        return fold_to(op, simplify_vector_reshape(builder, source, type));
    return source->type != type && fold_casts_around_elementwise(builder, op);
}

// A broadcast or a transpose of poison, or of one constant throughout, is the same in its shape.
bool fold_move_of_uniform(Builder *builder, Op *op) {
    const Type *type = op_result_type(op, 0);
    if (value_producer_of_kind(op_operand(op, 0), OP_UB_POISON))
        return fold_to(op, build_poison(builder, type));
    const Attr *constant = value_constant(op_operand(op, 0));
    if (constant && constant->kind != ATTR_INTEGER && constant->kind != ATTR_FLOAT)
        constant = dense_splat_value(builder->ctx, constant);
    return fold_to(op, build_splat_constant(builder, type, constant));
}

bool fold_vector_extract(Builder *builder, Op *op) {
    Value *source = op_operand(op, 0);
    Box box;
    if (!vector_op_box(op, &box) ||
        !fold_to(op, simplify_vector_part(builder, source, &box, op_result_type(op, 0))))
        return false;
    // Left in place, it would make its own source look shared to the chain that goes on from here.
    Op *inner = value_producer_of_kind(source, OP_VECTOR_EXTRACT);
    if (inner && op_is_unused(inner))
        op_erase(inner);
    return true;
}

// An insert that replaces everything is its value, and one that puts back what was taken from the
// same place is its destination.
bool fold_vector_insert(Builder *builder, Op *op) {
    Value *part = op_operand(op, 0);
    Value *dest = op_operand(op, 1);
    Box box;
    Box taken;
    if (!vector_op_box(op, &box))
        return false;
    if (part->type->kind == TYPE_VECTOR && box_spans(&box, dest->type->shape, 0))
        return fold_to(op, build_vector_broadcast(builder, part, dest->type));
    const Op *inner = value_producer(part);
    bool puts_back =
        inner &&
        (inner->kind == OP_VECTOR_EXTRACT || inner->kind == OP_VECTOR_EXTRACT_STRIDED_SLICE) &&
        op_operand(inner, 0) == dest && vector_op_box(inner, &taken) &&
        memcmp(box.offsets, taken.offsets, box.rank * sizeof *box.offsets) == 0;
    return puts_back && fold_to(op, dest);
}

// All the elements of a vector, in order, are a cast of it.
bool fold_from_elements(Builder *builder, Op *op) {
    const Op *list = value_producer_of_kind(op_operand(op, 0), OP_VECTOR_TO_ELEMENTS);
    if (!list || list->result_count != op->operand_count || op_operand_type(list, 0)->scalable)
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op_operand(op, i) != op_result(list, i))
            return false;
    return fold_to(op, build_vector_reshape(builder, op_operand(list, 0), op_result_type(op, 0)));
}

bool fold_to_elements(Builder *builder, Op *op) {
    (void)builder;
    Value *source = reshape_source(op_operand(op, 0));
    if (source)
        return fold_operand_to(op, 0, source);
    const Op *list = value_producer_of_kind(op_operand(op, 0), OP_VECTOR_FROM_ELEMENTS);
    if (!list)
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i), op_operand(list, i));
    op_erase(op);
    return true;
}
