#include "dialect/linalg/linalg.h"

#include "dialect/common/flow.h"
#include "dialect/linalg/named.h"
#include "dialect/ops.h"
#include "ir/affine.h"

uint32_t linalg_input_count(const Op *op) {
    if (op->kind == OP_LINALG_GENERIC)
        return op_operand_group(op, 0).count;
    return op->kind == OP_LINALG_REDUCE ? op->operand_count / 2 : op->operand_count - 1;
}

static ImpliedNest nest_of(Context *ctx, const Op *op) {
    if (op->kind == OP_LINALG_GENERIC) {
        const Attr *iterators = op_props(op)[PROP_ITERATOR_TYPES];
        return (ImpliedNest){op_props(op)[PROP_INDEXING_MAPS], iterators->count,
                             iterator_reductions(iterators)};
    }
    const NamedOp *named = named_op(op->kind);
    if (!named || !named_op_states_maps(named))
        return *implied_nest(ctx, op);
    ImpliedNest nest = {.maps = op_props(op)[PROP_INDEXING_MAPS]};
    if (named->family == FAMILY_ELEMENTWISE) {
        nest.loop_count = linalg_rank(op_operand_type(op, op->operand_count - 1));
        return nest;
    }
    // A contraction reduces the loops that its init lacks.
    DimSet kept;
    map_listed_dims(nest.maps->items[2], &kept);
    nest.loop_count = nest.maps->items[2]->dim_count;
    nest.reductions = all_dims(nest.loop_count) & ~kept;
    return nest;
}

LinalgView linalg_view(Context *ctx, const Op *op) {
    ImpliedNest nest = nest_of(ctx, op);
    uint32_t input_count = linalg_input_count(op);
    return (LinalgView){.input_count = input_count,
                        .init_count = op->operand_count - input_count,
                        .loop_count = nest.loop_count,
                        .reductions = nest.reductions,
                        .maps = nest.maps->items,
                        .body = op_body(op)};
}

uint32_t linalg_index_loop(const Op *op) {
    return (uint32_t)op_props(op)[LINALG_INDEX_LOOP]->integer;
}

// An op with an empty region, and a result for each init that is a tensor.
static Op *build_structured(Builder *builder, unsigned kind, Value *const *operands,
                            uint32_t input_count, uint32_t init_count) {
    Value *const *inits = operands + input_count;
    uint32_t result_count = init_count && type_is_tensor(inits[0]->type) ? init_count : 0;
    OpCounts counts = {.operands = input_count + init_count, .results = result_count, .regions = 1};
    Op *op = build_op(builder, kind, counts);
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(op, i, operands[i]);
    for (uint32_t i = 0; i < result_count; i++)
        op->results[i].type = inits[i]->type;
    op_set_segments(builder->ctx, op, (uint32_t[]){input_count, init_count});
    return op;
}

static Op *build_bodiless_generic(Builder *builder, const LinalgView *view,
                                  Value *const *operands) {
    Context *ctx = builder->ctx;
    Op *op =
        build_structured(builder, OP_LINALG_GENERIC, operands, view->input_count, view->init_count);
    op_props(op)[PROP_INDEXING_MAPS] = attr_array(ctx, view->maps, op->operand_count);
    op_props(op)[PROP_ITERATOR_TYPES] =
        attr_iterators(ctx, &linalg_iterator_enum, view->loop_count, view->reductions);
    return op;
}

Op *build_generic(Builder *builder, const LinalgView *view, Value *const *operands) {
    Op *op = build_bodiless_generic(builder, view, operands);
    region_append(op_region(op, 0), view->body);
    return op;
}

void linalg_generalize(Builder *builder, Op *op) {
    Context *ctx = builder->ctx;
    ArenaMark mark = arena_mark(&ctx->scratch);
    Value **operands = ARENA_NEW(&ctx->scratch, Value *, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        operands[i] = op_operand(op, i);
    LinalgView view = linalg_view(ctx, op);
    *op_region(op, 0) = (Region){.owner = op};
    Op *generic = build_generic(builder, &view, operands);
    generic->attrs = op->attrs;
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i), op_result(generic, i));
    op_erase(op);
    arena_release(&ctx->scratch, mark);
}

static bool is_contraction_kind(unsigned kind) {
    const NamedOp *named = named_op(kind);
    return named && named->body == BODY_PRODUCT && !named_window_count(named);
}

bool linalg_is_plain_product(Context *ctx, const Op *op) {
    return op_props(op)[PROP_INDEXING_MAPS] == default_nest(ctx, op->kind)->maps &&
           named_cast(op) == CAST_SIGNED;
}

bool linalg_is_convolution(const Op *op) {
    const NamedOp *named = named_op(op->kind);
    return named && named->body == BODY_PRODUCT && named_window_count(named);
}

bool linalg_is_contraction(const Op *op, LinalgCast *cast) {
    if (!is_contraction_kind(op->kind))
        return false;
    *cast = named_cast(op);
    return true;
}

