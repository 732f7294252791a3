#include "pass/simplify/vector_masks.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "dialect/vector/vector.h"
#include "shape/mask_bounds.h"

// A mask of rank 0 has one bound, as if it had one element.
static VectorShape mask_shape(const Type *type) {
    return type->rank ? vector_shape_of(type) : (VectorShape){.rank = 1, .shape = {1}};
}

// Returns false if a bound shows that nothing is set. In a scalable dim, a constant_mask sets all
// or nothing, while a create_mask counts elements.
static bool read_bounds(const Op *mask, const VectorShape *shape, MaskBound *bounds) {
    for (uint32_t d = 0; d < shape->rank; d++) {
        bool is_listed = mask->kind == OP_VECTOR_CONSTANT_MASK;
        int64_t bound = is_listed ? op_props(mask)[CONSTANT_MASK_SIZES]->integers[d] : 0;
        if (!is_listed && !value_integer(op_operand(mask, d), &bound)) {
            bounds[d] = (MaskBound){DYNAMIC, d, 1};
            continue;
        }
        if (bound <= 0)
            return false;
        bool is_whole = bound >= shape->shape[d] && (is_listed || !has_dim(shape->scalable, d));
        bounds[d] = (MaskBound){.constant = is_whole ? WHOLE_DIM : bound};
    }
    return true;
}

// A bound may be any number, so it is clamped to its dim before it is multiplied.
static Value *build_scaled_bound(Builder *builder, const Op *mask, MaskBound bound) {
    Value *value = op_operand(mask, bound.dim);
    if (bound.scale == 1)
        return value;
    int64_t size = op_result_type(mask, 0)->shape[bound.dim];
    value = build_binary(builder, OP_ARITH_MAXSI, value, build_index_constant(builder, 0));
    value = build_binary(builder, OP_ARITH_MINSI, value, build_index_constant(builder, size));
    return build_binary(builder, OP_ARITH_MULI, value, build_index_constant(builder, bound.scale));
}

// A create_mask would have to compute the length of a scalable dim that is all set.
static Value *build_bounded(Builder *builder, const Op *mask, const Type *type,
                            const MaskBound *bounds, BoundPolicy policy) {
    VectorShape shape = mask_shape(type);
    bool needs_values = false;
    bool needs_list = false;
    for (uint32_t d = 0; d < shape.rank; d++) {
        if (bounds[d].scale > 1 && (policy == SAME_BOUNDS || type->scalable))
            return NULL;
        bool is_whole = bounds[d].constant == WHOLE_DIM;
        needs_values |= bounds[d].constant == DYNAMIC || (has_dim(shape.scalable, d) && !is_whole);
        needs_list |= has_dim(shape.scalable, d) && is_whole;
    }
    if (needs_values && needs_list)
        return NULL;
    Mixed sizes[MAX_RANK];
    for (uint32_t d = 0; d < shape.rank; d++) {
        int64_t constant = bounds[d].constant == WHOLE_DIM ? shape.shape[d] : bounds[d].constant;
        if (constant == DYNAMIC)
            sizes[d] = mixed_value(build_scaled_bound(builder, mask, bounds[d]));
        else if (needs_values)
            sizes[d] = mixed_value(build_index_constant(builder, constant));
        else
            sizes[d] = mixed_constant(constant);
    }
    return build_vector_mask(builder, type, sizes);
}

Value *build_mapped_mask(Builder *builder, const Value *mask, const IndexMap *map, const Type *type,
                         BoundPolicy policy) {
    const Op *op = value_producer(mask);
    if (!op || (op->kind != OP_VECTOR_CREATE_MASK && op->kind != OP_VECTOR_CONSTANT_MASK) ||
        type->kind != TYPE_VECTOR)
        return NULL;
    VectorShape from = mask_shape(mask->type);
    VectorShape to = mask_shape(type);
    MaskBound bounds[MAX_RANK];
    MaskBound mapped[MAX_RANK];
    if (!read_bounds(op, &from, bounds))
        return build_splat_constant(builder, type, attr_bool(builder->ctx, false));
    return map_mask_bounds(*map, &from, bounds, &to, mapped)
               ? build_bounded(builder, op, type, mapped, policy)
               : NULL;
}
