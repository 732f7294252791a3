// Dominators against their definition, on every small graph and on larger random ones.
#include "ir/dominance.h"
#include "text_fixture.h"

enum { BLOCKS = 16, SMALL = 5 };

typedef struct {
    Region region;
    Block *blocks[BLOCKS];
    unsigned targets[BLOCKS]; // Sets of blocks, without the entry.
} Graph;

static void make_blocks(Context *ctx, Graph *graph) {
    const OpInfo *branch = op_info_named(ctx, STR("a.branch"));
    for (unsigned i = 0; i < BLOCKS; i++) {
        graph->blocks[i] = block_new(ctx, 0, (Loc){0});
        region_append(&graph->region, graph->blocks[i]);
        op_insert(graph->blocks[i], NULL,
                  op_new(ctx, branch, (Loc){0}, (OpCounts){.successors = BLOCKS}));
    }
}

// The blocks that can be reached from the entry without entering those in `closed`.
static unsigned reached(const Graph *graph, unsigned closed) {
    unsigned blocks = 0;
    for (unsigned fresh = 1 & ~closed; fresh; fresh &= ~(blocks | closed)) {
        blocks |= fresh & -fresh;
        fresh |= graph->targets[__builtin_ctz(fresh)];
    }
    return blocks;
}

static void check_graph(Context *ctx, const Graph *graph, unsigned count) {
    for (unsigned a = 0; a < count; a++) {
        Op *branch = graph->blocks[a]->last;
        branch->successor_count = 0;
        for (unsigned b = 1; b < count; b++)
            if ((graph->targets[a] >> b) & 1)
                op_successors(branch)[branch->successor_count++] = graph->blocks[b];
    }
    Dominance by_block[BLOCKS] = {{0}};
    find_dominators(ctx, &graph->region, by_block);
    unsigned reachable = reached(graph, 0);
    for (unsigned a = 0; a < count; a++) {
        assert_int_equal(by_block[a].count != 0, (reachable >> a) & 1);
        unsigned dominated = 0;
        for (unsigned b = 0; b < count; b++)
            dominated |= (unsigned)dominates(by_block[a], by_block[b]) << b;
        assert_int_equal(dominated & reachable, reachable & ~reached(graph, 1U << a));
    }
}

static void every_small_graph_without_self_loops(void **state) {
    Graph graph = {0};
    make_blocks(*state, &graph);
    for (unsigned edges = 0; edges < 1U << (SMALL * (SMALL - 1)); edges++) {
        bool has_self_loop = false;
        for (unsigned a = 0; a < SMALL; a++) {
            graph.targets[a] = (edges >> (a * (SMALL - 1)) << 1) % (1U << SMALL) & ~1U;
            has_self_loop |= (graph.targets[a] >> a) & 1;
        }
        if (!has_self_loop)
            check_graph(*state, &graph, SMALL);
    }
}

static void random_graphs_with_two_way_branches(void **state) {
    Graph graph = {0};
    make_blocks(*state, &graph);
    uint64_t random = 1;
    for (int round = 0; round < 20000; round++) {
        for (unsigned a = 0; a < BLOCKS; a++) {
            random = hash_word(random, a);
            graph.targets[a] = (1U << random % BLOCKS | 1U << random / BLOCKS % BLOCKS) & ~1U;
        }
        check_graph(*state, &graph, BLOCKS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_small_graph_without_self_loops),
        TEST(random_graphs_with_two_way_branches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
