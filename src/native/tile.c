// Tries each loop as the vector loop with each tile that fits the registers, under a model of a
// core that starts two vector operations and two loads in a cycle.
#include "native/tile.h"

#include "native/expression.h"

#include <math.h>

static const double ACCESS_CYCLES = 0.5;
static const double LANE_CYCLES = 1.5;         // For each lane of what has no vector form.
static const double LOOP_CYCLES = 1;           // For each round.
static const double CARRY_LATENCY = 4;         // From one update of a variable to the next.
static const double FOLD_CYCLES = 5;           // To combine the lanes of a vector.
static const double TILE_CYCLES = 12;          // To start and to leave the reduced loops.
static const double BLOCK_CYCLES_PER_LANE = 4; // To transpose a block.
static const double CALL_CYCLES = 20;
static const double BYTES_PER_CYCLE = 32;
// Loads that the ports could hide still cost cache bandwidth, and vectors more than scalars.
static const double VECTOR_LOAD_TOLL = 0.4, SCALAR_LOAD_TOLL = 0.2;
// Code takes time to compile and to fetch, so a larger tile must gain this much for each result.
static const double CYCLES_PER_COPY = 8;
// Less work than this is done before another thread has started on it.
static const double SHARED_CYCLES = 12000;

enum { FIRST_CACHE = 32 << 10, SECOND_CACHE = 512 << 10, SECOND_CACHE_MISS = 4 };
enum { WANTED_TASKS = 32, MAX_REDUCED_UNROLL = 4, MAX_UNROLLED_LOOPS = 3, SPARE_REGISTERS = 2 };

// What the nodes that vary with the same loops take together.
typedef struct {
    DimSet loops;
    double arithmetic, memory, toll;
} Work;

typedef struct {
    const Kernel *kernel;
    const Target *target;
    Work *works;
    uint32_t work_count;
    uint32_t carries;
    Tiling trial, best;
} Search;

int64_t tile_step(const Tiling *tiling, uint32_t loop) {
    bool has_lanes =
        loop == tiling->vector_loop || (tiling->transposes && loop == tiling->across_loop);
    return tiling->unroll[loop] * (has_lanes ? tiling->lanes : 1);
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
    return stride == 2 && access->kind == NODE_LOAD && is_wide_float ? LANES_EVEN : LANES_APART;
}

double access_bytes(const Kernel *kernel, const Node *access, DimSet loops) {
    double points = (double)kernel_points(kernel, access->loops & loops);
    return fmin(points, (double)access->storage->count) * (double)access->storage->element_size;
}

static Work access_work(const Search *search, const Node *node) {
    const Tiling *tiling = &search->trial;
    if (!is_vector_node(tiling, node))
        return (Work){node->loops, 0, ACCESS_CYCLES, SCALAR_LOAD_TOLL};
    switch (lane_pattern(search->kernel, node, tiling->vector_loop)) {
    case LANES_ADJACENT:
        return (Work){node->loops, 0, ACCESS_CYCLES, VECTOR_LOAD_TOLL};
    case LANES_EVEN:
        return (Work){node->loops, ACCESS_CYCLES, 3 * ACCESS_CYCLES, 2 * VECTOR_LOAD_TOLL};
    default: {
        double lanes = fmin(tiling->lanes, (double)search->kernel->extents[tiling->vector_loop]);
        return (Work){node->loops, 0, 0, CARRY_LATENCY + lanes * LANE_CYCLES};
    }
    }
}

static Work node_work(const Search *search, const Node *node) {
    const Tiling *tiling = &search->trial;
    if (node->storage)
        return access_work(search, node);
    Work work = {node->loops, 0, 0, 0};
    if (node->kind == NODE_OPERATION)
        work.arithmetic = operation_cycles(node);
    bool is_by_lane = node->kind == NODE_CHECK ||
                      (node->kind == NODE_OPERATION && !has_vector_form(search->kernel, node));
    if (is_by_lane && is_vector_node(tiling, node))
        work.arithmetic = tiling->lanes * (work.arithmetic + LANE_CYCLES);
    bool folds = tiling->lanes > 1 && tiling->vector_loop >= search->kernel->parallel_count;
    if (node->kind == NODE_REDUCED)
        work.arithmetic = folds ? FOLD_CYCLES : LOOP_CYCLES;
    return work;
}

