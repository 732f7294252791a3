#include "pass/simplify/size_folds.h"

#include "dialect/affine/affine.h"
#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "ir/verify.h"
#include "pass/reshape.h"
#include "pass/simplify/integer_folds.h"
#include "pass/simplify/memref_chain.h"
#include "pass/simplify/memref_folds.h"
#include "pass/simplify/tensor_chain.h"
#include "pass/simplify/vector_chain.h"

// dim(t, d) is the size that the analysis knows, computed from where that size comes from:
// dim(collapse(x : 4 x ?), 0) -> dim(x, 1) * 4. Returns NULL if there is no other way to get it.
static Value *build_derived_dim(Sizes *sizes, Builder *builder, const Value *index) {
    Value *shaped;
    uint32_t dim;
    if (!value_is_dim(index, &shaped, &dim))
        return NULL;
    if (sizes_is_origin(sizes, shaped, dim))
        return shaped == op_operand(index->op, 0) ? NULL : build_dim(builder, shaped, dim);
    Size size = sizes_of_dim(sizes, shaped, dim);
    if (!sizes_available(sizes, size, index->op))
        return NULL;
    // A dim may be a symbol to an affine op where an equal value is not.
    Value *value = build_mixed(builder, build_size(sizes, builder, size));
    return value != index && affine_role(value) >= affine_role(index) ? value : NULL;
}

bool fold_dim(Sizes *sizes, Builder *builder, Op *op) {
    return fold_to(op, build_derived_dim(sizes, builder, op_result(op, 0)));
}

static bool fold_metadata_sizes(Sizes *sizes, Builder *builder, Op *op) {
    bool changed = false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        Value *size =
            op->results[i].uses ? build_derived_dim(sizes, builder, op_result(op, i)) : NULL;
        if (size)
            value_replace(op_result(op, i), size);
        changed |= size != NULL;
    }
    return changed;
}

static bool can_cast(const Type *from, const Type *to) {
    return shapes_are_compatible(from, to) && from->encoding == to->encoding;
}

// A cast keeps the value, so cast(cast(x)) is cast(x), and a cast to the same type is x.
static bool fold_cast(Op *op) {
    Value *source = op_operand(op, 0);
    if (source->type == op->results[0].type && value_op(source) != op) {
        op_replace(op, source);
        return true;
    }
    Op *inner = value_producer_of_kind(source, OP_TENSOR_CAST);
    if (!inner || op_operand(inner, 0) == source ||
        !can_cast(op_operand(inner, 0)->type, op->results[0].type))
        return false;
    op_set_operand(op, 0, op_operand(inner, 0));
    if (op_is_unused(inner))
        op_erase(inner);
    return true;
}

// empty(4) : tensor<?xf32> is a cast of empty() : tensor<4xf32>, and likewise for a splat.
static bool fold_constant_sizes(Sizes *sizes, Builder *builder, Op *op) {
    Value *result = op_result(op, 0);
    if (!type_is_plain_tensor(result->type) || !has_hidden_constant(sizes, result))
        return false;
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, result, shape);
    ReshapeRoute route;
    if (!route_reshape(sizes, builder, result, shape, result->type, ONE_DYNAMIC, &route) ||
        route.kind != ROUTE_REMAKE)
        return false;
    op_replace(op, build_route(sizes, builder, &route));
    return true;
}

static bool has_hiding_cast(const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (is_hiding_cast(op_operand(op, i)))
            return true;
    return false;
}

// Whether each operand is a scalar or a plain tensor indexed by loops alone, and all agree on the
// loops' extents, as they do in any op that can run.
static bool has_plain_loops(Sizes *sizes, const Op *op, const LinalgView *view) {
    Size extents[MAX_RANK];
    DimSet seen = 0;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *operand = op_operand(op, i);
        if (type_is_shaped(operand->type) && !type_is_plain_tensor(operand->type))
            return false;
        for (uint32_t d = 0; d < view->maps[i]->count; d++) {
            const AffineExpr *loop = view->maps[i]->results[d];
            Size size = sizes_of_dim(sizes, operand, d);
            if (loop->kind != AFFINE_DIM ||
                (has_dim(seen, loop->value) && !size_same(size, extents[loop->value])))
                return false;
            seen |= dim_bit(loop->value);
            extents[loop->value] = size;
        }
    }
    return op->result_count == view->init_count;
}

