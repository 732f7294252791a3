// Computing less, or storing less, of what a slice or a concat takes. See idioms.h.
#include "analysis/effects/effects.h"
#include "analysis/pinning/pinning.h"
#include "dialect/arith/arith.h"
#include "dialect/common/iterators.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "pass/copies.h"
#include "pass/fusion/idioms.h"
#include "pass/reshape.h"
#include "pass/reslice.h"

// A simplified chain of reshapes has at most this many.
enum { MAX_RESHAPES = 2 };

static bool op_is_pointwise(Context *ctx, const Op *op) {
    if (op->result_count != 1 || !op_has(op, TRAIT_STRUCTURED | TRAIT_ELEMENTWISE) ||
        !type_is_plain_tensor(op_result_type(op, 0)) || op->results[0].storage ||
        op_is_annotated(op) || !user_allows_rewrite(ctx, op))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_shaped(op_operand_type(op, i)) && !type_is_plain_tensor(op_operand_type(op, i)))
            return false;
    if (!op_has(op, TRAIT_STRUCTURED))
        return true;
    LinalgView view = linalg_view(ctx, op);
    DimSet dims;
    return !view.reductions && map_listed_dims(view.maps[view.input_count], &dims) &&
           dims == all_dims(view.loop_count) &&
           (op->kind != OP_LINALG_GENERIC || !op_props(op)[GENERIC_LIBRARY_CALL]);
}

// The map of an operand, for a scalar op on tensors too.
static const Attr *operand_map(Context *ctx, const Op *op, uint32_t position) {
    const Type *type = op_operand_type(op, position);
    return op_has(op, TRAIT_STRUCTURED) ? linalg_view(ctx, op).maps[position]
                                        : map_identity(ctx, type_is_shaped(type) ? type->rank : 0);
}

// Whether the op computes any box of its result from boxes of its operands.
static bool can_be_sliced(Context *ctx, const Op *op) {
    if (!op_is_pointwise(ctx, op) || !op_is_pure(op))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Attr *map = operand_map(ctx, op, i);
        for (uint32_t d = 0; d < map->count; d++)
            if (map->results[d]->kind != AFFINE_DIM && map->results[d]->kind != AFFINE_CONSTANT)
                return false;
    }
    if (!op->region_count)
        return true;
    FOR_OPS (inner, op_body(op))
        if (inner->region_count || op_is_kept(inner))
            return false;
    return tensor_is_scratch(op_operand(op, op->operand_count - 1));
}

// Returns false if the box would be out of bounds by the operand's type.
static bool find_operand_box(Context *ctx, const Op *op, uint32_t position, const Slice *loops,
                             Builder *builder, Slice *box) {
    const Attr *map = operand_map(ctx, op, position);
    Value *operand = op_operand(op, position);
    box->rank = map->count;
    for (uint32_t d = 0; d < map->count; d++) {
        bool is_loop = map->results[d]->kind == AFFINE_DIM;
        int64_t loop = map->results[d]->value;
        int64_t size = operand->type->shape[d];
        box->offsets[d] = is_loop ? loops->offsets[loop] : mixed_constant(0);
        box->strides[d] = is_loop ? loops->strides[loop] : mixed_constant(1);
        box->sizes[d] = is_loop           ? loops->sizes[loop]
                        : size != DYNAMIC ? mixed_constant(size)
                        : builder         ? mixed_value(build_dim(builder, operand, d))
                                          : mixed_value(operand);
    }
    return !map->count || slice_fits(box, operand->type);
}

static void shift_indices(Context *ctx, const Op *kernel, const Slice *loops) {
    FOR_OPS (op, op_body(kernel)) {
        if (op->kind != OP_LINALG_INDEX)
            continue;
        uint32_t loop = linalg_index_loop(op);
        Builder builder = builder_before(ctx, op);
        Value *index = build_binary(&builder, OP_ARITH_MULI, build_linalg_index(&builder, loop),
                                    build_mixed(&builder, loops->strides[loop]));
        op_replace(op, build_binary(&builder, OP_ARITH_ADDI, index,
                                    build_mixed(&builder, loops->offsets[loop])));
    }
}

