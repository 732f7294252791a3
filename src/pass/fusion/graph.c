#include "pass/fusion/graph.h"

#include "analysis/pinning/pinning.h"
#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "ir/dense.h"
#include "pass/fusion/storage.h"

bool all_can_absorb(const Tensor *tensor) {
    FOR_READERS (reader, tensor)
        if (!can_absorb(reader))
            return false;
    return true;
}

bool is_read_outside(const Tensor *tensor, const GraphNode *node) {
    FOR_READERS (reader, tensor)
        if (reader->node != node)
            return true;
    return false;
}

Term *term_resolve(Term *term) {
    Term *last = term;
    while (last->same)
        last = last->same;
    while (term != last) {
        Term *next = term->same;
        term->same = last;
        term = next;
    }
    return last;
}

SizeShape shape_of_value(const Graph *graph, Value *value, Size *storage) {
    sizes_of_shape(graph->planner->sizes, value, storage);
    return (SizeShape){storage, value->type->rank};
}

SizeShape shape_of_axes(const Access *access, Size *storage) {
    for (uint32_t i = 0; i < access->axes.count; i++)
        storage[i] = nest_axis_extent(&access->node->nest, &access->axes, i);
    return (SizeShape){storage, access->axes.count};
}

bool op_is_plain_fill(const Op *op) {
    return op->kind == OP_LINALG_FILL && op->result_count == 1 &&
           op_operand(op, 0)->type == op_result(op, 0)->type->element &&
           value_producer_of_kind(op_operand(op, 1), OP_TENSOR_EMPTY) &&
           !(op->results[0].storage & STORAGE_OVERWRITABLE);
}

uint32_t reshape_cost(const Op *op) {
    return op->kind == OP_TENSOR_CAST ? 0 : op->kind == OP_TENSOR_RESHAPE ? 2 : 1;
}

Tensor *graph_find_tensor(const Graph *graph, const Value *value) {
    const Planner *planner = graph->planner;
    Tensor *tensor = value->id < planner->tensors.count ? planner->tensors.items[value->id] : NULL;
    return tensor && tensor->graph == graph ? tensor : NULL;
}

void graph_add_alias(Graph *graph, const Value *value, Tensor *tensor) {
    *TABLE_AT(graph->arena, graph->planner->tensors, value->id) = tensor;
    tensor->storage |= value->storage & ~STORAGE_SEALED;
}

static void make_uniform(Graph *graph, Tensor *tensor, Term term) {
    tensor->uniform = ARENA_COPY(graph->arena, &term, 1);
    tensor->is_free = true;
}

static void note_origin(Graph *graph, Tensor *tensor, const Op *op) {
    Context *ctx = graph->planner->ctx;
    if (op->kind == OP_ARITH_CONSTANT) {
        const Attr *elements = value_constant(tensor->root);
        const Attr *splat = dense_splat_value(ctx, elements);
        tensor->is_constant = true;
        tensor->is_free = elements->kind == ATTR_DENSE || elements->kind == ATTR_RESOURCE;
        // A scalar constant must be signless, though the elements of a tensor need not be.
        if (splat && (splat->kind == ATTR_FLOAT || splat->type->signedness == SIGNLESS))
            make_uniform(graph, tensor, (Term){.constant = splat});
    } else if (op->kind == OP_TENSOR_EMPTY) {
        tensor->is_free = true;
    } else if (op->kind == OP_TENSOR_SPLAT || op_is_plain_fill(op)) {
        make_uniform(graph, tensor, (Term){.value = op_operand(op, 0)});
    }
}

void tensor_set_root(Graph *graph, Tensor *tensor, Value *root) {
    tensor->root = root;
    tensor->keeps_root = true;
    const Op *op = value_producer(root);
    if (op && !(root->storage & STORAGE_OVERWRITABLE))
        note_origin(graph, tensor, op);
}

Tensor *tensor_new(Graph *graph, const Type *element) {
    Tensor *tensor = arena_alloc(graph->arena, sizeof *tensor);
    *tensor = (Tensor){.element = element, .graph = graph, .epoch = graph->epoch};
    return tensor;
}

Tensor *graph_tensor(Graph *graph, Value *value) {
    Tensor *tensor = graph_find_tensor(graph, value);
    if (tensor && (tensor->epoch == graph->epoch || !(tensor->storage & STORAGE_SHARED)))
        return tensor;
    tensor = tensor_new(graph, value->type->element);
    graph_add_alias(graph, value, tensor);
    tensor_set_root(graph, tensor, value);
    return tensor;
}

