// pleat_reassociate() against trying every grouping.
#include "small_shapes.h"

#include <string.h>

static bool makes(const int64_t *expanded, const Reassociation *groups, const int64_t *collapsed) {
    for (uint32_t group = 0; group < groups->count; group++) {
        int64_t size = 1;
        for (uint32_t dim = groups->starts[group]; dim < groups->starts[group + 1]; dim++)
            size = size == DYNAMIC || expanded[dim] == DYNAMIC ? DYNAMIC : size * expanded[dim];
        if (size != collapsed[group])
            return false;
    }
    return true;
}

// The group of each dim that is not 1, as the digits of a number.
static int64_t placement(const int64_t *expanded, const Reassociation *groups) {
    int64_t digits = 0;
    for (uint32_t group = 0; group < groups->count; group++)
        for (uint32_t dim = groups->starts[group]; dim < groups->starts[group + 1]; dim++)
            digits = expanded[dim] == 1 ? digits : digits * SMALL_RANK + group;
    return digits;
}

static void check_pair(const Tuple *expanded, const Tuple *collapsed) {
    Reassociation groups, other, reversed;
    PleatShapeStatus status = pleat_reassociate(expanded->items, expanded->rank, collapsed->items,
                                                collapsed->rank, &groups, &other);
    assert_int_equal(status, pleat_reassociate(collapsed->items, collapsed->rank, expanded->items,
                                               expanded->rank, &reversed, NULL));
    bool found = false, differ = false;
    for (DimSet cuts = 0; cuts < dim_bit(expanded->rank - 1); cuts++) {
        if (count_dims(cuts) + 1 != collapsed->rank)
            continue;
        Reassociation tried = groups_cut_after(cuts, expanded->rank);
        if (!makes(expanded->items, &tried, collapsed->items))
            continue;
        assert_int_not_equal(status, PLEAT_SHAPE_NO_GROUPING);
        found |= memcmp(&tried, &groups, sizeof tried) == 0;
        differ |= placement(expanded->items, &tried) != placement(expanded->items, &groups);
        for (uint32_t cut = 0; cut <= tried.count; cut++) {
            assert_true(groups.starts[cut] <= tried.starts[cut]);
            assert_true(status == PLEAT_SHAPE_OK || tried.starts[cut] <= other.starts[cut]);
        }
    }
    assert_int_equal(status, !found   ? PLEAT_SHAPE_NO_GROUPING
                             : differ ? PLEAT_SHAPE_AMBIGUOUS
                                      : PLEAT_SHAPE_OK);
    if (found)
        assert_memory_equal(&groups, &reversed, sizeof groups);
    if (differ) {
        assert_true(makes(expanded->items, &other, collapsed->items));
        assert_int_not_equal(placement(expanded->items, &other),
                             placement(expanded->items, &groups));
    }
}

static void agrees_with_brute_force(void **state) {
    (void)state;
    const int64_t expanded_sizes[] = {0, 1, 2, 3, DYNAMIC},
                  collapsed_sizes[] = {0, 1, 2, 4, 6, DYNAMIC};
    FOR_TUPLES (expanded, expanded_sizes, 1, 5)
        FOR_TUPLES (collapsed, collapsed_sizes, 1, expanded.rank < 3 ? expanded.rank : 3)
            check_pair(&expanded, &collapsed);
}

static void agrees_on_long_chains_of_cuts(void **state) {
    (void)state;
    const int64_t sizes[] = {1, 2, DYNAMIC};
    FOR_TUPLES (expanded, sizes, 7, 7)
        FOR_TUPLES (collapsed, sizes, 4, 4)
            check_pair(&expanded, &collapsed);
}

static void rank_0_takes_only_unit_dims(void **state) {
    (void)state;
    Reassociation groups = {.count = 1};
    assert_int_equal(pleat_reassociate((int64_t[]){1, 1}, 2, NULL, 0, &groups, NULL), 0);
    assert_int_equal(groups.count, 0);
    assert_int_equal(pleat_reassociate(NULL, 0, NULL, 0, &groups, NULL), 0);
    assert_int_equal(pleat_reassociate(NULL, 0, (int64_t[]){DYNAMIC}, 1, &groups, NULL),
                     PLEAT_SHAPE_NO_GROUPING);
}

static void products_do_not_wrap(void **state) {
    (void)state;
    const int64_t huge[] = {INT64_C(1) << 32, INT64_C(1) << 32, 0}, zero[] = {0};
    Reassociation groups;
    assert_int_equal(pleat_reassociate(huge, 2, zero, 1, &groups, NULL), PLEAT_SHAPE_NO_GROUPING);
    assert_int_equal(pleat_reassociate(huge, 3, zero, 1, &groups, NULL), PLEAT_SHAPE_OK);
}

// Trying each of the 10^18 groupings here would never end.
static void handles_the_highest_rank(void **state) {
    (void)state;
    int64_t expanded[MAX_RANK], collapsed[MAX_RANK / 2];
    for (uint32_t dim = 0; dim < MAX_RANK; dim++)
        expanded[dim] = collapsed[dim / 2] = DYNAMIC;
    Reassociation groups, other;
    assert_int_equal(
        pleat_reassociate(expanded, MAX_RANK, collapsed, MAX_RANK / 2, &groups, &other),
        PLEAT_SHAPE_AMBIGUOUS);
    assert_int_equal(groups.starts[1], 1);
    assert_int_equal(other.starts[1], MAX_RANK / 2 + 1);
    collapsed[MAX_RANK / 2 - 1] = 7;
    assert_int_equal(
        pleat_reassociate(expanded, MAX_RANK, collapsed, MAX_RANK / 2, &groups, &other),
        PLEAT_SHAPE_NO_GROUPING);
}

static void refuses_bad_arguments(void **state) {
    (void)state;
    const int64_t zeros[MAX_RANK + 1] = {0}, negative[] = {-1};
    Reassociation groups;
    assert_int_equal(pleat_reassociate(zeros, MAX_RANK + 1, zeros, 1, &groups, NULL),
                     PLEAT_SHAPE_INVALID);
    assert_int_equal(pleat_reassociate(zeros, 1, negative, 1, &groups, NULL), PLEAT_SHAPE_INVALID);
    assert_int_equal(pleat_reassociate(NULL, 1, zeros, 1, &groups, NULL), PLEAT_SHAPE_INVALID);
    assert_int_equal(pleat_reassociate(zeros, 1, zeros, 1, NULL, NULL), PLEAT_SHAPE_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_brute_force),
        cmocka_unit_test(agrees_on_long_chains_of_cuts),
        cmocka_unit_test(rank_0_takes_only_unit_dims),
        cmocka_unit_test(products_do_not_wrap),
        cmocka_unit_test(handles_the_highest_rank),
        cmocka_unit_test(refuses_bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
