// The ops that become nests of loops.
#include "dialect/tensor.h"
#include "eval/access.h"
#include "ir/affine.h"
#include "native/lower.h"

#include <stdlib.h>

// Up to this size, filling all of a pad is quicker than filling its borders one by one.
enum { SMALL_PAD = 1 << 13 };

// Structured ops

typedef struct {
    Machine *m;
    const Op *op;
    LinalgView linalg;
    View *operands;
    int64_t extents[MAX_RANK];
    DimSet loops;   // Those with an extent past 1.
    DimSet reduced; // Those that some init ignores.
} Structured;

static bool is_tensor(const Structured *s, uint32_t operand) {
    return type_is_tensor(op_operand(s->op, operand)->type);
}

// Whether no two elements of a view can share an address: each dim steps over all shorter steps.
static bool has_distinct_elements(const View *view) {
    for (uint32_t d = 0; d < view->rank; d++) {
        int64_t reach = 0;
        for (uint32_t e = 0; e < view->rank && view->sizes[d] > 1; e++)
            if (e != d && view->sizes[e] > 1 && llabs(view->strides[e]) <= llabs(view->strides[d]))
                reach += llabs(view->strides[e]) * (view->sizes[e] - 1);
        if (view->sizes[d] > 1 && reach >= llabs(view->strides[d]))
            return false;
    }
    return true;
}

// The loops that run over an init, if they visit each of its elements and nothing else.
static bool find_init_loops(const Structured *s, uint32_t init, DimSet *loops) {
    const Attr *map = s->linalg.maps[init];
    *loops = 0;
    for (uint32_t d = 0; d < map->count; d++) {
        const AffineExpr *index = map->results[d];
        if (index->kind == AFFINE_DIM && !has_dim(*loops, index->value))
            *loops |= dim_bit(index->value) & s->loops;
        else if (index->kind != AFFINE_CONSTANT || index->value || s->operands[init].sizes[d] != 1)
            return false;
    }
    return is_tensor(s, init) || has_distinct_elements(&s->operands[init]);
}

// In a nest, each init is either reduced over the same loops or has a new tensor element for each
// point.
static bool find_reduced_loops(Structured *s) {
    bool updates_each_point = false;
    for (uint32_t i = s->linalg.input_count; i < s->op->operand_count; i++) {
        DimSet loops;
        if (!find_init_loops(s, i, &loops))
            return false;
        DimSet ignored = s->loops & ~loops;
        if (ignored && s->reduced && ignored != s->reduced)
            return false;
        s->reduced |= ignored;
        updates_each_point |= !ignored && !is_tensor(s, i);
    }
    return !(s->reduced && updates_each_point);
}

static void operand_indices(const Structured *s, Body *body, uint32_t operand, NodeId *indices) {
    const Attr *map = s->linalg.maps[operand];
    for (uint32_t d = 0; d < map->count; d++)
        indices[d] = body_affine(body, map, map->results[d], body->indices);
}

static NodeId load_operand(const Structured *s, Body *body, uint32_t operand) {
    NodeId indices[MAX_RANK];
    operand_indices(s, body, operand, indices);
    return body_load(body, &s->operands[operand], indices);
}

static void store_operand(const Structured *s, Body *body, uint32_t operand, NodeId value) {
    NodeId indices[MAX_RANK];
    operand_indices(s, body, operand, indices);
    body_store(body, &s->operands[operand], indices, value);
}

// Whether a point may read or write what another writes. Only a carry may start from a reduced
// element: any other load of it would have to see the updates.
static bool has_hazard(const Kernel *kernel) {
    FOR_EACH (store, kernel->nodes) {
        if (store->kind != NODE_STORE)
            continue;
        uint32_t readers = 0;
        FOR_EACH (node, kernel->nodes) {
            if (node == store || node->storage != store->storage)
                continue;
            if (!is_plain_access(node, NODE_LOAD) || !linear_equal(&node->linear, &store->linear))
                return true;
            readers++;
        }
        if (readers > 1 && reduced_loops(kernel))
            return true;
    }
    return false;
}

// How far a step in one dim of an init moves an access.
static int64_t stride_along(const Structured *s, const Body *body, uint32_t init, uint32_t dim,
                            const Node *access) {
    if (s->operands[init].sizes[dim] == 1)
        return 0;
    NodeId index = body->indices[s->linalg.maps[init]->results[dim]->value];
    return access->linear.strides[nth_dim(body_node(body, index)->loops, 0)];
}

