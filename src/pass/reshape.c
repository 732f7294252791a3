#include "pass/reshape.h"

#include "analysis/effects/storage.h"
#include "dialect/arith/arith.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "dialect/traits.h"
#include "ir/dense.h"

bool slice_covers(Sizes *sizes, const Op *op, Value *whole) {
    Slice slice;
    slice_read(op, &slice);
    for (uint32_t d = 0; d < slice.rank; d++) {
        Size size = sizes_of_index(sizes, slice.sizes[d]);
        if (!size_equal(sizes_algebra(sizes), size, sizes_of_dim(sizes, whole, d)) ||
            !size_is(sizes_of_index(sizes, slice.offsets[d]), 0) ||
            !(size_is(size, 1) || size_is(sizes_of_index(sizes, slice.strides[d]), 1)))
            return false;
    }
    return true;
}

bool op_is_reshape(Sizes *sizes, const Op *op) {
    bool is_slice = op->kind == OP_TENSOR_EXTRACT_SLICE || op->kind == OP_TENSOR_INSERT_SLICE;
    if (!is_slice && !op_keeps_order(op))
        return false;
    return value_producer(op_result(op, 0)) && !op_touches_buffer(op) &&
           (op->kind != OP_TENSOR_INSERT_SLICE || !(operand_marks(op) | result_marks(op))) &&
           type_is_plain_tensor(op_operand(op, 0)->type) &&
           type_is_plain_tensor(op->results[0].type) &&
           (!is_slice ||
            slice_covers(sizes, op, op_operand(op, op->kind == OP_TENSOR_INSERT_SLICE)));
}

const Type *stated_type(Context *ctx, const Size *shape, uint32_t rank, const Type *element) {
    int64_t stated[MAX_RANK];
    for (uint32_t d = 0; d < rank; d++)
        stated[d] = size_in_type(shape[d]);
    return type_tensor(ctx, stated, rank, element, NULL);
}

bool is_hiding_cast(Value *tensor) {
    return type_is_plain_tensor(tensor->type) && tensor_before_cast(tensor)->type != tensor->type;
}

bool has_hidden_constant(Sizes *sizes, Value *shaped) {
    for (uint32_t d = 0; d < shaped->type->rank; d++)
        if (shaped->type->shape[d] == DYNAMIC && size_is_static(sizes_of_dim(sizes, shaped, d)))
            return true;
    return false;
}

static bool is_static(SizeShape shape) {
    for (uint32_t d = 0; d < shape.rank; d++)
        if (!size_is_static(shape.sizes[d]))
            return false;
    return true;
}

static bool has_count(SizeAlgebra *algebra, SizeShape shape, int64_t count) {
    Size product;
    return size_product(algebra, shape.sizes, shape.rank, &product) &&
           size_equal(algebra, product, size_constant(count));
}

bool is_remakable(const Value *tensor) {
    const Op *op = value_producer(tensor);
    if (!op || (tensor->storage & STORAGE_OVERWRITABLE))
        return false;
    switch (op->kind) {
    case OP_TENSOR_EMPTY:
    case OP_TENSOR_SPLAT:
        return true;
    case OP_LINALG_FILL:
        return value_producer_of_kind(tensor_before_cast(op_operand(op, 1)), OP_TENSOR_EMPTY);
    case OP_ARITH_CONSTANT:
        return op_props(op)[CONSTANT_VALUE]->kind == ATTR_DENSE ||
               op_props(op)[CONSTANT_VALUE]->kind == ATTR_RESOURCE;
    case OP_TENSOR_FROM_ELEMENTS:
        return value_has_one_use(tensor);
    default:
        return false;
    }
}

// An op that lists its elements needs a static shape with as many.
static bool can_remake(SizeAlgebra *algebra, const Value *source, SizeShape shape) {
    if (!is_remakable(source))
        return false;
    int64_t count;
    return (source->op->kind != OP_ARITH_CONSTANT && source->op->kind != OP_TENSOR_FROM_ELEMENTS) ||
           (is_static(shape) && type_element_count(source->type, &count) &&
            has_count(algebra, shape, count));
}

