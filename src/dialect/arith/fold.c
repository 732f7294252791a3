// The identities of arithmetic, of arith and of the index dialect.
//
// Those on floats give the same bits for every input, up to which NaN comes out. Those on integers
// hold modulo the width; an op that is rebuilt drops its overflow flags, which can only remove
// poison.
#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "dialect/scalar/scalar.h"
#include "ir/float.h"

#include <math.h>

// Constants with a law of their own.
typedef enum {
    NO_CONSTANT,
    ZERO, // As a float, +0.
    ONE,
    ALL_ONES,
    LEAST_SIGNED,
    GREATEST_SIGNED,
    NEGATIVE_ZERO,
    NEGATIVE_INFINITY,
    POSITIVE_INFINITY,
    NOT_A_NUMBER,
} Special;

typedef enum { SELF_UNKNOWN, SELF_IS_SELF, SELF_IS_ZERO } SelfLaw;

typedef struct {
    Special identity; // x op c = x
    Special absorber; // x op c = c
    Special annuller; // x op c = 0
    SelfLaw self;     // What x op x is.
} Laws;

static const Laws laws[OP_KIND_COUNT] = {
    [OP_ARITH_ADDI] = {.identity = ZERO},
    [OP_ARITH_SUBI] = {.identity = ZERO, .self = SELF_IS_ZERO},
    [OP_ARITH_MULI] = {.identity = ONE, .absorber = ZERO},
    [OP_ARITH_DIVSI] = {.identity = ONE},
    [OP_ARITH_DIVUI] = {.identity = ONE},
    [OP_ARITH_CEILDIVSI] = {.identity = ONE},
    [OP_ARITH_CEILDIVUI] = {.identity = ONE},
    [OP_ARITH_FLOORDIVSI] = {.identity = ONE},
    [OP_ARITH_REMSI] = {.annuller = ONE},
    [OP_ARITH_REMUI] = {.annuller = ONE},
    [OP_ARITH_SHLI] = {.identity = ZERO},
    [OP_ARITH_SHRSI] = {.identity = ZERO},
    [OP_ARITH_SHRUI] = {.identity = ZERO},
    [OP_ARITH_ANDI] = {.identity = ALL_ONES, .absorber = ZERO, .self = SELF_IS_SELF},
    [OP_ARITH_ORI] = {.identity = ZERO, .absorber = ALL_ONES, .self = SELF_IS_SELF},
    [OP_ARITH_XORI] = {.identity = ZERO, .self = SELF_IS_ZERO},
    [OP_ARITH_MAXSI] = {.identity = LEAST_SIGNED,
                        .absorber = GREATEST_SIGNED,
                        .self = SELF_IS_SELF},
    [OP_ARITH_MINSI] = {.identity = GREATEST_SIGNED,
                        .absorber = LEAST_SIGNED,
                        .self = SELF_IS_SELF},
    [OP_ARITH_MAXUI] = {.identity = ZERO, .absorber = ALL_ONES, .self = SELF_IS_SELF},
    [OP_ARITH_MINUI] = {.identity = ALL_ONES, .absorber = ZERO, .self = SELF_IS_SELF},
    [OP_ARITH_ADDF] = {.identity = NEGATIVE_ZERO}, // Not +0: -0 + 0 is +0.
    [OP_ARITH_SUBF] = {.identity = ZERO},
    [OP_ARITH_MULF] = {.identity = ONE},
    [OP_ARITH_DIVF] = {.identity = ONE},
    [OP_ARITH_MAXIMUMF] = {.identity = NEGATIVE_INFINITY, .self = SELF_IS_SELF},
    [OP_ARITH_MINIMUMF] = {.identity = POSITIVE_INFINITY, .self = SELF_IS_SELF},
    [OP_ARITH_MAXNUMF] = {.identity = NOT_A_NUMBER, .self = SELF_IS_SELF},
    [OP_ARITH_MINNUMF] = {.identity = NOT_A_NUMBER, .self = SELF_IS_SELF},
    // Only laws that hold for an index of any width.
    [OP_INDEX_ADD] = {.identity = ZERO},
    [OP_INDEX_SUB] = {.identity = ZERO, .self = SELF_IS_ZERO},
    [OP_INDEX_MUL] = {.identity = ONE, .absorber = ZERO},
    [OP_INDEX_AND] = {.identity = ALL_ONES, .absorber = ZERO, .self = SELF_IS_SELF},
    [OP_INDEX_OR] = {.identity = ZERO, .absorber = ALL_ONES, .self = SELF_IS_SELF},
    [OP_INDEX_XOR] = {.identity = ZERO, .self = SELF_IS_ZERO},
};

