// Every reshape that the planner leaves is made here, once for each shape that a tensor is needed
// in.
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "pass/fusion/body.h"
#include "pass/fusion/emit.h"
#include "pass/fusion/units.h"
#include "pass/reshape.h"

struct Version {
    Value *value;
    Version *next; // A later one.
};

// Returns false if the value was known.
static bool add_version(PlanEmitter *emitter, Tensor *tensor, Value *value) {
    Version **link = &tensor->versions;
    for (; *link; link = &(*link)->next)
        if ((*link)->value == value)
            return false;
    *link = ARENA_NEW(emitter->graph->arena, Version, 1);
    (*link)->value = value;
    return true;
}

static Version *versions_of(PlanEmitter *emitter, Tensor *tensor) {
    if (!tensor->versions && tensor->keeps_root)
        add_version(emitter, tensor, tensor->root);
    return tensor->versions;
}

// Records a value and the reshapes that lead to it from a known one.
static Value *add_reshaped(PlanEmitter *emitter, Tensor *tensor, Value *value) {
    Value *step = value;
    while (add_version(emitter, tensor, step) && !step->is_argument &&
           op_is_reshape(emitter->sizes, step->op)) {
        emitter->reshape_count += reshape_cost(step->op);
        step = op_operand(step->op, 0);
    }
    return value;
}

void supply_written(PlanEmitter *emitter, Tensor *tensor, Value *value, SizeShape shape) {
    if (value != tensor->root && type_dynamic_dims(value->type))
        sizes_declare(emitter->sizes, value, shape.sizes);
    add_version(emitter, tensor, value);
}

Value *supply_original(PlanEmitter *emitter, Tensor *tensor) {
    return tensor->is_free ? NULL : versions_of(emitter, tensor)->value;
}

Value *supply_empty(PlanEmitter *emitter, SizeShape shape, const Type *element) {
    Mixed sizes[MAX_RANK];
    for (uint32_t d = 0; d < shape.rank; d++)
        sizes[d] = build_size(emitter->sizes, &emitter->builder, shape.sizes[d]);
    return build_empty(&emitter->builder, sizes, shape.rank, element);
}

static bool has_sizes(const PlanEmitter *emitter, Value *value, SizeShape shape) {
    for (uint32_t d = 0; d < shape.rank; d++)
        if (value->type->shape[d] == DYNAMIC &&
            !size_same(sizes_of_dim(emitter->sizes, value, d), shape.sizes[d]))
            return false;
    return true;
}

// The original operand, if what it is a reshape of is still there.
static Value *usable_operand(const PlanEmitter *emitter, const Access *access) {
    const Tensor *tensor = access->tensor;
    bool is_usable = tensor->keeps_root && access->value &&
                     graph_find_tensor(emitter->graph, access->value) == tensor;
    return is_usable ? access->value : NULL;
}

// The known value that is the fewest reshapes away from `shape`.
static Value *nearest_version(PlanEmitter *emitter, const Tensor *tensor, SizeShape shape) {
    if (!tensor->versions->next || tensor->is_free)
        return tensor->versions->value;
    for (const Version *version = tensor->versions; version; version = version->next) {
        Size storage[MAX_RANK];
        ReshapePlan plan;
        if (plan_reshape(emitter->graph->planner->algebra,
                         shape_of_value(emitter->graph, version->value, storage), shape,
                         ONE_DYNAMIC, &plan) &&
            plan.step_count < 2)
            return version->value;
    }
    return tensor->versions->value;
}

static Value *make_version(PlanEmitter *emitter, Tensor *tensor, SizeShape shape,
                           const Type *type) {
    Builder builder = emitter->builder;
    if (tensor->is_free && !tensor->keeps_root) {
        Value *empty = supply_empty(emitter, shape, tensor->element);
        Value *fill = build_fill(&builder, build_term(&builder, tensor->uniform), empty);
        supply_written(emitter, tensor, fill, shape);
        return add_reshaped(emitter, tensor, build_tensor_cast(&builder, fill, type));
    }
    if (tensor->reshape)
        builder.loc = tensor->reshape->loc;
    Value *source = nearest_version(emitter, tensor, shape);
    return add_reshaped(emitter, tensor,
                        build_reshape(emitter->sizes, &builder, source, shape.sizes, type));
}

Value *supply_typed(PlanEmitter *emitter, const Access *access, SizeShape shape, const Type *type) {
    Tensor *tensor = access->tensor;
    for (const Version *version = versions_of(emitter, tensor); version; version = version->next)
        if (version->value->type == type && has_sizes(emitter, version->value, shape))
            return version->value;
    Value *operand = usable_operand(emitter, access);
    if (operand && operand->type == type && has_sizes(emitter, operand, shape) && !tensor->is_free)
        return add_reshaped(emitter, tensor, operand);
    return make_version(emitter, tensor, shape, type);
}

Value *supply_shaped(PlanEmitter *emitter, const Access *access, SizeShape shape) {
    return supply_typed(
        emitter, access, shape,
        stated_type(emitter->ctx, shape.sizes, shape.rank, access->tensor->element));
}

// A free tensor has the unit dims that it had only if the strategy keeps them.
static SizeShape shape_of_free(const PlanEmitter *emitter, const Access *access, Size *storage) {
    Size original[MAX_RANK];
    bool keeps = emitter->graph->planner->strategy.units == UNITS_KEPT && access->value;
    SizeShape like =
        keeps ? shape_of_value(emitter->graph, access->value, original) : (SizeShape){0};
    return shape_like(emitter->graph, access, like, storage);
}

Value *supply_any(PlanEmitter *emitter, const Access *access) {
    Graph *graph = emitter->graph;
    Tensor *tensor = access->tensor;
    Size own[MAX_RANK];
    Size other[MAX_RANK];
    if (tensor->is_free)
        return supply_shaped(emitter, access,
                             access->shape.sizes ? access->shape
                                                 : shape_of_free(emitter, access, own));
    SizeShape shape = shape_of_axes(access, own);
    if (graph->planner->strategy.units == UNITS_FORBIDDEN)
        return supply_shaped(emitter, access, shape);
    for (const Version *version = versions_of(emitter, tensor); version; version = version->next)
        if (shapes_match_but_for_units(shape_of_value(graph, version->value, other), shape))
            return version->value;
    if (access->shape.sizes)
        return supply_shaped(emitter, access, access->shape);
    SizeShape source = shape_of_value(graph, tensor->versions->value, other);
    return supply_shaped(emitter, access, shape_near(graph, access, source, own));
}