static bool all_available(Sizes *sizes, const Builder *builder, SizeShape shape) {
    for (uint32_t d = 0; d < shape.rank; d++)
        if (!sizes_available_to(sizes, shape.sizes[d], builder))
            return false;
    return true;
}

// Only an expansion needs its sizes as values.
static bool can_follow(Sizes *sizes, const Builder *builder, const ReshapePlan *plan,
                       SizeShape from, SizeShape to) {
    SizeShape middle = plan->step_count == 2 ? (SizeShape){plan->middle, plan->middle_rank} : from;
    return (middle.rank <= from.rank || all_available(sizes, builder, middle)) &&
           (to.rank <= middle.rank || all_available(sizes, builder, to));
}

bool route_reshape(Sizes *sizes, const Builder *builder, Value *source, const Size *shape,
                   const Type *type, Expansions expansions, ReshapeRoute *route) {
    SizeAlgebra *algebra = sizes_algebra(sizes);
    Size source_shape[MAX_RANK];
    sizes_of_shape(sizes, source, source_shape);
    for (uint32_t d = 0; d < type->rank; d++)
        route->shape[d] = type->shape[d] == DYNAMIC ? size_normal(algebra, shape[d])
                                                    : size_constant(type->shape[d]);
    route->source = source;
    route->type = type;
    SizeShape from = {source_shape, source->type->rank};
    SizeShape to = {route->shape, type->rank};

    bool has_steps = plan_reshape(algebra, from, to, expansions, &route->plan) &&
                     can_follow(sizes, builder, &route->plan, from, to);
    bool is_same = has_steps && route->plan.step_count == 0;
    bool is_void = has_count(algebra, to, 0) && !(source->storage & STORAGE_CARRIED);
    bool remakes = can_remake(algebra, source, to) ? !is_same || has_hidden_constant(sizes, source)
                                                   : !is_same && is_void;
    if (remakes && all_available(sizes, builder, to)) {
        route->kind = ROUTE_REMAKE;
        return true;
    }
    route->kind = has_steps ? ROUTE_STEPS : ROUTE_GENERAL;
    return has_steps || all_available(sizes, builder, to);
}

static Value *declared(Sizes *sizes, Value *tensor, const Size *shape) {
    sizes_declare(sizes, tensor, shape);
    return tensor;
}

static Value *cast_to(Sizes *sizes, Builder *builder, Value *source, const Type *type) {
    if (source->type == type)
        return source;
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, source, shape);
    return declared(sizes, build_tensor_cast(builder, source, type), shape);
}

static void build_sizes(Sizes *sizes, Builder *builder, SizeShape shape, Mixed *built) {
    for (uint32_t d = 0; d < shape.rank; d++)
        built[d] = build_size(sizes, builder, shape.sizes[d]);
}

// An op like `op` for a result of this type, with its first `kept` operands and then the sizes.
static Value *build_resized(Builder *builder, const Op *op, uint32_t kept, const Type *type,
                            const Mixed *built) {
    OpCounts counts = {.operands = kept + count_dims(type_dynamic_dims(type)), .results = 1};
    Op *like = build_op(builder, op->kind, counts);
    for (uint32_t i = 0; i < kept; i++)
        op_set_operand(like, i, op_operand(op, i));
    for (uint32_t d = 0; d < type->rank; d++)
        if (built[d].value)
            op_set_operand(like, kept++, built[d].value);
    like->results[0].type = type;
    return op_result(like, 0);
}