static bool float_is(double value, Special special) {
    switch (special) {
    case ZERO:
    case NEGATIVE_ZERO:
        return value == 0 && (signbit(value) != 0) == (special == NEGATIVE_ZERO);
    case ONE:
        return value == 1;
    case NEGATIVE_INFINITY:
        return value == -INFINITY;
    case POSITIVE_INFINITY:
        return value == INFINITY;
    default:
        return special == NOT_A_NUMBER && isnan(value);
    }
}

static bool integer_is(uint64_t bits, uint32_t width, Special special) {
    uint64_t ones = wrap_to_width(UINT64_MAX, width);
    switch (special) {
    case ZERO:
        return bits == 0;
    case ONE:
        return bits == 1;
    case ALL_ONES:
        return bits == ones;
    case LEAST_SIGNED:
        return bits == ones / 2 + 1;
    default:
        return special == GREATEST_SIGNED && bits == ones / 2;
    }
}

static bool value_is(const Value *value, Special special) {
    uint64_t bits;
    if (!special || !value_uniform(value, &bits))
        return false;
    const Type *type = type_scalar(value->type);
    return type->kind == TYPE_FLOAT ? float_is(float_to_double(type->format, bits), special)
                                    : integer_is(bits, type->width, special);
}

static bool fold_to_bits(Builder *builder, Op *op, uint64_t bits) {
    return fold_to(op, build_uniform_for(builder, op, 0, bits));
}

static bool fold_to_binary(Builder *builder, Op *op, unsigned kind, Value *left, Value *right) {
    return left && right && fold_to(op, build_binary(builder, kind, left, right));
}

static bool swap_operands(Op *op, uint32_t a, uint32_t b) {
    Value *first = op_operand(op, a);
    op_set_operand(op, a, op_operand(op, b));
    return fold_operand_to(op, b, first);
}

static bool has_constant_only_on_left(const Op *op) {
    return value_constant(op_operand(op, 0)) && !value_constant(op_operand(op, 1));
}

static bool fold_by_laws(Builder *builder, Op *op, Value *x, Value *y) {
    const Laws *law = &laws[op->kind];
    if (x == y && law->self)
        return law->self == SELF_IS_SELF ? fold_to(op, x) : fold_to_bits(builder, op, 0);
    if (!value_constant(y))
        return false;
    if (value_is(y, law->identity))
        return fold_to(op, x);
    if (value_is(y, law->absorber))
        return fold_to(op, y);
    return value_is(y, law->annuller) && fold_to_bits(builder, op, 0);
}

// If `value` is `known op other`, in either order, for a commutative op of this kind: `other`.
static Value *partner_in(const Value *value, unsigned kind, const Value *known) {
    const Op *op = value_producer_of_kind(value, kind);
    if (!op)
        return NULL;
    return op_operand(op, 1) == known   ? op_operand(op, 0)
           : op_operand(op, 0) == known ? op_operand(op, 1)
                                        : NULL;
}

// If `value` is `x * -1`: `x`.
static Value *negated_integer(const Value *value) {
    const Op *op = value_producer_of_kind(value, OP_ARITH_MULI);
    return op && value_is(op_operand(op, 1), ALL_ONES) ? op_operand(op, 0) : NULL;
}

// If `value` is `x - y`: `x`.
static Value *minuend_of(const Value *value, const Value *y) {
    const Op *op = value_producer_of_kind(value, OP_ARITH_SUBI);
    return op && op_operand(op, 1) == y ? op_operand(op, 0) : NULL;
}

// A value as `offset + base` or as `offset - base`.
typedef struct {
    Value *base;
    uint64_t offset;
    bool negates;
} Shifted;

static bool read_shifted(const Op *op, Shifted *shifted) {
    if (!op || (op->kind != OP_ARITH_ADDI && op->kind != OP_ARITH_SUBI))
        return false;
    uint64_t bits;
    bool subtracts = op->kind == OP_ARITH_SUBI;
    if (value_uniform(op_operand(op, 1), &bits))
        *shifted = (Shifted){op_operand(op, 0), subtracts ? -bits : bits, false};
    else if (value_uniform(op_operand(op, 0), &bits))
        *shifted = (Shifted){op_operand(op, 1), bits, subtracts};
    else
        return false;
    return true;
}

