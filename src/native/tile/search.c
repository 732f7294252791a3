// Tries each loop as the vector loop, with each tile that fits the registers.
#include "native/emit/expression.h"
#include "native/tile/work.h"

#include <math.h>

enum { MOST_CHAINS = 4, MAX_UNROLLED_LOOPS = 3, SPARE_REGISTERS = 2 };

// Along a loop of any length, each place of a tile takes a register for its address.
enum { LONGEST_OPEN_SIDE = 8 };

// Where such a loop turns out short, a longer side often saves a pass over the other operands.
static const double LONGER_SIDE_GAIN = 0.008;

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

static bool may_gather(const Search *search) {
    if (!search->gathered_works.count)
        return false;
    uint32_t loop = search->kernel->parallel_count - 1;
    uint32_t side = search->trial.unroll[loop];
    return side > 1 && side <= search->trial.lanes &&
           !(search->updates_in_place && !is_multiple_of(search->kernel->extents[loop], side));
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
    if (loop < kernel->parallel_count && may_be_short(kernel, &search->trial, loop))
        return side <= LONGEST_OPEN_SIDE;
    if (loop < kernel->parallel_count)
        return divide_up(units, divide_up(units, side)) == side;
    return is_multiple_of(kernel->extents[loop], (int64_t)side * search->trial.lanes);
}

// Each of them takes further kernels with smaller tiles.
static uint32_t count_short_loops(const Search *search) {
    uint32_t count = 0;
    for (uint32_t l = 0; l < search->kernel->parallel_count; l++)
        count += may_be_short(search->kernel, &search->trial, l);
    return count;
}

// A loop that is typically short, such as a batch, has one round just as often.
static double trial_cycles(const Search *search, const Works *works) {
    const Kernel *kernel = search->kernel;
    double cycles = busy_cycles(kernel, &search->trial, works, search->carries);
    for (uint32_t l = 0; l < kernel->parallel_count; l++) {
        if (!may_be_short(kernel, &search->trial, l))
            continue;
        if (typical_extent(kernel, l) > LONGEST_OPEN_SIDE / 2) {
            cycles *= 1 - LONGER_SIDE_GAIN * search->trial.unroll[l];
            continue;
        }
        Tiling single = search->trial;
        single.unroll[l] = 1;
        cycles = (cycles + busy_cycles(kernel, &single, works, search->carries)) / 2;
    }
    return cycles;
}

// Tries every tile that differs from the trial in at most `budget` loops from `first` on.
static void try_tiles(Search *search, uint32_t first, uint32_t budget) {
    const Kernel *kernel = search->kernel;
    Tiling *trial = &search->trial;
    for (uint32_t gathers = 0; gathers <= may_gather(search); gathers++) {
        trial->gathers_results = gathers;
        trial->busy_cycles =
            trial_cycles(search, gathers ? &search->gathered_works : &search->works);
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
            if (is_useful_side(search, loop, units, side) && count_short_loops(search) <= 1)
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
    DimSet inner = inner_loops(search->kernel, &search->trial);
    FOR_EACH (node, search->kernel->nodes)
        if (is_library_call(node) && (node->loops & inner))
            return 0;
    return search->carries ? MAX_UNROLLED_LOOPS
                           : is_long_chain(&search->trial, &search->works, inner);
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
    search->works = find_works(kernel, &search->trial, search->scratch);
    bool can_gather = folds_lanes(kernel, &search->trial) && kernel->parallel_count &&
                      most_lanes(search, kernel->parallel_count - 1) >= lanes;
    Tiling gathering = search->trial;
    gathering.gathers_results = true;
    search->gathered_works =
        can_gather ? find_works(kernel, &gathering, search->scratch) : (Works){0};
    search->leanest.busy_cycles = INFINITY;
    try_tiles(search, kernel->slice_count, unroll_budget(search));
    consider(search, search->leanest);
}

// A short loop takes half vectors, which waste less.
static void try_vectors(Search *search, uint32_t loop) {
    uint32_t half = search->target->vector_bytes / sizeof(double);
    try_lanes(search, loop,
              size_is_static(search->kernel->extents[loop]) &&
                      search->kernel->extents[loop].factor <= half
                  ? half
                  : most_lanes(search, loop));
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
        if (size_is(kernel_node(kernel, 1)->linear.strides[l], 1))
            trial.vector_loop = l;
        else if (size_is(load->linear.strides[l], 1))
            trial.across_loop = l;
    }
    if (trial.vector_loop == kernel->loop_count || trial.across_loop == kernel->loop_count)
        return;
    trial.lanes = most_lanes(search, trial.vector_loop);
    trial.busy_cycles = busy_cycles(kernel, &trial, NULL, 0);
    consider(search, trial);
}

Tiling choose_tiling(const Kernel *kernel, const Target *target, Arena *scratch) {
    Search search = {kernel, target, scratch, .trial.costs = target->costs,
                     .best.cycles = INFINITY};
    search.carries = kernel->loop_count ? kernel_count(kernel, NODE_CARRY) : 0;
    FOR_EACH (node, kernel->nodes)
        search.updates_in_place |= kernel->loop_count && node->kind == NODE_STORE &&
                                   kernel_accesses(kernel, NODE_LOAD, node->storage);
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
