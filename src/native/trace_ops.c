// Recording the ops that are not structured, but have kernels of their own.
#include "dialect/tensor.h"
#include "eval/access.h"
#include "eval/packing.h"
#include "native/lower.h"

// Up to this size, filling all of a pad is quicker than filling its borders one by one.
enum { SMALL_PAD = 1 << 13 };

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

// An unpacked value that is long enough for all its tiles.
static View whole_tiles(Machine *m, const Packing *packing, const View *packed) {
    int64_t sizes[MAX_RANK];
    for (uint32_t d = 0; d < packing->rank; d++)
        sizes[packing->outer_dims[d]] = packed->sizes[d] * packing->tiles[packing->outer_dims[d]];
    return view_new(m->heap, packed->buffer->element, sizes, packing->rank);
}

// The same elements in the dims of the packed value.
static View as_packed(const View *whole, const Packing *packing, const View *packed) {
    View view = view_dense(whole->buffer, whole->offset, packed->sizes, packed->rank);
    for (uint32_t d = 0; d < packing->rank; d++) {
        int64_t outer = packing->outer_dims[d];
        view.strides[d] = packed->sizes[d] > 1 ? whole->strides[outer] * packing->tiles[outer] : 0;
    }
    for (uint32_t i = 0; i < packing->inner_dims->count; i++)
        view.strides[packing->rank + i] = whole->strides[packing->inner_dims->integers[i]];
    return view;
}

static View leading_box(const View *whole, const View *shape) {
    View box = *whole;
    memcpy(box.sizes, shape->sizes, shape->rank * sizeof *box.sizes);
    return box;
}

void trace_pack(Machine *m, const Op *op) {
    View source = *view_operand(m, op, 0);
    View packed = open_destination(m, op, 1);
    Span padding = op_operand_group(op, 2);
    Packing packing = read_packing(m, op, &source, &packed, padding.first + padding.count);
    if (padding.count) {
        View whole = whole_tiles(m, &packing, &packed);
        View inside = leading_box(&whole, &source);
        View filling = view_splat(m->heap, whole.buffer->element,
                                  element_operand(m, op, padding.first), whole.sizes, whole.rank);
        view_copy(&whole, &filling);
        view_copy(&inside, &source);
        source = whole;
    }
    require_whole_tiles(m, &packing, &source);
    View tiles = as_packed(&source, &packing, &packed);
    view_copy(&packed, &tiles);
    close_destination(m, op, &packed);
}

void trace_unpack(Machine *m, const Op *op) {
    const View *packed = view_operand(m, op, 0);
    const View *shape = view_operand(m, op, 1);
    Packing packing = read_packing(m, op, shape, packed, 2);
    View whole = whole_tiles(m, &packing, packed);
    View tiles = as_packed(&whole, &packing, packed);
    View result = leading_box(&whole, shape);
    view_copy(&tiles, packed);
    set_result(m, op, &result);
}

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