// 5 - (x + 2) = 3 - x, and so on for each way to add or subtract two constants.
static bool fold_offsets(Builder *builder, Op *op) {
    Shifted outer;
    Shifted inner;
    if (!read_shifted(op, &outer) || !read_shifted(value_producer(outer.base), &inner))
        return false;
    uint64_t offset = outer.offset + (outer.negates ? -inner.offset : inner.offset);
    if (outer.negates != inner.negates)
        return fold_to_binary(builder, op, OP_ARITH_SUBI, build_uniform_for(builder, op, 0, offset),
                              inner.base);
    bool subtracts =
        !outer.negates && op->kind == OP_ARITH_SUBI && outer.base->op->kind == OP_ARITH_SUBI;
    return fold_to_binary(builder, op, subtracts ? OP_ARITH_SUBI : OP_ARITH_ADDI, inner.base,
                          build_uniform_for(builder, op, 0, subtracts ? -offset : offset));
}

// (a - b) + b = a, and a + b * -1 = a - b.
static bool fold_sum(Builder *builder, Op *op, Value *x, Value *y) {
    return fold_to(op, minuend_of(x, y)) || fold_to(op, minuend_of(y, x)) ||
           fold_offsets(builder, op) ||
           fold_to_binary(builder, op, OP_ARITH_SUBI, x, negated_integer(y)) ||
           fold_to_binary(builder, op, OP_ARITH_SUBI, y, negated_integer(x));
}

// (a + b) - b = a; a - (a - b) = b; and (a - b) - a = 0 - b.
static bool fold_difference(Builder *builder, Op *op, Value *x, Value *y) {
    const Op *left = value_producer_of_kind(x, OP_ARITH_SUBI);
    const Op *right = value_producer_of_kind(y, OP_ARITH_SUBI);
    if (right && op_operand(right, 0) == x)
        return fold_to(op, op_operand(right, 1));
    if (left && op_operand(left, 0) == y)
        return fold_to_binary(builder, op, OP_ARITH_SUBI, build_uniform_for(builder, op, 0, 0),
                              op_operand(left, 1));
    return fold_to(op, partner_in(x, OP_ARITH_ADDI, y)) || fold_offsets(builder, op);
}

// (a * 2) * 3 = a * 6, and likewise for each op that is associative at any width.
static bool fold_associated_constants(Builder *builder, Op *op, Value *x, Value *y) {
    const Op *inner = value_producer_of_kind(x, op->kind);
    Scalar constants[2] = {0};
    ScalarOp scalar;
    if (!inner || !value_uniform(op_operand(inner, 1), &constants[0].bits) ||
        !value_uniform(y, &constants[1].bits) || !scalar_resolve(op, &scalar))
        return false;
    Scalar combined;
    scalar.mode = 0;
    scalar_run(&scalar, constants, &combined);
    return fold_to_binary(builder, op, op->kind, op_operand(inner, 0),
                          build_uniform_for(builder, op, 0, combined.bits));
}

// (a * b) / b = a, if the product does not wrap.
static bool fold_quotient(Op *op, const Value *x, const Value *y, int64_t no_wrap) {
    Value *factor = partner_in(x, OP_ARITH_MULI, y);
    return factor && (op_props(x->op)[OVERFLOW_FLAGS]->integer & no_wrap) && fold_to(op, factor);
}

// Whether x and y are extended in one way from one type.
static bool are_extended_alike(const Value *x, const Value *y) {
    const Op *left = value_producer(x);
    return left && (left->kind == OP_ARITH_EXTSI || left->kind == OP_ARITH_EXTUI) &&
           value_producer_of_kind(y, left->kind) &&
           op_operand(left, 0)->type == op_operand(y->op, 0)->type;
}

// Each new bit is 0 or a copy of the top one, so ext(a) & ext(b) = ext(a & b); the same for | and
// ^.
static bool fold_bitwise(Builder *builder, Op *op, Value *x, Value *y) {
    if (!are_extended_alike(x, y))
        return fold_associated_constants(builder, op, x, y);
    Value *narrow = build_binary(builder, op->kind, op_operand(x->op, 0), op_operand(y->op, 0));
    return fold_to(op, build_value(builder, x->op->kind, x->type, &narrow, 1));
}

// a & ~a = 0; a | ~a = ~0; and a & (a & b) = a & b, the same for |.
static bool fold_and_or(Builder *builder, Op *op, Value *x, Value *y) {
    if (value_inverted(x) == y || value_inverted(y) == x)
        return fold_to_bits(builder, op, op->kind == OP_ARITH_ANDI ? 0 : UINT64_MAX);
    if (partner_in(x, op->kind, y))
        return fold_to(op, x);
    return partner_in(y, op->kind, x) ? fold_to(op, y) : fold_bitwise(builder, op, x, y);
}

