// Joining kernels. Two kernels become one when their loops correspond one to one, after splits, so
// that each body still runs as often as it did:
//
//     y[i] = f(x[i]); z[j, k] = g(y[j * 4 + k], b[k])   becomes   z[j, k] = g(f(x[j * 4 + k]),
//     b[k])
//
// where x is then reshaped, not indexed by arithmetic. Work only ever moves down to a later kernel,
// and never past a user of its results, so no merge can make a cycle.
#include "analysis/pinning/pinning.h"
#include "pass/fusion/body.h"
#include "pass/fusion/costs.h"
#include "pass/fusion/phases.h"

// How far among the other readers of an input a kernel looks for a sibling. It keeps a large
// fan-out linear.
enum { SIBLING_REACH = 8 };

static uint32_t kernel_size(const GraphNode *node) {
    return access_count(node) + node->pins.count;
}

// Whether `into` would read each result of `from` only at the point where it is computed.
static bool reads_in_step(const GraphNode *from, const GraphNode *into, const Binding *binding) {
    FOR_EACH (pin, into->pins)
        if ((*pin)->tensor->writer && (*pin)->tensor->writer->node == from)
            return false;
    FOR_ACCESSES (reader, into) {
        const Access *output = reader->tensor ? reader->tensor->writer : NULL;
        if (!output || output->node != from)
            continue;
        Axes written = axes_bound(&output->axes, binding);
        if (reader->role != ROLE_INPUT || !access_has_all_loops(output) ||
            !axes_equal(&reader->axes, &written))
            return false;
    }
    return true;
}

static bool reduces_alike(const GraphNode *from, const GraphNode *into, const Binding *binding) {
    Axes own = axes_without(&from->nest.order, nest_loops_of_kind(&from->nest, LOOP_PARALLEL));
    Axes bound = axes_bound(&own, binding);
    Axes other = axes_without(&into->nest.order, nest_loops_of_kind(&into->nest, LOOP_PARALLEL));
    return own.count == 0 || axes_equal(&bound, &other);
}

// Whether every loop would have an extent, once the values between the two are no longer stored.
static bool stays_bounded(const GraphNode *from, const GraphNode *into, const Binding *binding) {
    DimSet loops = 0;
    FOR_ACCESSES (access, from) {
        if (access->role == ROLE_INPUT ||
            (access->role == ROLE_OUTPUT && is_read_outside(access->tensor, into))) {
            Axes bound = axes_bound(&access->axes, binding);
            loops |= axes_set(&bound);
        }
    }
    FOR_ACCESSES (access, into) {
        const Access *writer = access->tensor ? access->tensor->writer : NULL;
        if (access->tensor && !(writer && writer->node == from))
            loops |= axes_set(&access->axes);
    }
    return !(axes_set(&into->nest.order) & ~loops);
}

static void move_accesses(Graph *graph, GraphNode *from, GraphNode *into, const Binding *binding) {
    for (uint32_t i = access_count(into); i-- > 0;) {
        Access *reader = access_at(into, i);
        const Access *output = reader->role == ROLE_INPUT ? reader->tensor->writer : NULL;
        if (!output || output->node != from)
            continue;
        if (reader->term)
            reader->term->same = output->term;
        node_remove_access(into, reader);
    }
    // The producer's operands come first, as its body does.
    uint32_t count = access_count(from);
    ARRAY_RESERVE(graph->arena, into->nest.operands, access_count(into) + count);
    Axes **operands = into->nest.operands.items;
    memmove(operands + count, operands, access_count(into) * sizeof(Axes *));
    into->nest.operands.count += count;
    for (uint32_t i = 0; i < count; i++) {
        Access *access = access_at(from, i);
        access->axes = axes_bound(&access->axes, binding);
        access->node = into;
        operands[i] = &access->axes;
    }
    FOR_EACH (pin, from->pins) {
        (*pin)->node = into;
        ARRAY_PUSH(graph->arena, into->pins, *pin);
    }
}

