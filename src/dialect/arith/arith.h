// Constants and integer arithmetic, as rewrites need them.
#ifndef PLEAT_DIALECT_ARITH_ARITH_H
#define PLEAT_DIALECT_ARITH_ARITH_H

#include "dialect/ops.h"
#include "ir/builder.h"
#include "ir/keep.h"
#include "support/order.h"

// The first property of arith.cmpi and index.cmp.
typedef enum {
    CMPI_EQ,
    CMPI_NE,
    CMPI_SLT,
    CMPI_SLE,
    CMPI_SGT,
    CMPI_SGE,
    CMPI_ULT,
    CMPI_ULE,
    CMPI_UGT,
    CMPI_UGE,
} IntegerPredicate;

// The first property of arith.cmpf. A `U` also holds where an operand is NaN.
typedef enum {
    CMPF_FALSE,
    CMPF_OEQ,
    CMPF_OGT,
    CMPF_OGE,
    CMPF_OLT,
    CMPF_OLE,
    CMPF_ONE,
    CMPF_ORD,
    CMPF_UEQ,
    CMPF_UGT,
    CMPF_UGE,
    CMPF_ULT,
    CMPF_ULE,
    CMPF_UNE,
    CMPF_UNO,
    CMPF_TRUE,
} FloatPredicate;

enum { NO_SIGNED_WRAP = 1, NO_UNSIGNED_WRAP = 2 };
enum { FASTMATH_REASSOC = 1 };

typedef enum {
    ROUND_NEAREST_EVEN,
    ROUND_DOWNWARD,
    ROUND_UPWARD,
    ROUND_TOWARD_ZERO,
    ROUND_NEAREST_AWAY,
} RoundingMode;

// The enum `atomic_kind`: how an atomic update or an affine.parallel combines two values.
typedef enum {
    ATOMIC_ADDF,
    ATOMIC_ADDI,
    ATOMIC_ANDI,
    ATOMIC_ASSIGN,
    ATOMIC_MAXIMUMF,
    ATOMIC_MAXNUMF,
    ATOMIC_MAXS,
    ATOMIC_MAXU,
    ATOMIC_MINIMUMF,
    ATOMIC_MINNUMF,
    ATOMIC_MINS,
    ATOMIC_MINU,
    ATOMIC_MULF,
    ATOMIC_MULI,
    ATOMIC_ORI,
    ATOMIC_XORI,
} AtomicKind;

extern const EnumDef atomic_kind_enum;

// The op that an AtomicKind names; OP_UNREGISTERED for `assign`, which computes nothing.
unsigned atomic_combiner(int64_t kind);
extern const EnumCase integer_predicate_cases[];

static inline bool predicate_is_unsigned(IntegerPredicate predicate) {
    return predicate >= CMPI_ULT;
}

static inline unsigned integer_predicate_orders(IntegerPredicate predicate) {
    enum { EQ = ORDER_EQUAL, GT = ORDER_GREATER, LT = ORDER_LESS };
    static const uint8_t orders[] = {EQ,      LT | GT, LT,      LT | EQ, GT,
                                     GT | EQ, LT,      LT | EQ, GT,      GT | EQ};
    return orders[predicate];
}

// The ordered predicates are numbered as their sets, and the others follow in the same order.
static inline unsigned float_predicate_orders(FloatPredicate predicate) {
    if (predicate <= CMPF_ORD || predicate == CMPF_TRUE)
        return predicate;
    return predicate == CMPF_UNO ? ORDER_NONE : ORDER_NONE | (predicate - CMPF_ORD);
}

// Of an arith.cmpi, arith.cmpf or index.cmp.
static inline unsigned compare_predicate(const Op *op) {
    return (unsigned)op_props(op)[COMPARE_PREDICATE]->integer;
}

// The attribute of the constant op that defines `value`, or NULL. Here and below, a constant that
// is marked `pleat.keep` counts as none.
static inline const Attr *value_constant(const Value *value) {
    const Op *op = value_producer(value);
    return op && op_has(op, TRAIT_CONSTANT) ? op_props(op)[CONSTANT_VALUE] : NULL;
}

// Whether `value` is a constant integer or index of at most 64 bits.
bool value_integer(const Value *value, int64_t *integer);

// The same, whatever its marks: for verifiers and printers, which must see what MLIR sees.
bool value_written_integer(const Value *value, int64_t *integer);

// Whether `value` is a constant integer, index or float of at most 64 bits, or a splat of one. Its
// bits are zero-extended.
bool value_uniform(const Value *value, uint64_t *bits);

// If `value` is the complement of another, as `xori %c, true` is: that one. Else NULL.
Value *value_inverted(const Value *value);

// The bits of one element of an ATTR_DENSE of such numbers.
uint64_t dense_bits(const Attr *dense, size_t index);

// An arith.constant of a typed attribute.
Value *build_constant(Builder *builder, const Attr *value);
Value *build_index_constant(Builder *builder, int64_t value);
// A tensor or vector with `element` throughout. Returns NULL if that is NULL, or if the type has
// dynamic sizes or more elements than a constant should have.
Value *build_splat_constant(Builder *builder, const Type *type, const Attr *element);
// A constant that can replace a result of a scalar op, with these bits in each element. It is of
// the index dialect if the op is. Returns NULL if the type is over 64 bits wide, or as above.
Value *build_uniform_for(Builder *builder, const Op *op, uint32_t result, uint64_t bits);
// The value itself, or a new constant.
Value *build_mixed(Builder *builder, Mixed index);
// An op such as OP_ARITH_MULI, whose result has the type of its two operands.
Value *build_binary(Builder *builder, unsigned kind, Value *left, Value *right);
// Gives an integer sum or product the flag `nsw`.
void promise_no_overflow(Context *ctx, Op *op);
Value *build_cmpi(Builder *builder, IntegerPredicate predicate, Value *left, Value *right);
Value *build_cmpf(Builder *builder, FloatPredicate predicate, Value *left, Value *right);
// `condition` is an i1.
Value *build_not(Builder *builder, Value *condition);
Value *build_select(Builder *builder, Value *condition, Value *if_true, Value *if_false);

// Names a result `prefix`, then the integer, then `suffix`, as in %c4_i32.
void name_integer(Printer *printer, const Op *op, const char *prefix, const Attr *integer,
                  const char *suffix);

#endif
