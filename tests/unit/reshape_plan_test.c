// Symbolic reassociation and reshape plans, against every grouping of every pair of small shapes.
#include "shape/reshape_plan.h"
#include "size_cases.h"

enum { LONGEST = 4 };

// What the dims of a small shape are drawn from; the last two are symbols.
static const int64_t CONSTANTS[] = {0, 1, 2, 4};
enum { CONSTANT_KINDS = 4, KINDS = CONSTANT_KINDS + 2 };

// Shapes in order of rank. Returns false past the last.
static bool nth_shape(const World *world, uint32_t number, Size *sizes, SizeShape *shape) {
    uint32_t rank = 0;
    for (; number && rank < LONGEST; number = (number - 1) / KINDS) {
        uint32_t kind = (number - 1) % KINDS;
        sizes[rank++] = kind < CONSTANT_KINDS ? size_constant(CONSTANTS[kind])
                                              : world->symbols[kind - CONSTANT_KINDS];
    }
    *shape = (SizeShape){sizes, rank};
    return number == 0;
}

// Distinct primes tell any two different products of symbols apart.
static int64_t count_of(const World *world, SizeShape shape, uint32_t start, uint32_t end) {
    static const int64_t primes[SYMBOLS] = {5, 7, 11, 13};
    int64_t count = 1;
    for (uint32_t d = start; d < end; d++)
        count *= evaluate(world, shape.sizes[d], primes);
    return count;
}

static bool fits(const World *world, SizeShape expanded, SizeShape collapsed,
                 const Reassociation *groups, Expansions expansions) {
    if (collapsed.rank == 0)
        return groups->count == 0 && count_of(world, expanded, 0, expanded.rank) == 1;
    bool all = groups->count == collapsed.rank && groups->starts[0] == 0 &&
               groups->starts[groups->count] == expanded.rank;
    for (uint32_t g = 0; all && g < groups->count; g++) {
        uint32_t start = groups->starts[g];
        uint32_t end = groups->starts[g + 1];
        uint32_t dynamic = 0;
        for (uint32_t d = start; d < end; d++)
            dynamic += !size_is_static(expanded.sizes[d]);
        all = start < end && (dynamic < 2 || expansions == MULTI_DYNAMIC) &&
              count_of(world, expanded, start, end) == count_of(world, collapsed, g, g + 1);
    }
    return all;
}

static bool some_grouping_fits(const World *world, SizeShape expanded, SizeShape collapsed,
                               Expansions expansions) {
    for (DimSet starts = 0; starts <= all_dims(expanded.rank); starts++) {
        Reassociation groups = {0};
        for (uint32_t d = 0; d < expanded.rank; d++)
            if (has_dim(starts, d))
                groups.starts[groups.count++] = (uint8_t)d;
        groups.starts[groups.count] = (uint8_t)expanded.rank;
        if (fits(world, expanded, collapsed, &groups, expansions))
            return true;
    }
    return false;
}

static bool step_fits(const World *world, SizeShape from, SizeShape to, const Reassociation *groups,
                      Expansions expansions) {
    return from.rank > to.rank ? fits(world, from, to, groups, MULTI_DYNAMIC)
                               : from.rank < to.rank && fits(world, to, from, groups, expansions);
}

static void check_plan(World *world, SizeShape from, SizeShape to, Expansions expansions) {
    bool direct = from.rank >= to.rank ? some_grouping_fits(world, from, to, MULTI_DYNAMIC)
                                       : some_grouping_fits(world, to, from, expansions);
    ReshapePlan plan;
    if (!plan_reshape(world->algebra, from, to, expansions, &plan)) {
        SizeShape flat = {(Size[]){size_constant(count_of(world, to, 0, to.rank))}, 1};
        assert_false(direct || some_grouping_fits(world, to, flat, expansions));
        return;
    }
    assert_int_equal(plan.step_count, direct ? from.rank != to.rank : 2);
    SizeShape middle = plan.step_count == 2 ? (SizeShape){plan.middle, plan.middle_rank} : to;
    assert_true(plan.step_count < 1 || step_fits(world, from, middle, &plan.groups[0], expansions));
    assert_true(plan.step_count < 2 || step_fits(world, middle, to, &plan.groups[1], expansions));
}

static void plans_are_right_and_shortest(void **state) {
    World *world = *state;
    Size sizes[2][LONGEST];
    SizeShape from;
    SizeShape to;
    for (uint32_t i = 0; nth_shape(world, i, sizes[0], &from); i++) {
        int64_t count = count_of(world, from, 0, from.rank);
        for (uint32_t j = 0; nth_shape(world, j, sizes[1], &to); j++) {
            // Most pairs are empty, so only the shorter of those are tried.
            if (count != count_of(world, to, 0, to.rank) || (!count && from.rank + to.rank > 6))
                continue;
            check_plan(world, from, to, ONE_DYNAMIC);
            check_plan(world, from, to, MULTI_DYNAMIC);
        }
    }
}

static void expands_first_to_keep_one_dynamic_size_per_group(void **state) {
    World *world = *state;
    Size n = world->symbols[0];
    Size m = world->symbols[1];
    SizeShape from = {(Size[]){n, size_constant(6), m}, 3};
    SizeShape to = {(Size[]){{2, n.symbols}, {3, m.symbols}}, 2};
    ReshapePlan plan;
    assert_true(plan_reshape(world->algebra, from, to, ONE_DYNAMIC, &plan));
    assert_int_equal(plan.middle_rank, 4);
    check_plan(world, from, to, ONE_DYNAMIC);
}

static void groups_by_a_relation(void **state) {
    World *world = *state;
    const Size *s = world->symbols;
    SizeShape expanded = {(Size[]){s[0], s[1], size_constant(5)}, 3};
    SizeShape collapsed = {(Size[]){times(world, s[2], s[3]), size_constant(5)}, 2};
    Reassociation groups;
    assert_false(size_reassociate(world->algebra, expanded, collapsed, MULTI_DYNAMIC, &groups));
    size_learn_equal(world->algebra, times(world, s[0], s[1]), collapsed.sizes[0]);
    assert_true(size_reassociate(world->algebra, expanded, collapsed, MULTI_DYNAMIC, &groups));
    assert_int_equal(groups.starts[1], 2);
}

// Every way to place the unit dims is a dead end.
static void gives_up_on_the_highest_rank(void **state) {
    World *world = *state;
    Size sizes[2][MAX_RANK];
    for (uint32_t d = 0; d < MAX_RANK; d++)
        sizes[0][d] = sizes[1][d] = size_constant(1);
    sizes[0][MAX_RANK - 1] = sizes[1][MAX_RANK / 2 - 2] = size_constant(2);
    sizes[0][MAX_RANK - 2] = sizes[1][MAX_RANK / 2 - 1] = size_constant(3);
    SizeShape expanded = {sizes[0], MAX_RANK};
    SizeShape collapsed = {sizes[1], MAX_RANK / 2};
    Reassociation groups;
    assert_false(size_reassociate(world->algebra, expanded, collapsed, MULTI_DYNAMIC, &groups));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(plans_are_right_and_shortest),
        WORLD_TEST(expands_first_to_keep_one_dynamic_size_per_group),
        WORLD_TEST(groups_by_a_relation),
        WORLD_TEST(gives_up_on_the_highest_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
