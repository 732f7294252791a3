// Spreading the channel axes from the convolutions, and the minimum cut among the ops they reach.
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "pass/layout/layout.h"
#include "support/min_cut.h"

enum { TYPICAL_DYNAMIC_SIZE = 32, ELEMENTS_PER_COST = 16, MAX_COST = 1 << 24 };

// A tensor that some op would have in another layout. The first such op decides which.
typedef struct {
    Value *value;
    DimSet layout;
} Link;

typedef struct {
    Context *ctx;
    Block *block;
    DimSet *axes;             // By op id.
    ARRAY(uint32_t) vertices; // By op id, for those with axes.
    ARRAY(bool) is_linked;    // By value id.
    ARRAY(Link) links;
    FlowGraph flow;
} Chooser;

// The layout without unit dims; none if it leaves the elements in their order.
static DimSet essential_layout(const Type *type, DimSet layout) {
    DimSet moved = 0;
    bool passes_dim = false;
    for (uint32_t d = 0; layout && d < type->rank; d++) {
        if (type->shape[d] != 1 && has_dim(layout, d))
            moved |= dim_bit(d);
        else if (type->shape[d] != 1 && moved)
            passes_dim = true;
    }
    return passes_dim ? moved : 0;
}

static DimSet wanted_layout(const Chooser *chooser, const Op *op, uint32_t position) {
    if (op->block != chooser->block || !chooser->axes[op->id])
        return 0;
    return essential_layout(op_value(op, position)->type,
                            layout_at(chooser->ctx, op, position, chooser->axes[op->id]));
}

static void add_op(Chooser *chooser, const Op *op, DimSet axes, uint32_t vertex) {
    Arena *scratch = &chooser->ctx->scratch;
    chooser->axes[op->id] = axes;
    *TABLE_AT(scratch, chooser->vertices, op->id) = vertex;
    for (uint32_t i = 0; i < op_value_count(op); i++) {
        Value *value = op_value(op, i);
        DimSet layout = wanted_layout(chooser, op, i);
        // Constants, empties and fills take any layout for free.
        if (!layout || tensor_is_scratch(value) ||
            *TABLE_AT(scratch, chooser->is_linked, value->id))
            continue;
        chooser->is_linked.items[value->id] = true;
        ARRAY_PUSH(scratch, chooser->links, (Link){value, layout});
    }
}

static void spread_to(Chooser *chooser, const Op *op, uint32_t position, DimSet layout) {
    if (op->block != chooser->block || chooser->axes[op->id] ||
        !op_can_change_layout(chooser->ctx, op))
        return;
    DimSet axes = axes_for(chooser->ctx, op, position, layout);
    if (axes)
        add_op(chooser, op, axes, flow_add_vertex(&chooser->flow));
}

static uint32_t transpose_cost(const Type *type) {
    double count = 1.0 / ELEMENTS_PER_COST;
    for (uint32_t d = 0; d < type->rank; d++)
        count *= type->shape[d] == DYNAMIC ? TYPICAL_DYNAMIC_SIZE : (double)type->shape[d];
    return count < MAX_COST ? 1 + (uint32_t)count : MAX_COST;
}

// All who make or use the tensor flow into one edge and out of it again, so that dividing them
// costs that edge once.
static void add_participant(Chooser *chooser, const Link *link, uint32_t in, const Op *op,
                            uint32_t position) {
    bool agrees = op && wanted_layout(chooser, op, position) == link->layout;
    uint32_t vertex = agrees ? chooser->vertices.items[op->id] : FLOW_SINK;
    if (vertex != FLOW_SINK)
        flow_add_edge(&chooser->flow, vertex, in, FLOW_UNBOUNDED);
    if (vertex != FLOW_SOURCE)
        flow_add_edge(&chooser->flow, in + 1, vertex, FLOW_UNBOUNDED);
}

static uint32_t result_position(const Value *value) {
    return value->is_argument ? 0 : value->op->operand_count + value->position;
}

static void add_edges(Chooser *chooser, const Link *link) {
    uint32_t in = flow_add_vertex(&chooser->flow);
    uint32_t out = flow_add_vertex(&chooser->flow);
    flow_add_edge(&chooser->flow, in, out, transpose_cost(link->value->type));
    add_participant(chooser, link, in, value_op(link->value), result_position(link->value));
    FOR_USES (use, link->value)
        if (use->user->kind != OP_TENSOR_DIM && use->user->kind != OP_TENSOR_EXTRACT)
            add_participant(chooser, link, in, use->user, use_position(use));
}

void choose_layouts(Context *ctx, Block *block, DimSet *axes_by_op) {
    Chooser chooser = {ctx, block, axes_by_op, .flow.arena = &ctx->scratch};
    flow_reset(&chooser.flow);
    FOR_OPS (op, block)
        if (channels_last_form(op) && op_can_change_layout(ctx, op))
            add_op(&chooser, op, channels_last_form(op)->channels, FLOW_SOURCE);
    for (uint32_t i = 0; i < chooser.links.count; i++) {
        Link link = chooser.links.items[i];
        if (!link.value->is_argument)
            spread_to(&chooser, link.value->op, result_position(link.value), link.layout);
        FOR_USES (use, link.value)
            spread_to(&chooser, use->user, use_position(use), link.layout);
    }
    FOR_EACH (link, chooser.links)
        add_edges(&chooser, link);
    flow_min_cut(&chooser.flow);
    FOR_OPS (op, block)
        if (axes_by_op[op->id] && !flow_is_by_source(&chooser.flow, chooser.vertices.items[op->id]))
            axes_by_op[op->id] = 0;
}
