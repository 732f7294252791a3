// The model is a core that starts two vector operations and two loads in a cycle.
#include "native/tile/work.h"

#include "native/emit/expression.h"

#include <math.h>

static const double ACCESS_CYCLES = 0.5;
static const double LANE_CYCLES = 1.5;         // For each lane of what has no vector form.
static const double LOOP_CYCLES = 1;           // For each round.
static const double CARRY_LATENCY = 4;         // From one update of a variable to the next.
static const double FOLD_CYCLES = 1.5;         // To halve the lanes of two vectors.
static const double TILE_CYCLES = 12;          // To start and to leave the reduced loops.
static const double BLOCK_CYCLES_PER_LANE = 5; // To transpose a block.
// An operation's latency is CARRY_LATENCY and this multiple of its cycles.
static const double LATENCY_FACTOR = 2;
// The latency of a chain so long that the core overlaps nothing with it.
static const double LOOK_AHEAD = 600;
// Loads that the ports could hide still cost cache bandwidth, and vectors more than scalars.
static const double VECTOR_LOAD_TOLL = 0.3, SCALAR_LOAD_TOLL = 0.2;
// Code takes time to compile and to fetch, so each copy of a node in a tile must gain this much.
static const double CYCLES_PER_COPY = 12, SHARE_PER_COPY = 0.003;
// Memory feeds only so many streams of vectors at full speed, and each further one costs this much.
static const double STREAMS = 8, STREAM_TOLL = 0.5;
// Vectors along a loop of any length need masks, and are mostly idle if it is short.
static const double OPEN_LANES_TOLL = 1.25;
// Kernels do not depend on the thread count, but should have tiles that a few threads can share.
static const double USUAL_THREADS = 4, IDLE_THREAD_SHARE = 0.1;

// Elements that lie a multiple of this apart evict each other from the first cache, if there are
// more than it has ways. That costs each lane of a vector, and each scalar of a tile, so much.
enum { CONFLICTING_STRIDE = 2 << 10, FIRST_CACHE_WAYS = 10, CONFLICT_CYCLES = 8, MISS_CYCLES = 1 };

static DimSet conflicting_loops(const Kernel *kernel, const Node *access) {
    DimSet loops = 0;
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        int64_t bytes = access->linear.strides[l].factor * (int64_t)access->storage->element_size;
        loops |= bytes % CONFLICTING_STRIDE ? 0 : dim_bit(l);
    }
    return loops & access->loops;
}

static Work access_work(const Kernel *kernel, const Tiling *tiling, const Node *node) {
    if (!is_vector_node(tiling, node))
        return (Work){node->loops, .memory = ACCESS_CYCLES, .toll = SCALAR_LOAD_TOLL,
                      .conflicts = conflicting_loops(kernel, node)};
    switch (lane_pattern(kernel, node, tiling->vector_loop)) {
    case LANES_ADJACENT:
        return (Work){node->loops, .memory = ACCESS_CYCLES, .toll = VECTOR_LOAD_TOLL};
    case LANES_EVEN:
        return (Work){node->loops, ACCESS_CYCLES, 3 * ACCESS_CYCLES, .toll = 2 * VECTOR_LOAD_TOLL};
    default: {
        double lanes = fmin(tiling->lanes, (double)typical_extent(kernel, tiling->vector_loop));
        bool conflicts = has_dim(conflicting_loops(kernel, node), tiling->vector_loop);
        double each = conflicts ? CONFLICT_CYCLES : LANE_CYCLES;
        return (Work){node->loops, .toll = CARRY_LATENCY + lanes * each};
    }
    }
}

static Work node_work(const Kernel *kernel, const Tiling *tiling, const Node *node) {
    if (node->storage) {
        Work work = access_work(kernel, tiling, node);
        work.arithmetic += conversion_cycles(node->type);
        return work;
    }
    Work work = {.loops = node->loops};
    if (node->kind == NODE_OPERATION) {
        work.arithmetic = operation_cycles(node);
        work.latency = CARRY_LATENCY + LATENCY_FACTOR * work.arithmetic;
    }
    bool is_by_lane = node->kind == NODE_CHECK ||
                      (node->kind == NODE_OPERATION && !has_vector_form(kernel, node));
    if (is_by_lane && is_vector_node(tiling, node))
        work.arithmetic = tiling->lanes * (work.arithmetic + LANE_CYCLES);
    return work;
}

Works find_works(const Kernel *kernel, const Tiling *tiling, Arena *arena) {
    Tiling after = epilogue_tiling(kernel, tiling);
    Works works = {0};
    FOR_EACH (node, kernel->nodes) {
        Work work = node_work(kernel, node->loops & reduced_loops(kernel) ? tiling : &after, node);
        uint32_t at = 0;
        while (at < works.count && works.items[at].loops != work.loops)
            at++;
        Work *sum = TABLE_AT(arena, works, at);
        *sum = (Work){work.loops,
                      sum->arithmetic + work.arithmetic,
                      sum->memory + work.memory,
                      sum->toll + work.toll,
                      sum->conflicts | work.conflicts,
                      sum->latency + work.latency};
    }
    return works;
}

