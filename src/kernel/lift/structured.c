// The ops that have a LinalgView.
#include "dialect/linalg/linalg.h"
#include "ir/affine.h"
#include "kernel/lift/lower.h"

#include <stdlib.h>

typedef struct {
    Lifter *l;
    const Op *op;
    LinalgView linalg;
    Strided *operands;
    Size extents[MAX_RANK];
    DimSet loops;   // Those whose extent may be other than 1.
    DimSet reduced; // Those that some init ignores.
} Structured;

static bool is_tensor(const Structured *s, uint32_t operand) {
    return type_is_tensor(op_operand(s->op, operand)->type);
}

// The loops that run over an init, if they visit each of its elements and nothing else.
static bool find_init_loops(const Structured *s, uint32_t init, DimSet *loops) {
    const Attr *map = s->linalg.maps[init];
    *loops = 0;
    for (uint32_t d = 0; d < map->count; d++) {
        const AffineExpr *index = map->results[d];
        if (index->kind == AFFINE_DIM && !has_dim(*loops, index->value))
            *loops |= dim_bit(index->value) & s->loops;
        else if (index->kind != AFFINE_CONSTANT || index->value ||
                 !size_is(s->operands[init].sizes[d], 1))
            return false;
    }
    return is_tensor(s, init) || !s->operands[init].may_repeat;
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
            if (node == store || !node->storage ||
                !storages_may_overlap(node->storage, store->storage))
                continue;
            if (node->storage != store->storage || !is_plain_access(node, NODE_LOAD) ||
                !linear_equal(&node->linear, &store->linear))
                return true;
            readers++;
        }
        if (readers > 1 && reduced_loops(kernel))
            return true;
    }
    return false;
}

// How far a step in one dim of an init moves an access.
static Size stride_along(const Structured *s, const Body *body, uint32_t init, uint32_t dim,
                         const Node *access) {
    if (size_is(s->operands[init].sizes[dim], 1))
        return size_constant(0);
    NodeId index = body->indices[s->linalg.maps[init]->results[dim]->value];
    return access->linear.strides[nth_dim(body_node(body, index)->loops, 0)];
}

// A result that is one value or some tensor's elements, as of a fill or a transpose, is a view.
static bool view_result(const Structured *s, Body *body, uint32_t init, NodeId id) {
    const Node *value = body_node(body, id);
    Strided *result = &s->operands[init];
    if (value->kind == NODE_CONSTANT || (value->kind == NODE_INDEX && !value->loops)) {
        Lifted scalar = keep_scalar(body, id);
        *result =
            strided_splat(s->l, &scalar, result->storage->element, result->sizes, result->rank);
        return true;
    }
    if (!is_plain_access(value, NODE_LOAD) || value->storage->is_memory)
        return false;
    result->storage = value->storage;
    result->offset = value->linear.offset;
    result->may_repeat = true;
    for (uint32_t d = 0; d < result->rank; d++)
        result->strides[d] = stride_along(s, body, init, d, value);
    return true;
}

// An elementwise result lies in memory as the first full-size input does, so that the kernel need
// not transpose. Often a later transpose then cancels the one that the input came through.
static Strided new_result_like_input(const Structured *s, const Body *body, uint32_t init) {
    const Strided *shape = &s->operands[init];
    Strided result = strided_new(s->l, shape->storage->element, shape->sizes, shape->rank);
    const Node *input = NULL;
    FOR_EACH (node, body->kernel->nodes)
        if (!input && is_plain_access(node, NODE_LOAD) &&
            count_dims(node->loops) == count_dims(s->loops))
            input = node;
    if (!input || s->reduced)
        return result;
    int64_t steps[MAX_RANK];
    for (uint32_t d = 0; d < result.rank; d++)
        steps[d] = llabs(formula_typical(s->l->f, stride_along(s, body, init, d, input)));
    for (uint32_t d = 0; d < result.rank; d++) {
        result.strides[d] = size_constant(1);
        for (uint32_t e = 0; e < result.rank; e++)
            if (steps[e] < steps[d] || (steps[e] == steps[d] && e > d))
                result.strides[d] = formula_multiply(s->l->f, result.strides[d], result.sizes[e]);
    }
    return result;
}

static void write_init(const Structured *s, Body *body, uint32_t init, NodeId value) {
    Strided *result = &s->operands[init];
    if (is_tensor(s, init)) {
        if (view_result(s, body, init, value))
            return;
        *result = new_result_like_input(s, body, init);
    }
    store_operand(s, body, init, value);
}