static Value *build_most_static(Sizes *sizes, Builder *builder, Value *tensor) {
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, tensor, shape);
    const Type *type = stated_type(builder->ctx, shape, tensor->type->rank, tensor->type->element);
    return build_reshape(sizes, builder, tensor_before_cast(tensor), shape, type);
}

// Gives a result another type, and its users a cast to the old one.
static void retype_result(Builder *builder, Value *result, const Type *type) {
    const Type *old = result->type;
    Builder after = {builder->ctx, builder->block, result->op->next, builder->loc};
    result->type = type;
    Value *cast = build_tensor_cast(&after, result, old);
    value_replace(result, cast);
    op_set_operand(cast->op, 0, result);
}

// A linalg op computes the same whatever its types state, so a cast that hides a size moves past
// it: exp(cast(x : 4) : ?) is cast(exp(x) : 4) : ?.
static bool fold_hiding_casts(Sizes *sizes, Builder *builder, Op *op) {
    if (!has_hiding_cast(op))
        return false;
    sizes_learn(sizes, op);
    LinalgView view = linalg_view(builder->ctx, op);
    if (!has_plain_loops(sizes, op, &view))
        return false;
    bool changed = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *operand = op_operand(op, i);
        if (!type_is_shaped(operand->type) || !has_hidden_constant(sizes, operand))
            continue;
        operand = build_most_static(sizes, builder, operand);
        op_set_operand(op, i, operand);
        if (i >= view.input_count)
            retype_result(builder, op_result(op, i - view.input_count), operand->type);
        changed = true;
    }
    return changed;
}

bool fold_with_sizes(Sizes *sizes, Builder *builder, Op *op) {
    switch (op->kind) {
    case OP_TENSOR_DIM:
    case OP_MEMREF_DIM:
        return fold_dim(sizes, builder, op);
    case OP_MEMREF_EXTRACT_STRIDED_METADATA:
        return fold_metadata_sizes(sizes, builder, op);
    case OP_MEMREF_SUBVIEW:
        return fold_whole_subview(sizes, builder, op);
    case OP_MEMREF_REINTERPRET_CAST:
        return fold_restated_layout(sizes, op);
    case OP_ARITH_CMPI:
        return fold_decided_comparison(sizes, builder, op);
    case OP_CF_ASSERT:
        return fold_repeated_assert(sizes, op);
    case OP_ARITH_DIVSI:
    case OP_ARITH_DIVUI:
    case OP_ARITH_FLOORDIVSI:
        return fold_undone_product(sizes, op);
    case OP_TENSOR_CAST:
        return fold_cast(op) || fold_tensor_chain(sizes, builder, op);
    case OP_TENSOR_COLLAPSE_SHAPE:
    case OP_TENSOR_EXPAND_SHAPE:
    case OP_TENSOR_RESHAPE:
    case OP_TENSOR_EXTRACT_SLICE:
    case OP_TENSOR_INSERT_SLICE:
        return fold_tensor_chain(sizes, builder, op);
    case OP_LINALG_TRANSPOSE:
        return fold_tensor_chain(sizes, builder, op) || fold_hiding_casts(sizes, builder, op);
    case OP_MEMREF_COLLAPSE_SHAPE:
    case OP_MEMREF_EXPAND_SHAPE:
        return fold_memref_chain(sizes, builder, op);
    case OP_VECTOR_BROADCAST:
    case OP_VECTOR_EXTRACT:
    case OP_VECTOR_SHAPE_CAST:
    case OP_VECTOR_TRANSPOSE:
        return fold_vector_chain(sizes, builder, op);
    case OP_TENSOR_EMPTY:
    case OP_TENSOR_SPLAT:
        return fold_constant_sizes(sizes, builder, op);
    default:
        return op_has(op, TRAIT_STRUCTURED) && fold_hiding_casts(sizes, builder, op);
    }
}
