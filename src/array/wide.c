// The integer rows of dialect/scalar/scalar.def once more, in 128 bits. The helpers that those rows
// name have their wide forms here.
#include "array/wide.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "ir/float.h"
#include "support/int128.h"

#include <math.h>

typedef struct {
    unsigned kind;
    const ScalarOp *op;
    Wide a, b;
    SignedWide sa, sb;
} Operands;

static ScalarStatus poison_if(bool condition) {
    return condition ? SCALAR_POISON : SCALAR_DEFINED;
}

// The exact result may need more than 128 bits, so the row's own is of no use.
#define EXACTLY(kind, multiply, x, y, result)                                                      \
    ((kind) == OP_ARITH_ADDI   ? !__builtin_add_overflow(x, y, result)                             \
     : (kind) == OP_ARITH_SUBI ? !__builtin_sub_overflow(x, y, result)                             \
     : (kind) == OP_ARITH_MULI ? !multiply(x, y, result)                                           \
                               : (*(result) = (x), true))

static ScalarStatus wrap_status(const Operands *in) {
    uint32_t width = in->op->result.width;
    SignedWide as_signed;
    Wide as_unsigned;
    bool fits_signed = EXACTLY(in->kind, product_overflows_128, in->sa, in->sb, &as_signed) &&
                       wide_signed(wide_wrapped(as_signed, width), width) == as_signed;
    bool fits_unsigned = EXACTLY(in->kind, __builtin_mul_overflow, in->a, in->b, &as_unsigned) &&
                         wide_of(wide_wrapped(as_unsigned, width)) == as_unsigned;
    return poison_if(((in->op->mode & NO_SIGNED_WRAP) && !fits_signed) ||
                     ((in->op->mode & NO_UNSIGNED_WRAP) && !fits_unsigned));
}

static ScalarStatus check_signed_division(const ScalarOp *op, SignedWide a, SignedWide b) {
    if (b == 0 || (b == -1 && (Wide)a == ~(Wide)0 << (op->result.width - 1)))
        return SCALAR_UNDEFINED;
    return poison_if(op->mode && a % b);
}

static ScalarStatus check_unsigned_division(const ScalarOp *op, Wide a, Wide b) {
    return b == 0 ? SCALAR_UNDEFINED : poison_if(op->mode && a % b);
}

static ScalarStatus check_left_shift(const ScalarOp *op, Wide a, Wide b) {
    uint32_t width = op->result.width;
    if (b >= width)
        return SCALAR_POISON;
    Scalar shifted = wide_wrapped(a << b, width);
    bool keeps_sign =
        wide_signed(shifted, width) >> b == wide_signed(wide_wrapped(a, width), width);
    return poison_if(((op->mode & NO_SIGNED_WRAP) && !keeps_sign) ||
                     ((op->mode & NO_UNSIGNED_WRAP) && wide_of(shifted) >> b != a));
}

static ScalarStatus check_right_shift(const ScalarOp *op, Wide a, Wide b) {
    return poison_if(b >= op->result.width || (op->mode && a >> b << b != a));
}

static bool compare_integers(IntegerPredicate predicate, SignedWide a, SignedWide b) {
    bool less = predicate_is_unsigned(predicate) ? (Wide)a < (Wide)b : a < b;
    return integer_predicate_orders(predicate) & (less     ? ORDER_LESS
                                                  : a == b ? ORDER_EQUAL
                                                           : ORDER_GREATER);
}

static Wide integer_power(SignedWide base, SignedWide exponent) {
    Wide power = exponent >= 0 || base == 1 || base == -1;
    for (Wide square = base, bits = exponent; bits; bits >>= 1, square *= square)
        power *= bits & 1 ? square : 1;
    return power;
}

// NOLINTNEXTLINE(readability-identifier-naming): it stands for the function that the rows call.
#define check_wrap(...) wrap_status(&(Operands){kind, op, a, b, sa, sb})

#define INTEGER(name, arity, expression, condition)                                                \
    static ScalarStatus run_##name(const ScalarOp *op, const Scalar *in, Scalar *out) {            \
        __attribute__((unused)) unsigned kind = OP_##name;                                         \
        uint32_t width = op->operands[0].width;                                                    \
        __attribute__((unused)) Wide a = wide_of(in[0]), b = wide_of(in[(arity)-1]);               \
        __attribute__((unused)) SignedWide sa = wide_signed(in[0], width),                         \
                                           sb = wide_signed(in[(arity)-1], width);                 \
        ScalarStatus status = condition;                                                           \
        *out = wide_wrapped(status ? 0 : (Wide)(expression), op->result.width);                    \
        return status;                                                                             \
    }