// Renames the loops of a contraction so that its init is indexed as in `nest`, and its reductions
// keep their order. Returns false if the numbers of loops differ.
static bool align_loops(Context *ctx, const LinalgView *view, const ImpliedNest *nest,
                        const Attr **aligned) {
    const Attr *init = nest->maps->items[2];
    if (view->loop_count != nest->loop_count || view->maps[2]->count != init->count)
        return false;
    const AffineExpr *renamed[MAX_RANK];
    for (uint32_t d = 0; d < init->count; d++)
        renamed[view->maps[2]->results[d]->value] = init->results[d];
    for (DimSet from = view->reductions, to = nest->reductions; from;
         from &= from - 1, to &= to - 1)
        renamed[__builtin_ctzll(from)] = affine_dim(ctx, (uint32_t)__builtin_ctzll(to));
    for (uint32_t i = 0; i < 3; i++) {
        const AffineExpr *indices[MAX_RANK] = {0};
        for (uint32_t d = 0; d < view->maps[i]->count; d++)
            indices[d] = renamed[view->maps[i]->results[d]->value];
        aligned[i] = attr_map(ctx, nest->loop_count, 0, indices, view->maps[i]->count);
    }
    return true;
}

static Op *build_named_contraction(Builder *builder, unsigned kind, Value *const *operands,
                                   const Attr *const *maps, LinalgCast cast) {
    Op *op = build_structured(builder, kind, operands, 2, 1);
    if (named_op_states_maps(named_op(kind)))
        op_props(op)[PROP_INDEXING_MAPS] = attr_array(builder->ctx, maps, 3);
    if (cast != CAST_SIGNED)
        op_props(op)[MATMUL_CAST] = attr_enum(builder->ctx, &linalg_cast_enum, cast);
    return imply_body(builder, op);
}

// The first op with a written nest that computes `view`, or NULL. With `swapped` it takes the
// inputs the other way round, which gives the same products.
static Op *build_first_fitting(Builder *builder, const LinalgView *view, Value *const *operands,
                               LinalgCast cast, bool swapped) {
    Context *ctx = builder->ctx;
    for (unsigned kind = OP_LINALG_DOT; kind != OP_LINALG_CONTRACT; kind++) {
        const Attr *aligned[3];
        if ((cast != CAST_SIGNED && !named_can_cast(kind)) ||
            !align_loops(ctx, view, default_nest(ctx, kind), aligned))
            continue;
        const Attr *maps[] = {aligned[swapped], aligned[!swapped], aligned[2]};
        Value *ordered[] = {operands[swapped], operands[!swapped], operands[2]};
        if (contraction_takes_maps(ctx, kind, maps))
            return build_named_contraction(builder, kind, ordered, maps, cast);
    }
    return NULL;
}

Op *build_contraction(Builder *builder, Value *const operands[3], const Attr *const maps[3],
                      LinalgCast cast) {
    DimSet dims[3];
    for (uint32_t i = 0; i < 3; i++)
        map_listed_dims(maps[i], &dims[i]);
    LinalgView view = {.input_count = 2, .init_count = 1, .loop_count = maps[2]->dim_count};
    view.reductions = all_dims(view.loop_count) & ~dims[2];
    view.maps = maps;
    if (!view.reductions || (view.reductions & ~(dims[0] & dims[1]))) {
        Op *op = build_bodiless_generic(builder, &view, operands);
        region_append(op_region(op, 0), implied_body(builder->ctx, op, BODY_PRODUCT, cast));
        return op;
    }
    Op *op = build_first_fitting(builder, &view, operands, cast, false);
    if (!op)
        op = build_first_fitting(builder, &view, operands, cast, true);
    return op ? op : build_named_contraction(builder, OP_LINALG_CONTRACT, operands, maps, cast);
}

Op *build_plain_named_op(Builder *builder, unsigned kind, Value *const *operands,
                         uint32_t input_count) {
    return imply_body(builder, build_structured(builder, kind, operands, input_count, 1));
}

static Value *only_result(Op *op) {
    return op->result_count ? op_result(op, 0) : NULL;
}

Value *build_fill(Builder *builder, Value *scalar, Value *init) {
    Op *op = build_structured(builder, OP_LINALG_FILL, (Value *[]){scalar, init}, 1, 1);
    return only_result(imply_body(builder, op));
}

Value *build_transpose(Builder *builder, Value *input, Value *init, const int64_t *permutation) {
    Op *op = build_structured(builder, OP_LINALG_TRANSPOSE, (Value *[]){input, init}, 1, 1);
    op_props(op)[LINALG_DIMS] = attr_i64s(builder->ctx, permutation, init->type->rank);
    return only_result(imply_body(builder, op));
}

Value *build_linalg_index(Builder *builder, uint32_t loop) {
    Value *index = build_value(builder, OP_LINALG_INDEX, type_index(builder->ctx), NULL, 0);
    op_props(index->op)[LINALG_INDEX_LOOP] = attr_i64(builder->ctx, loop);
    return index;
}

Op *build_linalg_yield(Builder *builder, Value *const *values, uint32_t count) {
    return build_terminator(builder, OP_LINALG_YIELD, values, count);
}
