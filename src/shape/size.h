// Symbolic sizes: a constant times a product of symbols, each an unknown integer that may be 0.
//
// The arithmetic is that of mathematics: nothing wraps, and a size may lie beyond 64 bits.
//
// Most equalities replace a symbol (n = 32 * q), and so show in the normal form. The others
// (a * b = 6 * q) are kept as relations, which only size_equal() sees through.
#ifndef PLEAT_SHAPE_SIZE_H
#define PLEAT_SHAPE_SIZE_H

#include "shape/range.h"
#include "shape/shape.h"
#include "support/arena.h"

// The symbols, their products and the equalities learnt about them.
typedef struct SizeAlgebra SizeAlgebra;

// An interned product of symbols. A symbol is a product of one. Dense, for side tables.
typedef enum { NO_SYMBOLS, LAST_MONOMIAL = INT32_MAX } Monomial;

// The most symbols in a product, counting repeats.
enum { MAX_DEGREE = MAX_RANK };

typedef struct {
    int64_t factor;   // Never DYNAMIC.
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

// A new symbol for any signed number of 64 bits.
Size size_symbol(SizeAlgebra *algebra);

// The symbols of a product in rising order, with repeats. They live as long as the algebra.
typedef struct {
    const Monomial *items;
    uint32_t count;
} SymbolList;

SymbolList size_symbols(const SizeAlgebra *algebra, Size size);

// Arithmetic

// The size in terms of all that has been learnt. Sizes in normal form stay so under the functions
// below, until the algebra learns more.
Size size_normal(SizeAlgebra *algebra, Size size);

// Returns false if the product overflows.
bool size_multiply(SizeAlgebra *algebra, Size a, Size b, Size *product);
bool size_product(SizeAlgebra *algebra, const Size *sizes, uint32_t count, Size *product);

// Finds `quotient` with a = b * quotient for all values of the symbols. Returns false if there is
// none, or if `b` is the constant 0.
bool size_divide(SizeAlgebra *algebra, Size a, Size b, Size *quotient);

// The greatest common divisor of the magnitudes.
int64_t size_gcd(int64_t a, int64_t b);

// Finds a + b * scale. A sum of unlike terms is a multiple of a symbol, the same one however the
// terms were grouped. Returns false on overflow.
bool size_add(SizeAlgebra *algebra, Size a, Size b, int64_t scale, Size *sum);

typedef struct {
    const Size *items;
    uint32_t count;
} TermList;

// What a symbol is the sum of; nothing if it is no sum. The terms need not be in normal form.
TermList size_terms(const SizeAlgebra *algebra, Monomial symbol);

// The symbol for any other function of two sizes in normal form, which the caller numbers.
Size size_apply(SizeAlgebra *algebra, uint32_t function, Size a, Size b);

// What a symbol stands for.
typedef struct {
    enum {
        SYMBOL_FREE,     // Also a product of several.
        SYMBOL_SUM,      // Of its operands.
        SYMBOL_QUOTIENT, // Of its two operands, which is exact. Learning makes such symbols.
        SYMBOL_APPLIED,  // From size_apply().
    } kind;
    uint32_t function;
    TermList operands; // They need not be in normal form.
} Definition;

Definition size_definition(const SizeAlgebra *algebra, Monomial symbol);

// A guess at its value, good enough to tell small from large.
static inline double size_estimate(Size size) {
    enum { TYPICAL_DYNAMIC_SIZE = 32 };
    return (double)size.factor * (size_is_static(size) ? 1 : TYPICAL_DYNAMIC_SIZE);
}

// Questions. None takes more than a fixed time, so each may miss what is true.

// Whether the two are equal for all values of the symbols that satisfy what was learnt.
bool size_equal(SizeAlgebra *algebra, Size a, Size b);

// The set of ways in which `a` may compare to `b`.
Order size_order(SizeAlgebra *algebra, Size a, Size b);

Range size_range(SizeAlgebra *algebra, Size size);

// Learning. A statement that can never hold teaches nothing.

// Returns false if it sees that this one never holds.
bool size_learn_equal(SizeAlgebra *algebra, Size a, Size b);
void size_learn_nonzero(SizeAlgebra *algebra, Size size);
void size_learn_range(SizeAlgebra *algebra, Size size, Range range);

// The sizes are not negative, and those that are not 0 multiply to at most `limit`.
void size_learn_limited(SizeAlgebra *algebra, const Size *sizes, uint32_t rank, int64_t limit);

// Takes one of the symbols that learning has replaced since the last call; NO_SYMBOLS at the end.
Monomial size_take_replaced(SizeAlgebra *algebra);

typedef struct {
    uint32_t changes, products;
} SizeMark;

SizeMark size_mark(const SizeAlgebra *algebra);

// Whether what was learnt since the mark may have made sizes equal that are older than it.
bool size_has_equated(const SizeAlgebra *algebra, SizeMark mark);

// Forgets what was learnt since the mark. Symbols stay valid.
void size_forget(SizeAlgebra *algebra, SizeMark mark);

#endif
