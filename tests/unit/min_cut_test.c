// Minimum cuts against trying every cut, on seeded graphs.
#include "support/min_cut.h"

#include "support/hash.h"

#include <cmocka.h>

enum { MOST_VERTICES = 9, MOST_EDGES = 20, GRAPH_COUNT = 3000 };

typedef struct {
    uint32_t from, to, capacity;
} Edge;

static uint32_t draw(uint64_t *state, uint32_t bound) {
    *state = hash_word(*state, 1);
    return (uint32_t)(*state >> 32) % bound;
}

// `side` has a bit for each vertex by the source.
static uint64_t cut_cost(const Edge *edges, uint32_t count, uint32_t side) {
    uint64_t cost = 0;
    for (uint32_t i = 0; i < count; i++)
        if ((side >> edges[i].from & 1) && !(side >> edges[i].to & 1))
            cost += edges[i].capacity;
    return cost;
}

static void finds_the_smallest_of_the_cheapest_cuts(void **unused) {
    (void)unused;
    Failure failure = {0};
    Arena arena = {.failure = &failure};
    FlowGraph graph = {.arena = &arena};
    uint64_t state = 7;
    for (uint32_t round = 0; round < GRAPH_COUNT; round++) {
        uint32_t vertex_count = 2 + draw(&state, MOST_VERTICES - 1);
        uint32_t edge_count = draw(&state, MOST_EDGES + 1);
        flow_reset(&graph);
        for (uint32_t v = 2; v < vertex_count; v++)
            flow_add_vertex(&graph);
        Edge edges[MOST_EDGES];
        for (uint32_t i = 0; i < edge_count; i++) {
            edges[i].from = draw(&state, vertex_count);
            edges[i].to = draw(&state, vertex_count);
            edges[i].capacity = 1 + draw(&state, 4);
            flow_add_edge(&graph, edges[i].from, edges[i].to, edges[i].capacity);
        }
        uint64_t cost = flow_min_cut(&graph);
        uint32_t found = 0;
        for (uint32_t v = 0; v < vertex_count; v++)
            found |= (uint32_t)flow_is_by_source(&graph, v) << v;
        assert_int_equal(found & 3, 1U << FLOW_SOURCE);
        assert_int_equal(cut_cost(edges, edge_count, found), cost);
        for (uint32_t side = 1; side < 1U << vertex_count; side += 4) {
            uint64_t other = cut_cost(edges, edge_count, side);
            assert_true(other > cost || (other == cost && (side & found) == found));
        }
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_smallest_of_the_cheapest_cuts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
