// Fetching an operand's next tile while the arithmetic runs on the present one.
//
// The processor follows a few long streams, but only a few lines ahead. A weight that several tiles
// read in turn would so come from memory during the first of them alone, and a strip of short rows
// would not be foreseen at all.
#ifndef PLEAT_NATIVE_TILE_PREFETCH_H
#define PLEAT_NATIVE_TILE_PREFETCH_H

#include "native/tile/tile.h"

// Prefetch number c of a stretch goes to: distance + c % rows * row_stride + c / rows * advance
// bytes past the first element that the load reads in that stretch. The advance is for one tile in
// each open loop, and is divided by the number that those really have.
typedef struct {
    uint32_t count;     // In each round of `loop`; 0 for no prefetching.
    uint32_t loop;      // A reduced one.
    uint32_t position;  // A stretch is one round of the parallel loop at this place in the order.
    int64_t tile_share; // The prefetches of one tile.
    int64_t distance, rows, row_stride, advance;
} Prefetch;

Prefetch plan_prefetch(const Kernel *kernel, const Target *target, const Tiling *tiling,
                       const Node *node);

#endif
