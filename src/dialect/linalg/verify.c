// The verifiers of linalg's structured ops. Each checks what its view needs, and then the view.
#include "dialect/common/mixed.h"
#include "dialect/linalg/hooks.h"
#include "dialect/ops.h"
#include "ir/affine.h"
#include "ir/dense.h"
#include "ir/describe.h"

#include <inttypes.h>

void verify_inits(Context *ctx, const Op *op, uint32_t first_init) {
    uint32_t tensors = 0;
    for (uint32_t i = first_init; i < op->operand_count; i++) {
        const Type *init = op_operand_type(op, i);
        if (init->kind != TYPE_TENSOR && init->kind != TYPE_MEMREF)
            op_fail(ctx, op, "needs a ranked tensor or memref in `outs`, not %s",
                    type_text(ctx, init));
        if (init->kind == TYPE_TENSOR &&
            (tensors == op->result_count || op->results[tensors++].type != init))
            op_fail(ctx, op, "needs a result of type %s for operand %u", type_text(ctx, init), i);
    }
    if (tensors != op->result_count)
        op_fail(ctx, op, "has %u results, but %u tensors in `outs`", op->result_count, tensors);
}

static void verify_operand_kinds(Context *ctx, const Op *op) {
    bool tensors = false;
    bool memrefs = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Type *type = op_operand_type(op, i);
        if (type_is_shaped(type) && !type_is_ranked(type))
            op_fail(ctx, op, "needs ranked operands, not %s", type_text(ctx, type));
        tensors |= type->kind == TYPE_TENSOR;
        memrefs |= type->kind == TYPE_MEMREF;
    }
    if (op->operand_count && tensors == memrefs)
        op_fail(ctx, op, "needs either tensors or memrefs as operands, and not both");
}

static void verify_map_arity(Context *ctx, const Op *op, const LinalgView *view, uint32_t operand) {
    const Attr *map = view->maps[operand];
    const Type *type = op_operand_type(op, operand);
    if (map->symbol_count || map->dim_count != view->loop_count)
        op_fail(ctx, op, "needs maps of its %u loops and no symbols, not %s", view->loop_count,
                attr_to_text(ctx, map));
    if (map->count != linalg_rank(type))
        op_fail(ctx, op, "needs operand %u to have rank %u, for %s, but it is %s", operand,
                map->count, attr_to_text(ctx, map), type_text(ctx, type));
}

// A loop runs over each dim that it indexes alone, so these must agree. Sets `extents`, and returns
// whether some index is more than a loop.
static bool verify_extents(Context *ctx, const Op *op, const LinalgView *view, int64_t *extents) {
    DimSet found = 0;
    bool has_arithmetic = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        verify_map_arity(ctx, op, view, i);
        const Attr *map = view->maps[i];
        for (uint32_t d = 0; d < map->count; d++) {
            if (map->results[d]->kind != AFFINE_DIM) {
                has_arithmetic = true;
                continue;
            }
            uint32_t loop = (uint32_t)map->results[d]->value;
            int64_t size = op_operand_type(op, i)->shape[d];
            if (!has_dim(found, loop) || extents[loop] == DYNAMIC)
                extents[loop] = size;
            else if (size != DYNAMIC && size != extents[loop])
                op_fail(ctx, op,
                        "runs loop d%u over %" PRId64 " elements, but dim %u of operand %u has "
                        "%" PRId64,
                        loop, extents[loop], d, i, size);
            found |= dim_bit(loop);
        }
    }
    if (found != all_dims(view->loop_count))
        op_fail(ctx, op, "has no size for loop d%d: some map must have it alone as an index",
                __builtin_ctzll(~found));
    return has_arithmetic;
}