static void prepend_members(GraphNode *from, GraphNode *into) {
    if (!from->first_member)
        return;
    into->op_count += from->op_count;
    from->last_member->next = into->first_member;
    into->first_member = from->first_member;
    if (!into->last_member)
        into->last_member = from->last_member;
}

// Drops the results that nothing reads, but for running values and what keeps the kernel valid.
static void drop_unread_outputs(GraphNode *node) {
    uint32_t output_count = 0;
    FOR_ACCESSES (access, node)
        output_count += access->role == ROLE_OUTPUT;
    for (uint32_t i = 0; i < access_count(node) && output_count > 1;) {
        Access *output = access_at(node, i++);
        if (output->role != ROLE_OUTPUT || output->tensor->readers || !access_has_all_loops(output))
            continue;
        DimSet loops = 0;
        FOR_ACCESSES (other, node)
            if (other->tensor && other != output && other != output->init)
                loops |= axes_set(&other->axes);
        if (axes_set(&output->axes) & ~loops)
            continue;
        node_remove_access(node, output);
        output_count--;
        i = 0;
    }
}

// Moves the work of one kernel into another. `own` and `shared` are their accesses to one tensor.
// Only a copy that is made for `shared` may go under a broadcast.
static bool try_merge(Graph *graph, const Access *own, const Access *shared) {
    GraphNode *from = own->node;
    GraphNode *into = shared->node;
    bool is_copy = own->role == ROLE_OUTPUT && own->tensor->is_private;
    if (from->windows || kernel_size(from) + kernel_size(into) > MAX_KERNEL_OPERANDS ||
        !access_has_all_loops(own) || !(is_copy || access_has_all_loops(shared)) ||
        is_better_apart(graph, from, into))
        return false;
    Binding binding;
    bool merges = nest_align(&into->nest, &shared->axes, &from->nest, &own->axes, &binding) &&
                  reduces_alike(from, into, &binding) && reads_in_step(from, into, &binding) &&
                  stays_bounded(from, into, &binding);
    if (merges) {
        move_accesses(graph, from, into, &binding);
        prepend_members(from, into);
        graph_detach(graph, from);
        if (is_copy)
            node_remove_access(into, own->tensor->writer);
        drop_unread_outputs(into);
        drop_repeated_inputs(into);
        into->is_constant &= from->is_constant;
        into->is_changed = graph->is_fused = true;
    }
    nest_coalesce(&into->nest);
    return merges;
}

typedef struct {
    Access *first;       // The earliest reader of any result; NULL if there is none.
    bool has_other_node; // Whether another node reads a result too.
} Users;

static Users find_users(const GraphNode *node) {
    Users users = {0};
    FOR_ACCESSES (output, node) {
        if (output->role != ROLE_OUTPUT)
            continue;
        FOR_READERS (reader, output->tensor) {
            users.has_other_node |= users.first && users.first->node != reader->node;
            if (!users.first || reader->node->position <= users.first->node->position)
                users.first = reader;
        }
    }
    return users;
}

static bool try_merge_into_user(Graph *graph, const GraphNode *node, const Access *reader) {
    return reader->role == ROLE_INPUT && reader->node->kind == NODE_KERNEL &&
           node_can_join(graph, node, reader->node) &&
           try_merge(graph, reader->tensor->writer, reader);
}

// Puts a node after `previous`, to be emitted where `place` is.
static void move_node(Graph *graph, GraphNode *node, GraphNode *previous, const GraphNode *place) {
    graph_detach(graph, node);
    graph_insert(graph, previous, node);
    node->op = place->op;
    node->position = place->position;
    node->epoch = place->epoch;
}

