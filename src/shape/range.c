#include "shape/range.h"

#include "support/int128.h"

static Bound lesser(Bound a, Bound b) {
    return a < b ? a : b;
}

static Bound greater(Bound a, Bound b) {
    return a > b ? a : b;
}

static Bound saturated(Bound bound) {
    return greater(-UNBOUNDED, lesser(bound, UNBOUNDED));
}

static Bound magnitude(Range range) {
    return greater(-range.least, range.most);
}

Range range_meet(Range a, Range b) {
    Range both = {greater(a.least, b.least), lesser(a.most, b.most)};
    return both.least <= both.most ? both : a;
}

Range range_join(Range a, Range b) {
    return (Range){lesser(a.least, b.least), greater(a.most, b.most)};
}

Range range_add(Range a, Range b) {
    return (Range){lesser(a.least, b.least) == -UNBOUNDED ? -UNBOUNDED
                                                          : saturated(a.least + b.least),
                   greater(a.most, b.most) == UNBOUNDED ? UNBOUNDED : saturated(a.most + b.most)};
}

static Range product_of_ends(Bound a, Bound b) {
    __int128 product;
    if (product_overflows_128(a, b, &product))
        product = (a < 0) == (b < 0) ? UNBOUNDED : -UNBOUNDED;
    return (Range){saturated(product), saturated(product)};
}

Range range_multiply(Range a, Range b) {
    Range like_ends =
        range_join(product_of_ends(a.least, b.least), product_of_ends(a.most, b.most));
    if (a.least >= 0 && b.least >= 0)
        return like_ends;
    return range_join(
        like_ends, range_join(product_of_ends(a.least, b.most), product_of_ends(a.most, b.least)));
}

Range range_minimum(Range a, Range b) {
    return (Range){lesser(a.least, b.least), lesser(a.most, b.most)};
}

Range range_maximum(Range a, Range b) {
    return (Range){greater(a.least, b.least), greater(a.most, b.most)};
}

// Of a magnitude and a positive divisor.
static Bound largest_quotient(Bound dividend, Bound divisor, bool rounds_up) {
    return dividend == UNBOUNDED ? UNBOUNDED : (dividend + (rounds_up ? divisor - 1 : 0)) / divisor;
}

Range range_divide(Range a, Range b, bool rounds_up) {
    if (b.least < 0 || b.most == 0)
        return (Range){-magnitude(a), magnitude(a)};
    Bound smallest = greater(b.least, 1);
    return (Range){a.least < 0           ? -largest_quotient(-a.least, smallest, true)
                   : b.most == UNBOUNDED ? 0
                                         : a.least / b.most,
                   a.most < 0 ? 0 : largest_quotient(a.most, smallest, rounds_up)};
}

Range range_remainder(Range a, Range b) {
    Bound most = magnitude(b) == UNBOUNDED ? UNBOUNDED : greater(magnitude(b) - 1, 0);
    return a.least >= 0 && b.least >= 0 ? (Range){0, lesser(a.most, most)} : (Range){-most, most};
}

Order range_order(Range a, Range b) {
    Range excess = range_add(a, (Range){-b.most, -b.least});
    return (excess.least < 0 ? ORDER_LESS : 0) | (excess.most > 0 ? ORDER_GREATER : 0) |
           (range_excludes_zero(excess) ? 0 : ORDER_EQUAL);
}

Range range_where(Order order, Range other) {
    Range offset = {order & ORDER_LESS    ? -UNBOUNDED
                    : order & ORDER_EQUAL ? 0
                                          : 1,
                    order & ORDER_GREATER ? UNBOUNDED
                    : order & ORDER_EQUAL ? 0
                                          : -1};
    return range_add(other, offset);
}
