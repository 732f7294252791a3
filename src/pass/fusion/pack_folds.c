// Packs and unpacks that can go. One that moves data and has nothing to cancel against stays, since
// back ends match it; but an unpack is only a way to read, which a kernel can do through its map.
#include "dialect/arith/arith.h"
#include "pass/fusion/body.h"
#include "pass/fusion/packing.h"
#include "pass/fusion/phases.h"
#include "pass/fusion/views.h"

// A node that only copies, in no graph and attached to no tensor.
typedef struct {
    GraphNode *node;
    Access *source, *output;
} View;

static Access *add_view_access(Graph *graph, GraphNode *view, const Access *model, DimSet units) {
    Access *access = node_add_access(graph, view, model->role, model->value);
    access->axes = axes_without(&model->axes, units);
    access->axes.multiples = NULL;
    access->tensor = model->tensor;
    access->init = model->init;
    return access;
}

// The same copy with parallel loops alone. Its node is NULL if the op pads or drops padding.
static View view_of(Graph *graph, GraphNode *node) {
    if (node->packing->padded)
        return (View){0};
    GraphNode *view = node_new_beside(graph, node);
    graph_detach(graph, view);
    view->is_constant = node->is_constant;
    DimSet units = 0;
    for (uint32_t id = 0; id < view->nest.loops.count; id++) {
        Loop *loop = nest_loop(&view->nest, id);
        *loop = (Loop){.extent = loop->extent};
        units |= size_is(loop->extent, 1) ? dim_bit(id) : 0;
    }
    Access *source = add_view_access(graph, view, access_at(node, 0), units);
    Access *output = add_view_access(graph, view, last_access(node), units);
    nest_drop_loops(&view->nest, units);
    nest_coalesce(&view->nest);
    return (View){view, source, output};
}

// Whether both tile their plain sides alike, and so pad them alike.
static bool have_same_tiles(const GraphNode *a, const GraphNode *b) {
    const Access *sides[2][2] = {{plain_access(a), plain_access(b)},
                                 {packed_access(a), packed_access(b)}};
    if (a->packing->padded != b->packing->padded || a->packing->tiles != b->packing->tiles)
        return false;
    for (uint32_t id = 0; id < MAX_LOOPS; id++)
        if (a->packing->padded_tile[id] != b->packing->padded_tile[id])
            return false;
    for (uint32_t side = 0; side < 2; side++) {
        const Axes *own = &sides[side][0]->axes;
        const Axes *other = &sides[side][1]->axes;
        if (!axes_equal(own, other))
            return false;
        for (uint32_t i = 0; i < own->count; i++)
            if (!size_same(nest_axis_extent(&a->nest, own, i),
                           nest_axis_extent(&b->nest, other, i)))
                return false;
    }
    return true;
}

// Whether `second`, given the result of `first`, puts each element back where it was. A pack does
// not undo an unpack that drops padding, whose elements it replaces.
static bool undoes(Graph *graph, GraphNode *second, GraphNode *first) {
    View before = view_of(graph, first);
    View after = view_of(graph, second);
    if (!before.node || !after.node)
        return first->op->kind == OP_LINALG_PACK && second->op->kind == OP_LINALG_UNPACK &&
               have_same_tiles(first, second);
    Binding binding;
    if (!nest_align(&after.node->nest, &after.source->axes, &before.node->nest,
                    &before.output->axes, &binding))
        return false;
    Axes original = axes_bound(&before.source->axes, &binding);
    return axes_equal(&original, &after.output->axes);
}

// The node of this kind that writes what the access reads; else NULL.
static GraphNode *writer_of(const Access *input, GraphNodeKind kind) {
    const Access *writer = input->tensor->writer;
    return writer && writer->node->kind == kind ? writer->node : NULL;
}

static bool pads_with(const GraphNode *node, Term *uniform) {
    const Value *padding = pack_layout(node->op).padding;
    const Term *term = term_resolve(uniform);
    const Attr *constant = term->value ? value_constant(term->value) : term->constant;
    return term->value == padding || (constant && constant == value_constant(padding));
}

// A pack of a fill is a fill.
static bool fold_uniform(Graph *graph, GraphNode *node) {
    Term *uniform = access_at(node, 0)->tensor->uniform;
    const Access *output = last_access(node);
    Tensor *tensor = output->tensor;
    if (!uniform || output->init || (tensor->storage & STORAGE_EXPOSED) ||
        (node->op->kind == OP_LINALG_PACK && node->packing->padded && !pads_with(node, uniform)))
        return false;
    tensor->uniform = uniform;
    tensor->is_free = graph->is_fused = true;
    graph_remove(graph, node);
    return true;
}

void fold_packing(Graph *graph, GraphNode *node) {
    if (fold_uniform(graph, node))
        return;
    const Access *source = access_at(node, 0);
    GraphNode *first = writer_of(source, NODE_PACKING);
    View view = view_of(graph, node);
    if (view.node && axes_equal(&view.source->axes, &view.output->axes))
        forward_readers(graph, node, node, source->tensor);
    else if (first && undoes(graph, node, first))
        forward_readers(graph, node, first, access_at(first, 0)->tensor);
}

