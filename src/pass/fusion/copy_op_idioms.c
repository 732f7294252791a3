// Slices and concats in forms that copy less. See idioms.h.
#include "analysis/effects/storage.h"
#include "analysis/pinning/pinning.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "pass/copies.h"
#include "pass/fusion/idioms.h"
#include "pass/fusion/units.h"
#include "pass/reshape.h"
#include "pass/reslice.h"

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
        ((operand_marks(op) | result_marks(op)) & STORAGE_OVERWRITABLE) || op_is_annotated(op) ||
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

// Bufferization can have such a kernel write straight into its slice, but not into a concat.
static bool can_be_made_in_place(const Value *piece) {
    const Op *op = value_op(piece);
    return op && op_has(op, TRAIT_STRUCTURED) && value_has_one_use(piece);
}

bool concat_from_inserts(Context *ctx, Sizes *sizes, Op *op, bool is_bufferized_next) {
    if (op->kind != OP_TENSOR_INSERT_SLICE || feeds_only_next_insert(op))
        return false;
    const Type *type = op_result(op, 0)->type;
    ARRAY(Piece) pieces = {0};
    uint32_t dim = 0;
    const Value *base = NULL;
    for (const Op *insert = op; insert && (insert == op || feeds_only_next_insert(insert));
         insert = value_op_of_kind(base, OP_TENSOR_INSERT_SLICE)) {
        Piece piece;
        uint32_t own_dim;
        if (!read_piece(ctx, sizes, insert, &own_dim, &piece) || (pieces.count && own_dim != dim))
            return false;
        dim = own_dim;
        base = op_operand(insert, DESTINATION);
        ARRAY_PUSH(&ctx->scratch, pieces, piece);
    }
    bool is_in_place = is_bufferized_next;
    FOR_EACH (piece, pieces)
        is_in_place &= can_be_made_in_place(piece->value);
    if (is_in_place || !tensor_is_scratch(base))
        return false;

    qsort(pieces.items, pieces.count, sizeof *pieces.items, compare_offsets);
    Value **inputs = ARENA_NEW(&ctx->scratch, Value *, pieces.count);
    int64_t end = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        inputs[i] = pieces.items[i].value;
        if (pieces.items[i].offset != end ||
            __builtin_add_overflow(end, inputs[i]->type->shape[dim], &end))
            return false;
    }
    if (end != type->shape[dim])
        return false;
    Builder builder = builder_before(ctx, op);
    op_replace(op, build_concat(&builder, inputs, pieces.count, dim, type));
    return true;
}

// The share of a tensor that a slice takes, with each dynamic size taken as whole.
static double share_of(const Op *slice_op, const Type *whole) {
    Slice slice;
    slice_read(slice_op, &slice);
    double share = 1;
    for (uint32_t d = 0; d < slice.rank; d++)
        if (!slice.sizes[d].value && whole->shape[d] > 0)
            share *= (double)slice.sizes[d].constant / (double)whole->shape[d];
    return share;
}

// Whether all its users are slices in its own block, which together are no larger than it.
static bool is_only_taken_apart(Context *ctx, const Value *value) {
    enum { MAX_PARTS = 16 };
    const double whole = 1.001; // Shares are rounded.
    double share = 0;
    uint32_t count = 0;
    FOR_USES (use, value) {
        const Op *user = use->user;
        if (user->kind != OP_TENSOR_EXTRACT_SLICE || user->block != value_block(value) ||
            ++count > MAX_PARTS || op_is_annotated(user) || !user_allows_rewrite(ctx, user))
            return false;
        share += share_of(user, value->type);
    }
    return share <= whole;
}

bool slice_before_transpose(Context *ctx, Sizes *sizes, Op *op) {
    Copy copy;
    if (op->kind != OP_TENSOR_EXTRACT_SLICE || !read_permutation(ctx, op_operand(op, 0), &copy) ||
        !is_only_taken_apart(ctx, op_operand(op, 0)) || !user_allows_fusion(ctx, copy.op, op))
        return false;
    Slice after;
    slice_read(op, &after);
    Slice before = {.rank = after.rank};
    for (uint32_t d = 0; d < after.rank; d++) {
        before.offsets[copy.from[d]] = after.offsets[d];
        before.sizes[copy.from[d]] = after.sizes[d];
        before.strides[copy.from[d]] = after.strides[d];
    }
    sizes_learn(sizes, op);
    Builder builder = builder_before(ctx, op);
    if (sizes_contradict(sizes) || !slice_fits(&before, copy.source->type) ||
        !shape_is_available(sizes, &builder, op_result(op, 0)))
        return false;
    Value *part = build_extract_slice(&builder, copy.source, &before, 0);
    replace_by_reshape(sizes, &builder, op,
                       build_permuted(sizes, &builder, part, copy.from, after.rank));
    return true;
}

// Whether the box has the dims of `tile`, unit dims aside.
static bool is_box_of(Sizes *sizes, const Slice *box, Value *tile) {
    Size shapes[2][MAX_RANK];
    for (uint32_t d = 0; d < box->rank; d++)
        shapes[0][d] = sizes_of_index(sizes, box->sizes[d]);
    sizes_of_shape(sizes, tile, shapes[1]);
    return shapes_match_but_for_units((SizeShape){shapes[0], box->rank},
                                      (SizeShape){shapes[1], tile->type->rank});
}