static IntegerPredicate predicate_with_orders(unsigned orders, bool is_unsigned) {
    IntegerPredicate predicate = CMPI_EQ;
    while (integer_predicate_orders(predicate) != orders ||
           (predicate > CMPI_NE && predicate_is_unsigned(predicate) != is_unsigned))
        predicate++;
    return predicate;
}

// (a ^ b) ^ b = a, and not (a < b) = a >= b.
static bool fold_xor(Builder *builder, Op *op, Value *x, Value *y) {
    const Op *comparison = value_producer_of_kind(x, OP_ARITH_CMPI);
    if (comparison && value_is(y, ALL_ONES)) {
        IntegerPredicate was = compare_predicate(comparison);
        IntegerPredicate opposite = predicate_with_orders(
            ORDER_ANY & ~integer_predicate_orders(was), predicate_is_unsigned(was));
        return fold_to(op, build_cmpi(builder, opposite, op_operand(comparison, 0),
                                      op_operand(comparison, 1)));
    }
    return fold_to(op, partner_in(x, OP_ARITH_XORI, y)) ||
           fold_to(op, partner_in(y, OP_ARITH_XORI, x)) || fold_bitwise(builder, op, x, y);
}

// If `value` is -x in a format with a sign: `x`.
static Value *negated_float(const Value *value) {
    const Op *op = value_producer_of_kind(value, OP_ARITH_NEGF);
    return op && type_scalar(value->type)->format != FLOAT_F8E8M0FNU ? op_operand(op, 0) : NULL;
}

bool fold_binary(Builder *builder, Op *op) {
    Value *x = op_operand(op, 0);
    Value *y = op_operand(op, 1);
    if (value_constant(x)) {
        if (value_constant(y) && fold_constant_operands(builder, op))
            return true;
        if (op_has(op, TRAIT_COMMUTATIVE) && !value_constant(y))
            return swap_operands(op, 0, 1);
    }
    if (fold_by_laws(builder, op, x, y))
        return true;
    switch (op->kind) {
    case OP_ARITH_ADDI:
        return fold_sum(builder, op, x, y);
    case OP_ARITH_SUBI:
        return fold_difference(builder, op, x, y);
    case OP_ARITH_MULI:
    case OP_INDEX_ADD:
    case OP_INDEX_MUL:
    case OP_INDEX_AND:
    case OP_INDEX_OR:
    case OP_INDEX_XOR:
        return fold_associated_constants(builder, op, x, y);
    case OP_ARITH_DIVSI:
        return fold_quotient(op, x, y, NO_SIGNED_WRAP);
    case OP_ARITH_DIVUI:
        return fold_quotient(op, x, y, NO_UNSIGNED_WRAP);
    case OP_ARITH_ANDI:
    case OP_ARITH_ORI:
        return fold_and_or(builder, op, x, y);
    case OP_ARITH_XORI:
        return fold_xor(builder, op, x, y);
    case OP_ARITH_MULF:
    case OP_ARITH_DIVF: // -a * -b = a * b
        return negated_float(x) && negated_float(y) && fold_operand_to(op, 0, negated_float(x)) &&
               fold_operand_to(op, 1, negated_float(y));
    default:
        return false;
    }
}

bool fold_negf(Builder *builder, Op *op) {
    return fold_constant_operands(builder, op) || fold_to(op, negated_float(op_operand(op, 0)));
}

// The first result is the plain sum or product. The second is 0 for a + 0, a * 0 and unsigned a
// * 1.
bool fold_extended(Builder *builder, Op *op) {
    if (fold_constant_operands(builder, op))
        return true;
    if (has_constant_only_on_left(op))
        return swap_operands(op, 0, 1);
    Value *y = op_operand(op, 1);
    if (op->results[1].uses) {
        bool fits = value_is(y, ZERO) || (op->kind == OP_ARITH_MULUI_EXTENDED && value_is(y, ONE));
        Value *zero = fits ? build_uniform_for(builder, op, 1, 0) : NULL;
        if (!zero)
            return false;
        value_replace(op_result(op, 1), zero);
    }
    unsigned plain = op->kind == OP_ARITH_ADDUI_EXTENDED ? OP_ARITH_ADDI : OP_ARITH_MULI;
    return fold_to_binary(builder, op, plain, op_operand(op, 0), y);
}

// A NaN is unordered with everything, and two predicates ignore their operands.
static bool fold_float_comparison(Builder *builder, Op *op) {
    FloatPredicate predicate = compare_predicate(op);
    bool is_known = predicate == CMPF_FALSE || predicate == CMPF_TRUE ||
                    value_is(op_operand(op, 0), NOT_A_NUMBER) ||
                    value_is(op_operand(op, 1), NOT_A_NUMBER);
    return is_known &&
           fold_to_bits(builder, op, (float_predicate_orders(predicate) & ORDER_NONE) != 0);
}

