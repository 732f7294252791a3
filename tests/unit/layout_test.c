// Layouts with dynamic sizes and strides, against trying run-time values.
#include "small_shapes.h"

#include "shape/layout.h"

// Wide enough to hold a solution, if there is one, for the strides below.
enum { LARGEST_SIZE = 6 };
static const int64_t sizes_pool[] = {1, 2, DYNAMIC};
static const int64_t strides_pool[] = {-2, 0, 1, 2, 3, 4, 6, DYNAMIC};

typedef struct {
    Layout expanded, collapsed;
    Reassociation groups;
    SizeRange range;
} Question;

// Whether the layout can be a run of these sizes that starts with the stride `step`.
static bool is_run(const Layout *layout, const int64_t *sizes, uint32_t start, uint32_t end,
                   int64_t step) {
    for (uint32_t dim = end; dim-- > start; step *= sizes[dim])
        if (sizes[dim] > 1 && !static_compatible(layout->strides[dim], step))
            return false;
    return true;
}

static bool agree_at(const Question *question, const int64_t *sizes) {
    const Layout *expanded = &question->expanded, *collapsed = &question->collapsed;
    for (uint32_t group = 0; group < question->groups.count; group++) {
        uint32_t start = question->groups.starts[group], end = question->groups.starts[group + 1];
        bool found = product_of(sizes + start, end - start) == 1;
        int64_t least = -LARGEST_SIZE, most = LARGEST_SIZE;
        if (expanded->is_identity || collapsed->is_identity)
            least = most = product_of(sizes + end, expanded->rank - end);
        for (int64_t step = least; step <= most && !found; step++)
            found = static_compatible(collapsed->strides[group], step) &&
                    is_run(expanded, sizes, start, end, step);
        if (!found)
            return false;
    }
    return true;
}

static bool agree_somewhere(const Question *question, int64_t *sizes, uint32_t dim) {
    if (dim == question->expanded.rank)
        return agree_at(question, sizes);
    int64_t least = question->expanded.sizes[dim], most = least;
    if (least == DYNAMIC) {
        least = question->range == SIZES_FROM_ONE ? 1 : 2;
        most = LARGEST_SIZE;
    }
    for (sizes[dim] = least; sizes[dim] <= most; sizes[dim]++)
        if (agree_somewhere(question, sizes, dim + 1))
            return true;
    return false;
}

static void check_agreement(Question *question) {
    int64_t sizes[SMALL_RANK];
    for (question->range = SIZES_FROM_ONE; question->range <= SIZES_FROM_TWO; question->range++)
        assert_int_equal(layouts_can_agree(&question->expanded, &question->groups,
                                           &question->collapsed, question->range),
                         agree_somewhere(question, sizes, 0));
}

static void set_strides(Layout *layout, const Tuple *strides) {
    layout->is_identity = false;
    for (uint32_t dim = 0; dim < layout->rank; dim++)
        layout->strides[dim] = strides->items[dim];
}

static void one_group_agrees_exactly_when_some_values_do(void **state) {
    (void)state;
    Question question;
    FOR_TUPLES (sizes, sizes_pool, 1, 3) {
        question.groups = groups_cut_after(0, sizes.rank);
        layout_identity(sizes.items, sizes.rank, &question.expanded);
        layout_collapse(&question.expanded, &question.groups, &question.collapsed);
        FOR_TUPLES (strides, strides_pool, sizes.rank, sizes.rank)
            FOR_TUPLES (stride, strides_pool, 1, 1) {
                set_strides(&question.expanded, &strides);
                set_strides(&question.collapsed, &stride);
                check_agreement(&question);
            }
    }
}

static void an_identity_layout_ties_the_groups_together(void **state) {
    (void)state;
    FOR_TUPLES (sizes, sizes_pool, 1, 3)
        for (DimSet cuts = 0; cuts < dim_bit(sizes.rank - 1); cuts++) {
            Question identities = {.groups = groups_cut_after(cuts, sizes.rank)};
            layout_identity(sizes.items, sizes.rank, &identities.expanded);
            layout_collapse(&identities.expanded, &identities.groups, &identities.collapsed);
            Question question = identities;
            FOR_TUPLES (strides, strides_pool, sizes.rank, sizes.rank) {
                set_strides(&question.expanded, &strides);
                check_agreement(&question);
            }
            question = identities;
            FOR_TUPLES (strides, strides_pool, question.collapsed.rank, question.collapsed.rank) {
                set_strides(&question.collapsed, &strides);
                check_agreement(&question);
            }
        }
}