// Returns false if the points depend on each other. A tensor init is only read, never updated.
static bool record_nest(const Structured *s) {
    const Block *block = s->linalg.body;
    Body body = body_start(s->l, s->extents, s->linalg.loop_count, s->reduced);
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
    record_kernel(s->l, body.kernel);
    return true;
}

// The definition, point by point, which serves any maps and any overlap.
static void record_points(const Structured *s) {
    const Block *block = s->linalg.body;
    for (uint32_t i = s->linalg.input_count; i < s->op->operand_count; i++)
        if (is_tensor(s, i)) {
            Strided init = strided_operand(s->l, s->op, i);
            s->operands[i] = strided_clone(s->l, &init);
            s->operands[i].storage->holding->elements = NULL;
        }
    Body body = start_in_order(s->l, s->extents, s->linalg.loop_count);
    for (uint32_t i = 0; i < s->op->operand_count; i++)
        bind_node(&body, &block->args[i], load_operand(s, &body, i));
    const Op *yield = lower_block(&body, block);
    for (uint32_t i = yield->operand_count; i-- > 0;)
        store_operand(s, &body, s->linalg.input_count + i,
                      node_of_value(&body, op_operand(yield, i)));
    finish_in_order(&body, s->linalg.loop_count);
}

// Every dim that a loop indexes alone has that loop's extent.
static void find_extents(Structured *s) {
    Lifter *l = s->l;
    uint32_t givers[MAX_RANK] = {0};
    DimSet seen = 0;
    for (uint32_t i = 0; i < s->op->operand_count; i++) {
        const Attr *map = s->linalg.maps[i];
        if (map->symbol_count || map->count != s->operands[i].rank)
            CANNOT_COMPILE(l, "%s", "its maps have symbols, or its elements are vectors");
        for (uint32_t d = 0; d < map->count; d++) {
            uint32_t loop = (uint32_t)map->results[d]->value;
            Size size = s->operands[i].sizes[d];
            if (map->results[d]->kind != AFFINE_DIM)
                continue;
            if (has_dim(seen, loop)) {
                REQUIRE_SIZE(l, MUST_EQUAL, size, s->extents[loop],
                             "has loop d%u run to %s in operand %u, but to %s in operand %u", loop,
                             NUMBER(l, s->extents[loop]), givers[loop], NUMBER(l, size), i);
                continue;
            }
            s->extents[loop] = size;
            givers[loop] = i;
            seen |= dim_bit(loop);
        }
    }
    for (uint32_t loop = 0; loop < s->linalg.loop_count; loop++) {
        s->extents[loop] = formula_normal(l->f, s->extents[loop]);
        s->loops |= size_is(s->extents[loop], 1) ? 0 : dim_bit(loop);
    }
    // The algebra cannot make all equal sizes look the same.
    for (uint32_t i = 0; i < s->op->operand_count; i++)
        for (uint32_t d = 0; d < s->operands[i].rank; d++)
            if (s->linalg.maps[i]->results[d]->kind == AFFINE_DIM)
                s->operands[i].sizes[d] = s->extents[s->linalg.maps[i]->results[d]->value];
}

void lift_structured(Lifter *l, const Op *op) {
    ArenaMark mark = arena_mark(&l->ctx->scratch);
    Structured s = {l, op, linalg_view(l->ctx, op),
                    .operands = arena_alloc(&l->ctx->scratch, op->operand_count * sizeof(Strided))};
    for (uint32_t i = 0; i < op->operand_count; i++)
        s.operands[i] = strided_operand(l, op, i);
    find_extents(&s);
    bool is_empty = size_is(formula_any_zero(l->f, s.extents, s.linalg.loop_count), 1);
    if (!is_empty && (needs_order(s.linalg.body) || !find_reduced_loops(&s) || !record_nest(&s)))
        record_points(&s);
    // Binding one result may end the segment, which the others must outlast.
    Lifted *held = ARENA_NEW(l->arena, Lifted, op->result_count);
    uint32_t count = 0;
    for (uint32_t i = s.linalg.input_count; i < op->operand_count; i++)
        if (is_tensor(&s, i))
            held[count++] = hold(lifted_of_view(l, &s.operands[i]));
    for (uint32_t i = 0; i < count; i++) {
        Strided result = view_of_lifted(l, &held[i], op_result_type(op, i));
        bind_strided(l, op_result(op, i), &result);
        release(l, &held[i]);
    }
    arena_release(&l->ctx->scratch, mark);
}
