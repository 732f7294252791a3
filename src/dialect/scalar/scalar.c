#include "dialect/scalar/scalar.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "ir/float.h"

#include <tgmath.h>

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;

typedef union {
    float value;
    uint32_t bits;
} Float32;

static inline float read_f32(uint64_t bits) {
    return (Float32){.bits = (uint32_t)bits}.value;
}

static inline uint64_t write_f32(float value) {
    return (Float32){.value = value}.bits;
}

static inline double read_float(FloatFormat format, uint64_t bits) {
    return format == FLOAT_F32 ? read_f32(bits) : float_to_double(format, bits);
}

static inline uint64_t write_float(FloatFormat format, double value) {
    return format == FLOAT_F32 ? write_f32((float)value) : float_from_double(format, value);
}

static inline double float_operand(const ScalarOp *op, const Scalar *operands, uint32_t position) {
    return read_float(op->operands[position].format, operands[position].bits);
}

static inline int64_t signed_operand(const ScalarOp *op, const Scalar *operands,
                                     uint32_t position) {
    return sign_extend(operands[position].bits, op->operands[position].width);
}

static double complex complex_operand(const ScalarOp *op, const Scalar *operands,
                                      uint32_t position) {
    FloatFormat format = op->operands[position].format;
    return __builtin_complex(read_float(format, operands[position].bits),
                             read_float(format, operands[position].imaginary));
}

static inline ScalarStatus give_bits(Scalar *result, uint64_t bits) {
    *result = (Scalar){bits, 0};
    return SCALAR_DEFINED;
}

static inline ScalarStatus give_integer(const ScalarOp *op, Scalar *result, uint64_t value) {
    return give_bits(result, wrap_to_width(value, op->result.width));
}

static inline ScalarStatus give_float(const ScalarOp *op, Scalar *result, double value) {
    return give_bits(result, write_float(op->result.format, value));
}

static ScalarStatus give_complex(const ScalarOp *op, Scalar *result, double complex value) {
    FloatFormat format = op->result.format;
    *result = (Scalar){write_float(format, creal(value)), write_float(format, cimag(value))};
    return SCALAR_DEFINED;
}

static ScalarStatus give_nothing(Scalar *result, ScalarStatus status) {
    *result = (Scalar){0};
    return status;
}

// Holds the exact result, under either reading of the operands, against the op's overflow flags.
static inline ScalarStatus check_wrap(const ScalarOp *op, Int128 as_signed, Uint128 as_unsigned) {
    uint32_t width = op->result.width;
    if ((op->mode & NO_SIGNED_WRAP) &&
        as_signed != sign_extend(wrap_to_width((uint64_t)as_signed, width), width))
        return SCALAR_POISON;
    return (op->mode & NO_UNSIGNED_WRAP) && as_unsigned >> width ? SCALAR_POISON : SCALAR_DEFINED;
}

static ScalarStatus check_signed_division(const ScalarOp *op, int64_t a, int64_t b) {
    if (b == 0 || (b == -1 && a == INT64_MIN >> (64 - op->result.width)))
        return SCALAR_UNDEFINED;
    return op->mode && a % b ? SCALAR_POISON : SCALAR_DEFINED;
}

static ScalarStatus check_unsigned_division(const ScalarOp *op, uint64_t a, uint64_t b) {
    if (b == 0)
        return SCALAR_UNDEFINED;
    return op->mode && a % b ? SCALAR_POISON : SCALAR_DEFINED;
}

static ScalarStatus check_left_shift(const ScalarOp *op, uint64_t a, uint64_t b) {
    if (b >= op->result.width)
        return SCALAR_POISON;
    return check_wrap(op, sign_extend(a, op->result.width) * ((Int128)1 << b), (Uint128)a << b);
}

static ScalarStatus check_right_shift(const ScalarOp *op, uint64_t a, uint64_t b) {
    bool is_poison = b >= op->result.width || (op->mode && wrap_to_width(a, (uint32_t)b));
    return is_poison ? SCALAR_POISON : SCALAR_DEFINED;
}

// Sign extension keeps the unsigned order too.
static inline bool compare_integers(IntegerPredicate predicate, int64_t a, int64_t b) {
    bool less = predicate_is_unsigned(predicate) ? (uint64_t)a < (uint64_t)b : a < b;
    return integer_predicate_orders(predicate) & (less     ? ORDER_LESS
                                                  : a == b ? ORDER_EQUAL
                                                           : ORDER_GREATER);
}

