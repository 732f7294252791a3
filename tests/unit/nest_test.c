// The laws of loop nests, against listing every index, on all shapes of up to 72 elements.
#include "shape/nest.h"

#include <cmocka.h>

enum { MOST_ELEMENTS = 72, MOST_DIMS = 4, MOST_SHAPES = 128 };

typedef struct {
    uint32_t rank;
    int64_t sizes[MOST_DIMS];
} Dims;

typedef struct {
    Failure failure;
    Arena arena;
    SizeAlgebra *algebra;
    Dims shapes[MOST_SHAPES];
    uint32_t shape_count;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = test_calloc(1, sizeof(Fixture));
    fixture->arena.failure = &fixture->failure;
    fixture->algebra = size_algebra_new(&fixture->arena);
    return 0;
}

static int tear_down(void **state) {
    arena_free(&((Fixture *)*state)->arena);
    test_free(*state);
    return 0;
}

// Every way to finish `dims` with sizes above 1 whose product is `rest`.
static void list_shapes(Fixture *fixture, Dims dims, int64_t rest) {
    if (rest == 1)
        fixture->shapes[fixture->shape_count++] = dims;
    for (int64_t size = 2; size <= rest && dims.rank < MOST_DIMS; size++) {
        Dims longer = dims;
        longer.sizes[longer.rank++] = size;
        if (rest % size == 0)
            list_shapes(fixture, longer, rest / size);
    }
}

// A nest with a loop for each dim, and `axes` as its operand.
static Nest nest_over(Fixture *fixture, const Dims *dims, Axes *axes) {
    Nest nest = {.algebra = fixture->algebra, .arena = &fixture->arena};
    for (uint32_t d = 0; d < dims->rank; d++)
        nest_add_loop(&nest, (Loop){size_constant(dims->sizes[d]), LOOP_PARALLEL, false});
    *axes = nest.order;
    ARRAY_PUSH(&fixture->arena, nest.operands, axes);
    return nest;
}

static void point_at(const Nest *nest, const Axes *axes, int64_t flat, int64_t *point) {
    for (uint32_t i = axes->count; i-- > 0;) {
        int64_t extent = nest_axis_extent(nest, axes, i).factor;
        point[axes->loops[i]] = flat % extent;
        flat /= extent;
    }
}

static int64_t flat_at(const Nest *nest, const Axes *axes, const int64_t *point) {
    int64_t flat = 0;
    for (uint32_t i = 0; i < axes->count; i++)
        flat = flat * nest_axis_extent(nest, axes, i).factor + point[axes->loops[i]];
    return flat;
}

static int64_t stride_of(const Dims *dims, uint32_t dim) {
    int64_t stride = 1;
    for (uint32_t d = dim + 1; d < dims->rank; d++)
        stride *= dims->sizes[d];
    return stride;
}

static bool cuts_form_a_chain(const Dims *a, const Dims *b) {
    for (uint32_t i = 0; i < a->rank; i++)
        for (uint32_t j = 0; j < b->rank; j++)
            if (stride_of(a, i) % stride_of(b, j) && stride_of(b, j) % stride_of(a, i))
                return false;
    return true;
}

typedef void PairCheck(Fixture *fixture, const Dims *a, const Dims *b, int64_t count);

static void for_all_pairs(Fixture *fixture, PairCheck *check) {
    for (int64_t count = 2; count <= MOST_ELEMENTS; count++) {
        fixture->shape_count = 0;
        list_shapes(fixture, (Dims){0}, count);
        for (uint32_t i = 0; i < fixture->shape_count; i++)
            for (uint32_t j = 0; j < fixture->shape_count; j++)
                check(fixture, &fixture->shapes[i], &fixture->shapes[j], count);
    }
}

static void check_alignment(Fixture *fixture, const Dims *a, const Dims *b, int64_t count) {
    Axes axes;
    Axes other_axes;
    Nest nest = nest_over(fixture, a, &axes);
    Nest other = nest_over(fixture, b, &other_axes);
    Binding binding;
    bool aligns = nest_align(&nest, &axes, &other, &other_axes, &binding);
    assert_int_equal(aligns, cuts_form_a_chain(a, b));
    for (int64_t flat = 0; aligns && flat < count; flat++) {
        int64_t point[MAX_LOOPS];
        point_at(&nest, &axes, flat, point);
        for (uint32_t d = 0; d < b->rank; d++)
            assert_int_equal(flat_at(&nest, &binding.parts[d], point),
                             flat / stride_of(b, d) % b->sizes[d]);
    }
}

static void loops_align_exactly_when_cuts_form_a_chain(void **state) {
    for_all_pairs(*state, check_alignment);
}