// Where all extents are static, the first and the last iteration must stay inside each operand.
// MLIR asks that of the dims that are not empty even where no iteration runs.
static void verify_bounds(Context *ctx, const Op *op, const LinalgView *view,
                          const int64_t *extents) {
    int64_t corners[2][MAX_RANK] = {0};
    bool is_empty = false;
    for (uint32_t loop = 0; loop < view->loop_count; loop++) {
        if (extents[loop] == DYNAMIC)
            return;
        is_empty |= extents[loop] == 0;
        corners[1][loop] = extents[loop] - 1;
    }
    for (uint32_t i = 0; i < op->operand_count; i++) {
        for (uint32_t d = 0; d < view->maps[i]->count; d++) {
            int64_t size = op_operand_type(op, i)->shape[d];
            if (size == DYNAMIC || (is_empty && size == 0))
                continue;
            for (uint32_t c = 0; c < LENGTH_OF(corners); c++) {
                int64_t index;
                if (!affine_evaluate(view->maps[i]->results[d], corners[c], NULL, &index))
                    op_fail(ctx, op, "has an index into dim %u of operand %u that is undefined", d,
                            i);
                if (index < 0 || index >= size)
                    op_fail(ctx, op,
                            "reaches index %" PRId64 " in dim %u of operand %u, whose size is "
                            "%" PRId64,
                            index, d, i, size);
            }
        }
    }
}

static void verify_yield(Context *ctx, const Op *op, const LinalgView *view) {
    const Op *yield = view->body->last;
    if (!yield || yield->kind != OP_LINALG_YIELD)
        op_fail(ctx, op, "needs a body that ends in linalg.yield");
    if (yield->operand_count != view->init_count)
        op_fail(ctx, yield, "needs a value for each of the %u operands in `outs`, but has %u",
                view->init_count, yield->operand_count);
    for (uint32_t i = 0; i < view->init_count; i++) {
        const Type *init = op_operand_type(op, view->input_count + i);
        if (op_operand_type(yield, i) != init->element)
            op_fail(ctx, op, "yields %s as an element of %s",
                    type_text(ctx, op_operand_type(yield, i)), type_text(ctx, init));
    }
}

static void verify_body(Context *ctx, const Op *op, const LinalgView *view) {
    const Block *body = view->body;
    if (body->arg_count != op->operand_count)
        op_fail(ctx, op, "needs a body with an argument for each of its %u operands, not %u",
                op->operand_count, body->arg_count);
    for (uint32_t i = 0; i < body->arg_count; i++) {
        const Type *element = linalg_element(op_operand_type(op, i));
        if (body->args[i].type != element)
            op_fail(ctx, op, "needs argument %u of its body to have type %s, not %s", i,
                    type_text(ctx, element), type_text(ctx, body->args[i].type));
    }
    FOR_OPS (inner, body)
        if (inner->kind == OP_LINALG_INDEX &&
            (uint64_t)op_props(inner)[LINALG_INDEX_LOOP]->integer >= view->loop_count)
            op_fail(ctx, inner, "reads loop %" PRId64 " of an op with %u loops",
                    op_props(inner)[LINALG_INDEX_LOOP]->integer, view->loop_count);
    verify_yield(ctx, op, view);
}

static void verify_view(Context *ctx, const Op *op) {
    LinalgView view = linalg_view(ctx, op);
    verify_operand_kinds(ctx, op);
    verify_inits(ctx, op, view.input_count);
    int64_t extents[MAX_RANK];
    if (verify_extents(ctx, op, &view, extents))
        verify_bounds(ctx, op, &view, extents);
    verify_body(ctx, op, &view);
}

void verify_in_structured(Context *ctx, Op *op) {
    if (!op_parent(op) || !op_has(op_parent(op), TRAIT_STRUCTURED))
        op_fail(ctx, op, "must stand directly in the body of a linalg op");
}

void verify_generic(Context *ctx, Op *op) {
    verify_loop_count(ctx, op);
    verify_map_count(ctx, op);
    verify_view(ctx, op);
}

static void verify_window_steps(Context *ctx, const Op *op, uint32_t prop, const char *what) {
    const Attr *steps = op_props(op)[prop];
    if (!steps)
        return;
    uint32_t count = named_window_count(named_op(op->kind));
    bool valid = steps->kind == ATTR_DENSE && steps->type->element == type_i64(ctx) &&
                 steps->type->rank == 1 && steps->type->shape[0] == count;
    for (uint32_t i = 0; valid && i < count; i++)
        valid = dense_element(ctx, steps, i)->integer > 0;
    if (!valid)
        op_fail(ctx, op, "needs '%s' to be %u positive elements of type i64, not %s", what, count,
                attr_to_text(ctx, steps));
}