static inline bool compare_floats(FloatPredicate predicate, double a, double b) {
    return float_predicate_orders(predicate) & (a < b    ? ORDER_LESS
                                                : a > b  ? ORDER_GREATER
                                                : a == b ? ORDER_EQUAL
                                                         : ORDER_NONE);
}

// Like `<`, but -0 is below +0.
static inline bool is_below(double a, double b) {
    return a < b || (a == b && signbit(a) && !signbit(b));
}

// A negative power is 1 divided by the positive one, rounded toward zero.
static uint64_t integer_power(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    uint64_t power = 1;
    uint64_t square = (uint64_t)base;
    for (uint64_t bits = (uint64_t)exponent; bits; bits >>= 1, square *= square)
        if (bits & 1)
            power *= square;
    return power;
}

// The smallest subnormal number is the smallest normal one times the gap above 1.
static double smallest_normal(FloatFormat format) {
    if (format == FLOAT_F8E8M0FNU) // It has no subnormal numbers.
        return float_to_double(format, 0);
    double gap = float_to_double(format, float_from_double(format, 1) + 1) - 1;
    return float_to_double(format, 1) / gap;
}

// Written so that nothing cancels near 0.
static double complex complex_expm1(double complex z) {
    double half_sine = sin(cimag(z) / 2);
    return __builtin_complex(expm1(creal(z)) * cos(cimag(z)) - 2 * half_sine * half_sine,
                             exp(creal(z)) * sin(cimag(z)));
}

static double complex complex_log1p(double complex z) {
    double x = creal(z);
    double y = cimag(z);
    if (!(fabs(z) < 0.5))
        return log(1 + z);
    return __builtin_complex(log1p(x * (2 + x) + y * y) / 2, atan2(y, 1 + x));
}

static ScalarStatus choose(const ScalarOp *op, const Scalar *in, Scalar *out) {
    (void)op;
    *out = in[0].bits ? in[1] : in[2];
    return SCALAR_DEFINED;
}

static ScalarStatus give_halves(const ScalarOp *op, Scalar *out, Uint128 full) {
    give_integer(op, &out[1], (uint64_t)(full >> op->result.width));
    return give_integer(op, out, (uint64_t)full);
}

static ScalarStatus add_with_carry(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return give_halves(op, out, (Uint128)in[0].bits + in[1].bits);
}

static ScalarStatus multiply_signed_in_full(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return give_halves(op, out, (Int128)signed_operand(op, in, 0) * signed_operand(op, in, 1));
}

static ScalarStatus multiply_unsigned_in_full(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return give_halves(op, out, (Uint128)in[0].bits * in[1].bits);
}

// Picks between the two neighbours of `value`, whose magnitudes have consecutive bits.
static double round_to_format(FloatFormat format, double value, RoundingMode mode) {
    if (mode == ROUND_NEAREST_EVEN || !isfinite(value))
        return value;
    double magnitude = fabs(value);
    uint64_t bits = float_from_double(format, magnitude);
    double nearest = float_to_double(format, bits);
    if (nearest == magnitude)
        return value;
    bool rounded_down = nearest < magnitude;
    double below = rounded_down || !bits ? nearest : float_to_double(format, bits - 1);
    double above = rounded_down ? float_to_double(format, bits + 1) : nearest;
    if (above < below) // The format has neither infinity nor NaN, and `below` is its largest value.
        above = below;
    if (mode == ROUND_NEAREST_AWAY)
        return above - magnitude == magnitude - below ? copysign(above, value) : value;
    return copysign(mode == (value < 0 ? ROUND_DOWNWARD : ROUND_UPWARD) ? above : below, value);
}

static ScalarStatus extend_float(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return give_float(op, out, float_operand(op, in, 0));
}

static ScalarStatus truncate_float(const ScalarOp *op, const Scalar *in, Scalar *out) {
    double value = float_operand(op, in, 0);
    return give_float(op, out, round_to_format(op->result.format, value, op->mode));
}

static double round_nearest(FloatFormat format, double value) {
    return read_float(format, write_float(format, value));
}

// The scale of a scaling cast is first made a power of two, and then a number of the wider format.
static double scale_in(FloatFormat format, const ScalarOp *op, const Scalar *in) {
    return round_nearest(format, round_nearest(FLOAT_F8E8M0FNU, float_operand(op, in, 1)));
}

