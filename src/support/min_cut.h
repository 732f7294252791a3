// Minimum cuts in a directed graph, by Dinic's blocking flows.
//
// With small capacities it takes O(E^1.5) at worst, and near linear time where paths are short.
#ifndef PLEAT_SUPPORT_MIN_CUT_H
#define PLEAT_SUPPORT_MIN_CUT_H

#include "support/array.h"

enum { FLOW_SOURCE, FLOW_SINK };

// A capacity that no cut can pay. No path from the source to the sink may be all of these.
enum { FLOW_UNBOUNDED = INT32_MAX };

typedef struct {
    uint32_t to;
    uint32_t next; // The next edge out of the same vertex.
    uint32_t room; // Capacity less flow.
} FlowEdge;

typedef struct {
    uint32_t first, current; // Edges.
    uint32_t level;          // 1 + the distance from the source; 0 if unreached.
} FlowVertex;

// Set `arena` in a zeroed one, then call flow_reset().
typedef struct {
    Arena *arena;
    ARRAY(FlowVertex) vertices;
    ARRAY(FlowEdge) edges; // Edge e ^ 1 is the reverse of edge e.
    ARRAY(uint32_t) work;
} FlowGraph;

// Leaves just the source and the sink, and keeps the memory.
void flow_reset(FlowGraph *graph);

uint32_t flow_add_vertex(FlowGraph *graph);
void flow_add_edge(FlowGraph *graph, uint32_t from, uint32_t to, uint32_t capacity);

// Returns the cost of a minimum cut, and finds the one with the fewest vertices by the source.
uint64_t flow_min_cut(FlowGraph *graph);

static inline bool flow_is_by_source(const FlowGraph *graph, uint32_t vertex) {
    return graph->vertices.items[vertex].level != 0;
}

#endif