#define FLOAT(...)
#define FLOAT_TEST(...)
#define COMPLEX(...)
#define OTHER(...)
#define SAME(...)
#include "dialect/scalar/scalar.def"

static ScalarFunction *const functions[OP_KIND_COUNT] = {
#define SAME(name, other) [OP_##name] = run_##other,
#define INTEGER(name, ...) SAME(name, name)
#define FLOAT(...)
#define FLOAT_TEST(...)
#define COMPLEX(...)
#define OTHER(...)
#include "dialect/scalar/scalar.def"
};

// The rows that count bits look at one word only.
static ScalarStatus count_leading_zeros(const ScalarOp *op, const Scalar *in, Scalar *out) {
    *out = (Scalar){op->result.width, 0};
    for (Wide rest = wide_of(*in); rest; rest >>= 1)
        out->bits--;
    return SCALAR_DEFINED;
}

static ScalarStatus count_ones(const ScalarOp *op, const Scalar *in, Scalar *out) {
    (void)op;
    *out = (Scalar){__builtin_popcountll(in->bits) + __builtin_popcountll(in->imaginary), 0};
    return SCALAR_DEFINED;
}

static ScalarStatus count_trailing_zeros(const ScalarOp *op, const Scalar *in, Scalar *out) {
    Scalar below_lowest = wide_wrapped(~wide_of(*in) & (wide_of(*in) - 1), op->result.width);
    return count_ones(op, &below_lowest, out);
}

// Rounding twice could differ from rounding once, so f32 has its own conversion.
#define TO_FLOAT(op, integer)                                                                      \
    float_from_double((op)->result.format,                                                         \
                      (op)->result.format == FLOAT_F32 ? (float)(integer) : (double)(integer))

static ScalarStatus signed_to_float(const ScalarOp *op, const Scalar *in, Scalar *out) {
    *out = (Scalar){TO_FLOAT(op, wide_signed(*in, op->operands[0].width)), 0};
    return SCALAR_DEFINED;
}

static ScalarStatus unsigned_to_float(const ScalarOp *op, const Scalar *in, Scalar *out) {
    *out = (Scalar){TO_FLOAT(op, wide_of(*in)), 0};
    return SCALAR_DEFINED;
}

// `least` is the lowest value of the result's type.
static ScalarStatus from_float(const ScalarOp *op, const Scalar *in, Scalar *out, double least) {
    double whole = trunc(float_to_double(op->operands[0].format, in->bits));
    bool fits = whole >= least && whole < least + ldexp(1, (int)op->result.width);
    Wide magnitude = fits ? (Wide)fabs(whole) : 0;
    *out = wide_wrapped(whole < 0 ? -magnitude : magnitude, op->result.width);
    return poison_if(!fits);
}

static ScalarStatus float_to_signed(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return from_float(op, in, out, -ldexp(1, (int)op->result.width - 1));
}

static ScalarStatus float_to_unsigned(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return from_float(op, in, out, 0);
}

static ScalarFunction *function_of(unsigned kind, const Type *truth) {
    switch (kind) {
    case OP_ARITH_SELECT:
        return scalar_of_kind(kind, truth, truth).run; // It looks at no width.
    case OP_MATH_CTLZ:
        return count_leading_zeros;
    case OP_MATH_CTTZ:
        return count_trailing_zeros;
    case OP_MATH_CTPOP:
        return count_ones;
    case OP_ARITH_SITOFP:
        return signed_to_float;
    case OP_ARITH_UITOFP:
        return unsigned_to_float;
    case OP_ARITH_FPTOSI:
        return float_to_signed;
    case OP_ARITH_FPTOUI:
        return float_to_unsigned;
    default:
        return functions[kind];
    }
}

static bool resolve_type(const Type *type, ScalarType *resolved) {
    const Type *element = type_scalar(type);
    *resolved = (ScalarType){element->width, element->kind == TYPE_FLOAT ? element->format : 0};
    return is_storable(element) && !type_is_memref(type);
}

bool wide_resolve(const Op *op, ScalarOp *resolved) {
    if (!op->operand_count)
        return false;
    *resolved = (ScalarOp){.run = function_of(op->kind, type_scalar(op_operand(op, 0)->type))};
    if (!resolved->run)
        return false;
    resolved->mode = scalar_mode(op);
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!resolve_type(op_operand(op, i)->type, &resolved->operands[i]))
            return false;
    return resolve_type(op_result(op, 0)->type, &resolved->result);
}

bool constant_scalar(const Attr *attr, Scalar *scalar) {
    if (attr->kind != ATTR_INTEGER || !type_is_wide(attr->type))
        return scalar_from_attr(attr, scalar);
    *scalar = wide_wrapped(wide_of((Scalar){attr->words[0], attr->words[1]}), attr->type->width);
    return true;
}
