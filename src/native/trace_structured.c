// Recording the ops that have a LinalgView.
#include "eval/access.h"
#include "eval/layout.h"
#include "ir/affine.h"
#include "native/lower.h"

#include <stdlib.h>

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

// A window that does not fit its image is a fault of sizes, which need not wait for a kernel.
static void require_bounds(const Structured *s, uint32_t operand) {
    const Attr *map = s->linalg.maps[operand];
    for (uint32_t d = 0; d < map->count; d++) {
        LinearForm form;
        if (map->results[d]->kind == AFFINE_DIM ||
            !linear_form(map->results[d], map->dim_count, &form))
            continue;
        View index = view_dense(NULL, form.constant, s->extents, map->dim_count);
        memcpy(index.strides, form.coefficients, index.rank * sizeof *index.strides);
        int64_t ends[2];
        if (view_span(&index, &ends[0], &ends[1]))
            for (size_t i = 0; i < LENGTH_OF(ends); i++)
                require_index(s->m, ends[i], &s->operands[operand], d);
    }
}

void trace_structured(Machine *m, const Op *op) {
    size_t size = op->operand_count * sizeof(View);
    Structured s = {m, op, linalg_view(m->ctx, op), .operands = heap_alloc(m->heap, size)};
    for (uint32_t i = 0; i < op->operand_count; i++)
        s.operands[i] = boxed_value(m, op_operand(op, i));
    find_extents(m, &s.linalg, s.operands, s.extents);
    for (uint32_t l = 0; l < s.linalg.loop_count; l++)
        s.loops |= s.extents[l] > 1 ? dim_bit(l) : 0;
    bool has_points = count_elements(s.extents, s.linalg.loop_count);
    for (uint32_t i = 0; i < op->operand_count && has_points; i++)
        require_bounds(&s, i);
    if (has_points && (needs_order(s.linalg.body) || !find_reduced_loops(&s) || !record_nest(&s)))
        record_points(&s);
    const Value *result = op->results;
    for (uint32_t i = s.linalg.input_count; i < op->operand_count; i++)
        if (is_tensor(&s, i))
            bind_view(m, result++, &s.operands[i]);
    heap_free(m->heap, s.operands, size);
}
