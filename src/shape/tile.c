#include "shape/tile.h"

#include <string.h>

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t capped_product(int64_t a, int64_t b) {
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

void box_whole(Box *box, const int64_t *shape, uint32_t rank) {
    box->rank = rank;
    for (uint32_t d = 0; d < rank; d++) {
        box->offsets[d] = 0;
        box->sizes[d] = shape[d];
    }
}

int64_t box_count(const Box *box) {
    int64_t count = 1;
    for (uint32_t d = 0; d < box->rank; d++)
        count = capped_product(count, box->sizes[d]);
    return count;
}

bool box_spans(const Box *box, const int64_t *shape, uint32_t first_dim) {
    for (uint32_t d = first_dim; d < box->rank; d++)
        if (box->sizes[d] != shape[d])
            return false;
    return true;
}

uint32_t box_core_rank(const Box *box) {
    uint32_t rank = box->rank;
    while (rank > 1 && box->sizes[box->rank - rank] == 1)
        rank--;
    return rank;
}

bool box_same_core(const Box *a, const Box *b) {
    uint32_t rank = box_core_rank(a);
    return rank == box_core_rank(b) && memcmp(a->sizes + a->rank - rank, b->sizes + b->rank - rank,
                                              rank * sizeof *a->sizes) == 0;
}

bool box_intersect(const Box *a, const Box *b, Box *common) {
    common->rank = a->rank;
    for (uint32_t d = 0; d < a->rank; d++) {
        int64_t start = a->offsets[d] > b->offsets[d] ? a->offsets[d] : b->offsets[d];
        int64_t end = smaller(a->offsets[d] + a->sizes[d], b->offsets[d] + b->sizes[d]);
        if (end <= start)
            return false;
        common->offsets[d] = start;
        common->sizes[d] = end - start;
    }
    return true;
}

void box_within(const Box *box, const Box *outer, Box *inner) {
    inner->rank = box->rank;
    for (uint32_t d = 0; d < box->rank; d++) {
        inner->offsets[d] = box->offsets[d] - outer->offsets[d];
        inner->sizes[d] = box->sizes[d];
    }
}

// It goes backwards, so that `box` may be `inner`.
void box_outside(const Box *inner, const Box *outer, Box *box) {
    uint32_t added = outer->rank - inner->rank;
    for (uint32_t d = outer->rank; d-- > 0;) {
        box->offsets[d] = outer->offsets[d] + (d < added ? 0 : inner->offsets[d - added]);
        box->sizes[d] = d < added ? 1 : inner->sizes[d - added];
    }
    box->rank = outer->rank;
}

void box_keep_last(Box *box, uint32_t rank) {
    uint32_t dropped = box->rank - rank;
    for (uint32_t d = 0; d < rank; d++) {
        box->offsets[d] = box->offsets[d + dropped];
        box->sizes[d] = box->sizes[d + dropped];
    }
    box->rank = rank;
}

int64_t box_run_length(const Box *box, const int64_t *shape) {
    int64_t length = 1;
    for (uint32_t d = box->rank; d-- > 0;) {
        length *= box->sizes[d];
        if (box->sizes[d] != shape[d])
            break;
    }
    return length;
}

int64_t box_position(const Box *box, const int64_t *shape, int64_t nth) {
    int64_t position = 0;
    int64_t stride = 1;
    for (uint32_t d = box->rank; d-- > 0;) {
        position += (box->offsets[d] + nth % box->sizes[d]) * stride;
        nth /= box->sizes[d];
        stride *= shape[d];
    }
    return position;
}

bool box_between(Box *box, const int64_t *shape, uint32_t rank, int64_t first, int64_t last) {
    box->rank = rank;
    for (uint32_t d = rank; d-- > 0; first /= shape[d], last /= shape[d]) {
        box->offsets[d] = first % shape[d];
        box->sizes[d] = last % shape[d] - box->offsets[d] + 1;
        if (box->sizes[d] < 1)
            return false;
    }
    return true;
}

bool box_of_positions(Box *box, const int64_t *shape, uint32_t rank, const uint32_t *positions,
                      uint32_t count) {
    if (!box_between(box, shape, rank, positions[0], positions[count - 1]) ||
        box_count(box) != count)
        return false;
    int64_t length = box_run_length(box, shape);
    for (int64_t run = 0; run < count; run += length) {
        int64_t start = box_position(box, shape, run);
        for (int64_t i = 0; i < length; i++)
            if (positions[run + i] != start + i)
                return false;
    }
    return true;
}

void tiling_init(TileGrid *tiling, const int64_t *shape, uint32_t rank, const int64_t *tile,
                 uint32_t tile_rank) {
    tiling->rank = rank;
    for (uint32_t d = 0; d < rank; d++) {
        tiling->shape[d] = shape[d];
        tiling->tile[d] = d + tile_rank < rank ? 1 : smaller(tile[d + tile_rank - rank], shape[d]);
    }
}

static int64_t tiles_along(const TileGrid *tiling, uint32_t dim) {
    return (tiling->shape[dim] - 1) / tiling->tile[dim] + 1;
}

int64_t tiling_count(const TileGrid *tiling) {
    int64_t count = 1;
    for (uint32_t d = 0; d < tiling->rank; d++)
        count = capped_product(count, tiles_along(tiling, d));
    return count;
}

void tiling_box(const TileGrid *tiling, int64_t index, Box *box) {
    box->rank = tiling->rank;
    for (uint32_t d = tiling->rank; d-- > 0;) {
        int64_t along = tiles_along(tiling, d);
        box->offsets[d] = index % along * tiling->tile[d];
        box->sizes[d] = smaller(tiling->tile[d], tiling->shape[d] - box->offsets[d]);
        index /= along;
    }
}

// The tiles that meet `box` are themselves a box, in the grid of all tiles.
static void find_overlap(const TileGrid *tiling, const Box *box, Box *overlap) {
    overlap->rank = tiling->rank;
    for (uint32_t d = 0; d < tiling->rank; d++) {
        int64_t last = (box->offsets[d] + box->sizes[d] - 1) / tiling->tile[d];
        overlap->offsets[d] = box->offsets[d] / tiling->tile[d];
        overlap->sizes[d] = last - overlap->offsets[d] + 1;
    }
}

int64_t tiling_overlap_count(const TileGrid *tiling, const Box *box) {
    Box overlap;
    find_overlap(tiling, box, &overlap);
    return box_count(&overlap);
}

int64_t tiling_overlap(const TileGrid *tiling, const Box *box, int64_t nth) {
    Box overlap;
    int64_t grid[MAX_RANK];
    find_overlap(tiling, box, &overlap);
    for (uint32_t d = 0; d < tiling->rank; d++)
        grid[d] = tiles_along(tiling, d);
    return box_position(&overlap, grid, nth);
}

void tiling_keep_order(TileGrid *tiling, DimSet dims) {
    bool is_split_later = false;
    for (uint32_t d = tiling->rank; d-- > 0;) {
        if (!has_dim(dims, d))
            continue;
        if (is_split_later)
            tiling->tile[d] = 1;
        is_split_later |= tiling->tile[d] < tiling->shape[d];
    }
}
