// Boxes in a static shape, the contiguous runs that they consist of, and grids of them.
//
// A position counts a shape's elements in row-major order. Every size is at least 1.
#ifndef PLEAT_SHAPE_TILE_H
#define PLEAT_SHAPE_TILE_H

#include "shape/shape.h"

typedef struct {
    uint32_t rank;
    int64_t offsets[MAX_RANK], sizes[MAX_RANK];
} Box;

void box_whole(Box *box, const int64_t *shape, uint32_t rank);

// Its elements; INT64_MAX if there are more.
int64_t box_count(const Box *box);

// Whether it spans `shape` in every dim from `first_dim` on.
bool box_spans(const Box *box, const int64_t *shape, uint32_t first_dim);

// The dims of a box of rank 1 or more that follow its leading unit dims, and at least one.
uint32_t box_core_rank(const Box *box);

// Whether two such boxes have the same sizes but for leading unit dims.
bool box_same_core(const Box *a, const Box *b);

// Finds what two boxes of one rank have in common. Returns false if that is nothing.
bool box_intersect(const Box *a, const Box *b, Box *common);

// Sets `inner` to where `box` lies in `outer`, which holds it. It may be the same as `box`.
void box_within(const Box *box, const Box *outer, Box *inner);

// The inverse: `inner` has the last dims of `outer`, whose other sizes are 1.
void box_outside(const Box *inner, const Box *outer, Box *box);

// Removes dims from the front until `rank` are left.
void box_keep_last(Box *box, uint32_t rank);

// A box is a sequence of runs: equally many elements each, at consecutive positions, and as long as
// can be. Columns 2 and 3 of 4x6 are runs of 2 that start at 2, 8, 14 and 20.
int64_t box_run_length(const Box *box, const int64_t *shape);

// The position of the box's element that has `nth` before it.
int64_t box_position(const Box *box, const int64_t *shape, int64_t nth);

// Finds the box that starts and ends at two positions. Returns false if none does.
bool box_between(Box *box, const int64_t *shape, uint32_t rank, int64_t first, int64_t last);

// Finds the box whose elements are at these positions, in this order. Returns false if none is.
bool box_of_positions(Box *box, const int64_t *shape, uint32_t rank, const uint32_t *positions,
                      uint32_t count);

// A shape split into tiles, which are numbered in row-major order. Those at the far edges may be
// smaller.
typedef struct {
    uint32_t rank;
    int64_t shape[MAX_RANK], tile[MAX_RANK];
} TileGrid;

// `tile` covers the last dims, and the others get 1. It is clipped to the shape.
void tiling_init(TileGrid *tiling, const int64_t *shape, uint32_t rank, const int64_t *tile,
                 uint32_t tile_rank);

// Its tiles; INT64_MAX if there are more.
int64_t tiling_count(const TileGrid *tiling);

void tiling_box(const TileGrid *tiling, int64_t index, Box *box);

// How many tiles meet a box, and the index of the one that has `nth` of them before it.
int64_t tiling_overlap_count(const TileGrid *tiling, const Box *box);
int64_t tiling_overlap(const TileGrid *tiling, const Box *box, int64_t nth);

// Shrinks the tile until going through the tiles meets the indices of `dims` in row-major order.
// That is so when the tile has size 1 in each of them that comes before one that it splits.
void tiling_keep_order(TileGrid *tiling, DimSet dims);

#endif
