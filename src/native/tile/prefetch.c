#include "native/tile/prefetch.h"

#include "native/tile/footprint.h"

#include <stdlib.h>

// A smaller operand is likely to be in the cache, from the last call or from its producer.
enum { SMALLEST_COLD = 192 << 10 };

// More in one round would take the place of loads.
enum { MOST_PREFETCHES = 8 };

static bool is_cold(const Kernel *kernel, const Target *target, const Node *load) {
    bool is_fresh = load->storage->kind == STORAGE_TEMPORARY && !load->storage->is_invariant;
    return access_bytes(kernel, load, load->loops) >
           (is_fresh ? target->cache_bytes : SMALLEST_COLD);
}

// Whether the loop brings the load to other memory.
static bool moves(const Kernel *kernel, const Tiling *tiling, const Node *load, uint32_t loop) {
    return has_dim(load->loops, loop) && tile_trips(kernel, tiling, loop) > 1;
}

// Takes the outermost reduced loop that has a round for each line, or else the innermost. A loop of
// any length may have only one tile.
static void spread(const Kernel *kernel, const Tiling *tiling, int64_t run, Prefetch *prefetch) {
    int64_t lines = prefetch->rows * divide_up(run, CACHE_LINE);
    Reach reach = reach_inside(kernel, tiling, prefetch->position + 1);
    int64_t tiles = 1;
    for (uint32_t inner = prefetch->position + 1; inner < kernel->parallel_count; inner++)
        if (!is_open(kernel, tiling, tiling->order[inner]))
            tiles *= trips_in_block(kernel, tiling, tiling->order[inner]);
    int64_t rounds = tiles;
    uint32_t loop = kernel->parallel_count;
    do {
        prefetch->loop = loop;
        rounds *= divide_up(reach.counts[loop], tile_step(tiling, loop));
    } while (++loop < kernel->loop_count && rounds < lines);
    int64_t count = divide_up(lines, rounds);
    prefetch->count = count <= MOST_PREFETCHES ? (uint32_t)count : 0;
    prefetch->tile_share = rounds / tiles * count;
    prefetch->advance = divide_up(run, rounds * count / prefetch->rows);
}

Prefetch plan_prefetch(const Kernel *kernel, const Target *target, const Tiling *tiling,
                       const Node *node) {
    Prefetch prefetch = {.position = kernel->parallel_count};
    if (!is_plain_access(node, NODE_LOAD) || !(node->loops & reduced_loops(kernel)) ||
        node->is_in_band || !is_cold(kernel, target, node))
        return prefetch;
    do {
        if (prefetch.position-- == 0)
            return prefetch;
    } while (!moves(kernel, tiling, node, tiling->order[prefetch.position]));
    Reach reach = reach_inside(kernel, tiling, prefetch.position + 1);
    Footprint footprint = access_footprint(kernel, tiling, node, &reach);
    uint32_t loop = tiling->order[prefetch.position];
    bool has_panels = loop == tiling->vector_loop && node->panel_stride.factor;
    Size stride = has_panels ? node->panel_stride : node->linear.strides[loop];
    if (!size_is_static(stride))
        return prefetch;
    prefetch.distance =
        stride.factor * tile_step(tiling, loop) * (int64_t)node->storage->element_size;
    Footprint both = footprint;
    if (llabs(prefetch.distance) < footprint.row_stride)
        both.run *= 2;
    else
        both.rows *= 2;
    if (!footprint.is_regular || footprint_room(&both) > target->cache_bytes)
        return prefetch;
    prefetch.rows = footprint.rows;
    prefetch.row_stride = footprint.row_stride;
    spread(kernel, tiling, footprint.run, &prefetch);
    return prefetch;
}
