// Unrolling the ops that compute or touch memory: each becomes the same op on each tile.
#include "dialect/arith/arith.h"
#include "pass/vector/choice.h"
#include "pass/vector/nest.h"

// The box of a vector that a box of loops covers.
static void project_box(const DimLoops *dims, const Type *type, const Box *loops, Box *box) {
    box_whole(box, type->shape, type->rank);
    for (uint32_t d = 0; d < type->rank; d++) {
        if (dims->loops[d] == NO_LOOP)
            continue;
        box->offsets[d] = loops->offsets[dims->loops[d]];
        box->sizes[d] = loops->sizes[dims->loops[d]];
    }
}

static Value *take_projected(Unroller *unroller, Value *value, const DimLoops *dims,
                             const Box *loops) {
    if (value->type->kind != TYPE_VECTOR || !value->type->rank)
        return value;
    Box box;
    project_box(dims, value->type, loops, &box);
    return take_box(unroller, value, &box, box.rank);
}

// Puts `op`, which was just made, in a vector.mask like `mask`, and returns that.
static Op *wrap_in_mask(Unroller *unroller, Op *op, const Op *mask, Value *const *operands) {
    Context *ctx = unroller->ctx;
    OpCounts counts = {mask->operand_count, op->result_count, .regions = 1};
    Op *wrapper = build_op(&unroller->builder, OP_VECTOR_MASK, counts);
    wrapper->attrs = mask->attrs;
    for (uint32_t i = 0; i < mask->operand_count; i++)
        op_set_operand(wrapper, i, operands[i]);
    Builder inside = builder_at_end(ctx, block_new(ctx, 0, op->loc), op->loc);
    region_append(op_region(wrapper, 0), inside.block);
    op_detach(op);
    op_insert(inside.block, NULL, op);
    Op *yield = build_op(&inside, OP_VECTOR_YIELD, (OpCounts){.operands = op->result_count});
    for (uint32_t i = 0; i < op->result_count; i++) {
        op_set_operand(yield, i, op_result(op, i));
        wrapper->results[i].type = op_result_type(op, i);
    }
    return wrapper;
}

static Value *advance_index(Builder *builder, Value *index, int64_t offset) {
    int64_t start;
    if (!offset)
        return index;
    if (value_integer(index, &start) && !__builtin_add_overflow(start, offset, &start))
        return build_index_constant(builder, start);
    return build_binary(builder, OP_ARITH_ADDI, index, build_index_constant(builder, offset));
}

// Only the first tile of a load or a store starts at the address whose alignment is known.
static void drop_alignment(Op *op) {
    if (op->kind != OP_VECTOR_TRANSFER_READ && op->kind != OP_VECTOR_TRANSFER_WRITE)
        op_props(op)[MEMORY_ALIGNMENT] = NULL;
}

// The op on one box of its loops. `carried` stands for that operand, unless it is NULL.
static Op *build_tile(Unroller *unroller, Op *op, const VectorNest *nest, const Box *loops,
                      Value *carried) {
    Builder *builder = &unroller->builder;
    Op *tile = build_like(builder, op, op->operand_count, op->result_count);
    Op *after = builder->before;
    builder->before = tile;
    for (uint32_t i = 0, vectors = 0; i < op->operand_count; i++) {
        Value *operand = op_operand(op, i);
        const DimLoops *dims = &nest->vectors[vectors];
        uint32_t index = i - nest->indices.first;
        vectors += operand->type->kind == TYPE_VECTOR;
        if (carried && (int32_t)i == nest->carried)
            operand = carried;
        else if (index < nest->indices.count && nest->memory.loops[index] != NO_LOOP)
            operand = advance_index(builder, operand, loops->offsets[nest->memory.loops[index]]);
        else
            operand = take_projected(unroller, operand, dims, loops);
        if (index < nest->indices.count && operand != op_operand(op, i))
            drop_alignment(tile);
        op_set_operand(tile, i, operand);
    }
    builder->before = after;
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Type *type = op_result_type(op, i);
        if (type->kind == TYPE_VECTOR) {
            Box box;
            project_box(&nest->result, type, loops, &box);
            type = vector_part_type(unroller->ctx, type, &box, box.rank);
        }
        tile->results[i].type = type;
    }
    return tile;
}

