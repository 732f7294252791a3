// The algebra of symbolic sizes, against every small assignment of numbers to its symbols.
#include "size_cases.h"

enum { PROGRAMS = 1500, QUESTIONS = 12, MAX_EQUATIONS = 3 };

typedef struct {
    Size sides[MAX_EQUATIONS][2];
    uint32_t count;
    Size nonzero;
} Premises;

static bool satisfies(const World *world, const Premises *premises, const int64_t *numbers) {
    bool all = evaluate(world, premises->nonzero, numbers) != 0;
    for (uint32_t i = 0; all && i < premises->count; i++)
        all = evaluate(world, premises->sides[i][0], numbers) ==
              evaluate(world, premises->sides[i][1], numbers);
    return all;
}

static bool always_equal(const World *world, const Premises *premises, Size a, Size b) {
    int64_t numbers[SYMBOLS] = {0};
    do {
        if (satisfies(world, premises, numbers) &&
            evaluate(world, a, numbers) != evaluate(world, b, numbers))
            return false;
    } while (next_assignment(numbers));
    return true;
}

static void proves_only_what_holds(void **state) {
    World *world = *state;
    SizeAlgebra *algebra = world->algebra;
    uint32_t proved = 0;
    for (uint32_t program = 0; program < PROGRAMS; program++) {
        Premises premises = {.count = 1 + draw(world, MAX_EQUATIONS)};
        Size questions[QUESTIONS][2];
        for (uint32_t i = 0; i < premises.count * 2; i++)
            premises.sides[i / 2][i % 2] = draw_size(world);
        premises.nonzero = draw(world, 2) ? world->symbols[0] : size_constant(1);
        for (uint32_t i = 0; i < QUESTIONS * 2; i++)
            questions[i / 2][i % 2] = draw_size(world);

        SizeMark mark = size_mark(algebra);
        size_learn_nonzero(algebra, premises.nonzero);
        for (uint32_t i = 0; i < premises.count; i++)
            size_learn_equal(algebra, premises.sides[i][0], premises.sides[i][1]);
        for (uint32_t i = 0; i < QUESTIONS; i++) {
            if (!size_equal(algebra, questions[i][0], questions[i][1]))
                continue;
            proved += !size_same(questions[i][0], questions[i][1]);
            assert_true(always_equal(world, &premises, questions[i][0], questions[i][1]));
        }
        size_forget(algebra, mark);
    }
    assert_true(proved > PROGRAMS / 2);
}

static void proves_every_multiple_of_what_it_learnt(void **state) {
    World *world = *state;
    for (uint32_t program = 0; program < PROGRAMS; program++) {
        Size a = draw_size(world);
        Size b = draw_size(world);
        Size scale = draw_size(world);
        if (size_is_static(a) || size_is_static(b))
            continue;
        Size scaled_a = times(world, a, scale);
        Size scaled_b = times(world, b, scale);
        SizeMark mark = size_mark(world->algebra);
        size_learn_equal(world->algebra, a, b);
        assert_true(size_equal(world->algebra, scaled_a, scaled_b));
        size_forget(world->algebra, mark);
        assert_int_equal(size_equal(world->algebra, a, b), size_same(a, b));
    }
}

static void cancels_only_what_is_not_zero(void **state) {
    World *world = *state;
    const Size *s = world->symbols;
    size_learn_equal(world->algebra, times(world, s[0], s[1]), times(world, s[0], s[2]));
    assert_false(size_equal(world->algebra, s[1], s[2]));
    size_learn_nonzero(world->algebra, s[0]);
    assert_true(size_equal(world->algebra, s[1], s[2]));
}

static void divides_exactly_when_there_is_a_quotient(void **state) {
    World *world = *state;
    for (uint32_t i = 0; i < PROGRAMS; i++) {
        Size a = draw_size(world);
        Size b = draw_size(world);
        Size quotient;
        if (size_divide(world->algebra, a, b, &quotient))
            assert_true(size_same(times(world, b, quotient), a));
        assert_int_equal(size_divide(world->algebra, times(world, a, b), b, &quotient),
                         b.factor != 0);
        assert_true(b.factor == 0 || size_same(quotient, a));
    }
}

static Size plus(World *world, Size a, Size b, int64_t scale) {
    Size sum;
    assert_true(size_add(world->algebra, a, b, scale, &sum));
    return sum;
}

static void sums_do_not_depend_on_grouping(void **state) {
    World *world = *state;
    for (uint32_t i = 0; i < PROGRAMS; i++) {
        Size a = draw_size(world);
        Size b = draw_size(world);
        Size c = draw_size(world);
        Size sum = plus(world, plus(world, a, b, 1), c, 1);
        assert_true(size_same(sum, plus(world, b, plus(world, c, a, 1), 1)));
        assert_true(size_same(plus(world, sum, plus(world, a, c, 1), -1), b));
        assert_true(size_same(plus(world, sum, sum, 1), times(world, sum, size_constant(2))));
    }
}