static void verify_contraction_maps(Context *ctx, const Op *op) {
    const Attr *maps = op_props(op)[PROP_INDEXING_MAPS];
    DimSet dims[3];
    for (uint32_t i = 0; i < LENGTH_OF(dims); i++)
        if (maps->items[i]->dim_count > MAX_RANK || !map_listed_dims(maps->items[i], &dims[i]))
            op_fail(ctx, op, "needs maps that list distinct loops, not %s",
                    attr_to_text(ctx, maps->items[i]));
    if (op->kind != OP_LINALG_CONTRACT) {
        const Attr *usual = default_nest(ctx, op->kind)->maps;
        if (maps->items[2]->dim_count != usual->items[2]->dim_count ||
            !contraction_takes_maps(ctx, op->kind, maps->items))
            op_fail(ctx, op,
                    "can only transpose or broadcast the inputs in %s; linalg.contract takes "
                    "other maps",
                    attr_to_text(ctx, usual));
        return;
    }
    DimSet reduced = (dims[0] | dims[1]) & ~dims[2];
    if (!reduced || (reduced & ~(dims[0] & dims[1])))
        op_fail(ctx, op, "needs a loop that its init lacks, and all such loops in both inputs");
}

static void verify_memoized_maps(Context *ctx, const Op *op) {
    const Attr *maps = dictionary_get(op->attrs, MEMOIZED_MAPS);
    if (maps && maps != implied_nest(ctx, op)->maps)
        op_fail(ctx, op, "has memoized maps unlike those that it implies, %s",
                attr_to_text(ctx, implied_nest(ctx, op)->maps));
}

void verify_named(Context *ctx, Op *op) {
    const NamedOp *named = named_op(op->kind);
    if (op_operand_group(op, 1).count != 1)
        op_fail(ctx, op, "needs one operand in `outs`, not %u", op_operand_group(op, 1).count);
    if (named->family == FAMILY_WINDOWED) {
        verify_window_steps(ctx, op, WINDOW_STRIDES, "strides");
        verify_window_steps(ctx, op, WINDOW_DILATIONS, "dilations");
    }
    if (named_op_states_maps(named))
        verify_map_count(ctx, op);
    else
        verify_memoized_maps(ctx, op);
    if (named->family == FAMILY_MATMUL || named->family == FAMILY_CONTRACT)
        verify_contraction_maps(ctx, op);
    const Type *first = op_operand_type(op, 0);
    if (op->kind == OP_LINALG_FILL && linalg_element(first) != first)
        op_fail(ctx, op, "needs a scalar to fill with, not %s", type_text(ctx, first));
    verify_view(ctx, op);
}

// These ops want a size that is dynamic in one operand to be so in all.
void verify_exact_shapes(Context *ctx, Op *op) {
    verify_view(ctx, op);
    LinalgView view = linalg_view(ctx, op);
    DimSet dynamic = 0;
    DimSet fixed = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        for (uint32_t d = 0; d < view.maps[i]->count; d++)
            *(op_operand_type(op, i)->shape[d] == DYNAMIC ? &dynamic : &fixed) |=
                dim_bit((uint32_t)view.maps[i]->results[d]->value);
    if (dynamic & fixed)
        op_fail(ctx, op, "needs the size of loop d%d to be static in all operands or in none",
                __builtin_ctzll(dynamic & fixed));
}

void verify_reduce(Context *ctx, Op *op) {
    if (!op->operand_count || op->operand_count % 2)
        op_fail(ctx, op, "needs one or more inputs and an init for each, not %u operands",
                op->operand_count);
    verify_increasing_dims(ctx, op, op_props(op)[LINALG_DIMS], op_operand_type(op, 0)->rank,
                           "dimensions");
    verify_exact_shapes(ctx, op);
}

void verify_transpose(Context *ctx, Op *op) {
    verify_permutation(ctx, op, op_props(op)[LINALG_DIMS], op_operand_type(op, 1)->rank,
                       "permutation");
    verify_exact_shapes(ctx, op);
}

void verify_broadcast(Context *ctx, Op *op) {
    verify_dims(ctx, op, op_props(op)[LINALG_DIMS], op_operand_type(op, 1)->rank, "dimensions");
    verify_exact_shapes(ctx, op);
}
