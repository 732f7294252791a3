#include "pass/fusion/costs.h"

#include "dialect/ops.h"
#include "pass/fusion/cuts.h"

// The numbers of the cost model, for a typical processor.
static const struct {
    uint32_t cheap_body, long_body; // In scalar ops.
    uint32_t bytes_per_op;          // What a cheap op on an element costs, in memory traffic.
    uint32_t most_repeats;          // The readers that may each compute a kernel anew.
    uint32_t most_rereads;          // How often one of those may read each element.
    uint32_t long_loop;             // From this extent on, hoisting out of a loop pays.
    uint32_t dequantising_kernels;  // The longest chain that counts as widening a tensor.
    uint32_t small_table;           // The most elements of a small table,
    uint32_t small_table_reads;     // and how often each is read at least.
    uint32_t cache_bytes;           // Of the last cache.
    uint32_t cache_period;          // The distance at which addresses share a cache set.
} costs = {
    .cheap_body = 2,
    .long_body = 12,
    .bytes_per_op = 2,
    .most_repeats = 4,
    .most_rereads = 2,
    .long_loop = 16,
    .dequantising_kernels = 6,
    .small_table = 1 << 14,
    .small_table_reads = 8,
    .cache_bytes = 1 << 24,
    .cache_period = 1 << 12,
};

// A guess at the number of points in some loops, good enough to tell small from large.
static double estimate_count(const Nest *nest, const Axes *axes) {
    double count = 1;
    for (uint32_t i = 0; i < axes->count; i++)
        count *= size_estimate(nest_axis_extent(nest, axes, i));
    return count;
}

static uint32_t element_bytes(const Access *access) {
    const Type *element = access->tensor->element;
    return element->kind == TYPE_INTEGER || element->kind == TYPE_FLOAT ? (element->width + 7) / 8
                                                                        : sizeof(int64_t);
}

static bool reads_only_constants(const GraphNode *node) {
    bool reads = node->pins.count;
    FOR_EACH (pin, node->pins)
        if (!(*pin)->tensor->is_constant)
            return false;
    FOR_ACCESSES (access, node) {
        if (access->role == ROLE_INPUT && !access->tensor->is_constant)
            return false;
        reads |= access->role == ROLE_INPUT;
    }
    FOR_EACH (loop, node->nest.loops)
        if (!size_is_static(loop->extent))
            return false;
    return reads;
}

// The scalar op of a kernel that has just one; else NULL.
static const Op *only_scalar_op(const GraphNode *node) {
    if (node->kind != NODE_KERNEL || !node->first_member || node->first_member != node->last_member)
        return NULL;
    const Op *op = node->first_member->op;
    if (!op->region_count)
        return op;
    // The maximum that PyTorch writes also finds its place, which nothing uses.
    const Op *yield = op_body(op)->last;
    return node->op_count == 1 || node_is_reduction(node) ? value_op(op_operand(yield, 0)) : NULL;
}

static bool computes(const GraphNode *node, unsigned kind, bool reduces) {
    const Op *op = node ? only_scalar_op(node) : NULL;
    return op && op->kind == kind && node_is_reduction(node) == reduces;
}

// The node that writes input `position` of a kernel; else NULL.
static GraphNode *input_writer(const GraphNode *node, uint32_t position) {
    const Access *input = position < access_count(node) ? access_at(node, position) : NULL;
    const Access *writer = input && input->role == ROLE_INPUT ? input->tensor->writer : NULL;
    return writer ? writer->node : NULL;
}

