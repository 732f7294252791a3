// Unrolling the ops that move elements between tiles: casts, transposes and shuffles.
#include "pass/vector/choice.h"
#include "pass/vector/moves.h"

// A source comes in the tiles that it has, or else whole.
static void add_source(const Unroller *unroller, Retiling *retiling, const Value *vector) {
    RetileSource *source = &retiling->sources[retiling->source_count++];
    const Tiled *tiled = tiled_of(unroller, vector);
    const TileGrid *result = retiling->result;
    check_movable(unroller, vector->type);
    source->is_split = tiled != NULL;
    if (tiled)
        source->pieces = tiled->tiling;
    else
        tiling_init(&source->pieces, vector->type->shape, vector->type->rank, result->tile,
                    result->rank);
}

// A tile has some rows of blocks, and is joined from those.
static void unroll_scalable_cast(Unroller *unroller, Op *op, const TileGrid *tiling,
                                 uint32_t block_rank) {
    const Type *type = op_result_type(op, 0);
    Tiled *tiled = add_tiled(unroller, op_result(op, 0), tiling);
    for (int64_t index = 0, count = tiling_count(tiling); index < count; index++) {
        Box place;
        TileGrid blocks;
        tiling_box(tiling, index, &place);
        tiling_init(&blocks, place.sizes, place.rank, place.sizes + place.rank - block_rank,
                    block_rank);
        int64_t block_count = tiling_count(&blocks);
        Value *tile = build_poison(&unroller->builder,
                                   vector_part_type(unroller->ctx, type, &place, place.rank));
        for (int64_t nth = 0; nth < block_count; nth++) {
            Box inner;
            Box box;
            tiling_box(&blocks, nth, &inner);
            box_outside(&inner, &place, &box);
            Value *block = build_cast_block(unroller, op_operand(op, 0), type, &box, block_rank);
            tile =
                block_count > 1 ? build_with_part(&unroller->builder, block, tile, &inner) : block;
        }
        tiled->tiles[index] = tile;
    }
}

// Takes the result's tiles from a vector of the same type.
static void copy_tiles(Unroller *unroller, Op *op, const TileGrid *tiling, Value *same) {
    Tiled *tiled = add_tiled(unroller, op_result(op, 0), tiling);
    for (int64_t index = 0, count = tiling_count(tiling); index < count; index++) {
        Box box;
        tiling_box(tiling, index, &box);
        tiled->tiles[index] = take_box(unroller, same, &box, box.rank);
    }
}

void unroll_shape_cast(Unroller *unroller, Op *op) {
    const Type *type = op_result_type(op, 0);
    TileGrid tiling;
    if (!needs_tiles(unroller, op, type, &tiling))
        return;
    Value *source = cast_origin(op);
    Value *generated = vector_is_generated(source)
                           ? simplify_vector_reshape(&unroller->builder, source, type)
                           : NULL;
    if (source->type == type) {
        value_replace(op_result(op, 0), source);
    } else if (generated) {
        copy_tiles(unroller, op, &tiling, generated);
    } else if (type->scalable) {
        uint32_t block_rank = cast_block_rank(source->type, type);
        if (!block_rank) {
            remark_on_scalable_cast(unroller, op);
            return;
        }
        unroll_scalable_cast(unroller, op, &tiling, block_rank);
    } else {
        Retiling retiling = {.result = &tiling};
        add_source(unroller, &retiling, source);
        build_retiled(unroller, &retiling, &source, op_result(op, 0), type->rank);
    }
    mark_rewritten(unroller, op);
}