static void orders_cover_every_outcome(void **state) {
    World *world = *state;
    assert_int_equal(size_order(world->algebra, world->symbols[0], size_constant(-1)), ORDER_ANY);
    for (uint32_t i = 0; i < SYMBOLS; i++)
        size_learn_range(world->algebra, world->symbols[i], RANGE_OF_SIZES);
    assert_int_equal(size_order(world->algebra, world->symbols[0], size_constant(-1)),
                     ORDER_GREATER);
    for (uint32_t i = 0; i < PROGRAMS / 10; i++) {
        Size terms[] = {draw_size(world), draw_size(world), draw_size(world)};
        Order order = size_order(world->algebra, plus(world, terms[0], terms[1], 1), terms[2]);
        int64_t numbers[SYMBOLS] = {0};
        do {
            int64_t excess = evaluate(world, terms[0], numbers) +
                             evaluate(world, terms[1], numbers) -
                             evaluate(world, terms[2], numbers);
            assert_true(order & (excess < 0 ? ORDER_LESS : excess ? ORDER_GREATER : ORDER_EQUAL));
        } while (next_assignment(numbers));
    }
}

static void learns_nothing_from_what_never_holds(void **state) {
    World *world = *state;
    size_learn_range(world->algebra, world->symbols[0], RANGE_OF_SIZES);
    Size positive = plus(world, world->symbols[0], size_constant(1), 1);
    size_learn_equal(world->algebra, positive, times(world, positive, size_constant(2)));
    assert_true(size_same(size_normal(world->algebra, positive), positive));
}

static void reports_overflow(void **state) {
    World *world = *state;
    Size huge = {INT64_C(1) << 62, world->symbols[0].symbols};
    Size result;
    assert_false(size_multiply(world->algebra, huge, size_constant(2), &result));
    assert_false(size_multiply(world->algebra, huge, size_constant(-2), &result));
    assert_false(size_add(world->algebra, huge, huge, 1, &result));
    Size power = world->symbols[0];
    for (uint32_t degree = 1; degree < MAX_DEGREE; degree++)
        power = times(world, power, world->symbols[0]);
    assert_false(size_multiply(world->algebra, power, world->symbols[0], &result));
}

static int64_t product_of_nonzero(const World *world, const Size *sizes, const int64_t *numbers) {
    int64_t first = evaluate(world, sizes[0], numbers);
    int64_t second = evaluate(world, sizes[1], numbers);
    return (first ? first : 1) * (second ? second : 1);
}

static void ranges_hold_every_value(void **state) {
    World *world = *state;
    uint32_t bounded = 0;
    for (uint32_t program = 0; program < PROGRAMS / 3; program++) {
        Size shape[] = {draw_size(world), draw_size(world)};
        Size tested = draw_size(world);
        Size asked = draw_size(world);
        int64_t limit = 1 + draw(world, 40);
        Range allowed = {draw(world, 3), 3 + draw(world, 12)};

        SizeMark mark = size_mark(world->algebra);
        size_learn_limited(world->algebra, shape, 2, limit);
        size_learn_range(world->algebra, tested, allowed);
        Range range = size_range(world->algebra, asked);
        bounded += !size_is_static(asked) && range.most < INT32_MAX;
        int64_t numbers[SYMBOLS] = {0};
        do {
            if (product_of_nonzero(world, shape, numbers) <= limit &&
                range_is_within(range_exactly(evaluate(world, tested, numbers)), allowed))
                assert_true(range_is_within(range_exactly(evaluate(world, asked, numbers)), range));
        } while (next_assignment(numbers));
        size_forget(world->algebra, mark);
    }
    assert_true(bounded > 20);
}

static void equates_a_long_chain_in_any_order(void **state) {
    enum { LENGTH = 5000 };
    World *world = *state;
    static Size chain[LENGTH];
    for (uint32_t i = 0; i < LENGTH; i++)
        chain[i] = size_symbol(world->algebra);
    for (uint32_t i = LENGTH - 1; i > 0; i--)
        size_learn_equal(world->algebra, chain[i], chain[i - 1]);
    assert_true(size_equal(world->algebra, chain[0], chain[LENGTH - 1]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(proves_only_what_holds),
        WORLD_TEST(proves_every_multiple_of_what_it_learnt),
        WORLD_TEST(cancels_only_what_is_not_zero),
        WORLD_TEST(divides_exactly_when_there_is_a_quotient),
        WORLD_TEST(sums_do_not_depend_on_grouping),
        WORLD_TEST(orders_cover_every_outcome),
        WORLD_TEST(learns_nothing_from_what_never_holds),
        WORLD_TEST(reports_overflow),
        WORLD_TEST(ranges_hold_every_value),
        WORLD_TEST(equates_a_long_chain_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
