// Making each tile of a vector from others whose elements it only moves, as a shape cast does.
//
// A tile whose elements are a box of a source is a slice of it. For the other tiles, the sources
// are split into pieces no larger than a tile, which are shuffled. Where whole rows move,
// the shuffles pick rows, and that spares the casts to and from flat vectors.
#ifndef PLEAT_SHAPE_RETILE_H
#define PLEAT_SHAPE_RETILE_H

#include "shape/shuffle_plan.h"
#include "shape/tile.h"

// Planning takes some 50 bytes for each element of the result, and of each source.
enum { MAX_RETILED_SOURCES = 2, MAX_RETILED_ELEMENTS = 1 << 22 };

typedef struct {
    TileGrid pieces;
    // It comes in these pieces, and no slice crosses them. Otherwise it is whole, and planning
    // chooses `pieces.tile`.
    bool is_split;
} RetileSource;

typedef struct {
    RetileSource sources[MAX_RETILED_SOURCES];
    uint32_t source_count;
    const TileGrid *result;
    // For each position of the result, that of its element, counted through all sources. NULL if it
    // is the same.
    const uint32_t *origins;
} Retiling;

// The box of a source between two of its positions: see box_between().
typedef struct {
    bool is_slice;
    uint32_t source;
    uint32_t first, last;
} TileSlice;

typedef struct {
    TileSlice *slices; // By tile.
    // Its targets are the tiles, and its pieces those of each source in turn.
    ShufflePlan shuffles;
    uint32_t piece_count;
    uint32_t grain; // So many elements always move together.
    uint32_t cost;  // Roughly, the ops for the tiles that are no slices.
    // A shuffle picks along the first dim, and may have more. Every vector of the plan is a list of
    // items with these sizes, and its masks move whole items. Rank 0 is for single elements.
    uint32_t item_rank;
    int64_t item[MAX_RANK];
} RetilePlan;

// The plan is in `arena`.
RetilePlan plan_retiling(Arena *arena, Retiling *retiling);

#endif
