#include "pass/vector/moves.h"

#include "ir/describe.h"
#include "ir/keep.h"
#include "shape/size.h"

uint32_t check_movable(const Unroller *unroller, const Type *type) {
    int64_t count;
    if (!type_element_count(type, &count) || count > MAX_RETILED_ELEMENTS)
        op_fail(
            unroller->ctx, unroller->op,
            "moves the elements of %s, which are more than the limit of %d; use smaller vectors",
            type_text(unroller->ctx, type), MAX_RETILED_ELEMENTS);
    return (uint32_t)count;
}

// A box of `source` with the sizes of `shape`, less any of its leading unit dims, and at most
// `rank` dims. A block that an extract can take loses its unit dims without a cast.
static Value *take_shaped(Unroller *unroller, Value *source, const Box *box, const Box *shape,
                          uint32_t rank) {
    uint32_t core = box_core_rank(box);
    bool is_block =
        !tiled_of(unroller, source) && box_spans(box, source->type->shape, box->rank - core);
    if (!box_same_core(box, shape)) {
        const Type *type =
            vector_part_type(unroller->ctx, source->type, shape, box_core_rank(shape));
        Value *part = take_box(unroller, source, box, is_block ? core : box->rank);
        return build_vector_reshape(&unroller->builder, part, type);
    }
    return take_box(unroller, source, box, is_block ? core : rank < box->rank ? rank : box->rank);
}

typedef struct {
    Unroller *unroller;
    const Retiling *retiling;
    Value *const *sources;
    const RetilePlan *plan;
    Value **vectors; // Of the plan, as far as they are built.
} PlanBuilder;

// The shape of a vector of the plan that has `count` elements.
static void list_of_items(const RetilePlan *plan, int64_t count, Box *shape) {
    int64_t sizes[MAX_RANK] = {count};
    for (uint32_t d = 0; d < plan->item_rank; d++) {
        sizes[0] /= plan->item[d];
        sizes[1 + d] = plan->item[d];
    }
    box_whole(shape, sizes, 1 + plan->item_rank);
}

static Value *build_piece(const PlanBuilder *builder, int64_t piece) {
    Unroller *unroller = builder->unroller;
    int64_t first_count = tiling_count(&builder->retiling->sources[0].pieces);
    uint32_t which = piece >= first_count;
    Value *source = builder->sources[which];
    Box box;
    Box list;
    tiling_box(&builder->retiling->sources[which].pieces, piece - which * first_count, &box);
    list_of_items(builder->plan, box_count(&box), &list);
    // A tile may itself be a cast of such a list, and then the two casts cancel.
    bool keeps_rank = tiled_of(unroller, source) || (list.rank > 1 && list.sizes[0] == 1);
    Value *part = keeps_rank ? take_box(unroller, source, &box, box.rank)
                             : take_shaped(unroller, source, &box, &list, list.rank);
    return build_vector_reshape(&unroller->builder, part,
                                vector_part_type(unroller->ctx, source->type, &list, list.rank));
}

// Each vector is built where it is first needed, which keeps few of them alive. Earlier tiles have
// built theirs, and a tile merges in pairs, so this goes as deep as the logarithm of its size.
static Value *build_planned(const PlanBuilder *builder, uint32_t vector) {
    if (builder->vectors[vector])
        return builder->vectors[vector];
    if (vector < builder->plan->piece_count)
        return builder->vectors[vector] = build_piece(builder, vector);
    const Shuffle *shuffle =
        &builder->plan->shuffles.shuffles.items[vector - builder->plan->piece_count];
    Value *first = build_planned(builder, shuffle->first);
    Value *second = build_planned(builder, shuffle->second);
    Box item;
    box_whole(&item, builder->plan->item, builder->plan->item_rank);
    uint32_t size = (uint32_t)box_count(&item);
    int64_t *mask = ARENA_NEW(&builder->unroller->ctx->scratch, int64_t, shuffle->count / size);
    for (uint32_t i = 0; i < shuffle->count / size; i++)
        mask[i] = shuffle->mask[i * size] / size;
    return builder->vectors[vector] = build_shuffle(&builder->unroller->builder, first, second,
                                                    mask, shuffle->count / size);
}

