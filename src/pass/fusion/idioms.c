#include "pass/fusion/idioms.h"

#include "analysis/effects/storage.h"
#include "dialect/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor.h"
#include "ir/affine.h"
#include "pass/fusion/control.h"

#include <stdlib.h>

enum { SOURCE, DESTINATION };

typedef struct {
    int64_t offset;
    Value *value;
} Piece;

static int compare_offsets(const void *a, const void *b) {
    int64_t left = ((const Piece *)a)->offset;
    int64_t right = ((const Piece *)b)->offset;
    return (left > right) - (left < right);
}

static bool feeds_only_next_insert(const Op *op) {
    const Value *result = op_result(op, 0);
    return value_has_one_use(result) && result->uses->user->kind == OP_TENSOR_INSERT_SLICE &&
           result->uses->user->block == op->block && use_position(result->uses) == DESTINATION;
}

// Finds the one dim, a static one, that the insert covers only a part of.
static bool read_piece(Context *ctx, Sizes *sizes, const Op *op, uint32_t *dim, Piece *piece) {
    Value *source = op_operand(op, SOURCE);
    Value *destination = op_operand(op, DESTINATION);
    if (!type_is_plain_tensor(source->type) || !type_is_plain_tensor(destination->type) ||
        source->type->rank != destination->type->rank ||
        ((operand_marks(op) | result_marks(op)) & STORAGE_OVERWRITABLE) ||
        !user_allows_rewrite(ctx, op))
        return false;
    Slice slice;
    slice_read(op, &slice);
    DimSet partial = 0;
    for (uint32_t d = 0; d < slice.rank; d++) {
        if (slice.strides[d].constant != 1)
            return false;
        if (slice.offsets[d].constant != 0 ||
            !size_same(sizes_of_dim(sizes, source, d), sizes_of_dim(sizes, destination, d)))
            partial |= dim_bit(d);
    }
    if (count_dims(partial) != 1)
        return false;
    *dim = (uint32_t)__builtin_ctzll(partial);
    *piece = (Piece){slice.offsets[*dim].constant, source};
    return piece->offset != DYNAMIC && source->type->shape[*dim] > 0 &&
           destination->type->shape[*dim] != DYNAMIC;
}

Op *concat_from_inserts(Context *ctx, Sizes *sizes, Op *op) {
    if (op->kind != OP_TENSOR_INSERT_SLICE || feeds_only_next_insert(op))
        return NULL;
    const Type *type = op_result(op, 0)->type;
    ARRAY(Piece) pieces = {0};
    uint32_t dim = 0;
    const Value *base = NULL;
    for (const Op *insert = op; insert && (insert == op || feeds_only_next_insert(insert));
         insert = value_op_of_kind(base, OP_TENSOR_INSERT_SLICE)) {
        Piece piece;
        uint32_t own_dim;
        if (!read_piece(ctx, sizes, insert, &own_dim, &piece) || (pieces.count && own_dim != dim))
            return NULL;
        dim = own_dim;
        base = op_operand(insert, DESTINATION);
        ARRAY_PUSH(&ctx->scratch, pieces, piece);
    }
    // Inside a loop, writing into a carried value is what lets bufferization update it in place.
    if (op_parent(op)->kind != OP_FUNC_FUNC && !value_op_of_kind(base, OP_TENSOR_EMPTY))
        return NULL;

    qsort(pieces.items, pieces.count, sizeof *pieces.items, compare_offsets);
    Value **inputs = ARENA_NEW(&ctx->scratch, Value *, pieces.count);
    int64_t end = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        inputs[i] = pieces.items[i].value;
        if (pieces.items[i].offset != end ||
            __builtin_add_overflow(end, inputs[i]->type->shape[dim], &end))
            return NULL;
    }
    if (end != type->shape[dim])
        return NULL;
    Builder builder = builder_before(ctx, op);
    Value *concat = build_concat(&builder, inputs, pieces.count, dim, type);
    op_replace(op, concat);
    return concat->op;
}

// The matrix that `weights` is a broadcast of, along its first dim; else NULL.
static Value *broadcast_matrix(Context *ctx, const Value *weights) {
    const Op *op = value_producer(weights);
    if (!op || !op_has(op, TRAIT_STRUCTURED) || op->operand_count != 2 ||
        !user_allows_rewrite(ctx, op))
        return NULL;
    LinalgView view = linalg_view(ctx, op);
    const AffineExpr *last_two[] = {affine_dim(ctx, 1), affine_dim(ctx, 2)};
    bool copies = view.input_count == 1 && view.body->first == view.body->last &&
                  op_operand(view.body->last, 0) == &view.body->args[0];
    return copies && view.maps[0] == attr_map(ctx, 3, 0, last_two, 2) &&
                   map_is_identity(view.maps[1])
               ? op_operand(op, 0)
               : NULL;
}

static bool is_static_tensor(const Value *value) {
    int64_t count;
    return type_is_plain_tensor(value->type) && type_element_count(value->type, &count) && count;
}

Op *unbatch_quantized_matmul(Context *ctx, Op *op) {
    enum { ROWS, WEIGHTS, INIT = 4 };
    if (op->kind != OP_LINALG_QUANTIZED_BATCH_MATMUL || op_touches_buffer(op) ||
        !user_allows_rewrite(ctx, op) || !is_static_tensor(op_operand(op, ROWS)) ||
        !is_static_tensor(op_operand(op, INIT)))
        return NULL;
    Value *matrix = broadcast_matrix(ctx, op_operand(op, WEIGHTS));
    if (!matrix || !is_static_tensor(matrix) || op_operand(op, ROWS)->type->shape[0] == 1 ||
        !user_allows_fusion(ctx, op_operand(op, WEIGHTS)->op, op))
        return NULL;
    static const Reassociation rows = {2, {0, 2, 3}};
    Builder builder = builder_before(ctx, op);
    Value *operands[INIT + 1];
    for (uint32_t i = 0; i <= INIT; i++)
        operands[i] = i == WEIGHTS ? matrix : op_operand(op, i);
    operands[ROWS] = build_collapse_shape(&builder, operands[ROWS], &rows);
    operands[INIT] = build_collapse_shape(&builder, operands[INIT], &rows);
    Op *matmul = build_plain_named_op(&builder, OP_LINALG_QUANTIZED_MATMUL, operands, INIT);
    matmul->attrs = op->attrs;
    const int64_t *shape = op_result(op, 0)->type->shape;
    Mixed sizes[] = {mixed_constant(shape[0]), mixed_constant(shape[1]), mixed_constant(shape[2])};
    op_replace(op, build_expand_shape(&builder, op_result(matmul, 0), &rows, sizes, 3));
    return operands[ROWS]->op;
}