static void gather_works(Search *search) {
    search->work_count = 0;
    FOR_EACH (node, search->kernel->nodes) {
        Work work = node_work(search, node);
        Work *sum = search->works;
        while (sum < search->works + search->work_count && sum->loops != work.loops)
            sum++;
        if (sum == search->works + search->work_count)
            search->works[search->work_count++] = (Work){work.loops, 0, 0, 0};
        sum->arithmetic += work.arithmetic;
        sum->memory += work.memory;
        sum->toll += work.toll;
    }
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

// The inner loops are the reduced ones, or else the vector loop. Other work happens outside them.
static double trial_cycles(const Search *search) {
    const Kernel *kernel = search->kernel;
    const Tiling *tiling = &search->trial;
    DimSet all = all_dims(kernel->loop_count);
    DimSet inner_loops = reduced_loops(kernel);
    if (!inner_loops)
        inner_loops = dim_bit(tiling->vector_loop) & all;
    Work inner = {0};
    double outer = search->carries ? TILE_CYCLES : LOOP_CYCLES;
    for (const Work *work = search->works; work < search->works + search->work_count; work++) {
        double copies = copies_in(tiling, work->loops);
        if (work->loops & inner_loops) {
            inner.arithmetic += copies * work->arithmetic;
            inner.memory += copies * work->memory;
            inner.toll += copies * work->toll;
        } else {
            outer += copies * (work->arithmetic + work->memory + work->toll);
        }
    }
    double round = fmax(fmax(inner.arithmetic, inner.memory), search->carries ? CARRY_LATENCY : 0);
    double tile =
        outer + (round + inner.toll + LOOP_CYCLES) * trips_in(kernel, tiling, inner_loops);
    return tile * trips_in(kernel, tiling, all & ~inner_loops) +
           CYCLES_PER_COPY * copies_in(tiling, all);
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
    trial->cycles = trial_cycles(search);
    if (trial->cycles < search->best.cycles)
        search->best = *trial;
    for (uint32_t loop = first; loop < kernel->loop_count && budget; loop++) {
        bool is_parallel = loop < kernel->parallel_count;
        if (!is_parallel && (loop != trial->vector_loop || trial->lanes == 1))
            continue;
        int64_t units = tile_trips(kernel, trial, loop);
        for (uint32_t side = 2; side <= units && (is_parallel || side <= MAX_REDUCED_UNROLL);
             side++) {
            trial->unroll[loop] = side;
            if (!fits_registers(search))
                break;
            if (is_useful_side(search, loop, units, side))
                try_tiles(search, loop + 1, budget - 1);
        }
        trial->unroll[loop] = 1;
    }
}

static void try_lanes(Search *search, uint32_t loop, uint32_t lanes) {
    search->trial.vector_loop = loop;
    search->trial.lanes = lanes;
    gather_works(search);
    try_tiles(search, 0, search->carries ? MAX_UNROLLED_LOOPS : 0);
}

// Every value of a kernel has as many lanes, so its widest type decides. A short loop takes the
// half vector that wastes less.
static uint32_t lanes_for(const Kernel *kernel, const Target *target, uint32_t loop) {
    uint32_t half = target->vector_bytes / sizeof(double);
    FOR_EACH (node, kernel->nodes)
        if (has_dim(node->loops, loop) && node->type && held_bits(node->type) == 64)
            return half;
    return kernel->extents[loop] <= half ? half : 2 * half;
}

static void try_transposing(Search *search) {
    const Kernel *kernel = search->kernel;
    const Node *load = kernel_node(kernel, 0);
    if (!kernel_is_copy(kernel) || load->type->width < 32)
        return;
    Tiling trial = search->trial;
    trial.transposes = true;
    trial.vector_loop = trial.across_loop = kernel->loop_count;
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        if (kernel_node(kernel, 1)->linear.strides[l] == 1)
            trial.vector_loop = l;
        else if (load->linear.strides[l] == 1)
            trial.across_loop = l;
    }
    if (trial.vector_loop == kernel->loop_count || trial.across_loop == kernel->loop_count ||
        !fills_its_bytes(load->type))
        return;
    trial.lanes = search->target->vector_bytes / load->storage->element_size;
    trial.cycles = BLOCK_CYCLES_PER_LANE * trial.lanes *
                   trips_in(kernel, &trial, all_dims(kernel->loop_count));
    if (trial.cycles < search->best.cycles)
        search->best = trial;
}

