// Unrolling the ops that take or replace parts, so that they cancel against the tiles around them.
#include "pass/vector/choice.h"

static void remark_on_position(Unroller *unroller, const Op *op) {
    op_remark(unroller->ctx, op,
              "needs its vector whole: its position is not a constant in fixed dims");
}

// It stays on a vector that is whole anyway, and its users then slice that.
void unroll_extract(Unroller *unroller, Op *op) {
    Value *source = op_operand(op, 0);
    Value *result = op_result(op, 0);
    Box place;
    if (!tiled_of(unroller, source) && !vector_is_generated(source))
        return;
    if (!vector_op_box(op, &place)) {
        if (tiled_of(unroller, source))
            remark_on_position(unroller, op);
        return;
    }
    bool is_vector = result->type->kind == TYPE_VECTOR;
    TileGrid tiling;
    TileVerdict verdict =
        is_vector ? decide_tiling(unroller, op, result->type, &tiling) : TILES_ONE;
    if (verdict == TILES_REFUSED)
        return;
    if (verdict == TILES_MANY) {
        Tiled *tiled = add_tiled(unroller, result, &tiling);
        for (int64_t index = 0, count = tiling_count(&tiling); index < count; index++) {
            Box box;
            tiling_box(&tiling, index, &box);
            box_outside(&box, &place, &box);
            tiled->tiles[index] = take_box(unroller, source, &box, tiling.rank);
        }
    } else {
        value_replace(result,
                      take_box(unroller, source, &place, is_vector ? result->type->rank : 0));
    }
    mark_rewritten(unroller, op);
}

// The tiles of an insert's result, which so far are those of its destination. A chain of inserts
// hands one list on, and so takes linear time.
static Tiled *inherit_tiles(Unroller *unroller, const Op *op, const TileGrid *tiling) {
    Value *dest = op_operand(op, 1);
    Tiled *old = tiled_of(unroller, dest);
    if (old && value_has_one_use(dest)) {
        *TABLE_AT(&unroller->ctx->scratch, unroller->tiled, op->results[0].id) = old;
        return old;
    }
    Tiled *tiled = add_tiled(unroller, op_result(op, 0), old ? &old->tiling : tiling);
    tiled->base = old ? old->base : dest;
    if (old)
        memcpy(tiled->tiles, old->tiles, tiling_count(&old->tiling) * sizeof *old->tiles);
    return tiled;
}

void unroll_insert(Unroller *unroller, Op *op) {
    Value *part = op_operand(op, 0);
    Value *result = op_result(op, 0);
    Box place;
    TileGrid tiling;
    if (!needs_tiles(unroller, op, result->type, &tiling))
        return;
    if (!vector_op_box(op, &place)) {
        remark_on_position(unroller, op);
        return;
    }
    Tiled *tiled = inherit_tiles(unroller, op, &tiling);
    bool is_vector = part->type->kind == TYPE_VECTOR;
    for (int64_t nth = 0, count = tiling_overlap_count(&tiled->tiling, &place); nth < count;
         nth++) {
        int64_t index = tiling_overlap(&tiled->tiling, &place, nth);
        Box box;
        Box common;
        Box inner;
        tiling_box(&tiled->tiling, index, &box);
        box_intersect(&box, &place, &common);
        Value *piece = part;
        if (is_vector) {
            box_within(&common, &place, &inner);
            box_keep_last(&inner, part->type->rank);
            piece = take_box(unroller, part, &inner, inner.rank);
        }
        if (!is_vector || !box_spans(&common, box.sizes, 0)) {
            box_within(&common, &box, &inner);
            piece = build_with_part(&unroller->builder, piece,
                                    take_box(unroller, result, &box, box.rank), &inner);
        }
        tiled->tiles[index] = piece;
    }
    mark_rewritten(unroller, op);
}

void unroll_to_elements(Unroller *unroller, Op *op) {
    Value *source = op_operand(op, 0);
    TileGrid tiling;
    if (source->type->scalable || !needs_tiles(unroller, op, source->type, &tiling))
        return;
    for (int64_t index = 0, count = tiling_count(&tiling); index < count; index++) {
        Box box;
        tiling_box(&tiling, index, &box);
        Value *tile = take_box(unroller, source, &box, box.rank);
        Op *list = build_like(&unroller->builder, op, 1, (uint32_t)box_count(&box));
        op_set_operand(list, 0, tile);
        for (uint32_t i = 0; i < list->result_count; i++) {
            list->results[i].type = source->type->element;
            value_replace(op_result(op, (uint32_t)box_position(&box, tiling.shape, i)),
                          op_result(list, i));
        }
    }
    mark_rewritten(unroller, op);
}
