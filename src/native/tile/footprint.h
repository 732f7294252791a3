// The memory that a load or store touches while some of a kernel's loops run.
#ifndef PLEAT_NATIVE_TILE_FOOTPRINT_H
#define PLEAT_NATIVE_TILE_FOOTPRINT_H

#include "native/tile/tile.h"

// How many indices of each loop are visited.
typedef struct {
    int64_t counts[MAX_KERNEL_LOOPS];
} Reach;

// That of one tile in one block, and of the parallel loops from `position` on in the tiling's
// order.
Reach reach_inside(const Kernel *kernel, const Tiling *tiling, uint32_t position);

// Rows of adjacent bytes.
typedef struct {
    int64_t rows, run;
    int64_t row_stride; // The least distance from one row to another; 0 for one row.
    bool is_regular;    // It is also the distance between any two neighbours, all of them upwards.
} Footprint;

Footprint access_footprint(const Kernel *kernel, const Tiling *tiling, const Node *access,
                           const Reach *reach);

// Of the cache lines that hold it.
double footprint_bytes(const Footprint *footprint);

// The size of a cache that holds it. Rows that lie a large power of two apart use few of its sets.
double footprint_room(const Footprint *footprint);

#endif
