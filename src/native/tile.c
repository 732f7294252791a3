// Tries each loop as the vector loop with each tile that fits the registers, under a model of a
// core that starts two vector operations and two loads in a cycle.
#include "native/tile.h"

#include "native/expression.h"

#include <math.h>

static const double ACCESS_CYCLES = 0.5;
static const double LANE_CYCLES = 1.5;         // For each lane of what has no vector form.
static const double LOOP_CYCLES = 1;           // For each round.
static const double CARRY_LATENCY = 4;         // From one update of a variable to the next.
static const double FOLD_CYCLES = 1.5;         // To halve the lanes of two vectors.
static const double TILE_CYCLES = 12;          // To start and to leave the reduced loops.
static const double BLOCK_CYCLES_PER_LANE = 5; // To transpose a block.
// The latency of an operation beyond that, by its cycles; and that of a chain that fills the core.
static const double LATENCY_FACTOR = 2, LOOK_AHEAD = 600;
// Loads that the ports could hide still cost cache bandwidth, and vectors more than scalars.
static const double VECTOR_LOAD_TOLL = 0.3, SCALAR_LOAD_TOLL = 0.2;
// Code takes time to compile and to fetch, so each copy of a node in a tile must gain this much.
static const double CYCLES_PER_COPY = 12, SHARE_PER_COPY = 0.003;
// Memory feeds only so many streams of vectors at full speed, and each further one costs this much.
static const double STREAMS = 8, STREAM_TOLL = 0.5;
// Kernels do not depend on the thread count, but should have tiles that a few threads can share.
static const double USUAL_THREADS = 4, IDLE_THREAD_SHARE = 0.1;

// Elements that lie a multiple of this apart evict each other from the first cache, if there are
// more than it has ways. That costs each lane of a vector, and each scalar of a tile, so much.
enum { CONFLICTING_STRIDE = 2 << 10, FIRST_CACHE_WAYS = 10, CONFLICT_CYCLES = 8, MISS_CYCLES = 1 };

enum { MOST_CHAINS = 4, MAX_UNROLLED_LOOPS = 3, SPARE_REGISTERS = 2 };

// What the nodes that vary with the same loops take together.
typedef struct {
    DimSet loops;
    double arithmetic, memory, toll;
    DimSet conflicts; // The loops along which a scalar load meets the same sets of the first cache.
    double latency;   // If each operation waited for the one before.
} Work;

typedef ARRAY(Work) Works;

typedef struct {
    const Kernel *kernel;
    const Target *target;
    Arena *scratch;
    uint32_t carries;
    bool updates_in_place; // So no point may run twice.
    Works works;
    Works gathered_works; // If the trial gathers its results; empty if it cannot.
    Tiling trial;
    Tiling leanest; // The trial with the least work for the present vector loop.
    Tiling best;    // With its schedule.
} Search;

Tiling epilogue_tiling(const Kernel *kernel, const Tiling *tiling) {
    Tiling after = *tiling;
    if (tiling->gathers_results) {
        after.vector_loop = kernel->parallel_count - 1;
        after.unroll[after.vector_loop] = 1;
    }
    return after;
}

int64_t tile_step(const Tiling *tiling, uint32_t loop) {
    bool has_lanes =
        loop == tiling->vector_loop || (tiling->transposes && loop == tiling->across_loop);
    return tiling->unroll[loop] * (has_lanes ? tiling->lanes : 1);
}

int64_t tile_count(const Kernel *kernel, const Tiling *tiling) {
    int64_t count = 1;
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        count *= tile_trips(kernel, tiling, l);
    return count;
}

uint32_t tile_results(const Kernel *kernel, const Tiling *tiling) {
    uint32_t count = 1;
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        count *= tiling->unroll[l];
    return count;
}

int64_t partials_size(const Kernel *kernel, const Tiling *tiling) {
    int64_t bits = 0;
    FOR_EACH (node, kernel->nodes)
        bits += node->kind == NODE_CARRY ? held_bits(node->type) : 0;
    return bits / 8 * tiling->lanes * tile_results(kernel, tiling) * tile_count(kernel, tiling);
}

