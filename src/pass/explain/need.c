#include "pass/explain/need.h"

#include "analysis/pinning/pinning.h"
#include "dialect/ops.h"
#include "dialect/traits.h"
#include "ir/affine.h"
#include "ir/functions.h"
#include "pass/fusion/cuts.h"
#include "pass/fusion/lift.h"
#include "pass/fusion/plan.h"

// How many accesses one trace may visit, which keeps explaining linear.
enum { MAX_TRACED = 512 };

static const Need no_need = {CAUSE_NONE_CHEAPER, NULL, NULL};

static bool has_window(Context *ctx, const Op *op) {
    LinalgView view = linalg_view(ctx, op);
    for (uint32_t i = 0; i < view.input_count; i++)
        for (uint32_t d = 0; d < view.maps[i]->count; d++)
            if (view.maps[i]->results[d]->kind == AFFINE_ADD)
                return true;
    return false;
}

static Need need_of_pinned_op(const Graph *graph, const Op *op) {
    Context *ctx = graph->planner->ctx;
    if (!user_allows_rewrite(ctx, op))
        return (Need){CAUSE_KEPT, op, "is pinned on request"};
    if (!op->next && !op->successor_count && op_is_function(op_parent(op)))
        return (Need){CAUSE_RESULT, op, "gives a result of the function, whose type stays"};
    if (op->kind == OP_FUNC_CALL)
        return (Need){CAUSE_CALL, op, "has the types of its callee"};
    if (op->kind == OP_TENSOR_EXTRACT)
        return (Need){CAUSE_GATHER, op, "gathers by the indices of this shape"};
    if (op_has(op, TRAIT_TERMINATOR) || op_holds_code(op))
        return (Need){CAUSE_REGION, op, "carries the value in this shape"};
    if (op_is_listed_reshape(op))
        return (Need){CAUSE_UNKNOWN_SIZES, op, "is a reshape that cannot move"};
    if (op_has(op, TRAIT_STRUCTURED) && has_window(ctx, op))
        return (Need){CAUSE_WINDOW, op, "has windowed axes, and a fixed rank"};
    if (op_is_annotated(op))
        return (Need){CAUSE_KEPT, op, "has an attribute that may speak of its loops"};
    if (graph->planner->strategy.aim == AIM_NEXT_COMPILER && op_is_known_contraction(ctx, op))
        return (Need){CAUSE_CONTRACTION, op, "keeps the loops that the next compiler expects"};
    return (Need){CAUSE_PINNED_OP, op, "takes no other shapes"};
}

static Need need_of_root(const Graph *graph, const Value *root) {
    if (!root->is_argument)
        return need_of_pinned_op(graph, root->op);
    const Op *owner = root->block->region->owner;
    if (!op_is_function(owner) || root->block != op_body(owner))
        return (Need){CAUSE_REGION, owner, "carries the value in this shape"};
    return (Need){CAUSE_ARGUMENT, owner,
                  arena_printf(graph->arena, "takes argument %u in this shape", root->position)};
}

// The access has no choice about a cut that falls at `place`.
static Need need_of_loops(const Access *access, CutPlace place) {
    const GraphNode *node = access->node;
    bool has = place.kind == CUT_BETWEEN_LOOPS;
    if (node->kind == NODE_PACKING)
        return (Need){CAUSE_LOOPS, node->op,
                      has ? "tiles or permutes a dim that this cut bounds"
                          : "has a tile that this cut does not fit with"};
    if (node->kind == NODE_NAMED)
        return (Need){CAUSE_LOOPS, node->op,
                      has ? "runs along a dim that this cut bounds" : "runs along this dim"};
    if (node_is_copy_op(node))
        return (Need){CAUSE_SLICE, node->op,
                      has ? "works along a dim that this cut bounds"
                          : "has an offset, size or stride that this cut does not divide"};
    const Loop *minor = nest_loop(&node->nest, place.loop);
    const Loop *major = minor;
    for (uint32_t i = 1; has && i < access->axes.count; i++)
        if (access->axes.loops[i] == place.loop)
            major = nest_loop(&node->nest, access->axes.loops[i - 1]);
    if (minor->is_rigid || major->is_rigid)
        return (Need){CAUSE_WINDOW, node->op, "has a windowed axis here"};
    if (!has)
        return (Need){CAUSE_CONFLICT, node->op,
                      "needs another cut, which does not fit with this one"};
    if (minor->kind != major->kind)
        return (Need){CAUSE_LOOPS, node->op, "reduces the dim on one side of the cut only"};
    return (Need){CAUSE_LOOPS, node->op,
                  node->kind == NODE_CONTRACTION
                      ? "uses the dims on the two sides of the cut in different operands or orders"
                      : "broadcasts, transposes or indexes the dim on one side of the cut only"};
}