// `later` reads the same tensor as `own`, and comes before every user of the node of `own`.
static bool try_merge_siblings(Graph *graph, const Access *own, const Access *later) {
    GraphNode *node = own->node;
    GraphNode *sibling = later->node;
    if (sibling->kind != NODE_KERNEL || later->role != ROLE_INPUT ||
        !node_can_join(graph, node, sibling))
        return false;
    if (!node_is_reduction(node) || node_is_reduction(sibling))
        return try_merge(graph, own, later);
    // A reduction keeps its own loop order, so it takes the sibling in, and then its place.
    if (sibling->has_asserts || !try_merge(graph, later, own))
        return false;
    move_node(graph, node, sibling->previous == node ? node->previous : sibling->previous, sibling);
    return true;
}

static bool reads_result_of(const GraphNode *reader, const GraphNode *writer) {
    FOR_ACCESSES (access, reader)
        if (access->tensor && access->role != ROLE_OUTPUT && access->tensor->writer &&
            access->tensor->writer->node == writer)
            return true;
    FOR_EACH (pin, reader->pins)
        if ((*pin)->tensor->writer && (*pin)->tensor->writer->node == writer)
            return true;
    return false;
}

// Moves the kernels between `node` and `later` that depend on `node` to just after `later`, if they
// are few and `later` needs none of them.
static bool try_sink_users(Graph *graph, GraphNode *node, GraphNode *later) {
    enum { MAX_PASSED = 16 };
    GraphNode *moved[POSITION_STEP] = {node};
    uint32_t count = 1;
    GraphNode *next = node->next;
    for (uint32_t passed = 0;; passed++, next = next->next) {
        bool depends = false;
        for (uint32_t i = 0; i < count; i++)
            depends |= reads_result_of(next, moved[i]);
        if (passed == MAX_PASSED ||
            (depends && (next == later || next->kind != NODE_KERNEL || count == LENGTH_OF(moved) ||
                         !node_can_join(graph, next, later))))
            return false;
        if (next == later)
            break;
        if (depends)
            moved[count++] = next;
    }
    if (!later->next || later->next->position - later->position < count)
        return false;
    later->is_changed = true; // Its own op would come after those that are emitted before it.
    for (uint32_t i = count; --i > 0;) {
        move_node(graph, moved[i], later, later);
        moved[i]->position += i;
        moved[i]->is_changed = true;
    }
    return true;
}

// Two reductions over one tensor are worth moving the users of the first.
static bool are_sibling_reductions(const Access *own, const Access *other) {
    const GraphNode *sibling = other->node;
    return node_is_reduction(own->node) && sibling->kind == NODE_KERNEL && !sibling->has_asserts &&
           node_is_reduction(sibling) && !own->node->is_in_softmax && !sibling->is_in_softmax &&
           other->role == ROLE_INPUT && access_has_all_loops(other);
}

static bool try_siblings_along(Graph *graph, const Access *own, uint32_t limit, bool newer) {
    const Access *other = own;
    for (uint32_t i = 0; i < SIBLING_REACH; i++) {
        other = newer ? other->newer : other->older;
        if (!other)
            break;
        uint32_t position = other->node->position;
        if (position > own->node->position &&
            (position < limit || (are_sibling_reductions(own, other) &&
                                  try_sink_users(graph, own->node, other->node))) &&
            try_merge_siblings(graph, own, other))
            return true;
    }
    return false;
}

// Kernels with no loops have nothing to disagree on, and one costs less to start than two.
static void try_merge_scalars(Graph *graph, GraphNode *node, uint32_t limit) {
    GraphNode *later = node->next;
    for (uint32_t i = 0; i < SIBLING_REACH && later && later->position < limit; i++) {
        if (later->kind == NODE_KERNEL && !later->nest.live && node_can_join(graph, node, later) &&
            try_merge(graph, access_at(node, 0), access_at(later, 0)))
            return;
        later = later->next;
    }
}

