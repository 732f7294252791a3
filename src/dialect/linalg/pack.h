// linalg.pack and linalg.unpack, seen as one thing: a plain tensor beside its packed form.
//
// Each tiled dim of the plain one is split into a count of tiles and a tile. The packed one has the
// counts and the other dims first, in any order, and then the tiles:
//
//     16x12, with tiles of 8 along dim 0   is   2x12x8
#ifndef PLEAT_DIALECT_LINALG_PACK_H
#define PLEAT_DIALECT_LINALG_PACK_H

#include "ir/builder.h"

// The arrays are by plain dim.
typedef struct {
    uint32_t rank, tile_count;
    uint8_t outer[MAX_RANK]; // The packed dim of its count of tiles.
    uint8_t inner[MAX_RANK]; // The packed dim of its tile; 0 if it has none.
    Mixed tiles[MAX_RANK];   // Where it has one.
    Value *padding;          // NULL if the op has none.
} PackLayout;

// `op` is one of the two in each of these.
PackLayout pack_layout(const Op *op);
Value *pack_plain_side(const Op *op);
Value *pack_packed_side(const Op *op);

Value *build_packing(Builder *builder, unsigned kind, Value *source, Value *destination,
                     const PackLayout *layout);

#endif
