// Intervals of integers, wide enough to show that a result leaves 64 bits.
//
// Each operation gives a range that holds its result for all numbers in the ranges of its operands.
#ifndef PLEAT_SHAPE_RANGE_H
#define PLEAT_SHAPE_RANGE_H

#include "support/order.h"

#include <stdbool.h>
#include <stdint.h>

// Aligned as arenas align.
typedef __int128 Bound __attribute__((aligned(8)));

// As the upper end of a range, or negated as the lower, it stands for no end.
#define UNBOUNDED ((Bound)1 << 100)

typedef struct {
    Bound least, most; // Both belong to it.
} Range;

#define RANGE_ANY ((Range){-UNBOUNDED, UNBOUNDED})
#define RANGE_OF_SIZES ((Range){0, INT64_MAX})

static inline Range range_exactly(int64_t value) {
    return (Range){value, value};
}

// The signed numbers of 1 to 64 bits.
static inline Range range_of_width(uint32_t width) {
    Bound half = (Bound)1 << (width - 1);
    return (Range){-half, half - 1};
}

static inline bool range_is_within(Range inner, Range outer) {
    return inner.least >= outer.least && inner.most <= outer.most;
}

static inline bool range_excludes_zero(Range range) {
    return range.least > 0 || range.most < 0;
}

// What two ranges that both hold a number tell together. If they contradict each other, as they may
// in code that never runs, it is the first.
Range range_meet(Range a, Range b);

// Holds both.
Range range_join(Range a, Range b);

Range range_add(Range a, Range b);
Range range_multiply(Range a, Range b);
Range range_minimum(Range a, Range b);
Range range_maximum(Range a, Range b);

// These leave out the divisor 0. A quotient is rounded up, or else down or toward 0. A remainder is
// what any of these leaves, except that of a positive divisor it is negative only if `a` may be.
Range range_divide(Range a, Range b, bool rounds_up);
Range range_remainder(Range a, Range b);

// The ways in which a number of `a` may compare to one of `b`.
Order range_order(Range a, Range b);

// The numbers that compare to some number of `other` in one of these ways.
Range range_where(Order order, Range other);

#endif