static ScalarStatus extend_and_scale(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return give_float(op, out, float_operand(op, in, 0) * scale_in(op->result.format, op, in));
}

static ScalarStatus scale_and_truncate(const ScalarOp *op, const Scalar *in, Scalar *out) {
    FloatFormat wider = op->operands[0].format;
    double scaled = round_nearest(wider, float_operand(op, in, 0) / scale_in(wider, op, in));
    return give_float(op, out, round_to_format(op->result.format, scaled, op->mode));
}

// A double that rounds to `format` as `value` itself would. Rounding twice could break a tie that
// is none, so the bits that a double cannot hold are kept as one sticky bit.
static double double_for(FloatFormat format, uint64_t value) {
    enum { DOUBLE_BITS = 53, LOST_BITS = 64 - DOUBLE_BITS };
    uint64_t lost = wrap_to_width(value, LOST_BITS);
    if (format != FLOAT_F64 && value >> DOUBLE_BITS && lost)
        value = (value - lost) | 1U << LOST_BITS;
    return (double)value;
}

static ScalarStatus signed_to_float(const ScalarOp *op, const Scalar *in, Scalar *out) {
    int64_t value = signed_operand(op, in, 0);
    double magnitude =
        double_for(op->result.format, value < 0 ? -(uint64_t)value : (uint64_t)value);
    return give_float(op, out, value < 0 ? -magnitude : magnitude);
}

static ScalarStatus unsigned_to_float(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return give_float(op, out, double_for(op->result.format, in[0].bits));
}

static double half_range(const ScalarOp *op) {
    return (double)((uint64_t)1 << (op->result.width - 1));
}

static ScalarStatus float_to_signed(const ScalarOp *op, const Scalar *in, Scalar *out) {
    double whole = trunc(float_operand(op, in, 0));
    if (whole >= -half_range(op) && whole < half_range(op))
        return give_integer(op, out, (uint64_t)(int64_t)whole);
    return give_nothing(out, SCALAR_POISON);
}

static ScalarStatus float_to_unsigned(const ScalarOp *op, const Scalar *in, Scalar *out) {
    double whole = trunc(float_operand(op, in, 0));
    if (whole >= 0 && whole < 2 * half_range(op))
        return give_integer(op, out, (uint64_t)whole);
    return give_nothing(out, SCALAR_POISON);
}

// The sign is settled apart, since a large exponent is even as a double.
static ScalarStatus float_power(const ScalarOp *op, const Scalar *in, Scalar *out) {
    double base = float_operand(op, in, 0);
    int64_t exponent = signed_operand(op, in, 1);
    double magnitude = pow(fabs(base), (double)exponent);
    return give_float(op, out, exponent % 2 ? copysign(magnitude, base) : magnitude);
}

static ScalarFunction run_MATH_SIN, run_MATH_COS;

static ScalarStatus sine_and_cosine(const ScalarOp *op, const Scalar *in, Scalar *out) {
    run_MATH_COS(op, in, &out[1]);
    return run_MATH_SIN(op, in, out);
}

static ScalarStatus width_of_result(const ScalarOp *op, const Scalar *in, Scalar *out) {
    (void)in;
    return give_bits(out, op->result.width);
}

// The real part is the low half of the bits.
static ScalarStatus repack_complex(const ScalarOp *op, const Scalar *in, Scalar *out) {
    uint32_t from = op->operands[0].width;
    uint32_t to = op->result.width;
    if (from < to)
        return give_bits(out, in->bits | in->imaginary << from);
    *out = from > to ? (Scalar){wrap_to_width(in->bits, to), in->bits >> to} : *in;
    return SCALAR_DEFINED;
}

static ScalarStatus pair_parts(const ScalarOp *op, const Scalar *in, Scalar *out) {
    (void)op;
    *out = (Scalar){in[0].bits, in[1].bits};
    return SCALAR_DEFINED;
}

static ScalarStatus complex_equal(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return give_bits(out, complex_operand(op, in, 0) == complex_operand(op, in, 1));
}

static ScalarStatus complex_unequal(const ScalarOp *op, const Scalar *in, Scalar *out) {
    return give_bits(out, complex_operand(op, in, 0) != complex_operand(op, in, 1));
}