LanePattern lane_pattern(const Kernel *kernel, const Node *access, uint32_t vector_loop) {
    uint32_t shift = access->kind == NODE_STORE;
    if (access->operand_count > shift &&
        has_dim(node_operand(kernel, access, shift)->loops, vector_loop))
        return LANES_APART;
    int64_t stride = access->linear.strides[vector_loop];
    if (stride == 1)
        return LANES_ADJACENT;
    bool is_wide_float = access->type->kind == TYPE_FLOAT && access->type->width >= 32;
    return stride == 2 && access->kind == NODE_LOAD && is_wide_float ? LANES_EVEN : LANES_STRIDED;
}

double access_bytes(const Kernel *kernel, const Node *access, DimSet loops) {
    double points = (double)kernel_points(kernel, access->loops & loops);
    return fmin(points, (double)access->storage->count) * (double)access->storage->element_size;
}

static DimSet conflicting_loops(const Kernel *kernel, const Node *access) {
    DimSet loops = 0;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        if (access->linear.strides[l] * (int64_t)access->storage->element_size %
                CONFLICTING_STRIDE ==
            0)
            loops |= dim_bit(l);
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
        double lanes = fmin(tiling->lanes, (double)kernel->extents[tiling->vector_loop]);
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

static Works find_works(const Search *search, bool gathers_results) {
    const Kernel *kernel = search->kernel;
    Tiling tiling = search->trial;
    tiling.gathers_results = gathers_results;
    Tiling after = epilogue_tiling(kernel, &tiling);
    Works works = {0};
    FOR_EACH (node, kernel->nodes) {
        Work work = node_work(kernel, node->loops & reduced_loops(kernel) ? &tiling : &after, node);
        uint32_t at = 0;
        while (at < works.count && works.items[at].loops != work.loops)
            at++;
        Work *sum = TABLE_AT(search->scratch, works, at);
        *sum = (Work){work.loops,
                      sum->arithmetic + work.arithmetic,
                      sum->memory + work.memory,
                      sum->toll + work.toll,
                      sum->conflicts | work.conflicts,
                      sum->latency + work.latency};
    }
    return works;
}

static uint32_t copies_in(const Tiling *tiling, DimSet loops) {
    uint32_t copies = 1;
    for (; loops; loops &= loops - 1)
        copies *= tiling->unroll[nth_dim(loops, 0)];
    return copies;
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

// The inner loops are the reduced ones, or else the vector loop. Other work happens outside them.
static double trial_cycles(const Search *search) {
    const Kernel *kernel = search->kernel;
    const Tiling *tiling = &search->trial;
    Tiling after = epilogue_tiling(kernel, tiling);
    DimSet all = all_dims(kernel->loop_count);
    DimSet inner_loops = reduced_loops(kernel);
    if (!inner_loops)
        inner_loops = dim_bit(tiling->vector_loop) & all;
    Work inner = {0};
    double code = 0;
    double outer = search->carries ? TILE_CYCLES : LOOP_CYCLES;
    outer += search->carries * result_cycles(kernel, tiling);
    FOR_EACH (work, *(tiling->gathers_results ? &search->gathered_works : &search->works)) {
        if (!(work->loops & inner_loops)) {
            outer += copies_in(&after, work->loops) *
                     (fmax(work->arithmetic, chain_cycles(work)) + work->memory + work->toll);
            continue;
        }
        double copies = copies_in(tiling, work->loops);
        code += copies * (work->arithmetic + work->memory) / ACCESS_CYCLES;
        inner.arithmetic +=
            copies * fmax(work->arithmetic, search->carries ? chain_cycles(work) : 0);
        inner.memory += copies * work->memory;
        inner.toll += copies * work->toll;
        inner.latency += search->carries ? 0 : work->latency;
        if (copies_in(tiling, work->conflicts) > FIRST_CACHE_WAYS)
            inner.toll += copies * MISS_CYCLES;
        if (work->memory && folds_lanes(kernel, tiling))
            inner.toll += fmax(copies - STREAMS, 0) * STREAM_TOLL;
    }
    double round = fmax(fmax(inner.arithmetic, inner.memory),
                        search->carries ? CARRY_LATENCY : chain_cycles(&inner));
    double tile =
        outer + (round + inner.toll + LOOP_CYCLES) * trips_in(kernel, tiling, inner_loops);
    double tiles = trips_in(kernel, tiling, all & ~inner_loops);
    double cycles = tile * tiles;
    if (cycles >= SHARED_CYCLES && search->carries)
        cycles += IDLE_THREAD_SHARE * tile * (ceil(tiles / USUAL_THREADS) * USUAL_THREADS - tiles);
    return cycles * (1 + SHARE_PER_COPY * copies_in(tiling, all)) +
           (copies_in(tiling, all) > 1 || search->carries ? CYCLES_PER_COPY * code : 0);
}

static bool may_gather(const Search *search) {
    if (!search->gathered_works.count)
        return false;
    uint32_t loop = search->kernel->parallel_count - 1;
    uint32_t side = search->trial.unroll[loop];
    return side > 1 && side <= search->trial.lanes &&
           !(search->updates_in_place && search->kernel->extents[loop] % side);
}

// Besides the results, one line of the tile's operands stays in registers while the others pass.
static bool fits_registers(const Search *search) {
    const Tiling *tiling = &search->trial;
    uint32_t tile = copies_in(tiling, all_dims(search->kernel->loop_count));
    uint32_t line = tiling->unroll[tiling->vector_loop];
    for (uint32_t l = search->kernel->loop_count; l-- > 0 && line == 1;)
        line = tiling->unroll[l];
    uint32_t needed = tile * search->carries + (tile > line ? line : 0) + SPARE_REGISTERS;
    return tile == 1 || (tile <= MAX_TILE && needed <= search->target->vector_registers);
}

// Whether no smaller side covers the loop in as few tiles.
static bool is_useful_side(const Search *search, uint32_t loop, int64_t units, uint32_t side) {
    const Kernel *kernel = search->kernel;
    if (loop < kernel->parallel_count)
        return divide_up(units, divide_up(units, side)) == side;
    return kernel->extents[loop] % (side * search->trial.lanes) == 0;
}

// Tries every tile that differs from the trial in at most `budget` loops from `first` on.
static void try_tiles(Search *search, uint32_t first, uint32_t budget) {
    const Kernel *kernel = search->kernel;
    Tiling *trial = &search->trial;
    for (uint32_t gathers = 0; gathers <= may_gather(search); gathers++) {
        trial->gathers_results = gathers;
        trial->busy_cycles = trial_cycles(search);
        if (trial->busy_cycles < search->leanest.busy_cycles)
            search->leanest = *trial;
    }
    trial->gathers_results = false;
    for (uint32_t loop = first; loop < kernel->loop_count && budget; loop++) {
        bool is_parallel = loop < kernel->parallel_count;
        bool is_in_tile = is_parallel && search->carries;
        if (!is_in_tile && (loop != trial->vector_loop || trial->lanes == 1))
            continue;
        int64_t units = tile_trips(kernel, trial, loop);
        for (uint32_t side = 2; side <= units && (is_in_tile || side <= MOST_CHAINS); side++) {
            trial->unroll[loop] = side;
            if (!fits_registers(search))
                break;
            if (is_useful_side(search, loop, units, side))
                try_tiles(search, loop + 1, budget - 1);
        }
        trial->unroll[loop] = 1;
    }
}

// Every vector of a kernel has as many lanes, so the widest type decides.
static uint32_t most_lanes(const Search *search, uint32_t loop) {
    uint32_t bits = 32;
    FOR_EACH (node, search->kernel->nodes)
        if (has_dim(node->loops, loop) && node->type && held_bits(node->type) > bits)
            bits = held_bits(node->type);
    return 8 * search->target->vector_bytes / bits;
}

// A call would spill the tile in each round. Without a reduction, only long chains need one.
static uint32_t unroll_budget(const Search *search) {
    DimSet inner =
        search->carries ? reduced_loops(search->kernel) : dim_bit(search->trial.vector_loop);
    FOR_EACH (node, search->kernel->nodes)
        if (is_library_call(node) && (node->loops & inner))
            return 0;
    Work chain = {0};
    FOR_EACH (work, search->works) {
        chain.latency += work->loops & inner ? work->latency : 0;
        chain.arithmetic += work->loops & inner ? work->arithmetic : 0;
    }
    return search->carries ? MAX_UNROLLED_LOOPS : chain_cycles(&chain) > chain.arithmetic;
}

static void consider(Search *search, Tiling tiling) {
    if (tiling.busy_cycles >= search->best.cycles)
        return;
    choose_schedule(search->kernel, search->target, &tiling);
    if (tiling.cycles < search->best.cycles)
        search->best = tiling;
}

static void try_lanes(Search *search, uint32_t loop, uint32_t lanes) {
    const Kernel *kernel = search->kernel;
    search->trial.vector_loop = loop;
    search->trial.lanes = lanes;
    search->works = find_works(search, false);
    bool can_gather = folds_lanes(kernel, &search->trial) && kernel->parallel_count &&
                      most_lanes(search, kernel->parallel_count - 1) >= lanes;
    search->gathered_works = can_gather ? find_works(search, true) : (Works){0};
    search->leanest.busy_cycles = INFINITY;
    try_tiles(search, kernel->slice_count, unroll_budget(search));
    consider(search, search->leanest);
}

// A short loop takes half vectors, which waste less.
static void try_vectors(Search *search, uint32_t loop) {
    uint32_t half = search->target->vector_bytes / sizeof(double);
    try_lanes(search, loop,
              search->kernel->extents[loop] <= half ? half : most_lanes(search, loop));
}

static void try_transposing(Search *search) {
    const Kernel *kernel = search->kernel;
    const Node *load = kernel_node(kernel, 0);
    if (!kernel_is_copy(kernel))
        return;
    Tiling trial = search->trial;
    trial.transposes = true;
    trial.vector_loop = trial.across_loop = kernel->loop_count;
    for (uint32_t l = kernel->slice_count; l < kernel->loop_count; l++) {
        if (kernel_node(kernel, 1)->linear.strides[l] == 1)
            trial.vector_loop = l;
        else if (load->linear.strides[l] == 1)
            trial.across_loop = l;
    }
    if (trial.vector_loop == kernel->loop_count || trial.across_loop == kernel->loop_count)
        return;
    trial.lanes = most_lanes(search, trial.vector_loop);
    trial.busy_cycles = BLOCK_CYCLES_PER_LANE * trial.lanes *
                        trips_in(kernel, &trial, all_dims(kernel->loop_count));
    consider(search, trial);
}

Tiling choose_tiling(const Kernel *kernel, const Target *target, Arena *scratch) {
    Search search = {kernel, target, scratch, .best.cycles = INFINITY};
    FOR_EACH (node, kernel->nodes) {
        search.carries += node->kind == NODE_CARRY && kernel->loop_count;
        search.updates_in_place |=
            node->kind == NODE_STORE && kernel_accesses(kernel, NODE_LOAD, node->storage);
    }
    for (uint32_t l = 0; l < MAX_KERNEL_LOOPS; l++)
        search.trial.unroll[l] = 1;
    for (uint32_t l = kernel->slice_count; l < kernel->parallel_count; l++)
        try_vectors(&search, l);
    if (reduced_loops(kernel) && kernel_may_reorder(kernel))
        try_vectors(&search, kernel->loop_count - 1);
    try_lanes(&search, kernel->parallel_count ? kernel->parallel_count - 1 : 0, 1);
    try_transposing(&search);
    return search.best;
}
