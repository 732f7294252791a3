// --vector-lower-shape-cast: a cast is unrolled to the rows of its result, from the rows of its
// source. That leaves what LLVM has instructions for, since it holds an n-D vector as its rows.
#include "pass/passes.h"
#include "pass/vector/moves.h"
#include "shape/size.h"

static void tile_by_blocks(TileGrid *tiling, const Type *type, uint32_t block_rank) {
    tiling_init(tiling, type->shape, type->rank, type->shape + type->rank - block_rank, block_rank);
}

// Blocks move as many at a time as always lie in one row of blocks, of the source and of the
// result: 2x6x8 to 3x4x8 moves 2x8.
static void lower_by_blocks(Unroller *unroller, Op *op, uint32_t block_rank) {
    Value *source = op_operand(op, 0);
    const Type *from = source->type;
    const Type *to = op_result_type(op, 0);
    TileGrid given;
    TileGrid wanted;
    tile_by_blocks(&given, from, block_rank);
    tile_by_blocks(&wanted, to, block_rank);
    bool same_rows = from->shape[from->rank - 1] == to->shape[to->rank - 1];
    uint32_t rank = block_rank;
    if (same_rows && rank < from->rank && rank < to->rank) {
        int64_t count =
            size_gcd(from->shape[from->rank - rank - 1], to->shape[to->rank - rank - 1]);
        given.tile[from->rank - rank - 1] = wanted.tile[to->rank - rank - 1] = count;
        rank += count > 1;
    }
    Tiled *tiled = add_tiled(unroller, op_result(op, 0), &wanted);
    for (int64_t index = 0, count = tiling_count(&wanted); index < count; index++) {
        Box box;
        tiling_box(same_rows ? &given : &wanted, index, &box);
        tiled->tiles[index] = same_rows ? take_box(unroller, source, &box, rank)
                                        : build_cast_block(unroller, source, to, &box, rank);
    }
}

static void lower_by_rows(Unroller *unroller, Op *op) {
    Value *source = op_operand(op, 0);
    TileGrid rows;
    Retiling retiling = {.sources[0].is_split = true, .source_count = 1, .result = &rows};
    check_movable(unroller, source->type);
    tile_by_blocks(&rows, op_result_type(op, 0), 1);
    tile_by_blocks(&retiling.sources[0].pieces, source->type, 1);
    build_retiled(unroller, &retiling, &source, op_result(op, 0), 1);
}

// The cast's value where it takes no tiles: that of a constant or a splat, or of rank 0. Or NULL.
static Value *lower_at_once(Unroller *unroller, Value *source, const Type *type) {
    Builder *builder = &unroller->builder;
    if (source->type == type || vector_is_generated(source)) {
        Value *simpler = simplify_vector_reshape(builder, source, type);
        if (simpler)
            return simpler;
    }
    if (source->type->rank && type->rank)
        return NULL;
    Box whole;
    box_whole(&whole, source->type->shape, source->type->rank);
    return build_vector_broadcast(builder, take_box(unroller, source, &whole, 0), type);
}

static void lower_cast(Unroller *unroller, Op *op) {
    if (op->kind != OP_VECTOR_SHAPE_CAST)
        return;
    Value *source = cast_origin(op);
    const Type *type = op_result_type(op, 0);
    Value *value = lower_at_once(unroller, source, type);
    uint32_t block_rank = cast_block_rank(source->type, type);
    if (value) {
        value_replace(op_result(op, 0), value);
    } else if (block_rank) {
        lower_by_blocks(unroller, op, block_rank);
    } else if (!type->scalable) {
        lower_by_rows(unroller, op);
    } else {
        remark_on_scalable_cast(unroller, op);
        return;
    }
    mark_rewritten(unroller, op);
}

void lower_shape_casts(Context *ctx, Op *function, const UnrollOptions *options) {
    Unroller unroller = {.ctx = ctx, .options = options, .step = lower_cast};
    sweep_vectors(&unroller, function);
}