bool tile_before_reshape(Context *ctx, Sizes *sizes, Op *op) {
    Value *whole = op->kind == OP_TENSOR_EXTRACT_SLICE ? op_operand(op, 0) : NULL;
    const Op *reshape = whole ? value_producer_of_kind(whole, OP_TENSOR_COLLAPSE_SHAPE) : NULL;
    if (!reshape || reshape->block == op->block || !value_has_one_use(whole) ||
        !op_is_reshape(sizes, reshape) || !user_allows_rewrite(ctx, reshape))
        return false;
    sizes_learn(sizes, op);
    Value *source = op_operand(reshape, 0);
    Builder builder = builder_before(ctx, op);
    Slice given;
    Slice box;
    Size shapes[2][MAX_RANK];
    slice_read(op, &given);
    sizes_of_shape(sizes, whole, shapes[0]);
    sizes_of_shape(sizes, source, shapes[1]);
    if (sizes_contradict(sizes) || !shape_is_available(sizes, &builder, op_result(op, 0)) ||
        !reslice(sizes, &builder, &given, (SizeShape){shapes[0], given.rank},
                 (SizeShape){shapes[1], source->type->rank}, &box) ||
        !is_box_of(sizes, &box, op_result(op, 0)))
        return false;
    replace_by_reshape(sizes, &builder, op, build_extract_slice(&builder, source, &box, 0));
    return true;
}

// The dim of an expanded concat that counts its pieces, if they are equal; else -1.
static int64_t piece_dim(const Op *expansion, const Op *concat) {
    uint32_t joined = concat_dim(concat);
    uint32_t dim = reshape_groups(expansion).starts[joined];
    for (uint32_t i = 0; i < concat->operand_count; i++) {
        int64_t size = op_operand_type(concat, i)->shape[joined];
        if (size == DYNAMIC || size != op_operand_type(concat, 0)->shape[joined])
            return -1;
    }
    return op_result_type(expansion, 0)->shape[dim] == concat->operand_count ? (int64_t)dim : -1;
}

static Op *sole_producer(Context *ctx, const Value *value, unsigned kind) {
    Op *op = value_producer_of_kind(value, kind);
    return op && value_has_one_use(value) && !op_is_annotated(op) && user_allows_rewrite(ctx, op)
               ? op
               : NULL;
}

bool concat_from_shuffle(Context *ctx, Sizes *sizes, Op *op) {
    Copy copy;
    if (!op_has(op, TRAIT_STRUCTURED) || !read_permutation(ctx, op_result(op, 0), &copy))
        return false;
    const Op *expansion = sole_producer(ctx, copy.source, OP_TENSOR_EXPAND_SHAPE);
    const Op *concat =
        expansion ? sole_producer(ctx, op_operand(expansion, 0), OP_TENSOR_CONCAT) : NULL;
    int64_t pieces = concat ? piece_dim(expansion, concat) : -1;
    Builder builder = builder_before(ctx, op);
    if (pieces < 0 || !tensor_is_scratch(op_operand(op, 1)) ||
        !shape_is_available(sizes, &builder, copy.source))
        return false;
    uint32_t rank = copy.source->type->rank;
    uint32_t dim = 0;
    Size shape[MAX_RANK];
    for (int64_t d = 0, last = -1; d < rank; d++) {
        shape[d] = sizes_of_dim(sizes, copy.source, (uint32_t)copy.from[d]);
        if (copy.from[d] == pieces)
            dim = (uint32_t)d;
        else if (copy.from[d] < last)
            return false;
        else
            last = copy.from[d];
    }
    const Type *type = stated_type(ctx, shape, rank, copy.source->type->element);
    shape[dim] = size_constant(1);
    Value **inputs = ARENA_NEW(&ctx->scratch, Value *, concat->operand_count);
    for (uint32_t i = 0; i < concat->operand_count; i++)
        inputs[i] = build_in_shape(sizes, &builder, op_operand(concat, i), shape, rank);
    Value *joined = build_concat(&builder, inputs, concat->operand_count, dim, type);
    op_replace(op, build_tensor_cast(&builder, joined, op_result_type(op, 0)));
    return true;
}

bool respell_sizes(Context *ctx, Sizes *sizes, Op *op) {
    if (op->kind != OP_TENSOR_EMPTY && op->kind != OP_TENSOR_EXPAND_SHAPE &&
        op->kind != OP_TENSOR_EXTRACT_SLICE)
        return false;
    Builder builder = builder_before(ctx, op);
    bool changed = false;
    for (uint32_t i = op->kind != OP_TENSOR_EMPTY; i < op->operand_count; i++) {
        Size size = sizes_of_index(sizes, mixed_value(op_operand(op, i)));
        if (size_is_static(size) || !sizes_available(sizes, size, op))
            continue;
        Value *spelled = build_size(sizes, &builder, size).value;
        changed |= spelled != op_operand(op, i);
        op_set_operand(op, i, spelled);
    }
    return changed;
}
