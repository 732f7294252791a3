// Reshaping, coalescing and indexing of views, against listing every element's offset.
#include "small_shapes.h"

static const int64_t small_sizes[] = {0, 1, 2, 3, 4};
static const int64_t small_strides[] = {-2, -1, 0, 1, 2, 3, 4, 6};
static const int64_t target_sizes[] = {0, 1, 2, 3, 4, 6, 8, 12};

typedef struct {
    size_t rank;
    int64_t sizes[SMALL_RANK], strides[SMALL_RANK];
} View;

static int64_t view_offset(const View *view, int64_t element) {
    return offset_of(view->sizes, view->strides, view->rank, element);
}

// Column-major order is row-major order of the reversed dims.
static View in_order(const int64_t *sizes, const int64_t *strides, size_t rank, PleatOrder order) {
    View view = {.rank = rank};
    for (size_t dim = 0; dim < rank; dim++) {
        size_t from = order == PLEAT_ROW_MAJOR ? dim : rank - 1 - dim;
        view.sizes[dim] = sizes[from];
        view.strides[dim] = strides[from];
    }
    return view;
}

// The first element that the two views place differently, or their element count.
static int64_t first_difference(const View *a, const View *b) {
    int64_t count = product_of(a->sizes, a->rank), element = 0;
    while (element < count && view_offset(a, element) == view_offset(b, element))
        element++;
    return element;
}

static void check_reshape(const Tuple *sizes, const Tuple *strides, Tuple to, PleatOrder order) {
    int64_t count = product_of(to.items, to.rank), found[SMALL_RANK] = {0};
    PleatWitness witness;
    PleatShapeStatus status = pleat_reshape_view(sizes->items, strides->items, sizes->rank,
                                                 to.items, found, to.rank, order, &witness);
    View source = in_order(sizes->items, strides->items, sizes->rank, order);
    View result = in_order(to.items, found, to.rank, order);
    if (status == PLEAT_SHAPE_OK) {
        assert_int_equal(first_difference(&source, &result), count);
        return;
    }
    assert_int_equal(status, PLEAT_SHAPE_NEEDS_COPY);
    // Each stride can only be the offset of its dim's first step.
    size_t uneven_dim = 0;
    for (size_t dim = 0; dim < to.rank; dim++) {
        int64_t step = product_of(result.sizes + dim + 1, to.rank - dim - 1);
        result.strides[dim] = view_offset(&source, step % count);
        uneven_dim += step > witness.element;
    }
    assert_int_equal(witness.element, first_difference(&source, &result));
    assert_true(witness.element < count);
    assert_int_equal(witness.offset, view_offset(&source, witness.element));
    assert_int_equal(witness.expected, view_offset(&result, witness.element));
    assert_int_equal(witness.dim, order == PLEAT_ROW_MAJOR ? uneven_dim : to.rank - 1 - uneven_dim);
}

static void reshape_is_a_view_whenever_one_exists(void **state) {
    (void)state;
    FOR_TUPLES (sizes, small_sizes, 0, 3) {
        int64_t count = product_of(sizes.items, sizes.rank);
        FOR_TUPLES (to, target_sizes, 0, count ? 3 : 1) {
            if (product_of(to.items, to.rank) != count)
                continue;
            FOR_TUPLES (strides, small_strides, sizes.rank, sizes.rank) {
                check_reshape(&sizes, &strides, to, PLEAT_ROW_MAJOR);
                check_reshape(&sizes, &strides, to, PLEAT_COLUMN_MAJOR);
            }
        }
    }
}

static void check_coalesce(const Tuple *sizes, const int64_t *strides, PleatOrder order) {
    size_t rank = sizes->rank;
    View a = in_order(sizes->items, strides, rank, PLEAT_ROW_MAJOR);
    View b = in_order(sizes->items, strides + rank, rank, PLEAT_ROW_MAJOR);
    assert_int_equal(
        pleat_coalesce(a.sizes, &a.rank, (int64_t *[]){a.strides, b.strides}, 2, order),
        PLEAT_SHAPE_OK);
    int64_t count = product_of(sizes->items, rank);
    assert_int_equal(product_of(a.sizes, a.rank), count);
    View after[] = {in_order(a.sizes, a.strides, a.rank, order),
                    in_order(a.sizes, b.strides, a.rank, order)};
    for (size_t view = 0; view < 2; view++) {
        View before = in_order(sizes->items, strides + view * rank, rank, order);
        assert_int_equal(first_difference(&before, &after[view]), count);
    }
    // No dim is left that could go or join the next.
    for (size_t dim = 0; dim < a.rank; dim++) {
        bool joins = dim > 0;
        for (const View *view = after; view < after + 2 && joins; view++)
            joins = view->strides[dim - 1] == view->strides[dim] * view->sizes[dim];
        assert_false(joins || a.sizes[dim] == 1);
    }
}

static void coalescing_keeps_offsets_in_the_fewest_dims(void **state) {
    (void)state;
    const int64_t strides_pool[] = {0, 1, 2, 4}, sizes_pool[] = {0, 1, 2};
    FOR_TUPLES (sizes, sizes_pool, 0, 3)
        FOR_TUPLES (strides, strides_pool, 2 * sizes.rank, 2 * sizes.rank) {
            check_coalesce(&sizes, strides.items, PLEAT_ROW_MAJOR);
            check_coalesce(&sizes, strides.items, PLEAT_COLUMN_MAJOR);
        }
}