static Op *build_masked_tile(Unroller *unroller, Op *op, const Op *mask, const VectorNest *nest,
                             const Box *loops, Value *carried) {
    Op *tile = build_tile(unroller, op, nest, loops, carried);
    if (!mask)
        return tile;
    Value *operands[2];
    for (uint32_t i = 0; i < mask->operand_count; i++)
        operands[i] =
            take_projected(unroller, op_operand(mask, i), i ? &nest->result : &nest->mask, loops);
    return wrap_in_mask(unroller, tile, mask, operands);
}

// A tile with fewer dims than a contraction has loops is meant for its vectors. Each loop then gets
// the least size that any of them has room for: 4x8 gives a matmul m = 4, n = 8 and k = 4.
static void fit_loops_to_vectors(const Unroller *unroller, const Op *op, const VectorNest *nest,
                                 TileGrid *tiling) {
    memcpy(tiling->tile, tiling->shape, tiling->rank * sizeof *tiling->tile);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Type *type = op_operand_type(op, i);
        TileGrid own = {0};
        if (type->kind == TYPE_VECTOR)
            default_tiling(unroller, op, type, &own);
        for (uint32_t d = 0; d < own.rank; d++) {
            int64_t *size = &tiling->tile[nest->vectors[i].loops[d]];
            *size = own.tile[d] < *size ? own.tile[d] : *size;
        }
    }
}

static bool choose_loop_tiling(const Unroller *unroller, const Op *op, const VectorNest *nest,
                               TileGrid *tiling) {
    default_tiling(unroller, op, nest->loops, tiling);
    if (op->kind == OP_VECTOR_CONTRACT && unroller->options->tile_rank < tiling->rank)
        fit_loops_to_vectors(unroller, op, nest, tiling);
    if (confirm_tiling(unroller, op, nest->loops, tiling) != TILES_MANY)
        return false;
    tiling_keep_order(tiling, nest->ordered);
    const char *obstacle = nest->obstacle;
    DimSet scalable = nest->loops->scalable & nest->ordered;
    for (uint32_t d = 0; d < tiling->rank; d++)
        if (has_dim(nest->ordered, d) && tiling->tile[d] < tiling->shape[d] &&
            (scalable & all_dims(d + 1)))
            obstacle = "keeping the order of its elements would take splitting a scalable dim";
    if (obstacle)
        op_remark(unroller->ctx, op, "is not unrolled: %s", obstacle);
    return !obstacle;
}

// Gives each vector result of `owner` the tiles that those of the loops cover.
static void add_result_tiles(Unroller *unroller, const Op *owner, const VectorNest *nest,
                             const TileGrid *loops) {
    const Type *type = op_result_type(owner, 0);
    Box first;
    Box box;
    TileGrid tiling;
    tiling_box(loops, 0, &first);
    project_box(&nest->result, type, &first, &box);
    tiling_init(&tiling, type->shape, type->rank, box.sizes, box.rank);
    for (uint32_t i = 0; i < owner->result_count; i++)
        add_tiled(unroller, op_result(owner, i), &tiling);
}

void unroll_nest(Unroller *unroller, Op *op, Op *mask) {
    VectorNest nest;
    TileGrid tiling;
    describe_vector_nest(unroller->ctx, op, &nest);
    if (!choose_loop_tiling(unroller, op, &nest, &tiling) ||
        (op->kind == OP_VECTOR_TRANSPOSE && shuffle_transpose(unroller, op, &tiling)))
        return;
    int64_t count = tiling_count(&tiling);
    check_op_limit(unroller, count);
    Op *owner = mask ? mask : op;
    bool gives_vectors = op->result_count && op_result_type(op, 0)->kind == TYPE_VECTOR;
    if (gives_vectors)
        add_result_tiles(unroller, owner, &nest, &tiling);

    Value *single = NULL; // The scalar or the tensor so far.
    for (int64_t index = 0; index < count; index++) {
        Box loops;
        tiling_box(&tiling, index, &loops);
        if (!gives_vectors) {
            Op *tile = build_masked_tile(unroller, op, mask, &nest, &loops, single);
            single = op->result_count ? op_result(tile, 0) : NULL;
            continue;
        }
        Box box;
        const Tiled *first = tiled_of(unroller, op_result(owner, 0));
        project_box(&nest.result, op_result_type(op, 0), &loops, &box);
        int64_t place = tiling_overlap(&first->tiling, &box, 0);
        Op *tile = build_masked_tile(unroller, op, mask, &nest, &loops, first->tiles[place]);
        for (uint32_t i = 0; i < op->result_count; i++)
            tiled_of(unroller, op_result(owner, i))->tiles[place] = op_result(tile, i);
    }
    if (single)
        value_replace(op_result(owner, 0), single);
    mark_rewritten(unroller, owner);
}

