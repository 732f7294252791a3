// Interval arithmetic, against every pair of numbers in every pair of small ranges.
#include "shape/range.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { REACH = 5 };

static bool holds(Range range, Bound number) {
    return range.least <= number && number <= range.most;
}

static Order order_of(int64_t x, int64_t y) {
    return x < y ? ORDER_LESS : x > y ? ORDER_GREATER : ORDER_EQUAL;
}

static void check_division(Range a, Range b, int64_t x, int64_t y) {
    bool is_inexact = x % y != 0;
    bool is_negative = (x < 0) != (y < 0);
    int64_t down = x / y - (is_inexact && is_negative);
    assert_true(holds(range_divide(a, b, false), x / y));
    assert_true(holds(range_divide(a, b, false), down));
    assert_true(holds(range_divide(a, b, true), down + is_inexact));
    assert_true(holds(range_remainder(a, b), x % y));
    assert_true(holds(range_remainder(a, b), x - down * y));
}

static void check_numbers(Range a, Range b, int64_t x, int64_t y) {
    assert_true(holds(range_add(a, b), x + y));
    assert_true(holds(range_multiply(a, b), (Bound)x * y));
    assert_true(holds(range_minimum(a, b), x < y ? x : y));
    assert_true(holds(range_maximum(a, b), x > y ? x : y));
    assert_true(holds(range_join(a, b), x) && holds(range_join(a, b), y));
    assert_true(x != y || holds(range_meet(a, b), x));
    for (Order order = ORDER_EQUAL; order <= ORDER_ANY; order++)
        assert_true(!(order & order_of(x, y)) || holds(range_where(order, b), x));
    if (y)
        check_division(a, b, x, y);
}

static void check_ranges(Range a, Range b) {
    Order seen = 0;
    for (int64_t x = (int64_t)a.least; x <= a.most; x++) {
        for (int64_t y = (int64_t)b.least; y <= b.most; y++) {
            check_numbers(a, b, x, y);
            check_numbers((Range){a.least, UNBOUNDED}, (Range){-UNBOUNDED, b.most}, x, y);
            seen |= order_of(x, y);
        }
    }
    assert_int_equal(range_order(a, b), seen);
}

static void holds_every_result(void **state) {
    (void)state;
    for (Range a = {-REACH, 0}; a.least <= REACH; a.least++)
        for (a.most = a.least; a.most <= REACH; a.most++)
            for (Range b = {-REACH, 0}; b.least <= REACH; b.least++)
                for (b.most = b.least; b.most <= REACH; b.most++)
                    check_ranges(a, b);
}

static void shows_what_leaves_64_bits(void **state) {
    (void)state;
    Range word = range_of_width(64);
    Range half = range_of_width(32);
    assert_true(range_is_within(range_multiply(half, half), word));
    assert_false(range_is_within(range_add(RANGE_OF_SIZES, range_exactly(1)), word));
    assert_false(range_is_within(range_divide(word, range_exactly(-1), false), word));
    Range square = range_multiply(word, word);
    Range fourth = range_multiply(square, square);
    assert_true(fourth.least == -UNBOUNDED && fourth.most == UNBOUNDED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_every_result),
        cmocka_unit_test(shows_what_leaves_64_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