// A result that is a constant or some tensor's elements, as of a fill or a transpose, is a view.
static bool view_result(const Structured *s, const Body *body, uint32_t init, const Node *value) {
    View *result = &s->operands[init];
    if (value->kind == NODE_CONSTANT) {
        *result = view_splat(s->m->heap, value->type, (Element){{value->bits, 0}, 0}, result->sizes,
                             result->rank);
        return true;
    }
    bool reads_tensor = false;
    for (uint32_t i = 0; i < s->linalg.input_count && is_plain_access(value, NODE_LOAD); i++)
        reads_tensor |= s->operands[i].buffer == value->storage->buffer &&
                        !type_is_memref(op_operand(s->op, i)->type);
    if (!reads_tensor)
        return false;
    result->buffer = value->storage->buffer;
    result->offset = value->linear.offset;
    for (uint32_t d = 0; d < result->rank; d++)
        result->strides[d] = stride_along(s, body, init, d, value);
    return true;
}

// An elementwise result lies in memory as the first full-size input does, so that the kernel need
// not transpose. Often a later transpose then cancels the one that the input came through.
static View new_result_like_input(const Structured *s, const Body *body, uint32_t init) {
    const View *shape = &s->operands[init];
    View result = view_new(s->m->heap, shape->buffer->element, shape->sizes, shape->rank);
    const Node *input = NULL;
    FOR_EACH (node, body->kernel->nodes)
        if (!input && is_plain_access(node, NODE_LOAD) &&
            count_dims(node->loops) == count_dims(s->loops))
            input = node;
    for (uint32_t d = 0; d < result.rank && input && !s->reduced; d++) {
        int64_t own = llabs(stride_along(s, body, init, d, input));
        result.strides[d] = 1;
        for (uint32_t e = 0; e < result.rank; e++) {
            int64_t other = llabs(stride_along(s, body, init, e, input));
            result.strides[d] *= other < own || (other == own && e > d) ? result.sizes[e] : 1;
        }
    }
    return result;
}

static void write_init(const Structured *s, Body *body, uint32_t init, NodeId value) {
    View *result = &s->operands[init];
    if (is_tensor(s, init)) {
        if (view_result(s, body, init, body_node(body, value)))
            return;
        *result = new_result_like_input(s, body, init);
    }
    store_operand(s, body, init, value);
}

// Returns false if the points depend on each other. A tensor init is only read, never updated.
static bool record_nest(const Structured *s) {
    const Block *block = s->linalg.body;
    Body body = body_start(tracer_of(s->m), s->extents, s->linalg.loop_count, s->reduced);
    for (uint32_t i = 0; i < s->op->operand_count; i++) {
        NodeId value = load_operand(s, &body, i);
        DimSet loops;
        if (i >= s->linalg.input_count && find_init_loops(s, i, &loops) && loops != s->loops)
            value = body_add(&body, NODE_CARRY, block->args[i].type, 1, &value);
        bind_node(&body, &block->args[i], value);
    }
    const Op *yield = lower_block(&body, block);
    for (uint32_t i = s->linalg.input_count; i < s->op->operand_count; i++) {
        NodeId old = node_of_value(&body, &block->args[i]);
        NodeId value = node_of_value(&body, op_operand(yield, i - s->linalg.input_count));
        bool is_reduced = body_node(&body, old)->kind == NODE_CARRY;
        write_init(s, &body, i, is_reduced ? body_reduce(&body, old, value) : value);
    }
    if (has_hazard(body.kernel))
        return false;
    record_kernel(body.tracer, body.kernel);
    return true;
}

// Opens a loop for each extent in a kernel without loops, as its indices.
static Body start_in_order(Machine *m, const int64_t *extents, uint32_t count) {
    Body body = body_start(tracer_of(m), NULL, 0, 0);
    for (uint32_t l = 0; l < count; l++) {
        NodeId bounds[] = {body_index(&body, 0), body_index(&body, extents[l]),
                           body_index(&body, 1)};
        body.indices[l] = body_add(&body, NODE_FOR, type_index(m->ctx), LENGTH_OF(bounds), bounds);
    }
    return body;
}

static void finish_in_order(Body *body, uint32_t count) {
    for (uint32_t l = 0; l < count; l++)
        body_add(body, NODE_END, NULL, 0, NULL);
    record_kernel(body->tracer, body->kernel);
}

