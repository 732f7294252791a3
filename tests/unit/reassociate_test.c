// pleat_reassociate() against trying every grouping.
#include "small_shapes.h"

#include <string.h>

static bool makes(const int64_t *wide, const Reassociation *groups, const int64_t *narrow) {
    for (uint32_t group = 0; group < groups->count; group++) {
        int64_t size = 1;
        for (uint32_t dim = groups->starts[group]; dim < groups->starts[group + 1]; dim++)
            size = size == DYNAMIC || wide[dim] == DYNAMIC ? DYNAMIC : size * wide[dim];
        if (size != narrow[group])
            return false;
    }
    return true;
}

// The group of each dim that is not 1, as the digits of a number.
static int64_t placement(const int64_t *wide, const Reassociation *groups) {
    int64_t digits = 0;
    for (uint32_t group = 0; group < groups->count; group++)
        for (uint32_t dim = groups->starts[group]; dim < groups->starts[group + 1]; dim++)
            digits = wide[dim] == 1 ? digits : digits * SMALL_RANK + group;
    return digits;
}

static void check_pair(const Tuple *wide, const Tuple *narrow) {
    Reassociation groups, other, reversed;
    PleatShapeStatus status =
        pleat_reassociate(wide->items, wide->rank, narrow->items, narrow->rank, &groups, &other);
    assert_int_equal(status, pleat_reassociate(narrow->items, narrow->rank, wide->items, wide->rank,
                                               &reversed, NULL));
    bool found = false, differ = false;
    for (DimSet cuts = 0; cuts < dim_bit(wide->rank - 1); cuts++) {
        if (count_dims(cuts) + 1 != narrow->rank)
            continue;
        Reassociation tried = groups_cut_after(cuts, wide->rank);
        if (!makes(wide->items, &tried, narrow->items))
            continue;
        assert_int_not_equal(status, PLEAT_SHAPE_NO_GROUPING);
        found |= memcmp(&tried, &groups, sizeof tried) == 0;
        differ |= placement(wide->items, &tried) != placement(wide->items, &groups);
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
        assert_true(makes(wide->items, &other, narrow->items));
        assert_int_not_equal(placement(wide->items, &other), placement(wide->items, &groups));
    }
}

static void agrees_with_brute_force(void **state) {
    (void)state;
    const int64_t wide_sizes[] = {0, 1, 2, 3, DYNAMIC}, narrow_sizes[] = {0, 1, 2, 4, 6, DYNAMIC};
    FOR_TUPLES (wide, wide_sizes, 1, 5)
        FOR_TUPLES (narrow, narrow_sizes, 1, wide.rank < 3 ? wide.rank : 3)
            check_pair(&wide, &narrow);
}

static void agrees_on_long_chains_of_cuts(void **state) {
    (void)state;
    const int64_t sizes[] = {1, 2, DYNAMIC};
    FOR_TUPLES (wide, sizes, 7, 7)
        FOR_TUPLES (narrow, sizes, 4, 4)
            check_pair(&wide, &narrow);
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
    int64_t wide[MAX_RANK], narrow[MAX_RANK / 2];
    for (uint32_t dim = 0; dim < MAX_RANK; dim++)
        wide[dim] = narrow[dim / 2] = DYNAMIC;
    Reassociation groups, other;
    assert_int_equal(pleat_reassociate(wide, MAX_RANK, narrow, MAX_RANK / 2, &groups, &other),
                     PLEAT_SHAPE_AMBIGUOUS);
    assert_int_equal(groups.starts[1], 1);
    assert_int_equal(other.starts[1], MAX_RANK / 2 + 1);
    narrow[MAX_RANK / 2 - 1] = 7;
    assert_int_equal(pleat_reassociate(wide, MAX_RANK, narrow, MAX_RANK / 2, &groups, &other),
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