static ScalarStatus complex_power(const ScalarOp *op, const Scalar *in, Scalar *out) {
    double exponent = (double)signed_operand(op, in, 1);
    return give_complex(op, out, exponent == 0 ? 1 : pow(complex_operand(op, in, 0), exponent));
}

// Each row of scalar.def becomes a function. An operand past the op's arity repeats the first.
#define NTH(position, arity) ((position) < (arity) ? (position) : 0)
#define MAYBE_UNUSED __attribute__((unused))
#define ROW_FUNCTION(name)                                                                         \
    static inline ScalarStatus run_##name(const ScalarOp *op, const Scalar *in, Scalar *out)

// Processors differ in the sign of the NaN that they make from numbers. MLIR's is positive.
#define GIVE_FLOAT(T, arity, expression, read, write)                                              \
    do {                                                                                           \
        T a = read(0), b = read(NTH(1, arity)), c = read(NTH(2, arity));                           \
        T value = expression;                                                                      \
        bool is_new_nan = isnan(value) && !isnan(a) && !isnan(b) && !isnan(c);                     \
        return give_bits(out, write(is_new_nan ? NAN : value));                                    \
    } while (0)
#define READ_F32(position) read_f32(in[position].bits)
#define READ_ANY(position) float_operand(op, in, position)
#define WRITE_ANY(value) float_from_double(op->result.format, value)

#define GIVE_COMPLEX(T, arity, expression)                                                         \
    do {                                                                                           \
        T a = (T)complex_operand(op, in, 0);                                                       \
        MAYBE_UNUSED T b = (T)complex_operand(op, in, NTH(1, arity));                              \
        return give_complex(op, out, expression);                                                  \
    } while (0)

#define INTEGER(name, arity, expression, condition)                                                \
    ROW_FUNCTION(name) {                                                                           \
        uint32_t width = op->operands[0].width;                                                    \
        uint64_t a = in[0].bits, b = in[NTH(1, arity)].bits;                                       \
        MAYBE_UNUSED int64_t sa = sign_extend(a, width), sb = sign_extend(b, width);               \
        ScalarStatus status = condition;                                                           \
        return status ? give_nothing(out, status) : give_integer(op, out, (uint64_t)(expression)); \
    }
#define FLOAT(name, arity, expression)                                                             \
    ROW_FUNCTION(name) {                                                                           \
        if (op->result.format == FLOAT_F32)                                                        \
            GIVE_FLOAT(float, arity, expression, READ_F32, write_f32);                             \
        GIVE_FLOAT(double, arity, expression, READ_ANY, WRITE_ANY);                                \
    }
#define FLOAT_TEST(name, arity, truth)                                                             \
    ROW_FUNCTION(name) {                                                                           \
        MAYBE_UNUSED double a = READ_ANY(0), b = READ_ANY(NTH(1, arity));                          \
        return give_bits(out, (truth) != 0);                                                       \
    }
#define COMPLEX(name, arity, expression)                                                           \
    ROW_FUNCTION(name) {                                                                           \
        if (op->result.format == FLOAT_F32)                                                        \
            GIVE_COMPLEX(float complex, arity, expression);                                        \
        GIVE_COMPLEX(double complex, arity, expression);                                           \
    }
#define OTHER(name, function)
#define SAME(name, other)
#include "dialect/scalar/scalar.def"

// And each of the common ones a loop, in which the compiler can inline it.
#define INTEGER(name, arity, ...)                                                                  \
    static bool loop_##name(const ScalarOp *shared, const Scalar *const *operands,                 \
                            Scalar *results, size_t count) {                                       \
        const ScalarOp op = *shared;                                                               \
        const Scalar *a = operands[0], *b = operands[NTH(1, arity)], *c = operands[NTH(2, arity)]; \
        bool defined = true;                                                                       \
        for (size_t i = 0; i < count; i++)                                                         \
            defined &=                                                                             \
                run_##name(&op, (Scalar[]){a[i], b[i], c[i]}, &results[i]) == SCALAR_DEFINED;      \
        return defined;                                                                            \
    }
#define FLOAT INTEGER
#define FLOAT_TEST INTEGER
#define COMPLEX(...)
#define OTHER(...)
#define SAME(...)
#include "dialect/scalar/scalar.def"

static ScalarLoop *loop_of(unsigned kind) {
    switch (kind) {
#define SAME(name, other)
#define INTEGER(name, ...)                                                                         \
    case OP_##name:                                                                                \
        return loop_##name;
#define FLOAT INTEGER
#define FLOAT_TEST INTEGER
#define COMPLEX(...)
#define OTHER(...)
#include "dialect/scalar/scalar.def"
    default:
        return NULL;
    }
}