// Steps to the next index, and returns false after the last.
static bool next_index(int64_t *index, const Tuple *sizes, PleatOrder order) {
    for (size_t nth = 0; nth < sizes->rank; nth++) {
        size_t dim = order == PLEAT_ROW_MAJOR ? sizes->rank - 1 - nth : nth;
        if (++index[dim] < sizes->items[dim])
            return true;
        index[dim] = 0;
    }
    return false;
}

static void check_indices(const Tuple *from, const Tuple *to, PleatOrder order) {
    int64_t index[SMALL_RANK] = {0}, expected[SMALL_RANK] = {0}, found[SMALL_RANK] = {0};
    do {
        assert_int_equal(
            pleat_map_index(from->items, index, from->rank, to->items, found, to->rank, order), 0);
        assert_memory_equal(found, expected, sizeof found);
    } while (next_index(index, from, order) && next_index(expected, to, order));
}

static void indices_keep_their_order(void **state) {
    (void)state;
    FOR_TUPLES (from, small_sizes, 0, 3)
        FOR_TUPLES (to, target_sizes, 0, 3) {
            int64_t count = product_of(from.items, from.rank);
            if (count == 0 || count != product_of(to.items, to.rank))
                continue;
            check_indices(&from, &to, PLEAT_ROW_MAJOR);
            check_indices(&from, &to, PLEAT_COLUMN_MAJOR);
        }
}

static PleatShapeStatus reshape_matrix(int64_t rows, int64_t row_stride, int64_t *new_sizes) {
    int64_t new_strides[2];
    return pleat_reshape_view((int64_t[]){rows, 6}, (int64_t[]){row_stride, 1}, 2, new_sizes,
                              new_strides, 2, PLEAT_ROW_MAJOR, NULL);
}

static void one_size_is_inferred(void **state) {
    (void)state;
    int64_t shape[] = {PLEAT_INFERRED, 3};
    assert_int_equal(reshape_matrix(4, 6, shape), PLEAT_SHAPE_OK);
    assert_int_equal(shape[0], 8);
    shape[0] = PLEAT_INFERRED;
    assert_int_equal(reshape_matrix(4, 7, shape), PLEAT_SHAPE_NEEDS_COPY);
    assert_int_equal(shape[0], 8);
    assert_int_equal(reshape_matrix(4, 6, (int64_t[]){-1, 5}), PLEAT_SHAPE_COUNTS_DIFFER);
    assert_int_equal(reshape_matrix(4, 6, (int64_t[]){-1, -1}), PLEAT_SHAPE_INVALID);
    assert_int_equal(reshape_matrix(0, 6, (int64_t[]){-1, 0}), PLEAT_SHAPE_INVALID);
}

static void reshapes_in_place(void **state) {
    (void)state;
    int64_t sizes[] = {4, 6}, strides[] = {8, 1, 0};
    assert_int_equal(pleat_reshape_view(sizes, strides, 2, (int64_t[]){2, 2, 6}, strides, 3,
                                        PLEAT_ROW_MAJOR, NULL),
                     PLEAT_SHAPE_OK);
    assert_memory_equal(strides, ((int64_t[]){16, 8, 1}), sizeof strides);
}

static void overflow_is_an_error(void **state) {
    (void)state;
    assert_int_equal(reshape_matrix(INT64_MAX, 0, (int64_t[]){-1, 1}), PLEAT_SHAPE_OVERFLOW);
    assert_int_equal(reshape_matrix(4, INT64_MIN, (int64_t[]){-1, 1}), PLEAT_SHAPE_OVERFLOW);
    assert_int_equal(reshape_matrix(4, 6, (int64_t[]){INT64_MAX, 2}), PLEAT_SHAPE_OVERFLOW);
    // The stride of a unit dim is never used.
    assert_int_equal(reshape_matrix(1, INT64_MIN, (int64_t[]){2, 3}), PLEAT_SHAPE_OK);
}

static void bad_arguments_are_errors(void **state) {
    (void)state;
    int64_t six[] = {6}, five[] = {5}, out[1];
    size_t rank = MAX_RANK + 1;
    assert_int_equal(reshape_matrix(-4, 6, (int64_t[]){4, 6}), PLEAT_SHAPE_INVALID);
    assert_int_equal(reshape_matrix(4, 6, NULL), PLEAT_SHAPE_INVALID);
    assert_int_equal(pleat_coalesce(six, &rank, NULL, 0, PLEAT_ROW_MAJOR), PLEAT_SHAPE_INVALID);
    assert_int_equal(pleat_map_index(six, six, 1, six, out, 1, PLEAT_ROW_MAJOR),
                     PLEAT_SHAPE_INVALID);
    assert_int_equal(pleat_map_index(six, five, 1, six, out, 1, (PleatOrder)2),
                     PLEAT_SHAPE_INVALID);
    assert_int_equal(pleat_map_index(six, five, 1, five, out, 1, PLEAT_ROW_MAJOR),
                     PLEAT_SHAPE_COUNTS_DIFFER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reshape_is_a_view_whenever_one_exists),
        cmocka_unit_test(coalescing_keeps_offsets_in_the_fewest_dims),
        cmocka_unit_test(indices_keep_their_order),
        cmocka_unit_test(one_size_is_inferred),
        cmocka_unit_test(reshapes_in_place),
        cmocka_unit_test(overflow_is_an_error),
        cmocka_unit_test(bad_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
