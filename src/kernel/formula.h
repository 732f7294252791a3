// The numbers of a compiled program: sizes, strides, addresses and the integers that decide them.
//
// Each is a Size, whose symbols are variables of the host code or functions of other Sizes. So a
// program for known sizes is the same program with constants in place of some variables. A symbol
// also has a typical value, for which the kernels are tuned.
#ifndef PLEAT_KERNEL_FORMULA_H
#define PLEAT_KERNEL_FORMULA_H

#include "ir/op.h"
#include "kernel/instructions.h"
#include "shape/size.h"

typedef struct {
    int64_t value;
    bool is_set;
} Typical;

typedef struct {
    Context *ctx;
    Arena *arena;
    SizeAlgebra *algebra;
    const Op *op;            // Takes the blame if a constant overflows.
    bool has_overflowed;     // That is the failure that is being raised.
    ARRAY(Typical) typicals; // By monomial.
} Formulas;

Formulas formulas_new(Context *ctx, Arena *arena);

// A new symbol that stands for nothing else.
Size formula_unknown(Formulas *f, Range range, int64_t typical);

// Raises the failure of a size that overflows, unless it fits.
void require_fit(Formulas *f, bool fits);

// These do not wrap.
Size formula_add(Formulas *f, Size a, Size b);
Size formula_subtract(Formulas *f, Size a, Size b);
Size formula_multiply(Formulas *f, Size a, Size b);
Size formula_product(Formulas *f, const Size *sizes, uint32_t count);

static inline Size formula_scale(Formulas *f, Size a, int64_t factor) {
    return formula_multiply(f, a, size_constant(factor));
}

static inline Size formula_shift(Formulas *f, Size a, int64_t term) {
    return formula_add(f, a, size_constant(term));
}

// What an instruction up to HOST_LOAD makes of two numbers, simplified by all that is known. A
// divisor is not 0.
Size formula_apply(Formulas *f, HostOp op, Size a, Size b);

static inline Size formula_divide_up(Formulas *f, Size a, int64_t divisor) {
    return formula_apply(f, HOST_DIVIDE_UP, a, size_constant(divisor));
}

// A condition is 0 or 1.
Size formula_select(Formulas *f, Size condition, Size if_true, Size if_false);

static inline Size formula_not(Formulas *f, Size condition) {
    return formula_subtract(f, size_constant(1), condition);
}

static inline Size formula_at_most(Formulas *f, Size a, Size b) {
    return formula_not(f, formula_apply(f, HOST_LESS, b, a));
}

// Whether one of these sizes is 0.
Size formula_any_zero(Formulas *f, const Size *sizes, uint32_t count);

static inline Size formula_normal(const Formulas *f, Size a) {
    return size_normal(f->algebra, a);
}

static inline bool formula_is_natural(const Formulas *f, Size a) {
    return size_range(f->algebra, a).least >= 0;
}

// Learns what follows if a condition is, or is not, true.
void formula_assume(Formulas *f, Size condition, bool holds);

int64_t typical_of_symbols(Formulas *f, Size a);

static inline int64_t formula_typical(Formulas *f, Size a) {
    return size_is_static(a) ? a.factor : typical_of_symbols(f, a);
}

// As people read it, such as "3*s1*(s2 + 1)".
const char *formula_text(const Formulas *f, Size a);

// The name of an op in such a text.
const char *host_op_name(HostOp op);

#endif
