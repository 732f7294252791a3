// The way of a kernel's tiles through the caches: their order, the blocks of a long reduction, and
// the tasks of the threads.
#include "native/tile/footprint.h"
#include "native/tile/prefetch.h"

#include <math.h>

// Blocks make more code, and must gain this share.
static const double BLOCK_PENALTY = 0.02;

enum { LONG_RUN = 1 << 10, MANY_ROWS = 16 };
enum { SHORTEST_BLOCK = 16, FOLLOWED_ROWS = 128 };

// The size of a cache in which all that a part of the nest touches stays until that part runs
// again.
static double room_inside(const Kernel *kernel, const Tiling *tiling, uint32_t position) {
    Reach reach = reach_inside(kernel, tiling, position);
    double total = 0;
    double largest = 0;
    FOR_EACH (node, kernel->nodes) {
        if (!node->storage)
            continue;
        Footprint footprint = access_footprint(kernel, tiling, node, &reach);
        total += footprint_bytes(&footprint);
        if (node->loops & reduced_loops(kernel)) // What is touched once may as well evict itself.
            largest = fmax(largest, footprint_room(&footprint));
    }
    return fmax(total, largest);
}

// The bytes that the reduced loops bring into a cache, beyond their operands' own. A line is used
// again in the next round of each loop whose body stays in the cache, unless the other kernels of a
// band come between. The search for the outermost such loop goes on from `*first` and updates it.
static double refetched_bytes(const Kernel *kernel, const Tiling *tiling, double cache,
                              uint32_t *first) {
    while (*first > kernel->slice_count && room_inside(kernel, tiling, *first) <= cache)
        --*first;
    uint32_t position = *first;
    if (position == 0 && !tiling->block)
        return 0;
    Reach reach = reach_inside(kernel, tiling, position);
    double rounds = 1;
    for (uint32_t outer = 0; outer < position; outer++)
        rounds *= (double)trips_in_block(kernel, tiling, tiling->order[outer]);
    double bytes = 0;
    FOR_EACH (node, kernel->nodes) {
        if (node->kind != NODE_LOAD || !(node->loops & reduced_loops(kernel)))
            continue;
        Footprint footprint = access_footprint(kernel, tiling, node, &reach);
        double fetched = footprint_bytes(&footprint) * rounds * (double)block_count(kernel, tiling);
        bytes += fmax(fetched - access_bytes(kernel, node, node->loops), 0);
    }
    return bytes;
}

// The bytes of the large operands. Adds to `*scattered` those that nothing fetches ahead.
static double cold_bytes(const Kernel *kernel, const Target *target, const Tiling *tiling,
                         double *scattered) {
    Reach tile = reach_inside(kernel, tiling, kernel->parallel_count);
    double bytes = 0;
    FOR_EACH (node, kernel->nodes) {
        double own = node->kind == NODE_LOAD ? access_bytes(kernel, node, node->loops) : 0;
        if (own <= target->cache_bytes || node->is_in_band ||
            !(node->loops & reduced_loops(kernel)))
            continue;
        Footprint footprint = access_footprint(kernel, tiling, node, &tile);
        bytes += own;
        if (footprint.rows > MANY_ROWS && footprint.run < LONG_RUN &&
            footprint.row_stride > LONG_RUN && !plan_prefetch(kernel, target, tiling, node).count)
            *scattered += own;
    }
    return bytes;
}

// Each block but the last stores the tile's results, and each but the first loads them.
static double partials_cycles(const Kernel *kernel, const Target *target, const Tiling *tiling) {
    const Costs *costs = tiling->costs;
    double tiles = (double)tile_count(kernel, tiling);
    double bytes = (double)partials_size(kernel, tiling) * tiles;
    return (double)(block_count(kernel, tiling) - 1) *
           (tiles * (costs->block + costs->partial_result * tile_results(kernel, tiling)) +
            (bytes > target->cache_bytes / 2.0 ? bytes / costs->far_bytes_per_cycle : 0));
}

// What waiting for memory adds to a reduction, apart from touching each element once.
static double stall_cycles(const Kernel *kernel, const Target *target, const Tiling *tiling) {
    const Costs *costs = tiling->costs;
    double scattered = 0;
    double cold = cold_bytes(kernel, target, tiling, &scattered) / costs->far_bytes_per_cycle;
    uint32_t position = kernel->parallel_count;
    double near = refetched_bytes(kernel, tiling, costs->first_cache_bytes, &position) /
                  costs->near_bytes_per_cycle;
    double far = refetched_bytes(kernel, tiling, target->cache_bytes, &position) /
                 costs->far_bytes_per_cycle;
    double cover = costs->covering_share * tiling->busy_cycles;
    // The second cache cannot fill itself and feed the first at full speed at once.
    double cycles = near * costs->near_exposed + fmax(near + fmin(near, cold) - cover, 0);
    cycles += far * costs->far_exposed + fmax(far - fmax(cover - cold, 0), 0);
    cycles += scattered * (costs->scatter_factor - 1) / costs->far_bytes_per_cycle;
    if (tiling->block)
        cycles += BLOCK_PENALTY * tiling->busy_cycles;
    return cycles + (keeps_partials(kernel, tiling) ? partials_cycles(kernel, target, tiling) : 0);
}