// The bytes that a load fetches again because an outer loop that it ignores repeats it, weighted by
// how far they have to come.
static double refetched_bytes(const Kernel *kernel, const Tiling *tiling, const Node *load) {
    DimSet inside = reduced_loops(kernel);
    double fetched = 0;
    double repeats = 1;
    for (uint32_t position = kernel->parallel_count; position-- > 0;) {
        uint32_t loop = tiling->order[position];
        double span = access_bytes(kernel, load, inside);
        for (uint32_t outer = 0; outer <= position; outer++)
            if (has_dim(load->loops, tiling->order[outer]))
                span *= (double)tile_step(tiling, tiling->order[outer]);
        if (!has_dim(load->loops, loop) && span > FIRST_CACHE) {
            double again = repeats * (double)(tile_trips(kernel, tiling, loop) - 1);
            fetched += again * (span > SECOND_CACHE ? SECOND_CACHE_MISS : 1);
            repeats += again;
        }
        inside |= dim_bit(loop);
    }
    return fetched * access_bytes(kernel, load, inside);
}

// The order of memory, with the vector loop innermost, but with `first` outermost if it is a loop.
static void set_order(const Kernel *kernel, Tiling *tiling, uint32_t first) {
    uint32_t count = 0;
    if (first < kernel->parallel_count)
        tiling->order[count++] = first;
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        if (l != first && l != tiling->vector_loop)
            tiling->order[count++] = l;
    if (count < kernel->parallel_count)
        tiling->order[count] = tiling->vector_loop;
}

static void choose_order(const Kernel *kernel, Tiling *tiling) {
    uint32_t best = kernel->parallel_count;
    double least = INFINITY;
    for (uint32_t first = kernel->parallel_count + 1; reduced_loops(kernel) && first-- > 0;) {
        set_order(kernel, tiling, first);
        double bytes = 0;
        FOR_EACH (node, kernel->nodes)
            if (node->kind == NODE_LOAD && (node->loops & reduced_loops(kernel)))
                bytes += refetched_bytes(kernel, tiling, node);
        if (bytes < least) {
            least = bytes;
            best = first;
        }
    }
    set_order(kernel, tiling, best);
}

static void choose_tasks(const Kernel *kernel, Tiling *tiling) {
    tiling->tasks = 1;
    while (tiling->cycles >= SHARED_CYCLES && tiling->tasks < WANTED_TASKS &&
           tiling->shared_count < kernel->parallel_count)
        tiling->tasks *= tile_trips(kernel, tiling, tiling->order[tiling->shared_count++]);
}

Tiling choose_tiling(const Kernel *kernel, const Target *target, Arena *scratch) {
    Search search = {kernel, target, ARENA_NEW(scratch, Work, kernel->nodes.count),
                     .best.cycles = INFINITY};
    double bytes = 0;
    FOR_EACH (node, kernel->nodes) {
        search.carries += node->kind == NODE_CARRY;
        bytes += node->storage ? access_bytes(kernel, node, node->loops) : 0;
    }
    for (uint32_t l = 0; l < MAX_KERNEL_LOOPS; l++)
        search.trial.unroll[l] = 1;
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        try_lanes(&search, l, lanes_for(kernel, target, l));
    if (reduced_loops(kernel) && kernel_may_reorder(kernel))
        try_lanes(&search, kernel->loop_count - 1,
                  lanes_for(kernel, target, kernel->loop_count - 1));
    try_lanes(&search, kernel->parallel_count ? kernel->parallel_count - 1 : 0, 1);
    try_transposing(&search);
    search.best.cycles += CALL_CYCLES + bytes / BYTES_PER_CYCLE;
    choose_order(kernel, &search.best);
    choose_tasks(kernel, &search.best);
    return search.best;
}