// The definition, point by point, which serves any maps and any overlap.
static void record_points(const Structured *s) {
    const Block *block = s->linalg.body;
    for (uint32_t i = s->linalg.input_count; i < s->op->operand_count; i++)
        if (is_tensor(s, i))
            s->operands[i] = copy_of(s->m, view_operand(s->m, s->op, i));
    Body body = start_in_order(s->m, s->extents, s->linalg.loop_count);
    for (uint32_t i = 0; i < s->op->operand_count; i++)
        bind_node(&body, &block->args[i], load_operand(s, &body, i));
    const Op *yield = lower_block(&body, block);
    for (uint32_t i = yield->operand_count; i-- > 0;)
        store_operand(s, &body, s->linalg.input_count + i,
                      node_of_value(&body, op_operand(yield, i)));
    finish_in_order(&body, s->linalg.loop_count);
}

void trace_structured(Machine *m, const Op *op) {
    size_t size = op->operand_count * sizeof(View);
    Structured s = {m, op, linalg_view(m->ctx, op), .operands = heap_alloc(m->heap, size)};
    for (uint32_t i = 0; i < op->operand_count; i++)
        s.operands[i] = boxed_value(m, op_operand(op, i));
    find_extents(m, &s.linalg, s.operands, s.extents);
    for (uint32_t l = 0; l < s.linalg.loop_count; l++)
        s.loops |= s.extents[l] > 1 ? dim_bit(l) : 0;
    if (count_elements(s.extents, s.linalg.loop_count) &&
        (needs_order(s.linalg.body) || !find_reduced_loops(&s) || !record_nest(&s)))
        record_points(&s);
    const Value *result = op->results;
    for (uint32_t i = s.linalg.input_count; i < op->operand_count; i++)
        if (is_tensor(&s, i))
            bind_view(m, result++, &s.operands[i]);
    heap_free(m->heap, s.operands, size);
}

// Other nests

void trace_elementwise(Machine *m, const Op *op, const Operation *operation) {
    const View *shape = view_operand(m, op, op->operand_count - 1);
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (view_operand(m, op, i))
            require_same_sizes(m, shape, view_operand(m, op, i), "another operand");
    View result = view_new(m->heap, operation->result_type, shape->sizes, shape->rank);
    if (view_count(shape)) {
        Body body = body_start(tracer_of(m), shape->sizes, shape->rank, 0);
        NodeId operands[MAX_NODE_OPERANDS];
        for (uint32_t i = 0; i < op->operand_count; i++) {
            const View *view = view_operand(m, op, i);
            operands[i] = view ? body_load(&body, view, body.indices)
                               : node_of_value(&body, op_operand(op, i));
        }
        body_store(&body, &result, body.indices, body_operate(&body, operation, operands));
        record_kernel(body.tracer, body.kernel);
    }
    set_result(m, op, &result);
}

// Fills a box of `whole`, from `origin` on, with what the op's body yields for each index.
static void generate_box(Machine *m, const Op *op, const View *whole, const int64_t *origin,
                         const int64_t *sizes) {
    const Block *block = op_body(op);
    if (!count_elements(sizes, whole->rank))
        return;
    bool is_ordered = needs_order(block);
    Body body = is_ordered ? start_in_order(m, sizes, whole->rank)
                           : body_start(tracer_of(m), sizes, whole->rank, 0);
    NodeId indices[MAX_RANK];
    for (uint32_t d = 0; d < whole->rank; d++) {
        NodeId first = body_index(&body, origin[d]);
        indices[d] = body_binary(&body, OP_ARITH_ADDI, body.indices[d], first);
        bind_node(&body, &block->args[d], indices[d]);
    }
    NodeId value = node_of_value(&body, op_operand(lower_block(&body, block), 0));
    body_store(&body, whole, indices, value);
    finish_in_order(&body, is_ordered ? whole->rank : 0);
}

static View new_result(Machine *m, const Op *op, const int64_t *sizes) {
    const Type *type = op_result(op, 0)->type;
    require_sizes(m, sizes, type->rank);
    return view_new(m->heap, storable_element(m, type), sizes, type->rank);
}

void trace_generate(Machine *m, const Op *op) {
    int64_t sizes[MAX_RANK];
    result_sizes(m, op, 0, sizes);
    View result = new_result(m, op, sizes);
    generate_box(m, op, &result, (int64_t[MAX_RANK]){0}, sizes);
    set_result(m, op, &result);
}

// The border is two slabs for each dim, each within the source's extent in the dims before it.
static void generate_border(Machine *m, const Op *op, const View *result, const View *source,
                            const int64_t *low) {
    int64_t origin[MAX_RANK] = {0};
    int64_t sizes[MAX_RANK];
    memcpy(sizes, result->sizes, sizeof sizes);
    for (uint32_t d = 0; d < result->rank; d++) {
        sizes[d] = low[d];
        generate_box(m, op, result, origin, sizes);
        origin[d] = low[d] + source->sizes[d];
        sizes[d] = result->sizes[d] - origin[d];
        generate_box(m, op, result, origin, sizes);
        origin[d] = low[d];
        sizes[d] = source->sizes[d];
    }
}

