#include "pass/fusion/tiles.h"

#include "analysis/pinning/pinning.h"
#include "dialect/ops.h"
#include "dialect/scf/scf.h"
#include "dialect/tensor/tensor.h"

// Loops nest at most this deep around a tile. Each is followed from every loop around it.
enum { MAX_TILE_DEPTH = 8 };

static bool follow_loop(Context *ctx, const Value *result, LoopTiles *tiling, uint32_t depth);

// Returns the value that holds the tensor after this use, or `use->value` if the use only reads it;
// NULL if the use needs its shape.
static Value *follow_use(Context *ctx, const Use *use, LoopTiles *tiling, uint32_t depth) {
    Op *user = use->user;
    uint32_t position = use_position(use);
    if (op_is_annotated(user) || !user_allows_rewrite(ctx, user))
        return NULL;
    bool inserts = op_has(user, TRAIT_INSERTS_SLICE);
    if (inserts ? position == 1 : user->kind == OP_TENSOR_EXTRACT_SLICE) {
        ARRAY_PUSH(&ctx->scratch, tiling->tiles, (Tile){.op = user});
        return user->kind == OP_TENSOR_INSERT_SLICE ? op_result(user, 0) : use->value;
    }
    if (!op_has(user, TRAIT_TILING_LOOP))
        return NULL;
    Value *result = op_result(user, position + user->result_count - user->operand_count);
    return follow_loop(ctx, result, tiling, depth + 1) ? result : NULL;
}

static bool follow_loop(Context *ctx, const Value *result, LoopTiles *tiling, uint32_t depth) {
    const Op *end = op_body(result->op)->last;
    bool is_yielded = result->op->kind == OP_SCF_FORALL;
    Value *value = loop_carried_arg(result);
    for (Value *next; value && depth < MAX_TILE_DEPTH; value = next) {
        ARRAY_PUSH(&ctx->scratch, tiling->values, value);
        next = NULL;
        FOR_USES (use, value) {
            if (use->user == end && use_position(use) == result->position) {
                is_yielded = true;
                continue;
            }
            Value *after = follow_use(ctx, use, tiling, depth);
            if (!after || (after != value && next))
                return false;
            next = after != value ? after : next;
        }
    }
    return is_yielded && !value;
}

bool find_tiles(Context *ctx, const Value *result, LoopTiles *tiling) {
    *tiling = (LoopTiles){0};
    return follow_loop(ctx, result, tiling, 0) && tiling->tiles.count;
}

// A parallel insert stands in a region that holds nothing else.
static Builder builder_for(Context *ctx, Op *slice) {
    return builder_before(ctx, slice->kind == OP_TENSOR_PARALLEL_INSERT_SLICE ? op_parent(slice)
                                                                              : slice);
}

bool plan_tiles(Context *ctx, Sizes *sizes, LoopTiles *tiling, SizeShape from, SizeShape to) {
    bool fits = true;
    FOR_EACH (tile, tiling->tiles) {
        Slice box;
        slice_read(tile->op, &box);
        Builder builder = builder_for(ctx, tile->op);
        tile->box = ARENA_NEW(&ctx->scratch, Slice, 1);
        fits = fits && reslice(sizes, &builder, &box, from, to, tile->box);
    }
    return fits;
}

SizeShape shape_for_tile(Sizes *sizes, SizeShape whole, const Op *insert, Value *source,
                         Size *storage) {
    SizeAlgebra *algebra = sizes_algebra(sizes);
    Slice box;
    slice_read(insert, &box);
    // Each dim of the source takes its share of the box, and the major one of each dim of the box
    // what the box leaves out there.
    uint32_t rank = MAX_RANK;
    uint32_t unread = source->type->rank;
    Size spanned = size_constant(1);
    for (uint32_t d = box.rank; d-- > 0 && rank > unread + 1;) {
        Size extent = whole.sizes[d];
        Size count = sizes_of_index(sizes, box.sizes[d]);
        if (!size_multiply(algebra, extent, spanned, &extent) ||
            !size_multiply(algebra, count, spanned, &count))
            return (SizeShape){0};
        Size part = size_constant(1);
        while (unread && !size_same(part = sizes_of_dim(sizes, source, unread - 1), count) &&
               size_divide(algebra, count, part, &count)) {
            if (!size_divide(algebra, extent, part, &extent))
                return (SizeShape){0};
            storage[--rank] = part;
            unread--;
        }
        bool ends_dim = unread && size_same(part, count);
        bool is_merged = !ends_dim && !size_is(count, 1);
        spanned = is_merged ? extent : size_constant(1);
        unread -= ends_dim;
        if (!is_merged)
            storage[--rank] = extent;
    }
    return size_is(spanned, 1) ? (SizeShape){storage + rank, MAX_RANK - rank} : (SizeShape){0};
}

static Value *build_tile_as(Builder *builder, Value *tile, const Slice *box, DimSet dropped) {
    Mixed sizes[MAX_RANK];
    uint32_t rank = 0;
    for (uint32_t d = 0; d < box->rank; d++)
        if (!has_dim(dropped, d))
            sizes[rank++] = box->sizes[d];
    return build_tensor_reshape(builder, tile, sizes, rank);
}

static void apply_tile(Context *ctx, const Tile *tile) {
    Op *op = tile->op;
    Builder builder = builder_for(ctx, op);
    if (op->kind == OP_TENSOR_EXTRACT_SLICE) {
        Slice old;
        slice_read(op, &old);
        const Type *type = op_result_type(op, 0);
        Value *part = build_extract_slice(&builder, op_operand(op, 0), tile->box, 0);
        part = build_tile_as(&builder, part, &old, slice_dropped_dims(&old, type));
        op_replace(op, build_tensor_cast(&builder, part, type));
        return;
    }
    Value *operands[] = {build_tile_as(&builder, op_operand(op, 0), tile->box, 0),
                         op_operand(op, 1)};
    builder = builder_before(ctx, op);
    Op *insert = build_slice_op(&builder, op->kind, operands, tile->box,
                                op->result_count ? operands[1]->type : NULL);
    if (op->result_count)
        value_replace(op_result(op, 0), op_result(insert, 0));
    op_erase(op);
}

void apply_tiles(Context *ctx, const LoopTiles *tiling, const Type *type) {
    FOR_EACH (value, tiling->values)
        (*value)->type = type;
    FOR_EACH (tile, tiling->tiles)
        apply_tile(ctx, tile);
}