// What touching each element once costs.
static double traffic_cycles(const Kernel *kernel, const Target *target) {
    const Costs *costs = target->costs;
    double cycles = 0;
    FOR_EACH (node, kernel->nodes) {
        double bytes = node->storage ? access_bytes(kernel, node, node->loops) : 0;
        cycles += bytes / (bytes > target->cache_bytes ? costs->far_bytes_per_cycle
                                                       : costs->near_bytes_per_cycle);
    }
    return cycles;
}

// The order of memory, with the vector loop innermost. If `first` is a loop, it comes right after
// those of the slices.
static void set_order(const Kernel *kernel, Tiling *tiling, uint32_t first) {
    DimSet parallel = all_dims(kernel->parallel_count);
    DimSet sets[] = {all_dims(kernel->slice_count), parallel & dim_bit(first),
                     parallel & ~dim_bit(tiling->vector_loop), parallel};
    order_by_sets(sets, LENGTH_OF(sets), tiling->order);
}

static void consider(const Kernel *kernel, const Target *target, Tiling *trial, Tiling *best) {
    trial->cycles = stall_cycles(kernel, target, trial);
    if (trial->cycles < best->cycles)
        *best = *trial;
}

// Each is about half as long as the last.
static void try_blocks(const Kernel *kernel, const Target *target, Tiling trial, uint32_t loop,
                       Tiling *best) {
    int64_t step = tile_step(&trial, loop);
    int64_t inner = loop < kernel->parallel_count
                        ? SHORTEST_BLOCK
                        : typical_points(kernel, reduced_loops(kernel) & ~dim_bit(loop));
    trial.block_loop = loop;
    for (int64_t trips = tile_trips(kernel, &trial, loop); trips > 1;) {
        trips = divide_up(trips, 2);
        trial.block = trips * step;
        if (trial.block * inner >= SHORTEST_BLOCK)
            consider(kernel, target, &trial, best);
    }
}

static bool may_keep_partials(const Kernel *kernel, const Tiling *tiling) {
    return kernel_count(kernel, NODE_CARRY) == 1 && !folds_lanes(kernel, tiling);
}

// Threads cannot share a blocked loop, so the others must have enough tiles.
static bool may_block_rows(const Kernel *kernel, const Tiling *tiling) {
    if (kernel->parallel_count <= kernel->slice_count + 1)
        return false;
    int64_t innermost = tile_trips(kernel, tiling, tiling->order[kernel->parallel_count - 1]);
    return tile_count(kernel, tiling) / innermost >= WANTED_TASKS;
}

// Leaves the stalls of the best order and block as the tiling's cycles.
static void schedule_reduction(const Kernel *kernel, const Target *target, Tiling *tiling) {
    bool is_large = room_inside(kernel, tiling, 0) > target->cache_bytes;
    Tiling trial = *tiling;
    tiling->cycles = INFINITY;
    for (uint32_t first = kernel->parallel_count + 1; first-- > kernel->slice_count;) {
        set_order(kernel, &trial, first);
        consider(kernel, target, &trial, tiling);
        if (!is_large || tiling->cycles < BLOCK_PENALTY * tiling->busy_cycles)
            continue;
        if (may_keep_partials(kernel, &trial))
            try_blocks(kernel, target, trial, kernel->parallel_count, tiling);
        if (may_block_rows(kernel, &trial))
            try_blocks(kernel, target, trial, trial.order[kernel->parallel_count - 1], tiling);
    }
}

// A copy that transposes follows as many rows of its source as the vector loop is long.
static void limit_rows(const Kernel *kernel, const Target *target, Tiling *tiling) {
    if (typical_extent(kernel, tiling->vector_loop) > 2 * FOLLOWED_ROWS &&
        room_inside(kernel, tiling, 0) > target->cache_bytes) {
        tiling->block_loop = tiling->vector_loop;
        tiling->block = FOLLOWED_ROWS;
    }
}

// A loop of any length may have only one tile, so a reduction does not count on it.
static void choose_tasks(const Kernel *kernel, Tiling *tiling) {
    tiling->tasks = typical_points(kernel, all_dims(kernel->slice_count));
    tiling->shared_count = kernel->slice_count;
    for (int64_t sure = 1; !kernel->slice_count && tiling->cycles >= tiling->costs->handover &&
                           sure < WANTED_TASKS && tiling->shared_count < kernel->parallel_count &&
                           !is_blocked(tiling, tiling->order[tiling->shared_count]);) {
        uint32_t loop = tiling->order[tiling->shared_count++];
        int64_t trips = tile_trips(kernel, tiling, loop);
        tiling->tasks *= trips;
        sure *= reduced_loops(kernel)
                    ? divide_up(kernel->extents[loop].factor, tile_step(tiling, loop))
                    : trips;
    }
}

void choose_schedule(const Kernel *kernel, const Target *target, Tiling *tiling) {
    tiling->block = 0;
    set_order(kernel, tiling, kernel->parallel_count);
    tiling->cycles = 0;
    if (reduced_loops(kernel))
        schedule_reduction(kernel, target, tiling);
    else if (tiling->transposes)
        limit_rows(kernel, target, tiling);
    tiling->cycles += tiling->busy_cycles + tiling->costs->call + traffic_cycles(kernel, target);
    choose_tasks(kernel, tiling);
}
