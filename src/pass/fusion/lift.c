#include "pass/fusion/lift.h"

#include "analysis/effects/effects.h"
#include "analysis/effects/storage.h"
#include "analysis/pinning/pinning.h"
#include "dialect/ops.h"
#include "pass/fusion/phases.h"
#include "pass/fusion/storage.h"
#include "pass/reshape.h"

bool value_is_reshapable(const Graph *graph, Value *value) {
    const Type *type = value->type;
    if (!type_is_plain_tensor(type))
        return false;
    int64_t count = 1;
    for (uint32_t d = 0; d < type->rank; d++) {
        int64_t factor = type->shape[d] != DYNAMIC
                             ? type->shape[d]
                             : sizes_of_dim(graph->planner->sizes, value, d).factor;
        if (factor <= 0 || __builtin_mul_overflow(count, factor, &count))
            return false;
    }
    return true;
}

// Whether both values have the same number of elements whatever the symbols are, which the cuts of
// one tensor rely on. A valid reshape may keep the count for reasons that the analysis cannot see.
static bool counts_agree(const Graph *graph, Value *a, Value *b) {
    if (!type_dynamic_dims(a->type) && !type_dynamic_dims(b->type))
        return true;
    Size counts[2] = {size_constant(1), size_constant(1)};
    Value *values[2] = {a, b};
    for (uint32_t i = 0; i < 2; i++)
        for (uint32_t d = 0; d < values[i]->type->rank; d++)
            if (!size_multiply(graph->planner->algebra, counts[i],
                               sizes_of_dim(graph->planner->sizes, values[i], d), &counts[i]))
                return false;
    return size_same(counts[0], counts[1]);
}

static bool sizes_are_available(const Graph *graph, Value *value, const Op *op) {
    Sizes *sizes = graph->planner->sizes;
    for (uint32_t d = 0; d < value->type->rank; d++)
        if (value->type->shape[d] == DYNAMIC &&
            !sizes_available(sizes, sizes_of_dim(sizes, value, d), op))
            return false;
    return true;
}

static bool lift_reshape(Graph *graph, Op *op) {
    if (!op_is_reshape(graph->planner->sizes, op))
        return false;
    Value *source = op_operand(op, 0);
    Value *result = op_result(op, 0);
    if (!value_is_reshapable(graph, source) || !value_is_reshapable(graph, result) ||
        !counts_agree(graph, source, result) || !sizes_are_available(graph, result, op))
        return false;
    Tensor *tensor = graph_tensor(graph, source);
    if (!tensor->reshape)
        tensor->reshape = op;
    graph_add_alias(graph, result, tensor);
    graph->reshape_count += reshape_cost(op);
    return true;
}

// A nested block may as well read what its operands from outside are reshapes of. A simplified
// chain has at most two.
static void lift_outer_reshapes(Graph *graph, const Op *user, uint32_t depth) {
    for (uint32_t i = 0; i < user->operand_count && depth > 0; i++) {
        const Value *value = op_operand(user, i);
        Op *op = value_op(value);
        if (!op || op->block == graph->block || value->type->kind != TYPE_TENSOR ||
            graph_find_tensor(graph, value) || !op_is_reshape(graph->planner->sizes, op) ||
            !user_allows_rewrite(graph->planner->ctx, op))
            continue;
        lift_outer_reshapes(graph, op, depth - 1);
        lift_reshape(graph, op);
    }
}

static void pin_operands(Graph *graph, GraphNode *node, Op *op, bool only_captures) {
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *value = op_operand(op, i);
        // The plan replaces only values of its own block.
        if (!type_is_plain_tensor(value->type) ||
            (only_captures && value_block(value) != graph->block))
            continue;
        Access *pin = node_add_access(graph, node, ROLE_PINNED, value);
        pin->use = &op_uses(op)[i];
        access_attach(pin, graph_tensor(graph, value));
    }
}

