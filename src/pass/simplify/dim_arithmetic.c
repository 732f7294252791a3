#include "pass/simplify/dim_arithmetic.h"

#include "dialect/arith.h"
#include "dialect/ops.h"

enum { DIM_BITS = 20, SIGN_BIT = 63, MAY_BE_NEGATIVE = 64 };

// How many values one question may look at.
enum { MAX_VALUES = 24 };

static bool is_wide_integer(const Type *type) {
    return (type->kind == TYPE_INDEX || type->kind == TYPE_INTEGER) && type->width == 64;
}

// A number of bits that hold the value, without a sign; or MAY_BE_NEGATIVE.
static uint32_t count_bits(const Value *value, uint32_t *budget) {
    const Op *op = value_op(value);
    if (!op || !is_wide_integer(value->type) || *budget == 0)
        return MAY_BE_NEGATIVE;
    --*budget;
    int64_t constant;
    if (value_integer(value, &constant))
        return constant ? 64 - (uint32_t)__builtin_clzll((uint64_t)constant) : 0;
    if (op->kind == OP_TENSOR_DIM || op->kind == OP_MEMREF_DIM)
        return DIM_BITS;
    if (op->kind == OP_ARITH_INDEX_CAST)
        return count_bits(op_operand(op, 0), budget);
    bool grows = op->kind == OP_ARITH_ADDI || op->kind == OP_ARITH_MULI;
    bool selects = op->kind == OP_ARITH_SELECT;
    if (!grows && !selects && op->kind != OP_ARITH_DIVSI && op->kind != OP_ARITH_FLOORDIVSI &&
        op->kind != OP_ARITH_MAXUI && op->kind != OP_ARITH_MINSI)
        return MAY_BE_NEGATIVE;
    uint32_t left = count_bits(op_operand(op, selects), budget);
    uint32_t right = count_bits(op_operand(op, selects + 1), budget);
    uint32_t bits =
        op->kind == OP_ARITH_MULI ? left + right : (left > right ? left : right) + grows;
    return bits > SIGN_BIT ? MAY_BE_NEGATIVE : bits;
}

// Whether the value is not negative, and nothing behind it has wrapped.
static bool is_count(const Value *value) {
    uint32_t budget = MAX_VALUES;
    return count_bits(value, &budget) <= SIGN_BIT;
}

bool fold_sign_test(Builder *builder, Op *compare) {
    IntegerPredicate predicate = compare_predicate(compare);
    int64_t bound;
    if (predicate_is_unsigned(predicate) || !value_integer(op_operand(compare, 1), &bound) ||
        bound > 0)
        return false;
    unsigned possible = bound ? ORDER_GREATER : ORDER_GREATER | ORDER_EQUAL;
    unsigned true_for = possible & integer_predicate_orders(predicate);
    if ((true_for && true_for != possible) || !is_count(op_operand(compare, 0)))
        return false;
    op_replace(compare, build_uniform_for(builder, compare, 0, true_for != 0));
    return true;
}

// The divisor is not 0, or the division is undefined.
bool fold_undone_product(Op *division) {
    const Value *dividend = op_operand(division, 0);
    const Op *product = value_op_of_kind(dividend, OP_ARITH_MULI);
    for (uint32_t i = 0; product && i < 2; i++) {
        if (op_operand(product, i) == op_operand(division, 1) && is_count(dividend)) {
            op_replace(division, op_operand(product, 1 - i));
            return true;
        }
    }
    return false;
}
