#include "pass/vector/unroller.h"

#include "analysis/effects/effects.h"
#include "ir/keep.h"
#include "pass/passes.h"
#include "pass/simplify/branches.h"

#include <inttypes.h>

void check_op_limit(const Unroller *unroller, int64_t coming) {
    int64_t most = unroller->options->max_ops;
    int64_t made = unroller->ctx->op_count - unroller->old_op_count;
    if (coming > most - made)
        op_fail(unroller->ctx, unroller->op,
                "would bring the function's new ops past the limit of %" PRId64
                "; use smaller vectors, larger tiles, or the pass's option max-ops",
                most);
}

void mark_rewritten(Unroller *unroller, Op *op) {
    ARRAY_PUSH(&unroller->ctx->scratch, unroller->rewritten, op);
}

static Tiled *register_tiling(Unroller *unroller, const Value *vector, const TileGrid *tiling) {
    Arena *scratch = &unroller->ctx->scratch;
    Tiled *tiled = ARENA_NEW(scratch, Tiled, 1);
    tiled->tiling = *tiling;
    *TABLE_AT(scratch, unroller->tiled, vector->id) = tiled;
    return tiled;
}

void add_generated(Unroller *unroller, const Value *vector, const TileGrid *tiling) {
    register_tiling(unroller, vector, tiling);
}

// An insert copies a list of tiles without making ops, so the lists have a limit of their own.
Tiled *add_tiled(Unroller *unroller, const Value *vector, const TileGrid *tiling) {
    enum { TILES_PER_OP = 16 };
    int64_t count = tiling_count(tiling);
    check_op_limit(unroller, count);
    unroller->tile_count += count;
    check_op_limit(unroller, unroller->tile_count / TILES_PER_OP);
    Tiled *tiled = register_tiling(unroller, vector, tiling);
    tiled->tiles = ARENA_NEW(&unroller->ctx->scratch, Value *, count);
    return tiled;
}

Tiled *tiled_of(const Unroller *unroller, const Value *vector) {
    Tiled *tiled = vector->id < unroller->tiled.count ? unroller->tiled.items[vector->id] : NULL;
    return tiled && tiled->tiles ? tiled : NULL;
}

static Value *part_of_whole(Unroller *unroller, Value *vector, const Box *box, const Type *type) {
    check_op_limit(unroller, 0);
    return unroller->folds ? build_vector_part(&unroller->builder, vector, box, type)
                           : build_unfolded_part(&unroller->builder, vector, box, type);
}

// The part of a tiled vector that one tile has of a box. Sets `common` to where that is.
static Value *part_of_tile(Unroller *unroller, const Value *vector, int64_t index, const Box *box,
                           uint32_t rank, Box *common) {
    const Tiled *tiled = tiled_of(unroller, vector);
    Box place;
    tiling_box(&tiled->tiling, index, &place);
    box_intersect(box, &place, common);
    const Type *type = vector_part_type(unroller->ctx, vector->type, common, rank);
    Value *tile = tiled->tiles[index];
    if (!tile)
        return part_of_whole(unroller, tiled->base, common, type);
    box_within(common, &place, &place);
    box_keep_last(&place, tile->type->rank);
    return part_of_whole(unroller, tile, &place, type);
}

Value *take_box(Unroller *unroller, Value *vector, const Box *box, uint32_t rank) {
    Context *ctx = unroller->ctx;
    const Tiled *tiled = tiled_of(unroller, vector);
    if (!tiled)
        return part_of_whole(unroller, vector, box, vector_part_type(ctx, vector->type, box, rank));
    int64_t count = tiling_overlap_count(&tiled->tiling, box);
    Value *joined = NULL;
    if (count > 1)
        joined = build_poison(&unroller->builder, vector_part_type(ctx, vector->type, box, rank));
    for (int64_t nth = 0; nth < count; nth++) {
        Box common;
        int64_t index = tiling_overlap(&tiled->tiling, box, nth);
        Value *part = part_of_tile(unroller, vector, index, box, rank, &common);
        if (!joined)
            return part;
        box_within(&common, box, &common);
        box_keep_last(&common, rank);
        joined = build_with_part(&unroller->builder, part, joined, &common);
    }
    return joined;
}

static Value *join_tiles(Unroller *unroller, Value *vector) {
    const Tiled *tiled = unroller->tiled.items[vector->id];
    int64_t count = tiling_count(&tiled->tiling);
    Value *joined = tiled->base ? tiled->base : build_poison(&unroller->builder, vector->type);
    for (int64_t index = 0; index < count; index++) {
        Box box;
        tiling_box(&tiled->tiling, index, &box);
        check_op_limit(unroller, tiled->base ? 0 : count - index);
        Value *tile =
            tiled->tiles ? tiled->tiles[index] : take_box(unroller, vector, &box, box.rank);
        if (tile)
            joined = build_with_part(&unroller->builder, tile, joined, &box);
    }
    return joined;
}

static void stand_before(Unroller *unroller, Op *op) {
    unroller->op = op;
    unroller->builder = builder_before(unroller->ctx, op);
}

static void sweep_block(Unroller *unroller, Block *block) {
    FOR_OPS (op, block) {
        stand_before(unroller, op);
        if (!op_is_kept(op) && !(op->kind == OP_VECTOR_MASK && op_is_kept(op_body(op)->first)))
            unroller->step(unroller, op);
        if (op_has_open_regions(op))
            sweep_inside(unroller, op);
    }
}

void sweep_inside(Unroller *unroller, Op *op) {
    for (uint32_t i = 0; i < op->region_count; i++) {
        const Region *region = op_region(op, i);
        if (region->first != region->last) {
            DominatorOrder order = order_by_dominance(unroller->ctx, region);
            FOR_EACH (item, order)
                sweep_block(unroller, item->block);
        } else if (region->first) {
            sweep_block(unroller, region->first);
        }
    }
}

// Going backwards, an op's rewritten users are gone by the time that it is asked for its uses.
void sweep_vectors(Unroller *unroller, Op *function) {
    Context *ctx = unroller->ctx;
    ArenaMark mark = arena_mark(&ctx->scratch);
    unroller->old_op_count = ctx->op_count;
    sweep_inside(unroller, function);
    if (!unroller->rewritten.count)
        return;
    while (unroller->rewritten.count) {
        Op *op = ARRAY_POP(unroller->rewritten);
        stand_before(unroller, op);
        for (uint32_t i = 0; i < op->result_count; i++)
            if (op->results[i].uses)
                value_replace(op_result(op, i), join_tiles(unroller, op_result(op, i)));
        op_erase(op);
    }
    // Each op takes the parts that it needs, whether or not another has taken the same.
    arena_release(&ctx->scratch, mark);
    ir_number(ctx, function);
    eliminate_common_subexpressions(ctx, function);
}