// A tensor with no elements is as good as an empty one, whatever made it.
static Value *build_remade(Sizes *sizes, Builder *builder, Value *source, SizeShape shape) {
    Mixed built[MAX_RANK];
    build_sizes(sizes, builder, shape, built);
    const Type *type = stated_type(builder->ctx, shape.sizes, shape.rank, source->type->element);
    const Op *op = can_remake(sizes_algebra(sizes), source, shape) ? value_op(source) : NULL;
    if (op && op->kind == OP_ARITH_CONSTANT)
        return build_constant(builder, dense_reshaped(builder->ctx, value_constant(source), type));
    if (op && op->kind == OP_TENSOR_SPLAT)
        return build_resized(builder, op, 1, type, built);
    if (op && op->kind == OP_TENSOR_FROM_ELEMENTS)
        return build_resized(builder, op, op->operand_count, type, built);
    Value *empty = build_empty(builder, built, shape.rank, type->element);
    if (op && op->kind == OP_LINALG_FILL)
        return build_fill(builder, op_operand(op, 0), declared(sizes, empty, shape.sizes));
    return empty;
}

// MLIR wants a dim of the source to be `?` exactly when its group has one.
static Value *build_expansion(Sizes *sizes, Builder *builder, Value *source,
                              const Reassociation *groups, SizeShape shape) {
    Mixed built[MAX_RANK];
    build_sizes(sizes, builder, shape, built);
    int64_t stated[MAX_RANK];
    for (uint32_t g = 0; g < groups->count; g++) {
        SizeShape group = {shape.sizes + groups->starts[g],
                           groups->starts[g + 1] - groups->starts[g]};
        Size product;
        size_product(sizes_algebra(sizes), group.sizes, group.rank, &product);
        stated[g] = is_static(group) ? product.factor : DYNAMIC;
    }
    const Type *type =
        type_tensor(builder->ctx, stated, groups->count, source->type->element, NULL);
    source = cast_to(sizes, builder, source, type);
    return build_expand_shape(builder, source, groups, built, shape.rank);
}

// MLIR lowers a collapse to rank 0 only from static unit dims.
static Value *build_collapse(Sizes *sizes, Builder *builder, Value *source,
                             const Reassociation *groups) {
    if (groups->count == 0) {
        Size ones[MAX_RANK];
        sizes_of_shape(sizes, source, ones);
        const Type *type =
            stated_type(builder->ctx, ones, source->type->rank, source->type->element);
        source = cast_to(sizes, builder, source, type);
    }
    return build_collapse_shape(builder, source, groups);
}

static Value *build_steps(Sizes *sizes, Builder *builder, Value *value, const ReshapePlan *plan,
                          SizeShape to) {
    for (uint32_t step = 0; step < plan->step_count; step++) {
        SizeShape next =
            step + 1 < plan->step_count ? (SizeShape){plan->middle, plan->middle_rank} : to;
        value = next.rank < value->type->rank
                    ? build_collapse(sizes, builder, value, &plan->groups[step])
                    : build_expansion(sizes, builder, value, &plan->groups[step], next);
        sizes_declare(sizes, value, next.sizes);
    }
    return value;
}

Value *build_route(Sizes *sizes, Builder *builder, const ReshapeRoute *route) {
    SizeShape to = {route->shape, route->type->rank};
    Value *value;
    if (route->kind == ROUTE_STEPS) {
        value = build_steps(sizes, builder, route->source, &route->plan, to);
    } else if (route->kind == ROUTE_REMAKE) {
        value = declared(sizes, build_remade(sizes, builder, route->source, to), to.sizes);
    } else {
        Mixed built[MAX_RANK];
        build_sizes(sizes, builder, to, built);
        value = build_tensor_reshape(builder, route->source, built, to.rank);
        sizes_declare(sizes, value, to.sizes);
    }
    return cast_to(sizes, builder, value, route->type);
}

Value *build_reshape(Sizes *sizes, Builder *builder, Value *source, const Size *shape,
                     const Type *type) {
    ReshapeRoute route;
    route_reshape(sizes, builder, source, shape, type, ONE_DYNAMIC, &route);
    return build_route(sizes, builder, &route);
}
