// Chains of two scalar casts that are one cast or none.
#include "dialect/common/folds.h"
#include "dialect/ops.h"

static uint32_t element_width(const Value *value) {
    return type_scalar(value->type)->width;
}

// Casts `source` straight to the op's type, by `widening` or `narrowing`, or not at all.
static bool fold_to_one_cast(Builder *builder, Op *op, Value *source, unsigned widening,
                             unsigned narrowing) {
    const Value *result = op_result(op, 0);
    if (source->type == result->type)
        return fold_to(op, source);
    if (element_width(source) == element_width(result))
        return false;
    unsigned kind = element_width(source) < element_width(result) ? widening : narrowing;
    return fold_to(op, build_value(builder, kind, result->type, &source, 1));
}

// Every narrower format has all of its values in these.
static bool holds_narrower_floats(const Value *value) {
    return element_width(value) >= 32;
}

// An exact extension changes no value, so what follows may start from its source:
// truncf(extf(x : f16 to f32) to f16) = x.
static bool fold_after_extf(Op *op, const Op *first) {
    Value *source = op_operand(first, 0);
    const Value *result = op_result(op, 0);
    if (!holds_narrower_floats(op_result(first, 0)))
        return false;
    if (source->type == result->type)
        return fold_to(op, source);
    return (op->kind == OP_ARITH_EXTF || element_width(result) < element_width(source)) &&
           fold_operand_to(op, 0, source);
}

// A trip through another type keeps the value only if that type is no narrower:
// i32 -> index -> i32 does, index -> i32 -> index does not.
static bool fold_round_trip(Op *op, const Op *first) {
    Value *source = op_operand(first, 0);
    return source->type == op->results[0].type &&
           element_width(source) <= element_width(op_result(first, 0)) && fold_to(op, source);
}

bool fold_scalar_cast(Builder *builder, Op *op) {
    Value *operand = op_operand(op, 0);
    if (operand->type == op->results[0].type)
        return fold_to(op, operand);
    const Op *first = value_producer(operand);
    if (!first || op_has(first, TRAIT_CONSTANT))
        return first && fold_constant_operands(builder, op);
    if (first->operand_count != 1)
        return false;
    Value *source = op_operand(first, 0);
    bool extends = first->kind == OP_ARITH_EXTSI || first->kind == OP_ARITH_EXTUI;
    switch (op->kind) {
    case OP_ARITH_EXTSI: // After extui the top bit is 0, so extsi adds zeros too.
        return extends && fold_to_one_cast(builder, op, source, first->kind, OP_ARITH_TRUNCI);
    case OP_ARITH_TRUNCI: // The low bits pass through both.
        return (extends || first->kind == OP_ARITH_TRUNCI) &&
               fold_to_one_cast(builder, op, source, first->kind, OP_ARITH_TRUNCI);
    case OP_ARITH_EXTUI:
    case OP_ARITH_BITCAST:
        return first->kind == op->kind && fold_operand_to(op, 0, source);
    case OP_ARITH_EXTF:
    case OP_ARITH_TRUNCF:
        return first->kind == OP_ARITH_EXTF && fold_after_extf(op, first);
    case OP_ARITH_INDEX_CAST:
    case OP_ARITH_INDEX_CASTUI:
        if (first->kind == (op->kind == OP_ARITH_INDEX_CAST ? OP_ARITH_EXTSI : OP_ARITH_EXTUI))
            return fold_operand_to(op, 0, source);
        return first->kind == op->kind && fold_round_trip(op, first);
    default:
        return false;
    }
}
