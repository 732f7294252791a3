// Views are kernels that compute nothing: transposes, broadcasts, copies and fills. Each user can
// read the view's source through its own map, at no cost, so a view may go into many users.
//
//     y = transpose(x); z[i, j] = f(y[i, j])   becomes   z[i, j] = f(x[j, i])
//
// One forward sweep is enough, since absorbing a view only ever changes later nodes.
#include "analysis/effects/effects.h"
#include "dialect/ops.h"
#include "pass/fusion/body.h"
#include "pass/fusion/constants.h"
#include "pass/fusion/cuts.h"
#include "pass/fusion/phases.h"

enum { TYPICAL_DYNAMIC_SIZE = 32 };

// A small table has at most this many elements, each of which is read this many times.
enum { SMALL_TABLE = 1 << 14, SMALL_TABLE_READS = 8 };

// Whether every loop would still have an extent if `access` ran over only these loops.
static bool can_narrow_access(const Access *access, DimSet loops) {
    const Node *node = access->node;
    DimSet lost = axes_set(&access->axes) & ~loops;
    if (node->kind == NODE_CONTRACTION)
        return !(lost & nest_loops_of_kind(&node->nest, LOOP_REDUCTION));
    return !(lost & ~node_bounded_loops(node, access));
}

// Drops the inputs that the body ignores, that are uniform, or that repeat an earlier one.
static void drop_needless_inputs(Graph *graph, Node *node) {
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

// The one output of a parallel kernel with plain maps and no asserts or gathers, else NULL.
static Access *simple_output(const Node *node) {
    if (node->windows || node->has_asserts || nest_loops_of_kind(&node->nest, LOOP_REDUCTION))
        return NULL;
    Access *output = NULL;
    FOR_ACCESSES (access, node) {
        if (access->role == ROLE_OUTPUT && output)
            return NULL;
        if (access->role == ROLE_OUTPUT)
            output = access;
    }
    return output;
}

// The loops that the body's values depend on.
static DimSet varying_loops(const Node *node) {
    DimSet loops = 0;
    FOR_ACCESSES (access, node)
        if (access->role == ROLE_INPUT || access->role == ROLE_INDEX)
            loops |= axes_set(&access->axes);
    return loops;
}

// Whether the body may run once for all of these loops. If one is empty, it did not run at all.
static bool can_run_once_for(const Node *node, DimSet loops) {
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

static bool can_absorb(const Access *reader) {
    return reader->role == ROLE_INPUT && !node_is_mover(reader->node);
}

static bool all_can_absorb(const Tensor *tensor) {
    FOR_READERS (reader, tensor)
        if (!can_absorb(reader))
            return false;
    return true;
}

// A kernel with no inputs computes one scalar. That moves out in front, and the kernel is a fill.
static void make_uniform(Graph *graph, Node *node, Access *output) {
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
static void compute_before_broadcast(Graph *graph, Node *node, Access *output, DimSet constant) {
    Node *view = node_new(graph, node->op);
    view->kind = NODE_KERNEL;
    view->position = node->position;
    view->epoch = node->epoch;
    view->is_changed = node->is_changed = graph->is_fused = true;
    view->nest.live = node->nest.live;
    view->nest.order = node->nest.order;
    FOR_EACH (loop, node->nest.loops)
        ARRAY_PUSH(graph->arena, view->nest.loops, *loop);
    graph_insert(graph, node, view);

    Tensor *large = output->tensor;
    Tensor *small = ARENA_NEW(graph->arena, Tensor, 1);
    small->element = large->element;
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
    Node *user = reader->node;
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

// A guess at the number of points in some loops, good enough to tell small from large.
static double estimate_count(const Nest *nest, const Axes *axes) {
    double count = 1;
    for (uint32_t i = 0; i < axes->count; i++) {
        Size extent = nest_axis_extent(nest, axes, i);
        count *= (double)extent.factor * (size_is_static(extent) ? 1 : TYPICAL_DYNAMIC_SIZE);
    }
    return count;
}

// Whether a reshape between a view and its reader had merged dims that the view keeps apart.
static bool crosses_reshape(const Graph *graph, const Access *output, const Access *reader) {
    for (uint32_t i = 1; reader->value && i < output->axes.count; i++) {
        Size cut = nest_stride(&output->node->nest, &output->axes, output->axes.loops[i - 1]);
        if (!value_has_cut(graph, reader->value, cut))
            return true;
    }
    return false;
}

// A small table that large kernels read, such as rotary angles, costs next to nothing to store.
// Absorbing it through a reshape would force its cuts on all that those kernels touch.
static bool is_better_stored(const Graph *graph, const Access *output) {
    double read = 0;
    FOR_READERS (reader, output->tensor) {
        if (reader->role == ROLE_INPUT && reader->node->kind == NODE_KERNEL &&
            crosses_reshape(graph, output, reader))
            read += estimate_count(&reader->node->nest, &reader->node->nest.order);
    }
    double stored = estimate_count(&output->node->nest, &output->axes);
    return stored <= SMALL_TABLE && read >= stored * SMALL_TABLE_READS;
}

static void absorb(Graph *graph, Node *view, const Access *source, const Access *output) {
    Tensor *tensor = output->tensor;
    // A copy that keeps the order of the elements is a reshape, which even a pinned op can take.
    bool is_reshape = axes_equal(&source->axes, &output->axes) && !output->init &&
                      !tensor->storage && !(source->tensor->storage & STORAGE_OVERWRITABLE);
    // A transpose that is stored anyway is as good to read as its source.
    if (!is_reshape && ((access_has_all_loops(source) && !all_can_absorb(tensor)) ||
                        is_better_stored(graph, output)))
        return;
    FOR_READERS (reader, tensor) {
        if (!node_can_join(graph, view, reader->node))
            continue;
        if (is_reshape) {
            access_attach(reader, source->tensor);
            graph->is_fused = true;
        } else if (can_absorb(reader)) {
            absorb_into(graph, source, output, reader);
        }
    }
    if (!tensor->readers)
        graph_remove(graph, view);
}

static void visit_kernel(Graph *graph, Node *node) {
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
    if (source) {
        absorb(graph, node, source, output);
    } else if (constant && node->first_member && !output->init && all_can_absorb(output->tensor) &&
               can_run_once_for(node, constant)) {
        compute_before_broadcast(graph, node, output, constant);
    }
    if (graph->planner->strategy.folds_constants && output->tensor &&
        varying_loops(node) == node->nest.live)
        fold_constant_kernel(graph, node, output);
}

// A fill that a contraction reads need not span the loops that its other input does.
static void narrow_uniform_inputs(Graph *graph, Node *node) {
    for (uint32_t i = 0; i < 2; i++) {
        Access *input = access_at(node, i);
        const Tensor *fill = input->tensor;
        DimSet shared = axes_set(&input->axes) & axes_set(&access_at(node, 1 - i)->axes) &
                        nest_loops_of_kind(&node->nest, LOOP_PARALLEL);
        if (!fill->uniform || !fill->is_free || fill->keeps_root || !shared)
            continue;
        Tensor narrow = {.element = fill->element, .uniform = fill->uniform, .is_free = true};
        input->axes = axes_without(&input->axes, shared);
        input->value = NULL;
        access_attach(input, ARENA_COPY(graph->arena, &narrow, 1));
        nest_coalesce(&node->nest);
        node->is_changed = graph->is_fused = true;
    }
}

void absorb_views(Graph *graph) {
    for (Node *node = graph->first; node; node = node->next) {
        if (node->kind == NODE_KERNEL)
            visit_kernel(graph, node);
        else if (node->kind == NODE_CONTRACTION)
            narrow_uniform_inputs(graph, node);
    }
}
