// The planner's graph as text.
#include "analysis/sizes/print.h"
#include "dialect/traits.h"
#include "ir/describe.h"
#include "ir/functions.h"
#include "ir/symbols.h"
#include "pass/fusion/inspect.h"
#include "support/printable.h"

static const char *const node_kinds[] = {
    [NODE_PINNED] = "pinned",   [NODE_KERNEL] = "kernel", [NODE_CONTRACTION] = "contraction",
    [NODE_EXTRACT] = "extract", [NODE_INSERT] = "insert", [NODE_PAD] = "pad",
    [NODE_CONCAT] = "concat",   [NODE_NAMED] = "named",   [NODE_PACKING] = "packing",
};

static const char *const loop_kinds[] = {
    [LOOP_PARALLEL] = "",
    [LOOP_REDUCTION] = " reduction",
    [LOOP_RAGGED] = " ragged",
    [LOOP_WINDOW] = " window",
};

static const char *const roles[] = {
    [ROLE_INPUT] = "reads",
    [ROLE_INIT] = "starts from",
    [ROLE_OUTPUT] = "writes",
    [ROLE_INDEX] = "reads the index",
};

#define PRINT(printer, ...)                                                                        \
    sink_printf((printer)->graph->planner->ctx, (printer)->log->sink, __VA_ARGS__)

GraphPrinter graph_printer(const Graph *graph) {
    const Planner *planner = graph->planner;
    return (GraphPrinter){graph, planner->ctx->graph_log, .sizes = sizes_printer(planner->sizes)};
}

// Its name, and its line and column if it comes from a text.
static const char *spell_op(const GraphPrinter *printer, const Op *op) {
    Context *ctx = printer->graph->planner->ctx;
    const char *name = printable_text(&ctx->scratch, op->info->name->text);
    const Attr *place = loc_attr(ctx, &ctx->arena, &printer->log->lines, (Loc){.at = op->loc.at});
    if (place->variant != LOCATION_FILE)
        return name;
    FileRange range = location_range(place);
    return arena_printf(&ctx->scratch, "%s at %u:%u", name, range.line, range.column);
}

typedef ARRAY(bool) ListedTensors; // By number.

static void list_tensor(GraphPrinter *printer, Tensor *tensor, ListedTensors *listed) {
    Context *ctx = printer->graph->planner->ctx;
    if (!tensor->number)
        tensor->number = ++printer->tensor_count;
    bool *is_listed = TABLE_AT(&ctx->scratch, *listed, tensor->number);
    if (*is_listed)
        return;
    *is_listed = true;
    const Value *root = tensor->root;
    const char *origin = !root ? "new"
                         : root->is_argument
                             ? arena_printf(&ctx->scratch, "argument %u", root->position)
                             : spell_op(printer, root->op);
    PRINT(printer, "  t%u: %s, %s%s%s\n", tensor->number - 1,
          printable_text(&ctx->scratch, type_text(ctx, root ? root->type : tensor->element)),
          origin, tensor->is_constant ? ", constant" : "", tensor->uniform ? ", uniform" : "");
}

static void print_loop(GraphPrinter *printer, const Nest *nest, uint32_t id, bool is_first) {
    const Loop *loop = nest_loop(nest, id);
    PRINT(printer, "%s i%u < %s%s%s", is_first ? "" : ",", id,
          spell_size(&printer->sizes, loop->extent), loop_kinds[loop->kind],
          loop->is_rigid ? " rigid" : "");
}

static void print_loops(GraphPrinter *printer, const Nest *nest) {
    if (!nest->live)
        return;
    PRINT(printer, "    for");
    uint32_t count = 0;
    for (; count < nest->order.count; count++)
        print_loop(printer, nest, nest->order.loops[count], count == 0);
    for (uint32_t id = 0; id < MAX_LOOPS; id++)
        if (has_dim(nest->live & ~axes_set(&nest->order), id))
            print_loop(printer, nest, id, count++ == 0);
    PRINT(printer, "\n");
}

static void print_access(GraphPrinter *printer, const Access *access) {
    PRINT(printer, "    %s ", roles[access->role]);
    if (access->tensor)
        PRINT(printer, "t%u", access->tensor->number - 1);
    PRINT(printer, "[");
    for (uint32_t i = 0; i < access->axes.count; i++) {
        uint32_t id = access->axes.loops[i];
        PRINT(printer, "%si%u", i ? ", " : "", id);
        if (nest_loop(&access->node->nest, id)->kind == LOOP_RAGGED)
            PRINT(printer, " times %s", spell_size(&printer->sizes, access->axes.multiples[id]));
    }
    PRINT(printer, "]");
    if (access->tensor && access->shape.sizes)
        PRINT(printer, " as %s",
              spell_sizes(&printer->sizes, access->shape.sizes, access->shape.rank));
    PRINT(printer, "\n");
}

static void print_node(GraphPrinter *printer, const GraphNode *node) {
    Context *ctx = printer->graph->planner->ctx;
    PRINT(printer, "  %s: ", node_kinds[node->kind]);
    if (!node->first_member)
        PRINT(printer, "%s", spell_op(printer, node->op));
    for (const Member *member = node->first_member; member; member = member->next)
        PRINT(printer, "%s%s", spell_op(printer, member->op), member->next ? ", " : "");
    PRINT(printer, "\n");
    print_loops(printer, &node->nest);
    FOR_ACCESSES (access, node)
        print_access(printer, access);
    FOR_EACH (pin, node->pins)
        PRINT(printer, "    needs t%u as %s\n", (*pin)->tensor->number - 1,
              printable_text(&ctx->scratch, type_text(ctx, (*pin)->value->type)));
}

void print_graph(GraphPrinter *printer, const char *stage) {
    if (!printer->log)
        return;
    const Graph *graph = printer->graph;
    const Op *owner = graph->block->region->owner;
    const Op *function = owner;
    while (!op_is_function(function))
        function = op_parent(function);
    PRINT(printer, "graph of @%s%s%s, %s\n", printable_text(graph->arena, function_name(function)),
          owner == function ? "" : " in ", owner == function ? "" : spell_op(printer, owner),
          stage);
    ListedTensors listed = {0};
    FOR_NODES (node, graph) {
        FOR_ACCESSES (access, node)
            if (access->tensor)
                list_tensor(printer, access->tensor, &listed);
        FOR_EACH (pin, node->pins)
            list_tensor(printer, (*pin)->tensor, &listed);
    }
    FOR_NODES (node, graph)
        print_node(printer, node);
    SizeLines lines = spell_new_symbols(&printer->sizes);
    FOR_EACH (line, lines)
        PRINT(printer, "  where %s\n", *line);
    forget_explained(&printer->sizes, 0);
}

void print_verdict(const GraphPrinter *printer, bool is_taken) {
    if (printer->log)
        PRINT(printer, "the plan is %s\n", is_taken ? "taken" : "no better, and is dropped");
}
