#include "native/tile/tile.h"

#include "native/emit/representation.h"

#include <math.h>

Tiling epilogue_tiling(const Kernel *kernel, const Tiling *tiling) {
    Tiling after = *tiling;
    if (tiling->gathers_results) {
        after.vector_loop = kernel->parallel_count - 1;
        after.unroll[after.vector_loop] = 1;
    }
    return after;
}

int64_t tile_step(const Tiling *tiling, uint32_t loop) {
    bool has_lanes =
        loop == tiling->vector_loop || (tiling->transposes && loop == tiling->across_loop);
    return tiling->unroll[loop] * (has_lanes ? tiling->lanes : 1);
}

int64_t tile_count(const Kernel *kernel, const Tiling *tiling) {
    int64_t count = 1;
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        count *= tile_trips(kernel, tiling, l);
    return count;
}

bool may_be_short(const Kernel *kernel, const Tiling *tiling, uint32_t loop) {
    Size extent = kernel->extents[loop];
    return !has_lanes_in(tiling, loop) && !size_is_static(extent) &&
           extent.factor < tiling->unroll[loop];
}

Size exact_tiles(const Kernel *kernel, const Tiling *tiling, uint32_t first, uint32_t end) {
    Size tiles = size_constant(1);
    for (uint32_t position = first; position < end; position++) {
        uint32_t loop = tiling->order[position];
        Size trips =
            formula_divide_up(kernel->formulas, kernel->extents[loop], tile_step(tiling, loop));
        tiles = formula_multiply(kernel->formulas, tiles, trips);
    }
    return tiles;
}

int64_t partials_size(const Kernel *kernel, const Tiling *tiling) {
    int64_t bits = 0;
    FOR_EACH (node, kernel->nodes)
        bits += node->kind == NODE_CARRY ? held_bits(node->type) : 0;
    return bits / 8 * tiling->lanes * tile_results(kernel, tiling);
}

LanePattern lane_pattern(const Kernel *kernel, const Node *access, uint32_t vector_loop) {
    uint32_t shift = access->kind == NODE_STORE;
    bool has_condition = access->operand_count > shift + 1;
    if (has_condition || (access->operand_count > shift &&
                          has_dim(node_operand(kernel, access, shift)->loops, vector_loop)))
        return LANES_APART;
    Size stride = access->linear.strides[vector_loop];
    if (size_is(stride, 1))
        return LANES_ADJACENT;
    bool is_wide_float = access->type->kind == TYPE_FLOAT && access->type->width >= 32;
    return size_is(stride, 2) && access->kind == NODE_LOAD && is_wide_float ? LANES_EVEN
                                                                            : LANES_STRIDED;
}

double access_bytes(const Kernel *kernel, const Node *access, DimSet loops) {
    double points = (double)typical_points(kernel, access->loops & loops);
    return fmin(points, (double)typical_count(kernel->formulas, access->storage)) *
           (double)access->storage->element_size;
}

uint32_t copies_in(const Tiling *tiling, DimSet loops) {
    uint32_t copies = 1;
    for (; loops; loops &= loops - 1)
        copies *= tiling->unroll[nth_dim(loops, 0)];
    return copies;
}
