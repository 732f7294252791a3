#include "native/tile/work.h"

#include "native/emit/expression.h"

#include <math.h>

// Vectors along a loop of any length need masks, and are mostly idle if it is short.
static const double OPEN_LANES_PENALTY = 1.25;
// Kernels do not depend on the thread count, but should have tiles that a few threads can share.
static const double USUAL_THREADS = 4, IDLE_THREAD_SHARE = 0.1;

static DimSet conflicting_loops(const Kernel *kernel, const Tiling *tiling, const Node *access) {
    DimSet loops = 0;
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        int64_t bytes = access->linear.strides[l].factor * (int64_t)access->storage->element_size;
        loops |= bytes % tiling->costs->conflicting_stride ? 0 : dim_bit(l);
    }
    return loops & access->loops;
}

static Work access_work(const Kernel *kernel, const Tiling *tiling, const Node *node) {
    const Costs *costs = tiling->costs;
    if (!is_vector_node(tiling, node))
        return (Work){node->loops, .memory = costs->access, .penalty = costs->scalar_load,
                      .conflicts = conflicting_loops(kernel, tiling, node)};
    switch (lane_pattern(kernel, node, tiling->vector_loop)) {
    case LANES_ADJACENT:
        return (Work){node->loops, .memory = costs->access, .penalty = costs->vector_load};
    case LANES_EVEN:
        return (Work){node->loops, costs->access, 3 * costs->access,
                      .penalty = 2 * costs->vector_load};
    default: {
        double lanes = fmin(tiling->lanes, (double)typical_extent(kernel, tiling->vector_loop));
        bool conflicts = has_dim(conflicting_loops(kernel, tiling, node), tiling->vector_loop);
        double each = conflicts ? costs->conflicting_lane : costs->lane;
        return (Work){node->loops, .penalty = costs->latency + lanes * each};
    }
    }
}

static Work node_work(const Kernel *kernel, const Tiling *tiling, const Node *node) {
    const Costs *costs = tiling->costs;
    if (node->storage) {
        Work work = access_work(kernel, tiling, node);
        work.arithmetic += conversion_cycles(costs, node->type);
        return work;
    }
    Work work = {.loops = node->loops};
    if (node->kind == NODE_OPERATION) {
        work.arithmetic = operation_cycles(costs, node);
        work.latency = costs->latency + costs->latency_factor * work.arithmetic;
    }
    bool is_by_lane = node->kind == NODE_CHECK ||
                      (node->kind == NODE_OPERATION && !has_vector_form(kernel, node));
    if (is_by_lane && is_vector_node(tiling, node))
        work.arithmetic = tiling->lanes * (work.arithmetic + costs->lane);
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
                      sum->penalty + work.penalty,
                      sum->conflicts | work.conflicts,
                      sum->latency + work.latency};
    }
    return works;
}

static double trips_in(const Kernel *kernel, const Tiling *tiling, DimSet loops) {
    double trips = 1;
    for (; loops; loops &= loops - 1) {
        uint32_t loop = nth_dim(loops, 0);
        trips *= may_be_short(kernel, tiling, loop) // Smaller tiles keep the waste low.
                     ? (double)typical_extent(kernel, loop) / tiling->unroll[loop]
                     : (double)tile_trips(kernel, tiling, loop);
    }
    return trips;
}

// To take one carry's results out of a tile.
static double result_cycles(const Kernel *kernel, const Tiling *tiling) {
    const Costs *costs = tiling->costs;
    double results = tile_results(kernel, tiling);
    if (!folds_lanes(kernel, tiling))
        return results * costs->round;
    uint32_t gathered = tiling->gathers_results ? tiling->unroll[kernel->parallel_count - 1] : 1;
    double cycles = costs->round + gathered * costs->access;
    for (uint32_t left = tiling->lanes / 2, vectors = gathered; left; left /= 2) {
        vectors = (vectors + 1) / 2;
        cycles += vectors * costs->fold;
    }
    return cycles * results / gathered;
}

// The core overlaps the rounds of a loop only as far as it looks ahead, so a long chain of
// operations runs at the pace of their latency. That is then shared by all the chains that are
// interleaved.
static double chain_cycles(const Tiling *tiling, const Work *work) {
    return work->latency * fmin(work->latency / tiling->costs->look_ahead, 1);
}

bool is_long_chain(const Tiling *tiling, const Works *works, DimSet loops) {
    Work chain = {0};
    FOR_EACH (work, *works) {
        chain.latency += work->loops & loops ? work->latency : 0;
        chain.arithmetic += work->loops & loops ? work->arithmetic : 0;
    }
    return chain_cycles(tiling, &chain) > chain.arithmetic;
}

// One round of the inner loops. The copies in a reduction's tile are not interleaved.
static double round_cycles(const Kernel *kernel, const Tiling *tiling, const Works *works,
                           DimSet inner) {
    const Costs *costs = tiling->costs;
    bool reduces = reduced_loops(kernel);
    Work round = {0};
    FOR_EACH (work, *works) {
        if (!(work->loops & inner))
            continue;
        double copies = copies_in(tiling, work->loops);
        round.arithmetic +=
            copies * fmax(work->arithmetic, reduces ? chain_cycles(tiling, work) : 0);
        round.memory += copies * work->memory;
        round.penalty += copies * work->penalty;
        round.latency += work->latency;
        if (copies_in(tiling, work->conflicts) > costs->first_cache_ways)
            round.penalty += copies * costs->conflicting_scalar;
        if (work->memory && folds_lanes(kernel, tiling))
            round.penalty += fmax(copies - costs->streams, 0) * costs->further_stream;
    }
    double waiting = reduces ? costs->latency : chain_cycles(tiling, &round);
    return fmax(fmax(round.arithmetic, round.memory), waiting) + round.penalty + costs->round;
}

double busy_cycles(const Kernel *kernel, const Tiling *tiling, const Works *works,
                   uint32_t carries) {
    const Costs *costs = tiling->costs;
    DimSet all = all_dims(kernel->loop_count);
    if (tiling->transposes)
        return costs->transposed_lane * tiling->lanes * trips_in(kernel, tiling, all);
    Tiling after = epilogue_tiling(kernel, tiling);
    DimSet inner = inner_loops(kernel, tiling);
    double tile = round_cycles(kernel, tiling, works, inner) * trips_in(kernel, tiling, inner);
    tile += carries ? costs->tile + carries * result_cycles(kernel, tiling) : costs->round;
    double code = 0;
    FOR_EACH (work, *works) {
        if (work->loops & inner)
            code +=
                copies_in(tiling, work->loops) * (work->arithmetic + work->memory) / costs->access;
        else
            tile +=
                copies_in(&after, work->loops) *
                (fmax(work->arithmetic, chain_cycles(tiling, work)) + work->memory + work->penalty);
    }
    double tiles = trips_in(kernel, tiling, all & ~inner);
    double cycles = tile * tiles;
    if (tiling->lanes > 1 && !is_multiple_of(kernel->extents[tiling->vector_loop], tiling->lanes) &&
        !size_is_static(kernel->extents[tiling->vector_loop]))
        cycles *= OPEN_LANES_PENALTY;
    if (cycles >= costs->handover && carries)
        cycles += IDLE_THREAD_SHARE * tile * (ceil(tiles / USUAL_THREADS) * USUAL_THREADS - tiles);
    return cycles * (1 + costs->copy_share * copies_in(tiling, all)) +
           (copies_in(tiling, all) > 1 || carries ? costs->copy * code : 0);
}