// A copy of the op that computes one box of its loops.
static Value *build_part(Builder *builder, const Op *op, const Slice *loops, const Slice *result) {
    Context *ctx = builder->ctx;
    Value **operands = ARENA_NEW(&ctx->scratch, Value *, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Slice box;
        find_operand_box(ctx, op, i, loops, builder, &box);
        Value *operand = op_operand(op, i);
        operands[i] = !box.rank ? operand
                      : value_producer_of_kind(operand, OP_TENSOR_EMPTY)
                          ? build_empty(builder, box.sizes, box.rank, operand->type->element)
                          : build_extract_slice(builder, operand, &box, 0);
    }
    // The op is erased afterwards, so the new one can take its body.
    Op *part = build_like(builder, (Op *)op, op->operand_count, 1);
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(part, i, operands[i]);
    part->loc = op->loc;
    part->results[0].type =
        type_of_sizes(ctx, result->sizes, result->rank, op_result_type(op, 0)->element, NULL);
    if (part->region_count && !linalg_has_implied_body(part))
        shift_indices(ctx, part, loops);
    return op_result(part, 0);
}

static bool find_loop_box(Context *ctx, const Op *op, const Slice *result, Slice *loops) {
    const Attr *map = op_has(op, TRAIT_STRUCTURED) ? operand_map(ctx, op, op->operand_count - 1)
                                                   : map_identity(ctx, result->rank);
    loops->rank = result->rank;
    for (uint32_t d = 0; d < result->rank; d++) {
        loops->offsets[map->results[d]->value] = result->offsets[d];
        loops->sizes[map->results[d]->value] = result->sizes[d];
        loops->strides[map->results[d]->value] = result->strides[d];
    }
    Slice box;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!find_operand_box(ctx, op, i, loops, NULL, &box))
            return false;
    return true;
}

// Whether the value can go with its one user. The analysis may read sizes from an origin.
static bool is_only_used_in(Sizes *sizes, Value *value, const Block *block) {
    for (uint32_t d = 0; type_is_ranked(value->type) && d < value->type->rank; d++)
        if (value->type->shape[d] == DYNAMIC && sizes_is_origin(sizes, value, d))
            return false;
    return value_has_one_use(value) && value_producer(value) && value_block(value) == block;
}

bool slice_before_kernel(Context *ctx, Sizes *sizes, Op *op) {
    if (op->kind != OP_TENSOR_EXTRACT_SLICE)
        return false;
    Value *whole = op_operand(op, 0);
    Value *source = whole;
    for (uint32_t i = 0; i < MAX_RESHAPES && is_only_used_in(sizes, source, op->block) &&
                         op_is_reshape(sizes, source->op);
         i++)
        source = op_operand(source->op, 0);
    if (!is_only_used_in(sizes, source, op->block) || !can_be_sliced(ctx, source->op) ||
        source->op->kind == OP_LINALG_FILL_RNG_2D || !user_allows_fusion(ctx, source->op, op))
        return false;
    sizes_learn(sizes, op);
    Builder builder = builder_before(ctx, op);
    if (sizes_contradict(sizes) || !shape_is_available(sizes, &builder, op_result(op, 0)))
        return false;
    Slice given;
    slice_read(op, &given);
    Slice box = given;
    Slice loops;
    Size shapes[2][MAX_RANK];
    sizes_of_shape(sizes, whole, shapes[0]);
    sizes_of_shape(sizes, source, shapes[1]);
    if ((source != whole && !reslice(sizes, &builder, &given, (SizeShape){shapes[0], given.rank},
                                     (SizeShape){shapes[1], source->type->rank}, &box)) ||
        !find_loop_box(ctx, source->op, &box, &loops))
        return false;
    replace_by_reshape(sizes, &builder, op, build_part(&builder, source->op, &loops, &box));
    // Once these are gone, the new slices are the only users of their sources.
    for (Value *dead = whole, *next; dead; dead = next) {
        next = dead == source ? NULL : op_operand(dead->op, 0);
        op_erase(dead->op);
    }
    return true;
}

