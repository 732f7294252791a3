#include "pass/fusion/emit.h"

#include "dialect/ops.h"
#include "pass/fusion/phases.h"

static void edit_use(PlanEmitter *emitter, Use *use, Value *value) {
    if (use->value != value)
        ARRAY_PUSH(emitter->graph->arena, emitter->edits, (Edit){use, value});
}

static bool has_same_shape(const PlanEmitter *emitter, Value *value, SizeShape shape) {
    if (value->type->rank != shape.rank)
        return false;
    for (uint32_t d = 0; d < shape.rank; d++)
        if (!size_same(sizes_of_dim(emitter->sizes, value, d), shape.sizes[d]))
            return false;
    return true;
}

static bool is_as_before(const PlanEmitter *emitter, const Access *access, Value *operand) {
    if (access->role == ROLE_INDEX)
        return true;
    if (access->role == ROLE_OUTPUT)
        return has_same_shape(emitter, access->value, access->shape);
    Size storage[MAX_RANK];
    return operand->type == access->value->type &&
           has_same_shape(emitter, access->value, shape_of_value(emitter->graph, operand, storage));
}

bool keep_original_op(PlanEmitter *emitter, const GraphNode *node, Value *const *operands) {
    if (node->is_changed)
        return false;
    for (uint32_t i = 0; i < access_count(node); i++)
        if (!is_as_before(emitter, access_at(node, i), operands[i]))
            return false;
    for (uint32_t i = 0; i < access_count(node); i++) {
        const Access *access = access_at(node, i);
        if (access->role == ROLE_OUTPUT) {
            access->tensor->keeps_root = true;
        } else if (access->tensor) {
            edit_use(emitter, access->use, operands[i]);
        }
    }
    return true;
}

void finish_node(PlanEmitter *emitter, const GraphNode *node, Op *op) {
    uint32_t result = 0;
    FOR_ACCESSES (access, node)
        if (access->role == ROLE_OUTPUT)
            supply_written(emitter, access->tensor, op_result(op, result++), access->shape);
}

static void emit_pins(PlanEmitter *emitter, const GraphNode *node) {
    FOR_EACH (item, node->pins) {
        const Access *pin = *item;
        Size storage[MAX_RANK];
        Value *value = supply_typed(
            emitter, pin, shape_of_value(emitter->graph, pin->value, storage), pin->value->type);
        edit_use(emitter, pin->use, value);
        if (node->kind == NODE_KERNEL)
            value_map_set(emitter->ctx, &emitter->graph->planner->clones, pin->value, value);
    }
}

// Without its asserts a kernel is dead code like any other.
static void disarm(Op *kernel) {
    FOR_OPS (op, op_body(kernel))
        if (op->kind == OP_CF_ASSERT)
            op_erase(op);
}

// Reshapes cost nothing at run time, so a kernel less is worth more of them, but no smaller gain
// is.
static bool is_improvement(const PlanEmitter *emitter) {
    const Graph *graph = emitter->graph;
    return count_kernels(graph) < graph->kernel_count ||
           emitter->reshape_count < graph->reshape_count + graph->is_fused;
}

bool emit_plan(Graph *graph) {
    Planner *planner = graph->planner;
    PlanEmitter emitter = {.graph = graph, .ctx = planner->ctx, .sizes = planner->sizes};
    ARRAY(GraphNode *) armed = {0};
    FOR_NODES (node, graph) {
        emitter.builder = builder_before(planner->ctx, node->op);
        emit_pins(&emitter, node);
        if (node->kind == NODE_KERNEL)
            emit_kernel(&emitter, node);
        else if (node->kind == NODE_CONTRACTION)
            emit_contraction(&emitter, node);
        else if (node->kind != NODE_PINNED)
            emit_copy_op(&emitter, node);
        if (node->has_asserts && node->emitted)
            ARRAY_PUSH(graph->arena, armed, node);
    }
    bool is_better = planner->strategy.cuts != CUTS_CHEAPEST || is_improvement(&emitter);
    planner->has_changes |= is_better;
    FOR_EACH (node, armed)
        disarm(is_better ? (*node)->op : (*node)->emitted);
    if (!is_better)
        return false;
    FOR_EACH (edit, emitter.edits) {
        edit->value->storage |= edit->use->value->storage; // For the segments that follow.
        use_set(edit->use, edit->value);
    }
    return true;
}