// 3 < a = a > 3
static bool mirror_comparison(Builder *builder, Op *op) {
    IntegerPredicate predicate = compare_predicate(op);
    unsigned orders = integer_predicate_orders(predicate);
    if (predicate > CMPI_NE)
        predicate = predicate_with_orders(orders ^ ORDER_LESS ^ ORDER_GREATER,
                                          predicate_is_unsigned(predicate));
    op_props(op)[COMPARE_PREDICATE] = attr_i64(builder->ctx, predicate);
    return swap_operands(op, 0, 1);
}

// Extension is one to one: ext(a) == ext(b) is a == b, and ext(a : i1) != 0 is a.
static bool fold_equality(Op *op, const Value *x, const Value *y) {
    if (are_extended_alike(x, y))
        return fold_operand_to(op, 0, op_operand(x->op, 0)) &&
               fold_operand_to(op, 1, op_operand(y->op, 0));
    return compare_predicate(op) == CMPI_NE && are_extended_alike(x, x) && value_is(y, ZERO) &&
           op_operand(x->op, 0)->type == op->results[0].type && fold_to(op, op_operand(x->op, 0));
}

bool fold_comparison(Builder *builder, Op *op) {
    if (fold_constant_operands(builder, op))
        return true;
    if (op->kind == OP_ARITH_CMPF)
        return fold_float_comparison(builder, op);
    IntegerPredicate predicate = compare_predicate(op);
    if (op_operand(op, 0) == op_operand(op, 1))
        return fold_to_bits(builder, op, (integer_predicate_orders(predicate) & ORDER_EQUAL) != 0);
    if (op->kind == OP_INDEX_CMP)
        return false;
    if (has_constant_only_on_left(op))
        return mirror_comparison(builder, op);
    return predicate <= CMPI_NE && fold_equality(op, op_operand(op, 0), op_operand(op, 1));
}

// select(a == b, a, b) = b, and select(a != b, a, b) = a, whichever way round the comparison is.
static Value *chosen_by_equality(const Value *condition, Value *if_true, Value *if_false) {
    if (partner_in(condition, OP_ARITH_CMPI, if_true) != if_false)
        return NULL;
    IntegerPredicate predicate = compare_predicate(condition->op);
    return predicate == CMPI_EQ ? if_false : predicate == CMPI_NE ? if_true : NULL;
}

// select(c, 1, 0) is c, extended; select(c, 0, 1) is the same of not c.
static bool fold_select_of_bits(Builder *builder, Op *op, Value *condition) {
    const Type *type = op->results[0].type;
    bool is_direct = value_is(op_operand(op, 1), ONE) && value_is(op_operand(op, 2), ZERO);
    bool is_inverse = value_is(op_operand(op, 1), ZERO) && value_is(op_operand(op, 2), ONE);
    if (type->kind != TYPE_INTEGER || type->signedness != SIGNLESS || !(is_direct || is_inverse))
        return false;
    if (is_inverse)
        condition = build_not(builder, condition);
    return fold_to(op, type->width == 1
                           ? condition
                           : build_value(builder, OP_ARITH_EXTUI, type, &condition, 1));
}

bool fold_select(Builder *builder, Op *op) {
    Value *condition = op_operand(op, 0);
    Value *if_true = op_operand(op, 1);
    Value *if_false = op_operand(op, 2);
    uint64_t bits;
    if (value_uniform(condition, &bits))
        return fold_to(op, bits ? if_true : if_false);
    if (if_true == if_false || value_producer_of_kind(if_false, OP_UB_POISON))
        return fold_to(op, if_true);
    if (value_producer_of_kind(if_true, OP_UB_POISON))
        return fold_to(op, if_false);
    if (value_inverted(condition)) // select(not c, a, b) = select(c, b, a)
        return fold_operand_to(op, 0, value_inverted(condition)) && swap_operands(op, 1, 2);
    for (uint32_t side = 1; side <= 2; side++) { // select(c, select(c, a, b), d) = select(c, a, d)
        const Op *inner = value_producer_of_kind(op_operand(op, side), OP_ARITH_SELECT);
        if (inner && op_operand(inner, 0) == condition)
            return fold_operand_to(op, side, op_operand(inner, side));
    }
    return fold_to(op, chosen_by_equality(condition, if_true, if_false)) ||
           fold_constant_operands(builder, op) ||
           (value_constant(if_true) && fold_select_of_bits(builder, op, condition));
}