static ScalarFunction *const functions[OP_KIND_COUNT] = {
#define OTHER(name, function) [OP_##name] = (function),
#define SAME(name, other) OTHER(name, run_##other)
#define INTEGER(name, ...) OTHER(name, run_##name)
#define FLOAT INTEGER
#define FLOAT_TEST INTEGER
#define COMPLEX INTEGER
#include "dialect/scalar/scalar.def"
};

bool scalar_type_fits(const Type *type) {
    if (type->kind == TYPE_COMPLEX)
        type = type->element;
    bool is_number =
        type->kind == TYPE_INDEX || type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
    return is_number && type->width >= 1 && type->width <= 64;
}

static bool resolve_type(const Type *type, ScalarType *resolved) {
    type = type_is_memref(type) ? type : type_scalar(type);
    if (!scalar_type_fits(type))
        return false;
    if (type->kind == TYPE_COMPLEX)
        type = type->element;
    *resolved = (ScalarType){type->width, type->kind == TYPE_FLOAT ? type->format : FLOAT_F64};
    return true;
}

// Whatever changes an op's meaning is its first property.
uint32_t scalar_mode(const Op *op) {
    const Attr *mode = op->prop_count ? op_props(op)[SCALAR_MODE] : NULL;
    if (!mode)
        return 0;
    return mode->kind == ATTR_UNIT ? 1 : (uint32_t)mode->integer;
}

bool scalar_resolve(const Op *op, ScalarOp *resolved) {
    *resolved = (ScalarOp){.run = functions[op->kind], .loop = loop_of(op->kind), .kind = op->kind};
    if (!resolved->run)
        return false;
    resolved->mode = scalar_mode(op);
    resolved->takes_indices = op->operand_count && op_operand_type(op, 0)->kind == TYPE_INDEX;
    resolved->gives_index = op_result_type(op, 0)->kind == TYPE_INDEX;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!resolve_type(op_operand(op, i)->type, &resolved->operands[i]))
            return false;
    return resolve_type(op->results[0].type, &resolved->result);
}

ScalarOp scalar_of_kind(unsigned kind, const Type *operand, const Type *result) {
    ScalarOp resolved = {.run = functions[kind], .loop = loop_of(kind), .kind = kind};
    for (uint32_t i = 0; i < MAX_SCALAR_OPERANDS; i++)
        resolve_type(operand, &resolved.operands[i]);
    resolve_type(result, &resolved.result);
    return resolved;
}

bool scalar_is_division(unsigned kind) {
    ScalarFunction *run = functions[kind];
    return run == run_ARITH_DIVSI || run == run_ARITH_DIVUI || run == run_ARITH_CEILDIVSI ||
           run == run_ARITH_CEILDIVUI || run == run_ARITH_FLOORDIVSI || run == run_ARITH_REMSI ||
           run == run_ARITH_REMUI;
}

static bool number_bits(const Attr *attr, uint64_t *bits) {
    if ((attr->kind != ATTR_INTEGER && attr->kind != ATTR_FLOAT) || !scalar_type_fits(attr->type))
        return false;
    *bits = wrap_to_width(attr->bits, attr->type->width);
    return true;
}

bool scalar_from_attr(const Attr *attr, Scalar *scalar) {
    *scalar = (Scalar){0};
    if (attr->kind == ATTR_ARRAY)
        return attr->count == 2 && number_bits(attr->items[0], &scalar->bits) &&
               number_bits(attr->items[1], &scalar->imaginary);
    return number_bits(attr, &scalar->bits);
}

static const Attr *number_attr(Context *ctx, const Type *type, uint64_t bits) {
    return type->kind == TYPE_FLOAT ? attr_float_bits(ctx, type, bits)
                                    : attr_integer(ctx, type, (int64_t)bits);
}

const Attr *scalar_to_attr(Context *ctx, const Type *type, Scalar scalar) {
    if (type->kind != TYPE_COMPLEX)
        return number_attr(ctx, type, scalar.bits);
    const Attr *parts[] = {number_attr(ctx, type->element, scalar.bits),
                           number_attr(ctx, type->element, scalar.imaginary)};
    return attr_array(ctx, parts, LENGTH_OF(parts));
}
