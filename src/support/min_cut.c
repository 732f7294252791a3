#include "support/min_cut.h"

#define NO_EDGE UINT32_MAX

void flow_reset(FlowGraph *graph) {
    graph->vertices.count = 0;
    graph->edges.count = 0;
    flow_add_vertex(graph);
    flow_add_vertex(graph);
}

uint32_t flow_add_vertex(FlowGraph *graph) {
    ARRAY_PUSH(graph->arena, graph->vertices, (FlowVertex){.first = NO_EDGE});
    return graph->vertices.count - 1;
}

static void add_arc(FlowGraph *graph, uint32_t from, uint32_t to, uint32_t room) {
    FlowVertex *tail = &graph->vertices.items[from];
    ARRAY_PUSH(graph->arena, graph->edges, (FlowEdge){to, tail->first, room});
    tail->first = graph->edges.count - 1;
}

void flow_add_edge(FlowGraph *graph, uint32_t from, uint32_t to, uint32_t capacity) {
    add_arc(graph, from, to, capacity);
    add_arc(graph, to, from, 0);
}

// Returns whether more can flow to the sink.
static bool find_levels(FlowGraph *graph) {
    FlowVertex *vertices = graph->vertices.items;
    FOR_EACH (vertex, graph->vertices) {
        vertex->level = 0;
        vertex->current = vertex->first;
    }
    uint32_t *queue = graph->work.items;
    uint32_t queued = 0;
    queue[queued++] = FLOW_SOURCE;
    vertices[FLOW_SOURCE].level = 1;
    for (uint32_t next = 0; next < queued; next++) {
        const FlowVertex *from = &vertices[queue[next]];
        for (uint32_t e = from->first; e != NO_EDGE; e = graph->edges.items[e].next) {
            const FlowEdge *edge = &graph->edges.items[e];
            if (!edge->room || vertices[edge->to].level)
                continue;
            vertices[edge->to].level = from->level + 1;
            if (edge->to != FLOW_SINK)
                queue[queued++] = edge->to;
        }
    }
    return vertices[FLOW_SINK].level != 0;
}

// The first edge out of `from` that leads on, or NO_EDGE. The sink ends a path at any level, so
// that one round also takes the longer paths.
static uint32_t next_edge(FlowGraph *graph, FlowVertex *from) {
    for (; from->current != NO_EDGE; from->current = graph->edges.items[from->current].next) {
        const FlowEdge *edge = &graph->edges.items[from->current];
        if (edge->room &&
            (edge->to == FLOW_SINK || graph->vertices.items[edge->to].level == from->level + 1))
            break;
    }
    return from->current;
}

static uint32_t saturate(FlowEdge *edges, const uint32_t *path, uint32_t length) {
    uint32_t amount = UINT32_MAX;
    for (uint32_t i = 0; i < length; i++)
        if (edges[path[i]].room < amount)
            amount = edges[path[i]].room;
    for (uint32_t i = 0; i < length; i++) {
        edges[path[i]].room -= amount;
        edges[path[i] ^ 1].room += amount;
    }
    return amount;
}

static uint64_t push_blocking_flow(FlowGraph *graph) {
    FlowEdge *edges = graph->edges.items;
    uint32_t *path = graph->work.items;
    uint32_t length = 0;
    uint64_t flow = 0;
    for (;;) {
        uint32_t at = length ? edges[path[length - 1]].to : FLOW_SOURCE;
        if (at == FLOW_SINK) {
            flow += saturate(edges, path, length);
            length = 0;
            continue;
        }
        uint32_t edge = next_edge(graph, &graph->vertices.items[at]);
        if (edge != NO_EDGE) {
            path[length++] = edge;
        } else if (length == 0) {
            return flow;
        } else {
            graph->vertices.items[at].level = 0; // A dead end.
            length--;
        }
    }
}

uint64_t flow_min_cut(FlowGraph *graph) {
    ARRAY_RESERVE(graph->arena, graph->work, graph->vertices.count);
    uint64_t flow = 0;
    while (find_levels(graph))
        flow += push_blocking_flow(graph);
    return flow;
}