// Whether tiles may be combined with each other before they are reduced.
static bool may_reassociate(const Op *reduction) {
    const Type *element = op_result_type(reduction, 0);
    if (element->kind == TYPE_FLOAT)
        return op_props(reduction)[REDUCTION_FASTMATH]->integer & FASTMATH_REASSOC;
    return element->signedness == SIGNLESS;
}

static Value *combine_tiles(Builder *builder, const Op *reduction, Value *left, Value *right) {
    const Type *element = left->type->element;
    CombiningKind kind = (CombiningKind)op_props(reduction)[REDUCTION_KIND]->integer;
    Value *combined = build_binary(builder, combining_op_kind(kind, element), left, right);
    if (element->kind == TYPE_FLOAT)
        op_props(combined->op)[FASTMATH_FLAGS] = op_props(reduction)[REDUCTION_FASTMATH];
    return combined;
}

// Each tile is reduced onto the result so far, which keeps the order. Where that is free, the whole
// tiles are first combined lane by lane, since a reduction costs several such ops.
void unroll_reduction(Unroller *unroller, Op *op, Op *mask) {
    Builder *builder = &unroller->builder;
    Value *source = op_operand(op, 0);
    TileGrid tiling;
    if (!needs_tiles(unroller, op, source->type, &tiling))
        return;
    int64_t count = tiling_count(&tiling);
    check_op_limit(unroller, count);
    int64_t combinable = !mask && may_reassociate(op) ? tiling.shape[0] / tiling.tile[0] : 0;
    Value *result = op->operand_count > 1 ? op_operand(op, 1) : NULL;
    Value *lanes = NULL;
    for (int64_t index = 0; index < count; index++) {
        Box box;
        tiling_box(&tiling, index, &box);
        Value *tile = take_box(unroller, source, &box, 1);
        lanes = index && index < combinable ? combine_tiles(builder, op, lanes, tile) : tile;
        if (index + 1 < combinable)
            continue;
        Op *step = build_like(builder, op, result ? 2 : 1, 1);
        op_set_operand(step, 0, lanes);
        if (result)
            op_set_operand(step, 1, result);
        step->results[0].type = op_result_type(op, 0);
        if (mask)
            step = wrap_in_mask(unroller, step, mask,
                                (Value *[2]){take_box(unroller, op_operand(mask, 0), &box, 1)});
        result = op_result(step, 0);
    }
    value_replace(op_result(mask ? mask : op, 0), result);
    mark_rewritten(unroller, mask ? mask : op);
}

// The tile counts the wider elements, so that each of its rows holds a whole number of both kinds.
// Widths of which neither divides the other leave the rows whole.
void unroll_bitcast(Unroller *unroller, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *from = source->type;
    const Type *to = op_result_type(op, 0);
    if (!to->rank || from->scalable != to->scalable)
        return;
    uint32_t last = to->rank - 1;
    const Type *coarse = from->shape[last] < to->shape[last] ? from : to;
    TileGrid tiling;
    if (!needs_tiles(unroller, op, coarse, &tiling))
        return;
    int64_t row = coarse->shape[last];
    bool divides = from->shape[last] % row == 0 && to->shape[last] % row == 0;
    tiling.tile[last] = divides ? tiling.tile[last] * (to->shape[last] / row) : to->shape[last];
    tiling.shape[last] = to->shape[last];
    Tiled *tiled = add_tiled(unroller, op_result(op, 0), &tiling);
    for (int64_t index = 0, count = tiling_count(&tiling); index < count; index++) {
        Box box;
        tiling_box(&tiling, index, &box);
        const Type *type = vector_part_type(unroller->ctx, to, &box, box.rank);
        int64_t up = from->shape[last] / row;
        int64_t down = to->shape[last] / row;
        box.offsets[last] = box.offsets[last] / down * up;
        box.sizes[last] = divides ? box.sizes[last] / down * up : from->shape[last];
        Value *part = take_box(unroller, source, &box, box.rank);
        tiled->tiles[index] = build_value(&unroller->builder, op->kind, type, &part, 1);
    }
    mark_rewritten(unroller, op);
}