typedef struct {
    const Access *access;
    Size cut;
} Step;

// A breadth-first search, through the participants that are on one side of a cut.
typedef struct {
    const Graph *graph;
    bool has_cut;
    Step steps[MAX_TRACED];
    uint32_t count;
    Need found;
} Trace;

static void add_step(Trace *trace, const Access *access, Size cut) {
    for (uint32_t i = 0; i < trace->count; i++)
        if (trace->steps[i].access->node == access->node && access->role != ROLE_PINNED)
            return;
    if (value_has_cut(trace->graph, access->value, cut) == trace->has_cut)
        trace->steps[trace->count++] = (Step){access, cut};
}

static void visit_tensor(Trace *trace, const Tensor *tensor, Size cut) {
    if (root_is_participant(tensor) &&
        value_has_cut(trace->graph, tensor->root, cut) == trace->has_cut)
        trace->found = need_of_root(trace->graph, tensor->root);
    if (tensor->writer && trace->count < MAX_TRACED)
        add_step(trace, tensor->writer, cut);
    uint32_t budget = MAX_TRACED;
    for (const Access *reader = tensor->readers; reader && budget-- && trace->count < MAX_TRACED;
         reader = reader->older)
        add_step(trace, reader, cut);
}

static void take_step(Trace *trace, Step step) {
    const Access *access = step.access;
    if (access->role == ROLE_PINNED) {
        trace->found = need_of_pinned_op(trace->graph, access->use->user);
        return;
    }
    CutPlace place = access_locate(trace->graph, access, step.cut);
    if (place.kind != CUT_INSIDE_LOOP) {
        trace->found = need_of_loops(access, place);
        return;
    }
    FOR_ACCESSES (other, access->node) {
        Size cut;
        if (other != access && access_cut_at(other, place.loop, place.inner, &cut) &&
            !other->tensor->is_free)
            visit_tensor(trace, other->tensor, cut);
    }
}

Need trace_cut(const Graph *graph, const Tensor *tensor, const Access *access, Size cut) {
    if (!access)
        return need_of_root(graph, tensor->root);
    Trace trace = {
        .graph = graph, .has_cut = value_has_cut(graph, access->value, cut), .found = no_need};
    add_step(&trace, access, cut);
    for (uint32_t i = 0; i < trace.count && !trace.found.text; i++)
        take_step(&trace, trace.steps[i]);
    return trace.found;
}

Need trace_units(const Graph *graph, const Tensor *tensor, const Access *access) {
    if (!access)
        return need_of_root(graph, tensor->root);
    // A kernel writes whatever unit dims another of its readers wants.
    if (access->role == ROLE_OUTPUT && !node_is_copy_op(access->node))
        FOR_READERS (reader, tensor)
            if (reader->value == tensor->root && reader->node->kind != NODE_KERNEL)
                access = reader;
    const GraphNode *node = access->node;
    if (access->role == ROLE_PINNED)
        return need_of_pinned_op(graph, access->use->user);
    if (node_is_copy_op(node))
        return (Need){CAUSE_SLICE, node->op, "cannot add or remove unit dims of its own"};
    if (access->role == ROLE_INIT || (access->role == ROLE_OUTPUT && access->init))
        return (Need){CAUSE_LOOPS, node->op, "has the same unit dims in its init and its result"};
    if (node->kind == NODE_CONTRACTION)
        return (Need){CAUSE_LOOPS, node->op, "has no loop for a unit dim of one input alone"};
    return no_need;
}
