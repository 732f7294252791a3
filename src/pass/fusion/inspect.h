// Looking inside the planner: its graph as text, and the invariants that each phase keeps.
#ifndef PLEAT_PASS_FUSION_INSPECT_H
#define PLEAT_PASS_FUSION_INSPECT_H

#include "ir/location.h"
#include "pass/fusion/graph.h"
#include "shape/size_print.h"
#include "text/text.h"

// Where the planner writes its graphs. It grows in the context's arena.
struct GraphLog {
    Sink sink;
    LineIndex lines;
};

// Keeps the names of one graph's tensors and symbols from one printing to the next.
typedef struct {
    const Graph *graph;
    GraphLog *log; // With NULL, nothing is printed.
    SizePrinter sizes;
    uint32_t tensor_count;
} GraphPrinter;

// It writes to the log of the graph's context.
GraphPrinter graph_printer(const Graph *graph);

// docs/architecture.md shows the format. `stage` is such as "as lifted". The plan is not affected.
void print_graph(GraphPrinter *printer, const char *stage);

// Says whether emit_plan() took the plan.
void print_verdict(const GraphPrinter *printer, bool is_taken);

// Asserts the invariants, in linear time. With NDEBUG it does nothing.
void verify_graph(const Graph *graph);

#endif
