// The caller's choice of tiles.
#include "api/api.h"

static bool choose_tile(void *data, const Op *op, const int64_t *shape, uint32_t rank,
                        int64_t *tile) {
    const PleatContext *context = data;
    bool unrolls;
    IN_HOST_MODE(context, unrolls = context->tile_chooser(context->tile_user, handle_of_op(op),
                                                          shape, rank, tile));
    return unrolls;
}

void pleat_set_tile_chooser(PleatContext *context, PleatTileChooser *chooser, void *user) {
    context->tile_chooser = chooser;
    context->tile_user = user;
    context->ir.tile_hook = (TileHook){chooser ? choose_tile : NULL, context};
}