static bool can_be_a_view(const Layout *expanded, const Reassociation *groups) {
    Question question = {.expanded = *expanded, .groups = *groups, .range = SIZES_FROM_TWO};
    for (uint32_t group = 0; group < groups->count; group++)
        question.collapsed.strides[group] = DYNAMIC;
    int64_t sizes[SMALL_RANK];
    return agree_somewhere(&question, sizes, 0);
}

static void check_split(const Layout *expanded) {
    Reassociation whole = groups_cut_after(0, expanded->rank), closest;
    LayoutGap gap;
    bool split = layout_split_at_gaps(expanded, &whole, &closest, &gap);
    assert_int_equal(split, closest.count > 1);
    assert_true(can_be_a_view(expanded, &closest));
    for (DimSet cuts = 0; cuts < dim_bit(expanded->rank - 1); cuts++) {
        Reassociation tried = groups_cut_after(cuts, expanded->rank);
        assert_true(tried.count >= closest.count || !can_be_a_view(expanded, &tried));
    }
    if (!split || gap.element == DYNAMIC || gap.is_factor)
        return;
    assert_int_not_equal(gap.span, expanded->strides[gap.dim]);
    assert_int_equal(gap.element,
                     product_of(expanded->sizes + gap.dim + 1, expanded->rank - gap.dim - 1));
}

static void the_closest_grouping_has_the_fewest_splits(void **state) {
    (void)state;
    Layout expanded;
    FOR_TUPLES (sizes, sizes_pool, 1, 3)
        FOR_TUPLES (strides, strides_pool, sizes.rank, sizes.rank) {
            layout_identity(sizes.items, sizes.rank, &expanded);
            set_strides(&expanded, &strides);
            check_split(&expanded);
        }
}

// Each element has an address of its own, and the room is just large enough for them.
static void check_room(const Layout *layout, const LayoutRoom *room) {
    DimSet used = 0;
    for (int64_t element = 0; element < product_of(layout->sizes, layout->rank); element++) {
        int64_t at =
            room->offset + offset_of(layout->sizes, layout->strides, layout->rank, element);
        assert_in_range(at - room->start, 0, room->span - 1);
        assert_false(has_dim(used, at - room->start));
        used |= dim_bit(at - room->start);
    }
    assert_true(room->start >= 0 && has_dim(used, 0) && has_dim(used, room->span - 1));
}

static void room_holds_each_element_once(void **state) {
    (void)state;
    const int64_t static_sizes[] = {1, 2, 3}, static_strides[] = {-6, -2, -1, 0, 1, 2, 3, 5, 9};
    const int64_t offsets[] = {0, 4, DYNAMIC};
    Layout layout;
    LayoutRoom room;
    int found = 0;
    FOR_TUPLES (sizes, static_sizes, 0, 3)
        FOR_TUPLES (strides, static_strides, sizes.rank, sizes.rank)
            FOR_TUPLES (offset, offsets, 1, 1) {
                layout_identity(sizes.items, sizes.rank, &layout);
                assert_true(layout_find_room(&layout, &room));
                set_strides(&layout, &strides);
                layout.offset = offset.items[0];
                if (!layout_find_room(&layout, &room))
                    continue;
                assert_true(static_compatible(layout.offset, room.offset));
                check_room(&layout, &room);
                found++;
            }
    assert_true(found > 0);
}

static void spans_do_not_wrap(void **state) {
    (void)state;
    const int64_t big = INT64_C(1) << 32;
    Layout expanded = {.rank = 2, .sizes = {2, big}, .strides = {0, big}};
    Layout collapsed = {.rank = 1, .sizes = {2 * big}, .strides = {big}};
    Reassociation groups = groups_cut_after(0, 2);
    assert_false(layouts_can_agree(&expanded, &groups, &collapsed, SIZES_FROM_ONE));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_group_agrees_exactly_when_some_values_do),
        cmocka_unit_test(an_identity_layout_ties_the_groups_together),
        cmocka_unit_test(the_closest_grouping_has_the_fewest_splits),
        cmocka_unit_test(room_holds_each_element_once),
        cmocka_unit_test(spans_do_not_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
