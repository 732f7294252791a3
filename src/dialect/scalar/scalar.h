// What the scalar ops of arith, math, index and complex compute. The meanings stand in scalar.def.
//
// Resolve an op once, then run it on each element. An index is 64 bits wide. Fast-math flags only
// permit other results, so they are ignored.
#ifndef PLEAT_DIALECT_SCALAR_SCALAR_H
#define PLEAT_DIALECT_SCALAR_SCALAR_H

#include "dialect/ops.h"
#include "ir/op.h"

// The bits of an integer or float, zero-extended; of a complex number, those of its two parts.
typedef struct {
    uint64_t bits;
    uint64_t imaginary; // 0 unless the type is complex.
} Scalar;

enum { MAX_SCALAR_OPERANDS = 3, MAX_SCALAR_RESULTS = 2 };

typedef enum {
    SCALAR_DEFINED,
    SCALAR_POISON,    // The op may run but its results mean nothing, as for a shift by the width.
    SCALAR_UNDEFINED, // The op must not run, as for a division by zero.
} ScalarStatus;

typedef struct ScalarOp ScalarOp;

// Sets every result, to zero unless it is defined. `results` does not overlap `operands`.
typedef ScalarStatus ScalarFunction(const ScalarOp *op, const Scalar *operands, Scalar *results);

// Runs an op of one result on `count` elements. Returns whether every result is defined.
typedef bool ScalarLoop(const ScalarOp *op, const Scalar *const *operands, Scalar *results,
                        size_t count);

// An integer or float type, or that of a complex type's parts.
typedef struct {
    uint32_t width;
    FloatFormat format; // Of a float.
} ScalarType;

struct ScalarOp {
    ScalarFunction *run;
    ScalarLoop *loop; // NULL but for integer and float arithmetic.
    ScalarType operands[MAX_SCALAR_OPERANDS], result;
    uint32_t mode; // The op's predicate, overflow flags, exactness or rounding mode.
    uint32_t kind; // An OpKind.
    bool takes_indices, gives_index;
};

// Whether a Scalar can hold a value of this type.
bool scalar_type_fits(const Type *type);

// Finds the meaning of a verified op; on vectors and tensors, its meaning for each element. Returns
// false if it is a constant or no scalar op, or if one of its element types does not fit.
bool scalar_resolve(const Op *op, ScalarOp *resolved);

// The `mode` of a verified scalar op.
uint32_t scalar_mode(const Op *op);

// The meaning of an op of this kind with no flags set, whose operands share one type. Both fit.
ScalarOp scalar_of_kind(unsigned kind, const Type *operand, const Type *result);

// No operand is poison. One that is makes the results poison, except that a divisor makes the op
// undefined and that arith.select ignores the operand that it does not choose.
static inline ScalarStatus scalar_run(const ScalarOp *op, const Scalar *operands, Scalar *results) {
    return op->run(op, operands, results);
}

// Runs an op at compile time. Returns false if it must be left for run time: if it is poison or
// undefined, or if targets differ in what it gives.
bool scalar_fold(const ScalarOp *op, const Scalar *operands, Scalar *results);

// Whether ops of this kind divide integers, and so are undefined for some second operands.
bool scalar_is_division(unsigned kind);

// Reads an integer, a float, or the pair of a complex.constant. Returns false for any other
// attribute, and if the type does not fit.
bool scalar_from_attr(const Attr *attr, Scalar *scalar);

// The inverse, for a type that fits.
const Attr *scalar_to_attr(Context *ctx, const Type *type, Scalar scalar);

// The low `width` bits, for a width of at most 64.
static inline uint64_t wrap_to_width(uint64_t bits, uint32_t width) {
    return width < 64 ? bits & (((uint64_t)1 << width) - 1) : bits;
}

// Zero-extended bits of this width, read as a signed number.
static inline int64_t sign_extend(uint64_t bits, uint32_t width) {
    uint64_t sign = width ? (uint64_t)1 << (width - 1) : 0;
    return (int64_t)((bits ^ sign) - sign);
}

#endif
