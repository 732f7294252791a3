// Changing the shape of a tensor that a loop reads and writes tile by tile.
//
// The slices take the new shape, and the reshapes move to the tiles. Nothing stands between the
// loop's argument and its slices, so the loop still updates the tensor in place.
#ifndef PLEAT_PASS_FUSION_TILES_H
#define PLEAT_PASS_FUSION_TILES_H

#include "pass/reslice.h"

typedef struct {
    Op *op;
    Slice *box; // In the new shape.
} Tile;

typedef struct {
    ARRAY(Value *) values; // What holds the tensor inside the loop, from its argument on.
    ARRAY(Tile) tiles;
} LoopTiles;

// Follows result `result` of an scf.for or scf.forall through the loop, and through loops inside
// it. Returns false if anything but slices touches it there.
bool find_tiles(Context *ctx, const Value *result, LoopTiles *tiling);

// Finds each tile's box in shape `to`. The analysis has yet to enter the loop, so the caller has
// to take back what it learns.
bool plan_tiles(Context *ctx, Sizes *sizes, LoopTiles *tiling, SizeShape from, SizeShape to);

// A shape in which the loop could insert a tile without the reshape that `tile` is the result of;
// `source` is what that starts from. The shape is in `storage`, which has room for MAX_RANK.
SizeShape shape_for_tile(Sizes *sizes, SizeShape whole, const Op *insert, Value *source,
                         Size *storage);

// Gives the values inside the loop this type, and the slices their planned boxes.
void apply_tiles(Context *ctx, const LoopTiles *tiling, const Type *type);

#endif
