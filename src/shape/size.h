// Symbolic sizes: a constant times a product of symbols, each an unknown number that may be 0.
#ifndef PLEAT_SHAPE_SIZE_H
#define PLEAT_SHAPE_SIZE_H

#include "shape/shape.h"
#include "support/arena.h"

// The symbols, their products and the equalities learnt about them.
typedef struct SizeAlgebra SizeAlgebra;

// An interned product of symbols.
typedef enum { NO_SYMBOLS, LAST_MONOMIAL = INT32_MAX } Monomial;

typedef struct {
    int64_t factor;
    Monomial symbols; // NO_SYMBOLS whenever `factor` is 0.
} Size;

static inline Size size_constant(int64_t value) {
    return (Size){value, NO_SYMBOLS};
}

static inline bool size_is_static(Size size) {
    return size.symbols == NO_SYMBOLS;
}

static inline bool size_is(Size size, int64_t value) {
    return size_is_static(size) && size.factor == value;
}

// The size as a type states it.
static inline int64_t size_in_type(Size size) {
    return size_is_static(size) ? size.factor : DYNAMIC;
}

// Whether two sizes in normal form are certainly equal.
static inline bool size_same(Size a, Size b) {
    return a.factor == b.factor && a.symbols == b.symbols;
}

SizeAlgebra *size_algebra_new(Arena *arena);

// The size in terms of all that has been learnt. Sizes in normal form stay so under the functions
// below, until the algebra learns more.
Size size_normal(SizeAlgebra *algebra, Size size);

// Returns false if the product overflows.
bool size_multiply(SizeAlgebra *algebra, Size a, Size b, Size *product);

// Finds `quotient` with a = b * quotient for all values of the symbols. Returns false if there is
// none, or if `b` is the constant 0.
bool size_divide(SizeAlgebra *algebra, Size a, Size b, Size *quotient);

#endif
