// The cycles that a core spends on a tiled kernel, while its memory is in the first cache.
#ifndef PLEAT_NATIVE_TILE_WORK_H
#define PLEAT_NATIVE_TILE_WORK_H

#include "native/tile/tile.h"

// What the nodes that vary with the same loops take together.
typedef struct {
    DimSet loops;
    double arithmetic, memory, penalty;
    DimSet conflicts; // The loops along which a scalar load meets the same sets of the first cache.
    double latency;   // If each operation waited for the one before.
} Work;

// It depends on the vector loop, its lanes and `gathers_results`, but not on the tile.
typedef ARRAY(Work) Works;

Works find_works(const Kernel *kernel, const Tiling *tiling, Arena *arena);

// `carries` is the number of those in the kernel's reduction.
double busy_cycles(const Kernel *kernel, const Tiling *tiling, const Works *works,
                   uint32_t carries);

// Whether the work that varies with these loops waits for its own results more than for the core.
bool is_long_chain(const Tiling *tiling, const Works *works, DimSet loops);

#endif
