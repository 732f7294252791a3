// The laws of boxes, tilings and shuffle plans, against brute force on every small case.
#include "shape/retile.h"
#include "small_shapes.h"

static const int64_t sizes[] = {1, 2, 3, 4};

enum { MOST_ELEMENTS = 64 };

static bool holds(const Box *box, const int64_t *shape, int64_t position) {
    for (uint32_t d = box->rank; d-- > 0; position /= shape[d]) {
        int64_t index = position % shape[d] - box->offsets[d];
        if (index < 0 || index >= box->sizes[d])
            return false;
    }
    return true;
}

static uint32_t list_box(const Box *box, const int64_t *shape, uint32_t *positions) {
    uint32_t count = 0;
    for (uint32_t position = 0; position < product_of(shape, box->rank); position++)
        if (holds(box, shape, position))
            positions[count++] = position;
    return count;
}

static void check_box(const Box *box, const int64_t *shape) {
    uint32_t positions[MOST_ELEMENTS];
    uint32_t count = list_box(box, shape, positions);
    int64_t length = box_run_length(box, shape);
    assert_int_equal(box_count(box), count);
    for (uint32_t nth = 0; nth < count; nth++) {
        assert_int_equal(box_position(box, shape, nth), positions[nth]);
        if (nth)
            assert_int_equal(positions[nth] == positions[nth - 1] + 1, nth % length != 0);
    }
    Box found;
    assert_true(box_of_positions(&found, shape, box->rank, positions, count));
    assert_memory_equal(found.sizes, box->sizes, box->rank * sizeof *box->sizes);
    if (count > 2) {
        positions[1] = positions[0];
        assert_false(box_of_positions(&found, shape, box->rank, positions, count));
    }
}

static void check_overlap(const TileGrid *tiling, const Box *box) {
    int64_t met = 0;
    int64_t covered = 0;
    for (int64_t index = 0; index < tiling_count(tiling); index++) {
        Box tile;
        Box common;
        tiling_box(tiling, index, &tile);
        if (!box_intersect(&tile, box, &common))
            continue;
        assert_int_equal(tiling_overlap(tiling, box, met++), index);
        covered += box_count(&common);
    }
    assert_int_equal(tiling_overlap_count(tiling, box), met);
    assert_int_equal(covered, box_count(box));
}

static void boxes_are_their_runs_and_tiles_cover_them(void **state) {
    (void)state;
    FOR_TUPLES (shape, sizes, 1, 3) {
        TileGrid tiling;
        tiling_init(&tiling, shape.items, shape.rank, (int64_t[]){3, 2}, 2);
        int64_t count = product_of(shape.items, shape.rank);
        for (int64_t corners = 0; corners < count * count; corners++) {
            Box box;
            if (!box_between(&box, shape.items, shape.rank, corners / count, corners % count))
                continue;
            check_box(&box, shape.items);
            check_overlap(&tiling, &box);
        }
    }
}

static void ordered_tiles_follow_each_other(void **state) {
    (void)state;
    FOR_TUPLES (shape, sizes, 1, 3) {
        FOR_TUPLES (tile, sizes, 3, 3) {
            TileGrid tiling;
            tiling_init(&tiling, shape.items, shape.rank, tile.items, tile.rank);
            tiling_keep_order(&tiling, all_dims(shape.rank));
            int64_t next = 0;
            for (int64_t index = 0; index < tiling_count(&tiling); index++) {
                Box box;
                tiling_box(&tiling, index, &box);
                for (int64_t nth = 0; nth < box_count(&box); nth++)
                    assert_int_equal(box_position(&box, shape.items, nth), next++);
            }
        }
    }
}

// Runs the shuffles on pieces that hold their own positions.
static void check_plan(Arena *arena, Retiling *retiling) {
    RetilePlan plan = plan_retiling(arena, retiling);
    const TileGrid *pieces = &retiling->sources[0].pieces;
    const TileGrid *result = retiling->result;
    typedef struct {
        uint32_t lanes[MOST_ELEMENTS], count;
    } Vector;
    Vector *vectors = ARENA_NEW(arena, Vector, plan.piece_count + plan.shuffles.shuffles.count);
    Vector *next = vectors;
    Box box;
    for (uint32_t piece = 0; piece < plan.piece_count; piece++, next++) {
        tiling_box(pieces, piece, &box);
        next->count = list_box(&box, pieces->shape, next->lanes);
        assert_true(next->count <= product_of(result->tile, result->rank));
    }
    FOR_EACH (shuffle, plan.shuffles.shuffles) {
        const Vector *first = &vectors[shuffle->first];
        assert_true(shuffle->count <= product_of(result->tile, result->rank));
        for (; next->count < shuffle->count; next->count++) {
            int64_t lane = shuffle->mask[next->count];
            assert_int_equal(lane % plan.grain, next->count % plan.grain);
            next->lanes[next->count] = lane < first->count
                                           ? first->lanes[lane]
                                           : vectors[shuffle->second].lanes[lane - first->count];
        }
        next++;
    }
    for (int64_t index = 0; index < tiling_count(result); index++) {
        const TileSlice *slice = &plan.slices[index];
        Vector wanted = {0};
        Vector got = {0};
        tiling_box(result, index, &box);
        wanted.count = list_box(&box, result->shape, wanted.lanes);
        if (slice->is_slice &&
            box_between(&box, pieces->shape, pieces->rank, slice->first, slice->last))
            got.count = list_box(&box, pieces->shape, got.lanes);
        else
            got = vectors[plan.shuffles.targets[index]];
        assert_memory_equal(&got, &wanted, sizeof got);
    }
}

static void plans_give_each_tile_its_elements(void **state) {
    (void)state;
    static const int64_t lengths[] = {1, 2, 3, 4, 6, 8};
    Arena arena = {.failure = &(Failure){0}};
    FOR_TUPLES (from, lengths, 1, 3) {
        int64_t count = product_of(from.items, from.rank);
        FOR_TUPLES (to, lengths, 1, 2) {
            if (product_of(to.items, to.rank) != count)
                continue;
            FOR_TUPLES (tile, sizes, 2, 2) {
                TileGrid result;
                Retiling retiling = {.source_count = 1, .result = &result};
                tiling_init(&result, to.items, to.rank, tile.items, tile.rank);
                tiling_init(&retiling.sources[0].pieces, from.items, from.rank, NULL, 0);
                ArenaMark mark = arena_mark(&arena);
                check_plan(&arena, &retiling);
                arena_release(&arena, mark);
            }
        }
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_are_their_runs_and_tiles_cover_them),
        cmocka_unit_test(ordered_tiles_follow_each_other),
        cmocka_unit_test(plans_give_each_tile_its_elements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