// For nest_align(), which knows nothing of multiples: gives each padded loop its plain size or 1.
static void spread_padded_loops(GraphNode *pack, bool spreads) {
    for (uint32_t id = 0; id < MAX_LOOPS; id++)
        if (has_dim(pack->packing->padded, id))
            nest_loop(&pack->nest, id)->extent =
                spreads ? plain_access(pack)->axes.multiples[id] : size_constant(1);
}

bool absorb_into_pack(Graph *graph, const Access *source, const Access *output, Access *reader) {
    GraphNode *pack = reader->node;
    if (pack->kind != NODE_PACKING || pack->op->kind != OP_LINALG_PACK ||
        reader->role != ROLE_INPUT || !access_has_all_loops(source))
        return false;
    Binding binding;
    spread_padded_loops(pack, true);
    bool fits =
        nest_align(&pack->nest, &reader->axes, &output->node->nest, &output->axes, &binding);
    spread_padded_loops(pack, false);
    Axes axes = fits ? axes_bound(&source->axes, &binding) : reader->axes;
    for (uint32_t id = 0; id < MAX_LOOPS; id++)
        if (has_dim(pack->packing->tiles & ~pack->packing->whole, id))
            fits &= loop_above(&axes, id) == loop_above(&reader->axes, id);
    if (fits) {
        axes.multiples = reader->axes.multiples;
        reader->axes = axes;
        reader->value = source->value;
        access_attach(reader, source->tensor);
        pack->is_changed = graph->is_fused = true;
    }
    nest_coalesce(&pack->nest);
    return fits;
}

// Whether the input is one that `last` would put back in the order that it came from.
static bool is_undone_input(Graph *graph, const Access *input, const Access *output,
                            GraphNode *last) {
    GraphNode *first = input->role == ROLE_INPUT ? writer_of(input, NODE_PACKING) : NULL;
    return first && axes_equal(&input->axes, &output->axes) &&
           node_can_join(graph, first, input->node) && undoes(graph, last, first);
}

// A kernel that treats all elements alike can leave the padding out.
static bool cancel_padding(Graph *graph, GraphNode *kernel, Access *output, GraphNode *unpack) {
    FOR_ACCESSES (input, kernel)
        if (input != output && input->axes.count && !is_undone_input(graph, input, output, unpack))
            return false;
    const Access *plain = last_access(unpack);
    Size storage[MAX_LOOPS];
    SizeShape shape = shape_of_axes(plain, storage);
    Size count;
    if (output->axes.count != 1 || access_count(kernel) == 1 ||
        !size_product(graph->planner->algebra, shape.sizes, shape.rank, &count) ||
        size_is(count, 1) || !sizes_available(graph->planner->sizes, count, kernel->op))
        return false;
    nest_loop(&kernel->nest, output->axes.loops[0])->extent = count;
    FOR_ACCESSES (input, kernel) {
        if (input == output || !input->axes.count)
            continue;
        const Access *source = access_at(writer_of(input, NODE_PACKING), 0);
        input->value = source->value;
        access_attach(input, source->tensor);
    }
    return true;
}

static bool cancel_order(Graph *graph, GraphNode *kernel, Access *output, GraphNode *last) {
    ARRAY(Access *) undone = {0};
    FOR_ACCESSES (input, kernel)
        if (is_undone_input(graph, input, output, last))
            ARRAY_PUSH(graph->arena, undone, input);
    View view = view_of(graph, last);
    Binding binding;
    bool cancels = undone.count && nest_align(&kernel->nest, &output->axes, &view.node->nest,
                                              &view.source->axes, &binding);
    if (cancels) {
        output->axes = axes_bound(&view.output->axes, &binding);
        FOR_EACH (item, undone) {
            Access *input = *item;
            const Access *source = access_at(writer_of(input, NODE_PACKING), 0);
            input->axes = output->axes;
            input->value = source->value;
            access_attach(input, source->tensor);
        }
    }
    nest_coalesce(&kernel->nest);
    return cancels;
}

// pack(f(unpack(x))) is f(x), and the same the other way round.
static bool cancel_across_kernel(Graph *graph, GraphNode *last) {
    const Access *source = access_at(last, 0);
    const Access *result = last_access(last);
    GraphNode *kernel = writer_of(source, NODE_KERNEL);
    Access *output = kernel ? simple_output(kernel) : NULL;
    if (!output || output->init || result->init || source->newer || source->older ||
        kernel->is_in_softmax || !node_can_join(graph, kernel, last) ||
        !(last->packing->padded ? cancel_padding(graph, kernel, output, last)
                                : cancel_order(graph, kernel, output, last)))
        return false;
    Tensor *tensor = result->tensor;
    output->value = result->value;
    graph_remove(graph, last);
    access_attach(output, tensor);
    kernel->is_changed = graph->is_fused = true;
    return true;
}

bool fuse_packings(Graph *graph) {
    bool cancelled = false;
    FOR_NODES (node, graph)
        if (node->kind == NODE_PACKING)
            cancelled |= cancel_across_kernel(graph, node);
    FOR_NODES_REVERSED (node, graph) {
        if (node->kind != NODE_PACKING)
            continue;
        if (!last_access(node)->tensor->readers) {
            graph_remove(graph, node);
        } else if (node->op->kind == OP_LINALG_UNPACK && !node->packing->padded) {
            View view = view_of(graph, node);
            absorb_view(graph, node, view.source, view.output);
        }
    }
    return cancelled;
}