static void check_digits(Fixture *fixture, const Dims *a, const Dims *b, int64_t count) {
    Axes axes;
    Nest nest = nest_over(fixture, a, &axes);
    for (uint32_t d = 0; d < b->rank; d++) {
        Digit digit =
            nest_digit(&nest, &axes, size_constant(stride_of(b, d)), size_constant(b->sizes[d]));
        for (int64_t flat = 0; flat < count; flat++) {
            int64_t point[MAX_LOOPS];
            point_at(&nest, &axes, flat, point);
            int64_t value = flat_at(&nest, &digit.axes, point) / digit.divisor.factor;
            assert_int_equal(digit.modulus.factor ? value % digit.modulus.factor : value,
                             flat / stride_of(b, d) % b->sizes[d]);
        }
        if (a == b)
            assert_true(digit.axes.count == 1 && size_is(digit.divisor, 1) &&
                        size_is(digit.modulus, 0));
    }
}

static void digits_give_the_indices_of_any_shape(void **state) {
    for_all_pairs(*state, check_digits);
}

static void check_location(Fixture *fixture, const Dims *a, const Dims *b, int64_t count) {
    if (b->rank != 2)
        return;
    Axes axes;
    Nest nest = nest_over(fixture, a, &axes);
    Size cut = size_constant(b->sizes[1]);
    CutPlace place = nest_locate(&nest, &axes, cut);
    assert_int_equal(place.kind != CUT_NOWHERE, cuts_form_a_chain(a, b));
    if (place.kind == CUT_INSIDE_LOOP)
        place.loop = nest_split(&nest, place.loop, place.inner);
    if (place.kind != CUT_NOWHERE)
        assert_int_equal(nest_stride(&nest, &axes, place.loop).factor *
                             nest_loop(&nest, place.loop)->extent.factor,
                         cut.factor);
    nest_coalesce(&nest);
    assert_int_equal(axes.count, 1);
    assert_int_equal(nest_axis_extent(&nest, &axes, 0).factor, count);
}

static void a_located_cut_can_be_made_and_undone(void **state) {
    for_all_pairs(*state, check_location);
}

// Tries a second operand with each order of each subset of the loops of 2x3x4x5.
static void check_coalescing(Fixture *fixture, Axes second, DimSet used) {
    static const Dims dims = {4, {2, 3, 4, 5}};
    enum { COUNT = 120 };
    Axes first;
    Axes merged = second;
    Nest before = nest_over(fixture, &dims, &first);
    Axes first_before = first;
    Nest nest = nest_over(fixture, &dims, &first);
    ARRAY_PUSH(&fixture->arena, nest.operands, &merged);
    nest_coalesce(&nest);
    for (int64_t flat = 0; flat < COUNT; flat++) {
        int64_t old_point[MAX_LOOPS];
        int64_t new_point[MAX_LOOPS];
        point_at(&before, &first_before, flat, old_point);
        point_at(&nest, &first, flat, new_point);
        assert_int_equal(flat_at(&nest, &merged, new_point), flat_at(&before, &second, old_point));
    }
    // No two loops that are left step through the second operand as one.
    for (uint32_t i = 1; i < first.count; i++) {
        int64_t major[MAX_LOOPS] = {0};
        int64_t minor[MAX_LOOPS] = {0};
        major[first.loops[i - 1]] = 1;
        minor[first.loops[i]] = nest_axis_extent(&nest, &first, i).factor;
        assert_int_not_equal(flat_at(&nest, &merged, major), flat_at(&nest, &merged, minor));
    }
    for (uint32_t loop = 0; loop < dims.rank; loop++) {
        Axes longer = second;
        axes_append(&longer, loop);
        if (!has_dim(used, loop))
            check_coalescing(fixture, longer, used | dim_bit(loop));
    }
}

static void coalescing_keeps_addresses_and_merges_all_it_can(void **state) {
    check_coalescing(*state, (Axes){0}, 0);
}

static void reductions_merge_only_in_their_own_order(void **state) {
    static const Dims dims = {2, {2, 3}};
    for (uint32_t swapped = 0; swapped < 2; swapped++) {
        Axes axes;
        Nest nest = nest_over(*state, &dims, &axes);
        nest_loop(&nest, 0)->kind = nest_loop(&nest, 1)->kind = LOOP_REDUCTION;
        if (swapped)
            axes = (Axes){2, {1, 0}, NULL};
        nest_coalesce(&nest);
        assert_int_equal(nest.order.count, 1 + swapped);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_align_exactly_when_cuts_form_a_chain),
        cmocka_unit_test(digits_give_the_indices_of_any_shape),
        cmocka_unit_test(a_located_cut_can_be_made_and_undone),
        cmocka_unit_test(coalescing_keeps_addresses_and_merges_all_it_can),
        cmocka_unit_test(reductions_merge_only_in_their_own_order),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