// exp(x - max(x)) / sum(exp(x - max(x))) as five kernels, or as six with a reciprocal.
static void mark_softmax(GraphNode *quotient) {
    bool multiplies = computes(quotient, OP_ARITH_MULF, false);
    if (!multiplies && !computes(quotient, OP_ARITH_DIVF, false))
        return;
    GraphNode *power = input_writer(quotient, 0);
    GraphNode *sum = input_writer(quotient, 1);
    if (multiplies)
        sum = computes(sum, OP_ARITH_DIVF, false) ? input_writer(sum, 0) : NULL;
    if (!computes(power, OP_MATH_EXP, false) || !computes(sum, OP_ARITH_ADDF, true) ||
        input_writer(sum, 0) != power || !computes(input_writer(power, 0), OP_ARITH_SUBF, false))
        return;
    GraphNode *difference = input_writer(power, 0);
    GraphNode *greatest = input_writer(difference, 1);
    if (!computes(greatest, OP_ARITH_MAXIMUMF, true) && !computes(greatest, OP_ARITH_MAXNUMF, true))
        return;
    quotient->is_in_softmax = power->is_in_softmax = sum->is_in_softmax = true;
    difference->is_in_softmax = greatest->is_in_softmax = true;
}

void mark_softmaxes(Graph *graph) {
    if (graph->planner->strategy.aim == AIM_NEXT_COMPILER)
        FOR_NODES (node, graph)
            mark_softmax(node);
}

void mark_constant_work(Graph *graph) {
    if (graph->planner->strategy.aim != AIM_NEXT_COMPILER)
        return;
    FOR_NODES (node, graph) {
        node->is_constant = node->kind != NODE_PINNED && reads_only_constants(node);
        FOR_ACCESSES (output, node)
            if (output->role == ROLE_OUTPUT)
                output->tensor->is_constant = node->is_constant;
    }
}

// The kernel that writes a tensor for one reader alone; else NULL.
static const GraphNode *private_writer(const Tensor *tensor, const Value *read) {
    const Access *writer = tensor->writer;
    for (; read != tensor->root; read = op_operand(read->op, 0))
        if (!value_has_one_use(read))
            return NULL;
    return writer && writer->node->kind == NODE_KERNEL && value_has_one_use(read) &&
                   access_has_all_loops(writer) && !writer->init
               ? writer->node
               : NULL;
}