static double trips_in(const Kernel *kernel, const Tiling *tiling, DimSet loops) {
    double trips = 1;
    for (; loops; loops &= loops - 1)
        trips *= (double)tile_trips(kernel, tiling, nth_dim(loops, 0));
    return trips;
}

// To take one carry's results out of a tile.
static double result_cycles(const Kernel *kernel, const Tiling *tiling) {
    double results = tile_results(kernel, tiling);
    if (!folds_lanes(kernel, tiling))
        return results * LOOP_CYCLES;
    uint32_t gathered = tiling->gathers_results ? tiling->unroll[kernel->parallel_count - 1] : 1;
    double cycles = LOOP_CYCLES + gathered * ACCESS_CYCLES;
    for (uint32_t left = tiling->lanes / 2, vectors = gathered; left; left /= 2) {
        vectors = (vectors + 1) / 2;
        cycles += vectors * FOLD_CYCLES;
    }
    return cycles * results / gathered;
}

// The core overlaps the rounds of a loop only as far as it looks ahead, so a long chain of
// operations runs at the pace of their latency. That is then shared by all the chains that are
// interleaved.
static double chain_cycles(const Work *work) {
    return work->latency * fmin(work->latency / LOOK_AHEAD, 1);
}

bool is_long_chain(const Works *works, DimSet loops) {
    Work chain = {0};
    FOR_EACH (work, *works) {
        chain.latency += work->loops & loops ? work->latency : 0;
        chain.arithmetic += work->loops & loops ? work->arithmetic : 0;
    }
    return chain_cycles(&chain) > chain.arithmetic;
}

// One round of the inner loops. The copies in a reduction's tile are not interleaved.
static double round_cycles(const Kernel *kernel, const Tiling *tiling, const Works *works,
                           DimSet inner) {
    bool reduces = reduced_loops(kernel);
    Work round = {0};
    FOR_EACH (work, *works) {
        if (!(work->loops & inner))
            continue;
        double copies = copies_in(tiling, work->loops);
        round.arithmetic += copies * fmax(work->arithmetic, reduces ? chain_cycles(work) : 0);
        round.memory += copies * work->memory;
        round.toll += copies * work->toll;
        round.latency += work->latency;
        if (copies_in(tiling, work->conflicts) > FIRST_CACHE_WAYS)
            round.toll += copies * MISS_CYCLES;
        if (work->memory && folds_lanes(kernel, tiling))
            round.toll += fmax(copies - STREAMS, 0) * STREAM_TOLL;
    }
    double waiting = reduces ? CARRY_LATENCY : chain_cycles(&round);
    return fmax(fmax(round.arithmetic, round.memory), waiting) + round.toll + LOOP_CYCLES;
}

double busy_cycles(const Kernel *kernel, const Tiling *tiling, const Works *works,
                   uint32_t carries) {
    DimSet all = all_dims(kernel->loop_count);
    if (tiling->transposes)
        return BLOCK_CYCLES_PER_LANE * tiling->lanes * trips_in(kernel, tiling, all);
    Tiling after = epilogue_tiling(kernel, tiling);
    DimSet inner = inner_loops(kernel, tiling);
    double tile = round_cycles(kernel, tiling, works, inner) * trips_in(kernel, tiling, inner);
    tile += carries ? TILE_CYCLES + carries * result_cycles(kernel, tiling) : LOOP_CYCLES;
    double code = 0;
    FOR_EACH (work, *works) {
        if (work->loops & inner)
            code +=
                copies_in(tiling, work->loops) * (work->arithmetic + work->memory) / ACCESS_CYCLES;
        else
            tile += copies_in(&after, work->loops) *
                    (fmax(work->arithmetic, chain_cycles(work)) + work->memory + work->toll);
    }
    double tiles = trips_in(kernel, tiling, all & ~inner);
    double cycles = tile * tiles;
    if (tiling->lanes > 1 && !is_multiple_of(kernel->extents[tiling->vector_loop], tiling->lanes) &&
        !size_is_static(kernel->extents[tiling->vector_loop]))
        cycles *= OPEN_LANES_TOLL;
    if (cycles >= SHARED_CYCLES && carries)
        cycles += IDLE_THREAD_SHARE * tile * (ceil(tiles / USUAL_THREADS) * USUAL_THREADS - tiles);
    return cycles * (1 + SHARE_PER_COPY * copies_in(tiling, all)) +
           (copies_in(tiling, all) > 1 || carries ? CYCLES_PER_COPY * code : 0);
}
