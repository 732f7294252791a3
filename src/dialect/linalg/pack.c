#include "dialect/linalg/pack.h"

#include "dialect/common/mixed.h"
#include "dialect/linalg/hooks.h"
#include "dialect/ops.h"

enum { SOURCE, DESTINATION, PADDING };

Value *pack_plain_side(const Op *op) {
    return op->kind == OP_LINALG_PACK ? op_operand(op, SOURCE) : op_result(op, 0);
}

Value *pack_packed_side(const Op *op) {
    return op->kind == OP_LINALG_PACK ? op_result(op, 0) : op_operand(op, SOURCE);
}

PackLayout pack_layout(const Op *op) {
    const Attr *dims = op_props(op)[TILING_DIMS];
    PackLayout layout = {.rank = pack_plain_side(op)->type->rank, .tile_count = dims->count};
    if (op->kind == OP_LINALG_PACK && op_operand_group(op, PADDING).count)
        layout.padding = op_operand(op, PADDING);
    Mixed tiles[MAX_RANK];
    mixed_read(op, op_props(op)[TILING_TILES], PADDING + (layout.padding != NULL), tiles);
    for (uint32_t d = 0; d < layout.rank; d++)
        layout.outer[outer_dim(op, d)] = (uint8_t)d;
    for (uint32_t i = 0; i < dims->count; i++) {
        layout.inner[dims->integers[i]] = (uint8_t)(layout.rank + i);
        layout.tiles[dims->integers[i]] = tiles[i];
    }
    return layout;
}

Value *build_packing(Builder *builder, unsigned kind, Value *source, Value *destination,
                     const PackLayout *layout) {
    Context *ctx = builder->ctx;
    int64_t order[MAX_RANK];
    int64_t dims[MAX_RANK];
    Mixed tiles[MAX_RANK] = {0};
    bool permutes = false;
    for (uint32_t d = 0; d < layout->rank; d++) {
        order[layout->outer[d]] = d;
        permutes |= layout->outer[d] != d;
        if (layout->inner[d]) {
            dims[layout->inner[d] - layout->rank] = d;
            tiles[layout->inner[d] - layout->rank] = layout->tiles[d];
        }
    }
    uint32_t segments[] = {1, 1, layout->padding != NULL,
                           mixed_value_count(tiles, layout->tile_count)};
    uint32_t next = PADDING + segments[PADDING];
    Op *op = build_op(builder, kind, (OpCounts){.operands = next + segments[3], .results = 1});
    op_set_operand(op, SOURCE, source);
    op_set_operand(op, DESTINATION, destination);
    if (layout->padding)
        op_set_operand(op, PADDING, layout->padding);
    op_props(op)[TILING_OUTER_ORDER] = permutes ? attr_i64s(ctx, order, layout->rank) : NULL;
    op_props(op)[TILING_DIMS] = attr_i64s(ctx, dims, layout->tile_count);
    op_props(op)[TILING_TILES] = mixed_write(ctx, op, &next, tiles, layout->tile_count);
    if (kind == OP_LINALG_PACK)
        op_set_segments(ctx, op, segments);
    op->results[0].type = destination->type;
    return op_result(op, 0);
}