// For each position of the result, that of its element in the source.
static uint32_t *transposed_origins(Unroller *unroller, const Op *op) {
    const Type *from = op_operand_type(op, 0);
    const Type *to = op_result_type(op, 0);
    uint32_t *origins = ARENA_NEW(&unroller->ctx->scratch, uint32_t, check_movable(unroller, to));
    uint32_t filled = 1;
    for (uint32_t d = to->rank; d-- > 0; filled *= (uint32_t)to->shape[d]) {
        uint32_t stride = 1;
        for (int64_t inner = op_props(op)[VECTOR_PERMUTATION]->integers[d] + 1; inner < from->rank;
             inner++)
            stride *= (uint32_t)from->shape[inner];
        for (uint32_t i = filled; i < filled * to->shape[d]; i++)
            origins[i] = origins[i - filled] + stride;
    }
    return origins;
}

// A tile's elements are a box of the source, with the tile's sizes in another order. If that
// crosses the source's tiles, or is a column, gathering it would move nearly each element on its
// own.
bool shuffle_transpose(Unroller *unroller, Op *op, const TileGrid *tiling) {
    Value *source = op_operand(op, 0);
    if (source->type->scalable || vector_is_generated(source))
        return false;
    Retiling retiling = {.result = tiling};
    add_source(unroller, &retiling, source);
    RetileSource *given = &retiling.sources[0];
    bool fits = true;
    uint32_t long_dims = 0;
    for (uint32_t d = 0; d < tiling->rank; d++) {
        fits &=
            tiling->tile[d] <= given->pieces.tile[op_props(op)[VECTOR_PERMUTATION]->integers[d]];
        long_dims += tiling->tile[d] > 1;
    }
    if (fits || (!given->is_split && long_dims > 1))
        return false;
    if (!given->is_split)
        default_tiling(unroller, op, source->type, &given->pieces);
    given->is_split = true;
    retiling.origins = transposed_origins(unroller, op);
    build_retiled(unroller, &retiling, &source, op_result(op, 0), tiling->rank);
    mark_rewritten(unroller, op);
    return true;
}

// Where an element of a result comes from, counted through all the operands. Any element will do
// for poison.
static uint32_t shuffled_origin(const Op *op, uint32_t result, uint32_t position, uint32_t count) {
    if (op->kind == OP_VECTOR_INTERLEAVE)
        return position / 2 + position % 2 * (count / 2);
    if (op->kind == OP_VECTOR_DEINTERLEAVE)
        return 2 * position + result;
    const Attr *mask = op_props(op)[SHUFFLE_MASK];
    uint32_t row_size = count / mask->count;
    int64_t row = mask->integers[position / row_size];
    return (row == POISON_INDEX ? 0 : (uint32_t)row * row_size) + position % row_size;
}

void unroll_shuffle(Unroller *unroller, Op *op) {
    const Type *type = op_result_type(op, 0);
    TileGrid tiling;
    if (!op_operand_type(op, 0)->rank)
        return;
    Value *sources[] = {op_operand(op, 0), op_operand(op, op->operand_count - 1)};
    // A short result may still pick from long sources.
    bool has_tiles = tiled_of(unroller, sources[0]) || tiled_of(unroller, sources[1]);
    TileVerdict verdict = decide_tiling(unroller, op, type, &tiling);
    if (verdict == TILES_REFUSED || (verdict == TILES_ONE && !has_tiles))
        return;
    if (type->scalable) {
        op_remark(unroller->ctx, op, "is not unrolled: a shuffle cannot take scalable vectors");
        return;
    }
    uint32_t count = check_movable(unroller, type);
    uint32_t *origins = ARENA_NEW(&unroller->ctx->scratch, uint32_t, count);
    for (uint32_t result = 0; result < op->result_count; result++) {
        Retiling retiling = {.result = &tiling, .origins = origins};
        for (uint32_t i = 0; i < op->operand_count; i++)
            add_source(unroller, &retiling, sources[i]);
        for (uint32_t position = 0; position < count; position++)
            origins[position] = shuffled_origin(op, result, position, count);
        build_retiled(unroller, &retiling, sources, op_result(op, result), type->rank);
    }
    mark_rewritten(unroller, op);
}