// Two kernels that run over the same tensor read it once when they are one.
static void try_merge_with_sibling(Graph *graph, GraphNode *node, uint32_t limit) {
    if (!node->nest.live) {
        try_merge_scalars(graph, node, limit);
        return;
    }
    FOR_ACCESSES (input, node)
        if (input->role == ROLE_INPUT && access_has_all_loops(input) &&
            (try_siblings_along(graph, input, limit, true) ||
             try_siblings_along(graph, input, limit, false)))
            return;
}

// A reduction that starts from a fill can write its result in any order, so a transpose that is its
// only user goes into its output map.
static bool try_write_transposed(Graph *graph, GraphNode *view) {
    Access *output = last_access(view);
    const Access *source = output->role == ROLE_OUTPUT ? kernel_source(view, output) : NULL;
    Access *writer = source && !output->init && !view->windows ? source->tensor->writer : NULL;
    if (!writer || !writer->init || !writer->init->tensor->uniform ||
        !writer->init->tensor->is_free || source->newer || source->older ||
        !access_has_all_loops(source) ||
        !user_allows_fusion(graph->planner->ctx, writer->node->op, view->op))
        return false;
    GraphNode *producer = writer->node;
    Binding binding;
    bool aligns = nest_align(&producer->nest, &writer->axes, &view->nest, &source->axes, &binding);
    if (aligns) {
        Tensor *result = output->tensor;
        writer->axes = writer->init->axes = axes_bound(&output->axes, &binding);
        writer->value = output->value;
        writer->init->value = NULL;
        graph_remove(graph, view);
        access_attach(writer, result);
        producer->is_changed = graph->is_fused = true;
    }
    nest_coalesce(&producer->nest);
    return aligns;
}

// Gives each reader that can take it a copy of the kernel.
static void repeat_in_readers(Graph *graph, GraphNode *node, Tensor *tensor) {
    GraphNode *tried = NULL;
    for (Access *reader = tensor->readers; reader && reader->node != tried;
         reader = tensor->readers) {
        tried = reader->node;
        Access *copy = copy_kernel(graph, node);
        Tensor *repeated = copy->tensor;
        repeated->is_private = true;
        FOR_READERS (other, tensor)
            if (other->node == tried)
                access_attach(other, repeated);
        if (try_merge_into_user(graph, copy->node, reader))
            continue;
        FOR_READERS (other, repeated)
            access_attach(other, tensor);
        graph_remove(graph, copy->node);
    }
    if (!tensor->readers)
        graph_remove(graph, node);
}

// Going backwards, the users of a producer are already in their final kernels.
static void merge_producers(Graph *graph) {
    FOR_NODES_REVERSED (node, graph) {
        if (node->kind == NODE_PINNED)
            continue;
        Users users = find_users(node);
        if (!users.first && !node->has_asserts) {
            graph_remove(graph, node);
        } else if (node->kind == NODE_KERNEL) {
            drop_unread_outputs(node);
            const Access *output = users.first ? simple_output(node) : NULL;
            if (output && (is_better_hoisted(graph, node, output) ||
                           ((users.has_other_node || !access_has_all_loops(users.first)) &&
                            is_better_repeated(node, output))))
                repeat_in_readers(graph, node, output->tensor);
            else if (users.first && !users.has_other_node)
                try_merge_into_user(graph, node, users.first);
        }
    }
}

// What is still stored can be an extra result of its first user, or of a sibling before that.
static void merge_stored(Graph *graph) {
    for (GraphNode *node = graph->first; node;) {
        GraphNode *previous = node->previous;
        if (node->kind == NODE_KERNEL) {
            const Access *first = find_users(node).first;
            if (first && !try_merge_into_user(graph, node, first) &&
                !try_write_transposed(graph, node))
                try_merge_with_sibling(graph, node, first->node->position);
        }
        GraphNode *here = previous ? previous->next : graph->first;
        node = here == node ? node->next : here;
    }
}

void merge_kernels(Graph *graph) {
    mark_softmaxes(graph);
    merge_producers(graph);
    merge_stored(graph);
}