GraphNode *node_new(Graph *graph, Op *op) {
    GraphNode *node = arena_alloc(graph->arena, sizeof *node);
    *node =
        (GraphNode){.op = op, .nest = {.algebra = graph->planner->algebra, .arena = graph->arena}};
    return node;
}

GraphNode *node_new_beside(Graph *graph, GraphNode *node) {
    GraphNode *twin = node_new(graph, node->op);
    twin->kind = NODE_KERNEL;
    twin->position = node->position;
    twin->epoch = node->epoch;
    twin->is_changed = true;
    twin->nest.live = node->nest.live;
    twin->nest.order = node->nest.order;
    FOR_EACH (loop, node->nest.loops)
        ARRAY_PUSH(graph->arena, twin->nest.loops, *loop);
    graph_insert(graph, node, twin);
    return twin;
}

void graph_insert(Graph *graph, GraphNode *previous, GraphNode *node) {
    node->previous = previous;
    node->next = previous ? previous->next : graph->first;
    *(previous ? &previous->next : &graph->first) = node;
    *(node->next ? &node->next->previous : &graph->last) = node;
}

void graph_detach(Graph *graph, GraphNode *node) {
    *(node->previous ? &node->previous->next : &graph->first) = node->next;
    *(node->next ? &node->next->previous : &graph->last) = node->previous;
}

static void access_detach(Access *access) {
    Tensor *tensor = access->tensor;
    if (!tensor)
        return;
    access->tensor = NULL;
    if (access->role == ROLE_OUTPUT) {
        tensor->writer = NULL;
        return;
    }
    *(access->newer ? &access->newer->older : &tensor->readers) = access->older;
    if (access->older)
        access->older->newer = access->newer;
}

void access_attach(Access *access, Tensor *tensor) {
    access_detach(access);
    access->tensor = tensor;
    if (access->role == ROLE_OUTPUT) {
        tensor->writer = access;
        tensor->keeps_root = false;
        return;
    }
    access->newer = NULL;
    access->older = tensor->readers;
    if (tensor->readers)
        tensor->readers->newer = access;
    tensor->readers = access;
}

void graph_remove(Graph *graph, GraphNode *node) {
    FOR_ACCESSES (access, node)
        access_detach(access);
    FOR_EACH (pin, node->pins)
        access_detach(*pin);
    graph_detach(graph, node);
}

uint32_t count_kernels(const Graph *graph) {
    uint32_t count = 0;
    FOR_NODES (node, graph)
        count += node->kind == NODE_KERNEL || node->kind == NODE_PACKING;
    return count;
}

Access *node_add_access(Graph *graph, GraphNode *node, Role role, Value *value) {
    Access *access = arena_alloc(graph->arena, sizeof *access);
    *access = (Access){.role = role, .node = node, .value = value};
    if (role == ROLE_PINNED)
        ARRAY_PUSH(graph->arena, node->pins, access);
    else
        ARRAY_PUSH(graph->arena, node->nest.operands, &access->axes);
    return access;
}

void node_remove_access(GraphNode *node, Access *access) {
    const Access *init = access->role == ROLE_OUTPUT ? access->init : NULL;
    uint32_t kept = 0;
    FOR_ACCESSES (other, node) {
        if (other == access || other == init)
            access_detach(other);
        else
            node->nest.operands.items[kept++] = &other->axes;
    }
    node->nest.operands.count = kept;
    node->is_changed = true;
}

DimSet node_bounded_loops(const GraphNode *node, const Access *ignored) {
    DimSet loops = 0;
    FOR_ACCESSES (access, node)
        if (access != ignored && access->role != ROLE_INDEX)
            loops |= axes_set(&access->axes);
    return loops;
}

bool node_can_join(const Graph *graph, const GraphNode *node, const GraphNode *later) {
    FOR_ACCESSES (output, node)
        if (output->role == ROLE_OUTPUT && (output->tensor->storage & STORAGE_PLACED))
            return false;
    return !node->has_asserts && (!graph->planner->has_marks || reads_stay_valid(node, later)) &&
           user_allows_fusion(graph->planner->ctx, node->op, later->op);
}
