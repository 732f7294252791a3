// The invariants of the planner's graph. Checking asks nothing of the size algebra, since a
// question may add to it, and a debug build must plan as any other does.
#include "pass/fusion/inspect.h"

#include <assert.h>

#ifndef NDEBUG

static bool is_in_list(const Graph *graph, const GraphNode *node) {
    return (node->previous ? node->previous->next : graph->first) == node &&
           (node->next ? node->next->previous : graph->last) == node;
}

static void verify_axes(const Nest *nest, const Axes *axes) {
    assert(axes->count <= MAX_LOOPS);
    assert(count_dims(axes_set(axes)) == axes->count);
    assert(!(axes_set(axes) & ~nest->live));
}

// The elements of the access's tensor; 0 unless all its extents are static.
static uint64_t static_count(const Access *access) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < access->axes.count; i++) {
        uint32_t id = access->axes.loops[i];
        const Loop *loop = nest_loop(&access->node->nest, id);
        Size multiple = loop->kind == LOOP_RAGGED ? access->axes.multiples[id] : size_constant(1);
        if (!size_is_static(loop->extent) || !size_is_static(multiple))
            return 0;
        count *= (uint64_t)loop->extent.factor * (uint64_t)multiple.factor;
    }
    return count;
}

static bool may_cover_same(const Access *a, const Access *b) {
    if (a->role == ROLE_PINNED || b->role == ROLE_PINNED)
        return true;
    return !static_count(a) || !static_count(b) || static_count(a) == static_count(b);
}

// A reader is on its tensor's list, comes after the writer, and sees as many elements as the rest.
static void verify_reader(const Graph *graph, const Access *reader) {
    const Tensor *tensor = reader->tensor;
    assert((reader->newer ? reader->newer->older : tensor->readers) == reader);
    const Access *older = reader->older;
    if (older) {
        assert(older->newer == reader && older->tensor == tensor);
        assert(is_in_list(graph, older->node) && may_cover_same(reader, older));
    }
    const Access *writer = tensor->writer;
    assert(writer || tensor->root || tensor->uniform);
    if (writer) {
        assert(writer->tensor == tensor && is_in_list(graph, writer->node));
        assert(writer->node != reader->node && writer->node->position <= reader->node->position);
        assert(may_cover_same(reader, writer));
    }
}

static void verify_access(const Graph *graph, const GraphNode *node, const Access *access) {
    assert(access->node == node);
    verify_axes(&node->nest, &access->axes);
    assert(!access->tensor == (access->role == ROLE_INDEX));
    if (!access->tensor)
        return;
    assert(access->tensor->graph == graph);
    if (access->role != ROLE_OUTPUT) {
        verify_reader(graph, access);
        return;
    }
    assert(access->tensor->writer == access);
    assert(!access->tensor->readers || is_in_list(graph, access->tensor->readers->node));
    const Access *init = access->init;
    assert(!init || (init->role == ROLE_INIT && init->node == node &&
                     axes_equal(&init->axes, &access->axes)));
}

static void verify_node(const Graph *graph, const GraphNode *node) {
    const Nest *nest = &node->nest;
    assert(is_in_list(graph, node));
    assert(!node->next || node->position <= node->next->position);
    assert(node->kind != NODE_PINNED || access_count(node) == 0);
    assert(access_count(node) <= MAX_ACCESSES);
    verify_axes(nest, &nest->order);
    assert(axes_set(&nest->order) == (nest->live & ~nest_loops_of_kind(nest, LOOP_WINDOW)));
    FOR_ACCESSES (access, node) {
        assert(access->role != ROLE_PINNED);
        verify_access(graph, node, access);
    }
    FOR_EACH (pin, node->pins) {
        assert((*pin)->role == ROLE_PINNED);
        verify_access(graph, node, *pin);
    }
}

void verify_graph(const Graph *graph) {
    assert(!graph->first == !graph->last);
    FOR_NODES (node, graph)
        verify_node(graph, node);
}

#else

void verify_graph(const Graph *graph) {
    (void)graph;
}

#endif
