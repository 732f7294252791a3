// Views are kernels that compute nothing: transposes, broadcasts, copies and fills. Each user can
// read the view's source through its own map, at no cost, so a view may go into many users.
//
//     y = transpose(x); z[i, j] = f(y[i, j])   becomes   z[i, j] = f(x[j, i])
//
// One forward sweep is enough, since absorbing a view only ever changes later nodes.
#include "pass/fusion/views.h"

#include "analysis/effects/effects.h"
#include "dialect/ops.h"
#include "pass/fusion/body.h"
#include "pass/fusion/constants.h"
#include "pass/fusion/costs.h"
#include "pass/fusion/phases.h"

// Whether every loop would still have an extent if `access` ran over only these loops.
static bool can_narrow_access(const Access *access, DimSet loops) {
    const GraphNode *node = access->node;
    DimSet lost = axes_set(&access->axes) & ~loops;
    if (node->kind == NODE_CONTRACTION)
        return !(lost & nest_loops_of_kind(&node->nest, LOOP_REDUCTION));
    return !(lost & ~node_bounded_loops(node, access));
}

// Drops the inputs that the body ignores, that are uniform, or that repeat an earlier one.
static void drop_needless_inputs(Graph *graph, GraphNode *node) {
    uint32_t count = access_count(node);
    drop_repeated_inputs(node);
    for (uint32_t i = access_count(node); i-- > 0;) {
        Access *input = access_at(node, i);
        if (input->role != ROLE_INPUT || (input->term && !input->tensor->uniform) ||
            !can_narrow_access(input, 0))
            continue;
        if (input->term)
            input->term->same = input->tensor->uniform;
        node_remove_access(node, input);
    }
    if (access_count(node) < count) {
        graph->is_fused = true;
        nest_coalesce(&node->nest);
    }
}

// The loops that the body's values depend on.
static DimSet varying_loops(const GraphNode *node) {
    DimSet loops = 0;
    FOR_ACCESSES (access, node)
        if (access->role == ROLE_INPUT || access->role == ROLE_INDEX)
            loops |= axes_set(&access->axes);
    return loops;
}

// Whether the body may run once for all of these loops. If one is empty, it did not run at all.
static bool can_run_once_for(const GraphNode *node, DimSet loops) {
    bool may_be_empty = false;
    for (uint32_t id = 0; id < MAX_LOOPS; id++)
        may_be_empty |= has_dim(loops, id) && !size_is_static(nest_loop(&node->nest, id)->extent);
    for (const Member *member = node->first_member; member && may_be_empty; member = member->next) {
        if (!member->op->region_count) {
            if (!op_is_speculatable(member->op))
                return false;
            continue;
        }
        FOR_OPS (op, op_body(member->op))
            if (op->next && !op_is_speculatable(op))
                return false;
    }
    return true;
}

// A kernel with no inputs computes one scalar. That moves out in front, and the kernel is a fill.
static void make_uniform(Graph *graph, GraphNode *node, Access *output) {
    if (node->first_member) {
        Builder builder = builder_before(graph->planner->ctx, node->op);
        emit_members(graph->planner, &builder, node);
        node->first_member = node->last_member = NULL;
        node->is_changed = true;
        graph->is_fused = true;
    }
    Tensor *tensor = output->tensor;
    tensor->uniform = term_resolve(output->term);
    if (!output->init && !(tensor->storage & STORAGE_EXPOSED)) {
        tensor->is_free = true;
        graph_remove(graph, node);
    }
}

// f(broadcast(x)) is broadcast(f(x)), which is less work. The broadcast becomes the next node.
static void compute_before_broadcast(Graph *graph, GraphNode *node, Access *output,
                                     DimSet constant) {
    GraphNode *view = node_new_beside(graph, node);
    node->is_changed = graph->is_fused = true;

    Tensor *large = output->tensor;
    Tensor *small = tensor_new(graph, large->element);
    Access *input = node_add_access(graph, view, ROLE_INPUT, NULL);
    Access *result = node_add_access(graph, view, ROLE_OUTPUT, output->value);
    input->term = result->term = ARENA_NEW(graph->arena, Term, 1);
    result->axes = output->axes;
    input->axes = output->axes = axes_without(&output->axes, constant);
    output->value = NULL;
    access_attach(output, small);
    access_attach(input, small);
    access_attach(result, large);
    nest_drop_loops(&node->nest, constant);
    nest_coalesce(&node->nest);
    nest_coalesce(&view->nest);
}

static void absorb_into(Graph *graph, const Access *source, const Access *output, Access *reader) {
    GraphNode *user = reader->node;
    Binding binding;
    if (nest_align(&user->nest, &reader->axes, &output->node->nest, &output->axes, &binding)) {
        Axes axes = axes_bound(&source->axes, &binding);
        if (can_narrow_access(reader, axes_set(&axes))) {
            reader->axes = axes;
            reader->value = source->value;
            access_attach(reader, source->tensor);
            user->is_changed = graph->is_fused = true;
        }
    }
    nest_coalesce(&user->nest);
}