void trace_pad(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    int64_t low[MAX_RANK];
    int64_t sizes[MAX_RANK];
    padded_sizes(m, op, low, sizes);
    View result = new_result(m, op, sizes);
    uint32_t last = source->rank - 1;
    bool cuts_rows = source->rank && sizes[last] != source->sizes[last];
    if (pad_uniform_value(op) && (cuts_rows || view_count(&result) <= SMALL_PAD))
        generate_box(m, op, &result, (int64_t[MAX_RANK]){0}, sizes);
    else
        generate_border(m, op, &result, source, low);
    View inside = result;
    for (uint32_t d = 0; d < source->rank; d++)
        view_narrow(&inside, d, low[d], source->sizes[d], 1);
    view_copy(&inside, source);
    set_result(m, op, &result);
}

// Memory for one element of each line along `dim`, which every index in that dim reaches.
static View line_values(Machine *m, const View *like, uint32_t dim) {
    View lines = *like;
    lines.sizes[dim] = 1;
    lines = view_new(m->heap, like->buffer->element, lines.sizes, lines.rank);
    lines.sizes[dim] = like->sizes[dim];
    lines.strides[dim] = 0;
    return lines;
}

static void reduce_lines(Body *body, OpKind combiner, NodeId initial, NodeId value,
                         const View *lines) {
    const Type *type = lines->buffer->element;
    if (reduced_loops(body->kernel)) {
        NodeId carry = body_add(body, NODE_CARRY, type, 1, &initial);
        value = body_reduce(body, carry, body_binary(body, combiner, carry, value));
    }
    body_store(body, lines, body->indices, value);
    record_kernel(body->tracer, body->kernel);
}

static void record_softmax(Machine *m, const View *input, const View *output, uint32_t dim) {
    View greatest = line_values(m, input, dim);
    View sums = line_values(m, input, dim);
    View powers = view_new(m->heap, input->buffer->element, input->sizes, input->rank);
    View first = *input;
    first.strides[dim] = 0;

    Body body = body_start(tracer_of(m), input->sizes, input->rank, dim_bit(dim));
    NodeId value = body_load(&body, input, body.indices);
    reduce_lines(&body, OP_ARITH_MAXNUMF, body_load(&body, &first, body.indices), value, &greatest);

    body = body_start(tracer_of(m), input->sizes, input->rank, dim_bit(dim));
    value = body_load(&body, input, body.indices);
    value = body_binary(&body, OP_ARITH_SUBF, value, body_load(&body, &greatest, body.indices));
    value = body_unary(&body, OP_MATH_EXP, value);
    body_store(&body, &powers, body.indices, value);
    reduce_lines(&body, OP_ARITH_ADDF, body_element(&body, powers.buffer->element, (Element){0}),
                 value, &sums);

    body = body_start(tracer_of(m), input->sizes, input->rank, 0);
    value = body_load(&body, &powers, body.indices);
    value = body_binary(&body, OP_ARITH_DIVF, value, body_load(&body, &sums, body.indices));
    body_store(&body, output, body.indices, value);
    record_kernel(body.tracer, body.kernel);
}

void trace_softmax(Machine *m, const Op *op) {
    const View *input = view_operand(m, op, 0);
    View output = open_destination(m, op, 1);
    require_same_sizes(m, input, &output, "its output");
    if (input->buffer->element->kind != TYPE_FLOAT ||
        output.buffer->element != input->buffer->element)
        UNSUPPORTED(m, "its input and output are not floats of one type");
    if (view_count(input))
        record_softmax(m, input, &output, (uint32_t)op_attr(op, STR("dimension"))->integer);
    close_destination(m, op, &output);
}

// Scalar code

static void store_result(Body *body, const Value *result) {
    const Type *type = result->type;
    const NodeId *nodes = nodes_of(body, result);
    if (type->kind != TYPE_VECTOR) {
        View view = new_pending_view(body->tracer, type);
        body_store(body, &view, NULL, *nodes);
        bind_element(body->m, result, pending_element(view.buffer));
        return;
    }
    View view = new_static_view(body->m, type);
    for (uint32_t i = 0; i < node_count(type); i++)
        body_store(body, &view, (NodeId[]){body_index(body, i)}, nodes[i]);
    bind_view(body->m, result, &view);
}

void trace_in_order(Machine *m, const Op *op) {
    Body body = start_in_order(m, NULL, 0);
    lower_op(&body, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        store_result(&body, op_result(op, i));
    finish_in_order(&body, 0);
}
