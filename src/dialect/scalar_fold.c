// Computing scalar ops on constants: numbers, splats and small dense tensors or vectors.
#include "dialect/arith.h"
#include "dialect/folds.h"
#include "dialect/ops.h"
#include "dialect/scalar.h"
#include "ir/dense.h"
#include "ir/float.h"

// A larger result would cost more to store and print than to compute.
enum { MAX_FOLDED_ELEMENTS = 1024 };

static void narrow_index(const Type *type, ScalarType *scalar) {
    if (type->kind == TYPE_INDEX)
        scalar->width = 32;
}

// The index dialect leaves the width of an index open, so a fold must also hold for 32 bits.
static bool holds_for_narrow_indices(const Op *op, ScalarOp scalar, const Scalar *operands,
                                     Scalar result) {
    Scalar narrow[MAX_SCALAR_OPERANDS];
    for (uint32_t i = 0; i < op->operand_count; i++) {
        narrow_index(op_operand(op, i)->type, &scalar.operands[i]);
        narrow[i] = (Scalar){wrap_to_width(operands[i].bits, scalar.operands[i].width), 0};
    }
    narrow_index(op->results[0].type, &scalar.result);
    Scalar narrow_result;
    return scalar_run(&scalar, narrow, &narrow_result) == SCALAR_DEFINED &&
           narrow_result.bits == wrap_to_width(result.bits, scalar.result.width);
}

// Targets differ in how they round to the formats of at most 8 bits, and in whether they saturate.
static bool rounds_as_targets_choose(const Op *op, const ScalarOp *scalar, Scalar in, Scalar out) {
    return op->kind == OP_ARITH_TRUNCF && scalar->result.width <= 8 &&
           float_to_double(scalar->result.format, out.bits) !=
               float_to_double(scalar->operands[0].format, in.bits);
}

// These only touch the sign bit, even of a NaN. But the small formats are computed as doubles,
// which keep just one NaN of each sign.
static bool loses_payload(const Op *op, const ScalarOp *scalar, Scalar in) {
    FloatFormat format = scalar->result.format;
    return (op->kind == OP_ARITH_NEGF || op->kind == OP_MATH_ABSF ||
            op->kind == OP_MATH_COPYSIGN) &&
           float_from_double(format, float_to_double(format, in.bits)) != in.bits;
}

static bool compute(const Op *op, const ScalarOp *scalar, const Scalar *operands, Scalar *results) {
    return scalar_run(scalar, operands, results) == SCALAR_DEFINED &&
           !loses_payload(op, scalar, operands[0]) &&
           !rounds_as_targets_choose(op, scalar, operands[0], results[0]) &&
           (!op_is_of_dialect(op, &index_dialect) ||
            holds_for_narrow_indices(op, *scalar, operands, results[0]));
}

static bool can_be_constant(const Type *type) {
    const Type *element = type_scalar(type);
    if (element->kind == TYPE_COMPLEX || (element->kind == TYPE_INTEGER && element->signedness))
        return false;
    return type == element || (type_is_ranked(type) && !type_dynamic_dims(type));
}

static bool fold_uniform(Builder *builder, Op *op, const ScalarOp *scalar, const Scalar *operands) {
    Scalar results[MAX_SCALAR_RESULTS];
    if (!compute(op, scalar, operands, results))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i), build_uniform_for(builder, op, i, results[i].bits));
    op_erase(op);
    return true;
}

// `operands` holds those that are the same for all elements. `varying` has the others.
static bool fold_elements(Builder *builder, Op *op, const ScalarOp *scalar, Scalar *operands,
                          const Attr *const *varying) {
    const Type *type = op->results[0].type;
    int64_t count;
    if (op->result_count != 1 || !type_element_count(type, &count) || count > MAX_FOLDED_ELEMENTS)
        return false;
    uint8_t bytes[MAX_FOLDED_ELEMENTS * sizeof(uint64_t)];
    size_t size = dense_element_size(type->element);
    for (size_t at = 0; at < (size_t)count; at++) {
        for (uint32_t i = 0; i < op->operand_count; i++)
            if (varying[i])
                operands[i].bits = dense_bits(varying[i], at);
        Scalar result;
        if (!compute(op, scalar, operands, &result))
            return false;
        memcpy(bytes + at * size, &result.bits, size);
    }
    return fold_to(
        op, build_constant(builder, attr_dense(builder->ctx, type, bytes, (size_t)count * size)));
}

bool fold_constant_operands(Builder *builder, Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!value_constant(op_operand(op, i)))
            return false;
    ScalarOp scalar;
    if (!scalar_resolve(op, &scalar))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!can_be_constant(op->results[i].type))
            return false;
    Scalar operands[MAX_SCALAR_OPERANDS] = {0};
    const Attr *varying[MAX_SCALAR_OPERANDS] = {0};
    bool is_uniform = true;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Attr *constant = value_constant(op_operand(op, i));
        if (scalar_from_attr(constant, &operands[i]) ||
            value_uniform(op_operand(op, i), &operands[i].bits))
            continue;
        if (constant->kind != ATTR_DENSE || constant->type->element->kind == TYPE_COMPLEX)
            return false;
        varying[i] = constant;
        is_uniform = false;
    }
    return is_uniform ? fold_uniform(builder, op, &scalar, operands)
                      : fold_elements(builder, op, &scalar, operands, varying);
}
