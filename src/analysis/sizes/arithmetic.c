// The functions that integer ops compute, on sizes and on ranges, and what wrapping does to them.
#include "analysis/sizes/state.h"

static bool is_nonnegative(Sizes *sizes, Size size) {
    return size_range(sizes->algebra, size).least >= 0;
}

bool add_sizes(Sizes *sizes, Size a, Size b, int64_t scale, Size *sum) {
    if (!size_add(sizes->algebra, a, b, scale, sum))
        return false;
    if (size_terms(sizes->algebra, sum->symbols).count)
        add_source(sizes, (SizeSource){.size = {1, sum->symbols}});
    return true;
}

static Range apply_to_ranges(SizeFunction function, Range a, Range b) {
    switch (function) {
    case ADD:
        return range_add(a, b);
    case SUBTRACT:
        return range_add(a, range_multiply(b, range_exactly(-1)));
    case MULTIPLY:
        return range_multiply(a, b);
    case MINIMUM:
        return range_minimum(a, b);
    case MAXIMUM:
        return range_maximum(a, b);
    case REMAINDER:
        return range_remainder(a, b);
    case MODULO:
        return range_meet(range_remainder(a, b), b.least >= 0 ? RANGE_OF_SIZES : RANGE_ANY);
    default:
        return range_divide(a, b, function == DIVIDE_UP);
    }
}

// The symbol for a function that does not simplify.
static Size symbol_for(Sizes *sizes, SizeFunction function, Size a, Size b) {
    SizeAlgebra *algebra = sizes->algebra;
    Size symbol = size_apply(algebra, function, a, b);
    size_learn_range(algebra, symbol,
                     apply_to_ranges(function, size_range(algebra, a), size_range(algebra, b)));
    return symbol;
}

// A division or remainder. Where it runs, its divisor is not 0; where it is exact, rounding does
// not matter; and where no operand is negative, all the ways to round toward 0 are one.
static Size divide(Sizes *sizes, SizeFunction function, Size a, Size b) {
    size_learn_nonzero(sizes->algebra, b);
    bool is_remainder = function == REMAINDER || function == MODULO;
    Size quotient;
    if (size_divide(sizes->algebra, a, b, &quotient))
        return is_remainder ? size_constant(0) : quotient;
    if (b.factor == 0 || !is_nonnegative(sizes, a) || !is_nonnegative(sizes, b))
        return symbol_for(sizes, function, a, b);
    bool rounds_up = function == DIVIDE_UP;
    if (size_is_static(a) && size_is_static(b))
        return size_constant(is_remainder ? a.factor % b.factor : a.factor / b.factor + rounds_up);
    if (is_remainder)
        return symbol_for(sizes, REMAINDER, a, b);
    int64_t common = size_gcd(a.factor, b.factor); // 4 * n / 8 is n / 2.
    a.factor /= common;
    b.factor /= common;
    return symbol_for(sizes, rounds_up ? DIVIDE_UP : DIVIDE, a, b);
}

static Size choose_extreme(Sizes *sizes, SizeFunction function, Size a, Size b) {
    Order order = size_order(sizes->algebra, a, b);
    if (!(order & ORDER_GREATER))
        return function == MINIMUM ? a : b;
    if (!(order & ORDER_LESS))
        return function == MINIMUM ? b : a;
    // The last tile of 4 * n rows, min(8, 4 * n - 8 * i), is whole rows too.
    Size common = size_constant(size_gcd(a.factor, b.factor));
    if (common.factor < 2)
        return symbol_for(sizes, function, a, b);
    a.factor /= common.factor;
    b.factor /= common.factor;
    return apply_to_sizes(sizes, MULTIPLY, symbol_for(sizes, function, a, b), common);
}

Size apply_to_sizes(Sizes *sizes, SizeFunction function, Size a, Size b) {
    a = size_normal(sizes->algebra, a);
    b = size_normal(sizes->algebra, b);
    Size result;
    if (function == MINIMUM || function == MAXIMUM)
        return choose_extreme(sizes, function, a, b);
    if (function >= DIVIDE)
        return divide(sizes, function, a, b);
    bool fits = function == MULTIPLY ? size_multiply(sizes->algebra, a, b, &result)
                                     : add_sizes(sizes, a, b, function == ADD ? 1 : -1, &result);
    return fits ? result : symbol_for(sizes, function, a, b);
}

// The low bits of a size, as a signed number. Wrapping keeps factors of 2, and no others: the low
// 64 bits of 12 * n are 4 times the low 62 bits of 3 * n.
static Size wrapped(Sizes *sizes, Size size, uint32_t width) {
    uint32_t zeros = size.factor ? (uint32_t)__builtin_ctzll((uint64_t)size.factor) : width;
    if (zeros >= width)
        return size_constant(0);
    Size scale = size_constant(INT64_C(1) << zeros);
    size.factor /= scale.factor;
    Size rest = size_apply(sizes->algebra, WRAP, size, size_constant(width - zeros));
    size_learn_range(sizes->algebra, rest, range_of_width(width - zeros));
    return apply_to_sizes(sizes, MULTIPLY, rest, scale);
}

Integer fit_to_width(Sizes *sizes, Integer exact, uint32_t width, bool cannot_wrap) {
    Range limits = range_of_width(width);
    if (cannot_wrap || range_is_within(exact.range, limits) ||
        range_is_within(size_range(sizes->algebra, exact.size), limits))
        return integer_exactly(exact.size, range_meet(limits, exact.range));
    return (Integer){wrapped(sizes, exact.size, width), exact.size, limits};
}

Integer apply_to_integers(Sizes *sizes, SizeFunction function, Integer a, Integer b) {
    return integer_exactly(apply_to_sizes(sizes, function, a.size, b.size),
                           apply_to_ranges(function, a.range, b.range));
}

// Two numbers with the same low bits are equal if they lie less than 2^width apart. So n + m
// has not wrapped if n and m are dims, and the sum is not negative.
void learn_unwrapped(Sizes *sizes, Integer integer, Range range, uint32_t width) {
    if (size_same(integer.size, integer.unwrapped))
        return;
    range = range_meet(range_of_width(width), range);
    Bound modulus = (Bound)1 << width;
    Range near = {range.most - modulus + 1, range.least + modulus - 1};
    if (range_is_within(size_range(sizes->algebra, integer.unwrapped), near))
        learn_equal(sizes, integer.size, integer.unwrapped);
}
