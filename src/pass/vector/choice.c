#include "pass/vector/choice.h"

#include "ir/describe.h"

#include <inttypes.h>

static uint32_t wider(uint32_t width, const Type *type) {
    bool has_width = type->kind == TYPE_VECTOR && type->element->kind <= TYPE_FLOAT;
    return has_width && type->element->width > width ? type->element->width : width;
}

// As many as a register holds of the op's widest elements. A mask has no width of its own, so an op
// on masks alone follows its operand, or else takes them for bytes.
static int64_t native_lanes(const Unroller *unroller, const Op *op, const Type *type) {
    enum { BYTE = 8, POINTER = 64 };
    uint32_t width = wider(0, type);
    // The vectors that a loop carries have nothing to do with each other.
    for (uint32_t i = 0; !op->region_count && i < op->operand_count; i++)
        width = wider(width, op_operand_type(op, i));
    const Tiled *first = op->operand_count ? tiled_of(unroller, op_operand(op, 0)) : NULL;
    if (width == 1 && first)
        return first->tiling.tile[first->tiling.rank - 1];
    int64_t lanes = unroller->options->bits / (!width ? POINTER : width < BYTE ? BYTE : width);
    return lanes ? lanes : 1;
}

void default_tiling(const Unroller *unroller, const Op *op, const Type *type, TileGrid *tiling) {
    const UnrollOptions *options = unroller->options;
    if (options->tile_rank)
        tiling_init(tiling, type->shape, type->rank, options->tile, options->tile_rank);
    else
        tiling_init(tiling, type->shape, type->rank, &(int64_t){native_lanes(unroller, op, type)},
                    1);
}

static bool ask_hook(Context *ctx, const Op *op, TileGrid *tiling) {
    const TileHook *hook = &ctx->tile_hook;
    if (!hook->choose(hook->data, op, tiling->shape, tiling->rank, tiling->tile))
        return false;
    for (uint32_t d = 0; d < tiling->rank; d++) {
        if (tiling->tile[d] < 1)
            op_fail(ctx, op, "was given a tile of size %" PRId64 " in dim %u; the least is 1",
                    tiling->tile[d], d);
        if (tiling->tile[d] > tiling->shape[d])
            tiling->tile[d] = tiling->shape[d];
    }
    return true;
}

TileVerdict confirm_tiling(const Unroller *unroller, const Op *op, const Type *type,
                           TileGrid *tiling) {
    Context *ctx = unroller->ctx;
    if (type->rank && ctx->tile_hook.choose && !ask_hook(ctx, op, tiling))
        return TILES_REFUSED;
    if (tiling_count(tiling) == 1)
        return TILES_ONE;
    for (uint32_t d = 0; d < type->rank; d++)
        if (has_dim(type->scalable, d))
            tiling->tile[d] = type->shape[d];
    if (tiling_count(tiling) > 1)
        return TILES_MANY;
    op_remark(ctx, op,
              "is not unrolled: %s exceeds the tile only in scalable dims, whose length is not "
              "known until run time",
              type_text(ctx, type));
    return TILES_ONE;
}

TileVerdict decide_tiling(const Unroller *unroller, const Op *op, const Type *type,
                          TileGrid *tiling) {
    default_tiling(unroller, op, type, tiling);
    return confirm_tiling(unroller, op, type, tiling);
}