void build_retiled(Unroller *unroller, Retiling *retiling, Value *const *sources,
                   const Value *result, uint32_t rank) {
    Context *ctx = unroller->ctx;
    Tiled *tiled = add_tiled(unroller, result, retiling->result);
    RetilePlan plan = plan_retiling(&ctx->scratch, retiling);
    check_op_limit(unroller, plan.shuffles.shuffles.count);
    PlanBuilder builder = {
        unroller, retiling, sources, &plan,
        ARENA_NEW(&ctx->scratch, Value *, plan.piece_count + plan.shuffles.shuffles.count)};
    for (int64_t index = 0, count = tiling_count(&tiled->tiling); index < count; index++) {
        const TileSlice *slice = &plan.slices[index];
        Box place;
        tiling_box(&tiled->tiling, index, &place);
        if (slice->is_slice) {
            Value *source = sources[slice->source];
            Box box;
            box_between(&box, source->type->shape, source->type->rank, slice->first, slice->last);
            tiled->tiles[index] = take_shaped(unroller, source, &box, &place, rank);
        } else {
            Value *list = build_planned(&builder, plan.shuffles.targets[index]);
            const Type *type = vector_part_type(ctx, result->type, &place, box_core_rank(&place));
            tiled->tiles[index] = build_vector_reshape(&unroller->builder, list, type);
        }
    }
}

// Casts are met in order, and each is pointed at its origin, so one step is enough.
Value *cast_origin(Op *cast) {
    const Op *inner = value_producer_of_kind(op_operand(cast, 0), OP_VECTOR_SHAPE_CAST);
    if (inner)
        op_set_operand(cast, 0, op_operand(inner, 0));
    return op_operand(cast, 0);
}

uint32_t cast_block_rank(const Type *from, const Type *to) {
    uint32_t rank = 0;
    uint32_t scalable = 0;
    for (; rank < from->rank && rank < to->rank; rank++) {
        uint32_t a = from->rank - 1 - rank;
        uint32_t b = to->rank - 1 - rank;
        if (from->shape[a] != to->shape[b] ||
            has_dim(from->scalable, a) != has_dim(to->scalable, b))
            break;
        scalable += has_dim(to->scalable, b);
    }
    if (scalable == count_dims(to->scalable))
        return rank;
    return from->scalable == dim_bit(from->rank - 1) && to->scalable == dim_bit(to->rank - 1);
}

// The block of `source` that has `nth` before it, or the box `within` of that.
static Value *take_block(Unroller *unroller, Value *source, int64_t nth, const Box *within) {
    const Type *type = source->type;
    TileGrid blocks;
    Box box;
    tiling_init(&blocks, type->shape, type->rank, type->shape + type->rank - within->rank,
                within->rank);
    tiling_box(&blocks, nth, &box);
    box_outside(within, &box, &box);
    return take_box(unroller, source, &box, within->rank);
}

static Value *build_scalable_op(Builder *builder, unsigned kind, const Type *type,
                                Value *const *operands, int64_t position) {
    Value *result =
        build_value(builder, kind, type, operands, kind == OP_VECTOR_SCALABLE_INSERT ? 2 : 1);
    op_props(result->op)[SCALABLE_POSITION] = attr_i64(builder->ctx, position);
    return result;
}

// Rows of [a] and of [b] both consist of chunks of [gcd(a, b)], whatever vscale is. The position of
// a scalable chunk is multiplied by vscale too.
static Value *build_scalable_row(Unroller *unroller, Value *source, const Type *row, int64_t nth) {
    Builder *builder = &unroller->builder;
    int64_t given = source->type->shape[source->type->rank - 1];
    int64_t wanted = row->shape[0];
    int64_t size = size_gcd(given, wanted);
    const Type *chunk = vector_resized(unroller->ctx, row, &size, 1);
    Box whole;
    box_whole(&whole, &given, 1);
    check_op_limit(unroller, wanted / size);
    Value *result = build_poison(builder, row);
    for (int64_t at = 0; at < wanted; at += size) {
        int64_t position = nth * wanted + at;
        Value *part = take_block(unroller, source, position / given, &whole);
        if (size < given)
            part = build_scalable_op(builder, OP_VECTOR_SCALABLE_EXTRACT, chunk, &part,
                                     position % given);
        if (size == wanted)
            return part;
        result = build_scalable_op(builder, OP_VECTOR_SCALABLE_INSERT, row,
                                   (Value *[]){part, result}, at);
    }
    return result;
}

Value *build_cast_block(Unroller *unroller, Value *source, const Type *type, const Box *box,
                        uint32_t block_rank) {
    int64_t nth = 0;
    for (uint32_t d = 0; d < type->rank - block_rank; d++)
        nth = nth * type->shape[d] + box->offsets[d];
    if (source->type->shape[source->type->rank - 1] != type->shape[type->rank - 1])
        return build_scalable_row(unroller, source, vector_part_type(unroller->ctx, type, box, 1),
                                  nth);
    Box within = *box;
    box_keep_last(&within, block_rank);
    return take_block(unroller, source, nth, &within);
}

void remark_on_scalable_cast(Unroller *unroller, const Op *cast) {
    Context *ctx = unroller->ctx;
    op_remark(ctx, cast,
              "stays: making %s into %s takes a number of moves that depends on vscale; the "
              "scalable dim would have to be last in both, or the dims from it on the same",
              type_text(ctx, op_operand_type(cast, 0)), type_text(ctx, op_result_type(cast, 0)));
}
