// Dominators against their definition, on every small graph.
#include "ir/dominance.h"
#include "text_fixture.h"

enum { BLOCKS = 5, TARGETS = BLOCKS - 1 };

// Bit TARGETS * a + b - 1 of `edges` is a branch from block a to block b, which is not the entry.
static unsigned targets_of(uint32_t edges, unsigned block) {
    return ((edges >> (TARGETS * block)) & ((1U << TARGETS) - 1)) << 1;
}

// The blocks that the entry reaches without entering those in `closed`.
static unsigned reached(uint32_t edges, unsigned closed) {
    unsigned blocks = 1 & ~closed;
    for (unsigned step = 0; step < BLOCKS * BLOCKS; step++)
        if ((blocks >> step % BLOCKS) & 1)
            blocks |= targets_of(edges, step % BLOCKS) & ~closed;
    return blocks;
}

static void check_graph(Context *ctx, Block *const *blocks, uint32_t edges) {
    for (unsigned a = 0; a < BLOCKS; a++) {
        Op *branch = blocks[a]->last;
        branch->successor_count = 0;
        for (unsigned b = 1; b < BLOCKS; b++)
            if ((targets_of(edges, a) >> b) & 1)
                op_successors(branch)[branch->successor_count++] = blocks[b];
    }
    Dominance by_block[BLOCKS] = {{0}};
    find_dominators(ctx, blocks[0]->region, by_block);
    unsigned reachable = reached(edges, 0);
    for (unsigned a = 0; a < BLOCKS; a++) {
        assert_int_equal(by_block[a].count != 0, (reachable >> a) & 1);
        unsigned dominated = 0;
        for (unsigned b = 0; b < BLOCKS; b++)
            dominated |= (unsigned)dominates(by_block[a], by_block[b]) << b;
        assert_int_equal(dominated & reachable, reachable & ~reached(edges, 1U << a));
    }
}

static void a_block_dominates_those_that_cannot_be_reached_without_it(void **state) {
    Context *ctx = *state;
    Region region = {0};
    Block *blocks[BLOCKS];
    uint32_t loops = 0;
    for (unsigned i = 0; i < BLOCKS; i++) {
        blocks[i] = block_new(ctx, 0, (Loc){0});
        region_append(&region, blocks[i]);
        op_insert(blocks[i], NULL,
                  op_new(ctx, op_info_named(ctx, STR("a.br")), (Loc){0},
                         (OpCounts){.successors = TARGETS}));
        loops |= i > 1 ? 1U << (TARGETS * i + i - 1) : 0;
    }
    // One block that may branch to itself is enough.
    for (uint32_t edges = 0; edges < 1U << (BLOCKS * TARGETS); edges++)
        if (!(edges & loops))
            check_graph(ctx, blocks, edges);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_block_dominates_those_that_cannot_be_reached_without_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