bool forward_readers(Graph *graph, GraphNode *last, const GraphNode *first, Tensor *source) {
    const Access *output = last->kind == NODE_KERNEL ? simple_output(last) : last_access(last);
    Tensor *tensor = output->tensor;
    if (output->init || tensor->storage || (source->storage & STORAGE_OVERWRITABLE))
        return false;
    FOR_READERS (reader, tensor) {
        if (node_can_join(graph, first, reader->node) &&
            (first == last || node_can_join(graph, last, reader->node))) {
            access_attach(reader, source);
            graph->is_fused = true;
        }
    }
    if (!tensor->readers)
        graph_remove(graph, last);
    return true;
}

void absorb_view(Graph *graph, GraphNode *view, const Access *source, const Access *output) {
    Tensor *tensor = output->tensor;
    // A copy that keeps the order of the elements is a reshape, which even a pinned op can take.
    if (axes_equal(&source->axes, &output->axes) &&
        forward_readers(graph, view, view, source->tensor))
        return;
    Access *only = tensor->readers && !tensor->readers->older ? tensor->readers : NULL;
    bool is_packed = only && view->kind == NODE_KERNEL && node_can_join(graph, view, only->node) &&
                     absorb_into_pack(graph, source, output, only);
    if (!is_packed && is_better_stored(graph, source, output))
        return;
    FOR_READERS (reader, tensor)
        if (can_absorb(reader) && node_can_join(graph, view, reader->node))
            absorb_into(graph, source, output, reader);
    if (!tensor->readers)
        graph_remove(graph, view);
}

// Whether each reader can do without a stored broadcast: through its map, or by an idiom.
static bool needs_no_broadcast(const Tensor *tensor) {
    FOR_READERS (reader, tensor)
        if (!can_absorb(reader) &&
            (reader->role != ROLE_PINNED || reader->use->user->kind != OP_LINALG_BATCH_MATMUL ||
             use_position(reader->use) != 1))
            return false;
    return true;
}

static void visit_kernel(Graph *graph, GraphNode *node) {
    drop_needless_inputs(graph, node);
    Access *output = simple_output(node);
    if (!output)
        return;
    uint32_t operand_count = access_count(node) - 1 - (output->init != NULL);
    DimSet constant = node->nest.live & ~varying_loops(node);
    if (operand_count == 0 && !node->pins.count && can_run_once_for(node, constant)) {
        make_uniform(graph, node, output);
        return;
    }
    const Access *source = kernel_source(node, output);
    if (source && is_better_in_data(graph, source, output) &&
        permute_constant(graph, source, output))
        return;
    if (source) {
        absorb_view(graph, node, source, output);
    } else if (constant && node->first_member && !output->init &&
               needs_no_broadcast(output->tensor) && can_run_once_for(node, constant)) {
        compute_before_broadcast(graph, node, output, constant);
    }
    if (graph->planner->strategy.folds_constants && output->tensor &&
        varying_loops(node) == node->nest.live)
        fold_constant_kernel(graph, node, output);
}

// A fill that a contraction reads need not span the loops that its other input does.
static void narrow_uniform_inputs(Graph *graph, GraphNode *node) {
    for (uint32_t i = 0; i < 2; i++) {
        Access *input = access_at(node, i);
        const Tensor *fill = input->tensor;
        DimSet shared = axes_set(&input->axes) & axes_set(&access_at(node, 1 - i)->axes) &
                        nest_loops_of_kind(&node->nest, LOOP_PARALLEL);
        if (!fill->uniform || !fill->is_free || fill->keeps_root || !shared)
            continue;
        Tensor narrow = {
            .graph = graph, .element = fill->element, .uniform = fill->uniform, .is_free = true};
        input->axes = axes_without(&input->axes, shared);
        input->value = NULL;
        access_attach(input, ARENA_COPY(graph->arena, &narrow, 1));
        nest_coalesce(&node->nest);
        node->is_changed = graph->is_fused = true;
    }
}

// Idioms leave some behind.
static void remove_unused_nodes(Graph *graph) {
    FOR_NODES_REVERSED (node, graph) {
        bool is_used = node->kind == NODE_PINNED || node->has_asserts;
        FOR_ACCESSES (output, node)
            is_used |= output->role == ROLE_OUTPUT && output->tensor->readers;
        if (!is_used)
            graph_remove(graph, node);
    }
}

void absorb_views(Graph *graph) {
    remove_unused_nodes(graph);
    mark_constant_work(graph);
    for (GraphNode *node = graph->first; node; node = node->next) {
        if (node->kind == NODE_KERNEL)
            visit_kernel(graph, node);
        else if (node->kind == NODE_CONTRACTION)
            narrow_uniform_inputs(graph, node);
        else if (node->kind == NODE_PACKING)
            fold_packing(graph, node);
    }
}
