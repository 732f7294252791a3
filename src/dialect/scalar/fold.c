// Computing scalar ops on constants: numbers, splats and small dense tensors or vectors.
#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "dialect/scalar/scalar.h"
#include "ir/dense.h"
#include "ir/float.h"

// A larger result would cost more to store and print than to compute.
enum { MAX_FOLDED_ELEMENTS = 1024 };

// The index dialect leaves the width of an index open, so a fold must also hold for 32 bits.
static bool depends_on_index_width(ScalarOp op, const Scalar *operands, Scalar result) {
    enum { NARROW_INDEX = 32 };
    if (op.kind - index_dialect.ops[0].kind >= index_dialect.op_count)
        return false;
    Scalar narrow[MAX_SCALAR_OPERANDS] = {0};
    for (uint32_t i = 0; i < MAX_SCALAR_OPERANDS && op.operands[i].width; i++) {
        op.operands[i].width = op.takes_indices ? NARROW_INDEX : op.operands[i].width;
        narrow[i].bits = wrap_to_width(operands[i].bits, op.operands[i].width);
    }
    op.result.width = op.gives_index ? NARROW_INDEX : op.result.width;
    Scalar narrow_result;
    return scalar_run(&op, narrow, &narrow_result) != SCALAR_DEFINED ||
           narrow_result.bits != wrap_to_width(result.bits, op.result.width);
}

// Targets differ in how they round to the formats of at most 8 bits, and in whether they saturate.
// So the result must be the one that f64 would hold.
static bool rounds_as_targets_choose(ScalarOp op, const Scalar *operands, const Scalar *results) {
    FloatFormat format = op.result.format;
    if (float_width(format) > 8 || op.kind == OP_ARITH_BITCAST || op.kind == OP_ARITH_SELECT)
        return false;
    op.result = (ScalarType){.width = 64, .format = FLOAT_F64};
    Scalar exact[MAX_SCALAR_RESULTS];
    scalar_run(&op, operands, exact);
    for (uint32_t i = 0; i <= (op.kind == OP_MATH_SINCOS); i++)
        if (float_to_double(format, results[i].bits) != float_to_double(FLOAT_F64, exact[i].bits))
            return true;
    return false;
}

// A scaling cast first rounds its scale to such a format.
static bool rounds_scale(const ScalarOp *op, const Scalar *operands) {
    if (op->kind != OP_ARITH_SCALING_EXTF && op->kind != OP_ARITH_SCALING_TRUNCF)
        return false;
    double scale = float_to_double(op->operands[1].format, operands[1].bits);
    return float_to_double(FLOAT_F8E8M0FNU, float_from_double(FLOAT_F8E8M0FNU, scale)) != scale;
}

// These only touch the sign bit, even of a NaN. But the small formats are computed as doubles,
// which keep just one NaN of each sign.
static bool loses_payload(const ScalarOp *op, const Scalar *operands) {
    FloatFormat format = op->result.format;
    return (op->kind == OP_ARITH_NEGF || op->kind == OP_MATH_ABSF ||
            op->kind == OP_MATH_COPYSIGN) &&
           float_from_double(format, float_to_double(format, operands->bits)) != operands->bits;
}

bool scalar_fold(const ScalarOp *op, const Scalar *operands, Scalar *results) {
    return scalar_run(op, operands, results) == SCALAR_DEFINED && !loses_payload(op, operands) &&
           !rounds_as_targets_choose(*op, operands, results) && !rounds_scale(op, operands) &&
           !depends_on_index_width(*op, operands, results[0]);
}

static bool can_be_constant(const Type *type) {
    const Type *element = type_scalar(type);
    if (element->kind == TYPE_COMPLEX || (element->kind == TYPE_INTEGER && element->signedness))
        return false;
    return type == element || (type_is_ranked(type) && !type_dynamic_dims(type));
}

static bool fold_uniform(Builder *builder, Op *op, const ScalarOp *scalar, const Scalar *operands) {
    Scalar results[MAX_SCALAR_RESULTS];
    if (!scalar_fold(scalar, operands, results))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        Value *constant = build_uniform_for(builder, op, i, results[i].bits);
        if (!constant) // The results have one shape, so this is the first.
            return false;
        value_replace(op_result(op, i), constant);
    }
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
        if (!scalar_fold(scalar, operands, &result))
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
