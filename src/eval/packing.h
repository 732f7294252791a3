// The tiles of linalg.pack and linalg.unpack.
#ifndef PLEAT_EVAL_PACKING_H
#define PLEAT_EVAL_PACKING_H

#include "eval/machine.h"

// How a packed value lies over an unpacked one: its dims are the tiles, permuted, and then the
// places within a tile.
typedef struct {
    uint32_t rank;
    int64_t outer_dims[MAX_RANK]; // The unpacked dim of each outer one.
    const Attr *inner_dims;
    int64_t tiles[MAX_RANK]; // For each unpacked dim; 1 if it is not tiled.
} PackedDims;

// The dynamic tile sizes are the operands from `first_tile` on. Traps unless the two values fit.
PackedDims read_packing(Machine *m, const Op *op, const View *unpacked, const View *packed,
                        uint32_t first_tile);

// For a pack without a padding value.
void require_whole_tiles(Machine *m, const PackedDims *packing, const View *source);

#endif