// A slice, or one op on one.
static bool is_view_at_heart(Context *ctx, const Value *piece) {
    const Op *op = value_producer(piece);
    if (op && value_has_one_use(piece) && op_is_pointwise(ctx, op) &&
        op->operand_count == 1U + (op->region_count != 0))
        op = value_producer(op_operand(op, 0));
    return op && op->kind == OP_TENSOR_EXTRACT_SLICE;
}

static bool is_computing_reader(Context *ctx, const Use *use) {
    const Op *user = use->user;
    return op_is_pointwise(ctx, user) && user->block == value_block(use->value) &&
           (!user->region_count || (use_position(use) + 1 < user->operand_count &&
                                    op_body(user)->first != op_body(user)->last));
}

// The halves side by side along a new dim of size 2, which comes before `dim`.
static Value *build_choice(Builder *builder, const Op *concat, uint32_t dim, Value *init) {
    Context *ctx = builder->ctx;
    uint32_t rank = init->type->rank;
    const AffineExpr *dims[MAX_RANK];
    for (uint32_t d = 0; d + 1 < rank; d++)
        dims[d] = affine_dim(ctx, d + (d >= dim));
    const Attr *half = attr_map(ctx, rank, 0, dims, rank - 1);
    Value *operands[] = {op_operand(concat, 0), op_operand(concat, 1), init};
    const Attr *maps[] = {half, half, map_identity(ctx, rank)};
    LinalgView view = {2, 1, rank, .maps = maps, .body = block_new(ctx, 3, builder->loc)};
    for (uint32_t i = 0; i < 3; i++)
        view.body->args[i].type = init->type->element;
    Builder body = builder_at_end(ctx, view.body, builder->loc);
    Value *chosen = &view.body->args[0];
    if (operands[0] != operands[1]) {
        Value *is_first = build_cmpi(&body, CMPI_EQ, build_linalg_index(&body, dim),
                                     build_index_constant(&body, 0));
        chosen = build_select(&body, is_first, chosen, &view.body->args[1]);
    }
    build_linalg_yield(&body, &chosen, 1);
    return op_result(build_generic(builder, &view, operands), 0);
}

bool choice_from_concat(Context *ctx, Sizes *sizes, Op *op) {
    enum { SHORTEST_HALF = 4 };
    if (op->kind != OP_TENSOR_CONCAT || op->operand_count != 2)
        return false;
    Value *first = op_operand(op, 0);
    Value *second = op_operand(op, 1);
    Value *result = op_result(op, 0);
    uint32_t dim = concat_dim(op);
    uint32_t rank = first->type->rank;
    if (!type_is_plain_tensor(first->type) || first->type != second->type || rank == MAX_RANK ||
        first->type->shape[dim] < SHORTEST_HALF || !value_has_one_use(result) ||
        !is_computing_reader(ctx, result->uses) ||
        !user_allows_fusion(ctx, op, result->uses->user) || !is_view_at_heart(ctx, first) ||
        !is_view_at_heart(ctx, second))
        return false;
    sizes_learn(sizes, op);
    Builder builder = builder_before(ctx, op);
    if (sizes_contradict(sizes) || !shape_is_available(sizes, &builder, first) ||
        !shape_is_available(sizes, &builder, result))
        return false;
    Mixed shape[MAX_RANK];
    for (uint32_t d = 0; d < rank; d++)
        shape[d + (d >= dim)] = build_size(sizes, &builder, sizes_of_dim(sizes, first, d));
    shape[dim] = mixed_constant(2);
    Value *init = build_empty(&builder, shape, rank + 1, first->type->element);
    replace_by_reshape(sizes, &builder, op, build_choice(&builder, op, dim, init));
    return true;
}
