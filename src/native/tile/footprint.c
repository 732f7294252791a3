#include "native/tile/footprint.h"

#include <math.h>
#include <stdlib.h>

// Addresses this far apart fall into the same set of the second cache.
enum { WAY_BYTES = 64 << 10 };

// Pages lie anywhere, so some of the sets in use fill up long before all do.
static const double CROWDING = 1.5;

typedef struct {
    int64_t count, stride;
} Mode;

typedef struct {
    uint32_t count;
    Mode items[MAX_KERNEL_LOOPS + 1]; // By rising stride, in bytes.
    bool descends;
} Modes;

Reach reach_inside(const Kernel *kernel, const Tiling *tiling, uint32_t position) {
    Reach reach;
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        reach.counts[l] = typical_extent(kernel, l);
    if (tiling->block)
        reach.counts[tiling->block_loop] = tiling->block;
    while (position-- > 0) {
        uint32_t loop = tiling->order[position];
        if (tile_step(tiling, loop) < reach.counts[loop])
            reach.counts[loop] = tile_step(tiling, loop);
    }
    return reach;
}

static void add_mode(Modes *modes, int64_t count, int64_t stride) {
    if (count == 1 || stride == 0)
        return;
    uint32_t at = modes->count++;
    for (; at > 0 && modes->items[at - 1].stride > llabs(stride); at--)
        modes->items[at] = modes->items[at - 1];
    modes->items[at] = (Mode){count, llabs(stride)};
    modes->descends |= stride < 0;
}

static Modes find_modes(const Kernel *kernel, const Tiling *tiling, const Node *access,
                        const Reach *reach) {
    int64_t size = (int64_t)access->storage->element_size;
    Modes modes;
    modes.count = 0;
    modes.descends = false;
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        int64_t count = reach->counts[l];
        if (l == tiling->vector_loop && access->panel_stride.factor) {
            int64_t width = tile_step(tiling, l);
            add_mode(&modes, divide_up(count, width),
                     formula_typical(kernel->formulas, access->panel_stride) * width * size);
            count = width;
        }
        add_mode(&modes, count, typical_stride(kernel, access, l) * size);
    }
    return modes;
}

// A mode that leaves no line out lengthens the run. One whose rows fall among the earlier ones, as
// those of a convolution's window do, adds only the rows past them.
Footprint access_footprint(const Kernel *kernel, const Tiling *tiling, const Node *access,
                           const Reach *reach) {
    Modes modes = find_modes(kernel, tiling, access, reach);
    Footprint footprint = {1, (int64_t)access->storage->element_size, 0, !modes.descends};
    for (const Mode *mode = modes.items; mode < modes.items + modes.count; mode++) {
        int64_t stride = footprint.row_stride;
        if (!stride && mode->stride < footprint.run + CACHE_LINE) {
            footprint.run += (mode->count - 1) * mode->stride;
        } else if (!stride) {
            footprint.rows = mode->count;
            footprint.row_stride = mode->stride;
        } else if (mode->stride % stride == 0 && mode->stride / stride <= footprint.rows) {
            footprint.rows += (mode->count - 1) * (mode->stride / stride);
        } else {
            footprint.rows *= mode->count;
            footprint.is_regular = false;
        }
    }
    return footprint;
}

double footprint_bytes(const Footprint *footprint) {
    return (double)footprint->rows * (double)divide_up(footprint->run, CACHE_LINE) * CACHE_LINE;
}

double footprint_room(const Footprint *footprint) {
    int64_t period = footprint->row_stride & -footprint->row_stride;
    if (period <= footprint->run)
        return footprint_bytes(footprint);
    return CROWDING * (double)footprint->rows * fmin((double)period, WAY_BYTES);
}