bool is_dequantised(const Tensor *tensor, const Value *read) {
    uint32_t width = tensor->element->width;
    for (uint32_t i = 0; i < costs.dequantising_kernels; i++) {
        const GraphNode *node = private_writer(tensor, read);
        const Access *source = NULL;
        for (uint32_t k = node ? access_count(node) : 0; k-- > 0;)
            if (access_at(node, k)->role == ROLE_INPUT && access_has_all_loops(access_at(node, k)))
                source = access_at(node, k);
        if (!source)
            return false;
        if (source->tensor->element->width < width)
            return true;
        tensor = source->tensor;
        read = source->value;
    }
    return false;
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
static bool is_small_table(const Graph *graph, const Access *output) {
    double read = 0;
    FOR_READERS (reader, output->tensor) {
        if (reader->role == ROLE_INPUT && reader->node->kind == NODE_KERNEL &&
            crosses_reshape(graph, output, reader))
            read += estimate_count(&reader->node->nest, &reader->node->nest.order);
    }
    double stored = estimate_count(&output->node->nest, &output->axes);
    return stored <= costs.small_table && read >= stored * costs.small_table_reads;
}

static uint32_t innermost_loop(const Access *access) {
    return access->axes.count ? access->axes.loops[access->axes.count - 1] : MAX_LOOPS;
}

// Reading against the order of memory is slow. It is better done once than under a broadcast, and
// ahead of time than on each run.
static bool would_repeat_strided_read(const Access *source, const Access *output) {
    bool repeats = false;
    FOR_READERS (reader, output->tensor)
        repeats |= reader->node->first_member &&
                   (output->node->is_constant || !access_has_all_loops(reader));
    return repeats && innermost_loop(source) != innermost_loop(output);
}

bool is_better_stored(const Graph *graph, const Access *source, const Access *output) {
    bool is_transpose = access_has_all_loops(source);
    // A transpose that is stored anyway is as good to read as its source.
    return (is_transpose && !all_can_absorb(output->tensor)) || is_small_table(graph, output) ||
           (is_transpose && graph->planner->strategy.aim == AIM_NEXT_COMPILER &&
            would_repeat_strided_read(source, output));
}

// A matmul walks down the columns of its right operand. That is the faster way, unless the matrix
// outgrows the cache or all its rows compete for the same sets. Then it is better that the next
// compiler finds the transpose, and takes it in.
static bool has_slow_columns(const Access *output) {
    const Nest *nest = &output->node->nest;
    bool is_matrix = false;
    FOR_READERS (reader, output->tensor)
        is_matrix |= reader->role == ROLE_PINNED && reader->value->type->rank <= 3 &&
                     op_has(reader->node->op, TRAIT_STRUCTURED);
    int64_t row = nest_loop(nest, innermost_loop(output))->extent.factor * element_bytes(output);
    return is_matrix &&
           (row % costs.cache_period == 0 ||
            estimate_count(nest, &output->axes) * element_bytes(output) > costs.cache_bytes);
}

bool is_better_in_data(const Graph *graph, const Access *source, const Access *output) {
    const Strategy *strategy = &graph->planner->strategy;
    // With another reader, the program would hold the data twice.
    if (!strategy->folds_constants || output->init || source->newer || source->older ||
        !access_has_all_loops(source) || axes_equal(&source->axes, &output->axes))
        return false;
    return strategy->aim == AIM_NEXT_COMPILER ? !has_slow_columns(output)
                                              : !all_can_absorb(output->tensor);
}

// A float reduction keeps its order, so its loop does not vectorise. A long body that is stored
// anyway loses more by running there than the reduction gains by not reading it back.
static bool would_slow_long_body(const GraphNode *from, const GraphNode *into) {
    if (from->op_count <= costs.long_body || node_is_reduction(from))
        return false;
    bool is_stored = false;
    bool is_ordered = false;
    FOR_ACCESSES (output, from)
        is_stored |= output->role == ROLE_OUTPUT && is_read_outside(output->tensor, into);
    FOR_ACCESSES (output, into)
        is_ordered |= output->role == ROLE_OUTPUT && !access_has_all_loops(output) &&
                      output->tensor->element->kind == TYPE_FLOAT;
    return is_stored && is_ordered;
}

// A compiler that tiles a reduction would have to hold all of a result that spans the reduced
// loops. IREE refuses such an op.
static bool would_store_beside_reduction(const GraphNode *from, const GraphNode *into) {
    bool is_stored = false;
    FOR_ACCESSES (output, from)
        is_stored |= output->role == ROLE_OUTPUT && access_has_all_loops(output) &&
                     is_read_outside(output->tensor, into);
    FOR_ACCESSES (output, into)
        is_stored |= output->role == ROLE_OUTPUT && access_has_all_loops(output);
    return is_stored && (node_is_reduction(from) || node_is_reduction(into));
}

// The next compiler does work on constants once, ahead of time, unless its results take more memory
// than the constants do, as those of dequantising do.
static bool can_be_done_ahead(const GraphNode *node) {
    uint32_t read = 0;
    uint32_t written = 0;
    FOR_ACCESSES (access, node) {
        if (access->role == ROLE_OUTPUT)
            written += element_bytes(access);
        else if (access->role == ROLE_INPUT && access_has_all_loops(access))
            read += element_bytes(access);
    }
    return node->is_constant && node->first_member && (written <= read || node->pins.count);
}

bool is_better_apart(const Graph *graph, const GraphNode *from, const GraphNode *into) {
    if (graph->planner->strategy.aim == AIM_FEWEST_RESHAPES)
        return would_slow_long_body(from, into);
    return from->is_in_softmax || into->is_in_softmax || would_store_beside_reduction(from, into) ||
           (from->is_constant != into->is_constant &&
            (can_be_done_ahead(from) || can_be_done_ahead(into)));
}

static bool is_cheap(const Op *op) {
    switch (op->kind) {
    case OP_ARITH_EXTF:
    case OP_ARITH_EXTSI:
    case OP_ARITH_EXTUI:
    case OP_ARITH_SITOFP:
    case OP_ARITH_UITOFP:
    case OP_ARITH_BITCAST:
    case OP_ARITH_ADDF:
    case OP_ARITH_SUBF:
    case OP_ARITH_MULF:
    case OP_ARITH_NEGF:
    case OP_ARITH_ADDI:
    case OP_ARITH_SUBI:
    case OP_LINALG_YIELD:
        return true;
    default:
        return false;
    }
}

static bool can_copy_kernel(const GraphNode *node, const Access *output) {
    FOR_ACCESSES (access, node)
        if (access->role == ROLE_INDEX)
            return false;
    return node->first_member && node->first_member == node->last_member &&
           node->first_member->op->result_count == 1 &&
           term_resolve(output->term) == node->first_member->results && !node->is_in_softmax &&
           !output->init && !output->tensor->storage && !node->pins.count;
}

static bool can_take_copy(const Access *reader) {
    return reader->role == ROLE_INPUT && reader->node->kind == NODE_KERNEL &&
           !reader->node->is_in_softmax;
}

static bool has_cheap_body(const GraphNode *node) {
    if (node->op_count > costs.cheap_body)
        return false;
    const Op *owner = node->first_member->op;
    if (!owner->region_count)
        return is_cheap(owner);
    FOR_OPS (op, op_body(owner))
        if (!is_cheap(op))
            return false;
    return true;
}

// Whether the tensor would not be stored if its one reader were.
static bool would_be_fused(const Access *input) {
    const Access *writer = input->tensor->writer;
    return writer && writer->node->kind == NODE_KERNEL && access_has_all_loops(writer) &&
           !input->newer && !input->older;
}

// The loop that a compiler will put innermost.
static uint32_t inner_loop_of(const GraphNode *node) {
    FOR_ACCESSES (output, node)
        if (output->role == ROLE_OUTPUT && access_has_all_loops(output))
            return innermost_loop(output);
    return node->nest.order.loops[node->nest.order.count - 1];
}

bool is_better_hoisted(const Graph *graph, const GraphNode *node, const Access *output) {
    if (graph->planner->strategy.aim != AIM_NEXT_COMPILER || !can_copy_kernel(node, output) ||
        node->is_constant || node->op_count > costs.long_body)
        return false;
    uint32_t readers = 0;
    FOR_READERS (reader, output->tensor) {
        const GraphNode *user = reader->node;
        if (++readers > costs.most_repeats || !can_take_copy(reader) ||
            access_has_all_loops(reader))
            return false;
        uint32_t inner = inner_loop_of(user);
        if (has_dim(axes_set(&reader->axes), inner) ||
            size_estimate(nest_loop(&user->nest, inner)->extent) < costs.long_loop)
            return false;
    }
    return true;
}

bool is_better_repeated(const GraphNode *node, const Access *output) {
    if (!can_copy_kernel(node, output) || !has_cheap_body(node))
        return false;
    uint32_t readers = 0; // One that reads each element twice counts for two.
    FOR_READERS (reader, output->tensor) {
        const Nest *nest = &reader->node->nest;
        if (!can_take_copy(reader))
            return false;
        Axes unused = axes_without(&nest->order, axes_set(&reader->axes));
        double times = estimate_count(nest, &unused);
        if (times > costs.most_rereads || (readers += (uint32_t)times) > costs.most_repeats)
            return false;
    }
    uint32_t work = node->op_count * costs.bytes_per_op;
    uint32_t stored = work + (1 + readers) * element_bytes(output);
    uint32_t repeated = readers * work;
    FOR_ACCESSES (input, node) {
        if (input->role != ROLE_INPUT || !access_has_all_loops(input))
            continue;
        stored += would_be_fused(input) ? 0 : element_bytes(input);
        repeated += (readers + would_be_fused(input)) * element_bytes(input);
    }
    return repeated < stored;
}