static void pin_captures(Graph *graph, GraphNode *node, const Op *op) {
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_BLOCKS (block, op_region(op, i)) {
            FOR_OPS (inner, block) {
                pin_operands(graph, node, inner, true);
                pin_captures(graph, node, inner);
            }
        }
    }
}

static bool is_in_graph(const Graph *graph, const Op *op) {
    while (op->block->region != graph->block->region)
        op = op_parent(op);
    return op->id < graph->planner->graph_of.count &&
           graph->planner->graph_of.items[op->id] == graph;
}

// A later segment or block may use a value of this one: as it is, and at any time.
static void pin_later_uses(Graph *graph, Op *first, Op *end) {
    Op *anchor = end ? end : graph->block->last;
    GraphNode *node = graph->last;
    if (!node || node->op != anchor) {
        node = node_new(graph, anchor);
        node->position = UINT32_MAX;
        node->epoch = graph->epoch;
        graph_insert(graph, graph->last, node);
    }
    for (const Op *op = first; op != end; op = op->next)
        *TABLE_AT(graph->arena, graph->planner->graph_of, op->id) = graph;
    for (const Op *op = first; op != end; op = op->next) {
        for (uint32_t i = 0; i < op->result_count; i++) {
            Value *value = op_result(op, i);
            if (!type_is_plain_tensor(value->type))
                continue;
            FOR_USES (use, value) {
                if (is_in_graph(graph, use->user))
                    continue;
                Access *pin = node_add_access(graph, node, ROLE_PINNED, value);
                pin->use = use;
                access_attach(pin, graph_tensor(graph, value));
            }
        }
    }
}

static void attach_accesses(Graph *graph, GraphNode *node) {
    FOR_ACCESSES (access, node)
        if (access->role != ROLE_INDEX)
            access_attach(access, graph_tensor(graph, access->value));
}

// An op that makes, views or updates a buffer's tensor stays. One that only reads it may be fused.
static bool may_rewrite(const Graph *graph, const Op *op) {
    return op->result_count && !(result_marks(op) & STORAGE_SHARED) &&
           user_allows_rewrite(graph->planner->ctx, op);
}

static bool has_tensors(const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op_operand(op, i)->type->kind == TYPE_TENSOR)
            return true;
    return op->region_count > 0;
}

// Returns NULL if the op needs no node.
static GraphNode *lift_op(Graph *graph, Op *op) {
    if (!has_tensors(op))
        return NULL;
    GraphNode *node = NULL;
    lift_outer_reshapes(graph, op, 2);
    if (may_rewrite(graph, op)) {
        if (op_is_plain_fill(op) || lift_reshape(graph, op))
            return NULL;
        node = node_new(graph, op);
        bool is_kernel = op_has(op, TRAIT_STRUCTURED | TRAIT_ELEMENTWISE);
        if (!op_is_annotated(op) &&
            (is_kernel ? lift_kernel(graph, node) : lift_copy_op(graph, node)))
            attach_accesses(graph, node);
        else
            node = NULL;
    }
    if (!node) {
        node = node_new(graph, op);
        pin_operands(graph, node, op, false);
    }
    pin_captures(graph, node, op);
    trace_carried_storage(graph, node);
    return node;
}

Graph *lift_segment(Planner *planner, Op *first, Op *end) {
    Arena *arena = &planner->ctx->scratch;
    Graph *graph = ARENA_NEW(arena, Graph, 1);
    *graph = (Graph){.planner = planner, .arena = arena, .block = first->block};
    uint32_t position = 0;
    for (Op *op = first; op != end; op = op_advance(op)) {
        GraphNode *node = lift_op(graph, op);
        if (node) {
            node->position = position += POSITION_STEP;
            node->epoch = graph->epoch;
            graph_insert(graph, graph->last, node);
        }
        if (planner->has_marks && (!node || node->kind == NODE_PINNED))
            graph->epoch += (op_effects(op) & EFFECT_WRITE) != 0;
    }
    graph->kernel_count = count_kernels(graph);
    if (end || graph->block->region->first != graph->block->region->last)
        pin_later_uses(graph, first, end);
    return graph;
}
