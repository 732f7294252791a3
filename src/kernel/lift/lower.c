#include "kernel/lift/lower.h"

#include "dialect/affine/affine.h"
#include "dialect/arith/arith.h"
#include "dialect/linalg/linalg.h"
#include "dialect/scalar/scalar.h"
#include "dialect/scf/scf.h"
#include "dialect/vector/vector.h"
#include "ir/affine.h"
#include "ir/describe.h"
#include "kernel/lift/memory.h"

enum { MAX_VECTOR_NODES = 64 };

typedef struct {
    const Value *value;
    NodeId nodes[];
} Binding;

typedef void LowerOp(Body *body, const Op *op);

// Values

static bool is_short_vector(const Type *type) {
    return type->kind == TYPE_VECTOR && type->rank == 1 && !type->scalable &&
           type->shape[0] <= MAX_VECTOR_NODES;
}

uint32_t node_count(const Type *type) {
    return type->kind == TYPE_VECTOR ? (uint32_t)type->shape[0] : 1;
}

// Room for the nodes of a value that has none yet.
static NodeId *bind_nodes(Body *body, const Value *value) {
    Arena *arena = body->kernel->arena;
    Binding *binding =
        arena_alloc(arena, sizeof(Binding) + node_count(value->type) * sizeof(NodeId));
    binding->value = value;
    hash_set_add(arena, &body->bindings, hash_pointer(0, value), binding);
    return binding->nodes;
}

void bind_node(Body *body, const Value *value, NodeId node) {
    *bind_nodes(body, value) = node;
}

static bool is_binding_of(const void *binding, const void *value) {
    return ((const Binding *)binding)->value == value;
}

// A value from outside gets new nodes at each use, since earlier ones may be in a closed loop.
const NodeId *nodes_of(Body *body, const Value *value) {
    const Binding *binding =
        hash_set_find(&body->bindings, hash_pointer(0, value), is_binding_of, value);
    if (binding)
        return binding->nodes;
    const Lifted *lifted = lifted_value(body->l, value);
    NodeId *nodes = ARENA_NEW(body->kernel->arena, NodeId, node_count(value->type));
    if (value->type->kind != TYPE_VECTOR) {
        *nodes = body_scalar(body, value->type, lifted);
        return nodes;
    }
    Strided view = view_of_lifted(body->l, lifted, value->type);
    for (uint32_t i = 0; i < node_count(value->type); i++)
        nodes[i] = body_load(body, &view, (NodeId[]){body_index(body, i)});
    return nodes;
}

NodeId *operand_nodes(Body *body, const Op *op, uint32_t first, uint32_t count) {
    NodeId *nodes = ARENA_NEW(body->kernel->arena, NodeId, count);
    for (uint32_t i = 0; i < count; i++)
        nodes[i] = operand_node(body, op, first + i);
    return nodes;
}

// Element `i` of a vector, or a scalar whatever `i` is.
static NodeId element_node(Body *body, const Value *value, uint32_t i) {
    return nodes_of(body, value)[value->type->kind == TYPE_VECTOR ? i : 0];
}

// Scalar ops

bool is_scalar_op(const Op *op) {
    ScalarOp scalar;
    return op->result_count && (op->kind == OP_VECTOR_FMA || scalar_resolve(op, &scalar));
}

NodeId lower_on_nodes(Body *body, const Op *op, uint32_t position, const NodeId *operands) {
    if (op->result_count > 1)
        return body_operate_twofold(body, op->kind, position, operands);
    bool is_fma = op->kind == OP_VECTOR_FMA;
    return body_operate(body, is_fma ? OP_MATH_FMA : op->kind, is_fma ? 0 : scalar_mode(op),
                        type_scalar(op_result_type(op, 0)), op->operand_count, operands);
}

static void lower_scalar_op(Body *body, const Op *op) {
    for (uint32_t r = 0; r < op->result_count; r++) {
        NodeId *results = bind_nodes(body, op_result(op, r));
        for (uint32_t i = 0; i < node_count(op_result_type(op, r)); i++) {
            NodeId operands[MAX_NODE_OPERANDS];
            for (uint32_t o = 0; o < op->operand_count; o++)
                operands[o] = element_node(body, op_operand(op, o), i);
            results[i] = lower_on_nodes(body, op, r, operands);
        }
    }
}

static void lower_vscale(Body *body, const Op *op) {
    bind_node(body, op_result(op, 0), body_index(body, VSCALE));
}

// It is then like a value from outside.
static void lower_constant(Body *body, const Op *op) {
    lift_constant(body->l, op);
}

static void lower_loop_index(Body *body, const Op *op) {
    bind_node(body, op_result(op, 0), body->indices[linalg_index_loop(op)]);
}

static void lower_dim(Body *body, const Op *op) {
    Strided source = strided_operand(body->l, op, 0);
    Size rank = size_constant(source.rank);
    NodeId dim = operand_node(body, op, 1);
    if (body_node(body, dim)->kind != NODE_CONSTANT || body_node(body, dim)->bits >= source.rank)
        body_check(body, body_compare(body, CMPI_ULT, dim, body_size(body, rank)), dim,
                   MUST_LIE_BELOW, rank,
                   arena_printf(body->l->arena, "asks for dim %s of a value of rank %u", CULPRIT,
                                source.rank));
    NodeId size = body_index(body, 0);
    for (uint32_t d = 0; d < source.rank; d++)
        size = body_select(body, body_compare(body, CMPI_EQ, dim, body_index(body, d)),
                           body_size(body, source.sizes[d]), size);
    bind_node(body, op_result(op, 0), size);
}

static void lower_assert(Body *body, const Op *op) {
    NodeId holds = operand_node(body, op, 0);
    body_check(body, holds, holds, MUST_HOLD, size_constant(0),
               arena_printf(body->l->arena, "failed: %s",
                            attr_to_text(body->l->ctx, op_props(op)[ASSERT_MESSAGE])));
}

static void lower_broadcast(Body *body, const Op *op) {
    const Value *source = op_operand(op, 0);
    NodeId *results = bind_nodes(body, op_result(op, 0));
    for (uint32_t i = 0; i < node_count(op_result(op, 0)->type); i++)
        results[i] = element_node(body, source, i % node_count(source->type));
}

static void lower_reduction(Body *body, const Op *op) {
    OpKind combiner = combining_op(op_attr(op, STR("kind"))->integer, op_result_type(op, 0));
    const NodeId *elements = nodes_of(body, op_operand(op, 0));
    NodeId sum = op->operand_count > 1 ? operand_node(body, op, 1) : NO_NODE;
    for (uint32_t i = 0; i < node_count(op_operand(op, 0)->type); i++)
        sum = sum == NO_NODE ? elements[i] : body_binary(body, combiner, sum, elements[i]);
    bind_node(body, op_result(op, 0), sum);
}

// Memory

NodeId *access_indices(Body *body, const Op *op, uint32_t source) {
    if (is_affine_access(op))
        return map_results(body, op, affine_op_map(op), source + 1);
    return operand_nodes(body, op, source + 1, op->operand_count - source - 1);
}

// A vector runs along the last dim.
static void step_last_index(Body *body, const Strided *view, NodeId *indices) {
    if (!view->rank)
        CANNOT_COMPILE(body->l, "%s", "it moves a vector in memory of rank 0");
    NodeId *last = &indices[view->rank - 1];
    *last = body_binary(body, OP_ARITH_ADDI, *last, body_index(body, 1));
}

static void lower_load(Body *body, const Op *op) {
    Strided source = strided_operand(body->l, op, 0);
    NodeId *indices = access_indices(body, op, 0);
    NodeId *results = bind_nodes(body, op_result(op, 0));
    for (uint32_t i = 0; i < node_count(op_result(op, 0)->type); i++) {
        if (i)
            step_last_index(body, &source, indices);
        results[i] = body_load(body, &source, indices);
    }
}

static void lower_store(Body *body, const Op *op) {
    Strided target = strided_operand(body->l, op, 1);
    NodeId *indices = access_indices(body, op, 1);
    const NodeId *values = nodes_of(body, op_operand(op, 0));
    for (uint32_t i = 0; i < node_count(op_operand(op, 0)->type); i++) {
        if (i)
            step_last_index(body, &target, indices);
        body_store(body, &target, indices, values[i]);
    }
}

static void lower_hint(Body *body, const Op *op) {
    (void)body;
    (void)op;
}

// Control

static const Op *lower_branch(Body *body, const Region *region, NodeId taken) {
    NodeId outer = body->condition;
    body->condition = outer == NO_NODE ? taken : body_binary(body, OP_ARITH_ANDI, outer, taken);
    const Op *yield = region->first ? lower_block(body, region->first) : NULL;
    body->condition = outer;
    return yield;
}

static void lower_if(Body *body, const Op *op) {
    NodeId condition = op->kind == OP_SCF_IF ? operand_node(body, op, 0) : lies_in_set(body, op);
    const Op *then = lower_branch(body, op_region(op, 0), condition);
    const Op *otherwise = lower_branch(body, op_region(op, 1), body_not(body, condition));
    for (uint32_t r = 0; r < op->result_count; r++) {
        const NodeId *if_true = nodes_of(body, op_operand(then, r));
        const NodeId *if_false = nodes_of(body, op_operand(otherwise, r));
        NodeId *results = bind_nodes(body, op_result(op, r));
        for (uint32_t i = 0; i < node_count(op_result(op, r)->type); i++)
            results[i] = body_select(body, condition, if_true[i], if_false[i]);
    }
}

// Gives a value one node of this kind on each of `sources`.
static const NodeId *bind_each(Body *body, const Value *value, NodeKind kind,
                               const NodeId *sources) {
    NodeId *nodes = kind == NODE_COPY
                        ? bind_nodes(body, value)
                        : ARENA_NEW(body->kernel->arena, NodeId, node_count(value->type));
    for (uint32_t i = 0; i < node_count(value->type); i++)
        nodes[i] = body_add(body, kind, type_scalar(value->type), 1, &sources[i]);
    return nodes;
}

// The bounds are the lower, the upper and the step.
static void open_loop(Body *body, const Value *index, NodeId *bounds) {
    if (body->condition != NO_NODE)
        bounds[1] = body_select(body, body->condition, bounds[1], bounds[0]);
    bind_node(body, index, body_add(body, NODE_FOR, index->type, 3, bounds));
}

// The op's last operands start its results.
static const NodeId **start_carries(Body *body, const Op *op) {
    const NodeId **carries = ARENA_NEW(body->kernel->arena, const NodeId *, op->result_count);
    for (uint32_t r = 0; r < op->result_count; r++) {
        const Value *result = op_result(op, r);
        NodeId identity = NO_NODE;
        if (op->kind == OP_AFFINE_PARALLEL)
            identity = body_identity(body, parallel_combiner(body->l, op, r), result->type);
        const NodeId *initial =
            identity != NO_NODE
                ? &identity
                : nodes_of(body, op_operand(op, op->operand_count - op->result_count + r));
        carries[r] = bind_each(body, result, NODE_CARRY, initial);
    }
    return carries;
}

static void assign_each(Body *body, const NodeId *carries, const Value *value) {
    const NodeId *next = nodes_of(body, value);
    for (uint32_t i = 0; i < node_count(value->type); i++)
        body_add(body, NODE_ASSIGN, NULL, 2, (NodeId[]){carries[i], next[i]});
}

static void close_loops(Body *body, const Op *op, uint32_t count, const NodeId *const *carries) {
    for (uint32_t loop = 0; loop < count; loop++)
        body_add(body, NODE_END, NULL, 0, NULL);
    for (uint32_t r = 0; r < op->result_count; r++)
        bind_each(body, op_result(op, r), NODE_COPY, carries[r]);
}

static void lower_loop(Body *body, const Op *op, NodeId *bounds) {
    const Block *block = op_body(op);
    const NodeId **carries = start_carries(body, op);
    open_loop(body, &block->args[0], bounds);
    for (uint32_t r = 0; r < op->result_count; r++)
        bind_each(body, &block->args[1 + r], NODE_COPY, carries[r]);
    const Op *yield = lower_block(body, block);
    for (uint32_t r = 0; r < op->result_count; r++)
        assign_each(body, carries[r], op_operand(yield, r));
    close_loops(body, op, 1, carries);
}

// Of one of `count` loops. The operands of an op of scf are all the lower bounds, the upper ones
// and the steps.
static void find_bounds(Body *body, const Op *op, uint32_t loop, uint32_t count, NodeId *bounds) {
    for (uint32_t part = LOOP_LOWER; part <= LOOP_STEP; part++)
        bounds[part] = op->kind == OP_AFFINE_PARALLEL ? affine_parallel_bound(body, op, loop, part)
                                                      : operand_node(body, op, part * count + loop);
    NodeId step = bounds[LOOP_STEP];
    NodeId zero = body_constant(body, body_node(body, step)->type, 0);
    bounds[LOOP_STEP] =
        body_check(body, body_compare(body, CMPI_SGT, step, zero), step, MUST_HOLD,
                   size_constant(0), "has the step " CULPRIT ", which is not positive");
}

static void lower_scf_for(Body *body, const Op *op) {
    NodeId bounds[LOOP_INITS];
    find_bounds(body, op, 0, 1, bounds);
    lower_loop(body, op, bounds);
}

OpKind parallel_combiner(Lifter *l, const Op *op, uint32_t position) {
    OpKind combiner =
        atomic_combiner(op_props(op)[AFFINE_PARALLEL_REDUCTIONS]->items[position]->integer);
    if (combiner == OP_UNREGISTERED || type_is_shaped(op_result_type(op, position)))
        CANNOT_COMPILE(l, "%s", "only arithmetic on scalars can reduce");
    return combiner;
}

// Combines one carry of a parallel loop with what an iteration yields for it.
static void reduce_iteration(Body *body, const Op *op, uint32_t position, const NodeId *carry) {
    const Op *end = op_body(op)->last;
    const NodeId *term = nodes_of(body, op_operand(end, position));
    if (op->kind == OP_AFFINE_PARALLEL) {
        NodeId sum = body_binary(body, parallel_combiner(body->l, op, position), *carry, *term);
        body_add(body, NODE_ASSIGN, NULL, 2, (NodeId[]){*carry, sum});
        return;
    }
    const Block *combiner = op_region(end, position)->first;
    bind_each(body, &combiner->args[0], NODE_COPY, carry);
    bind_each(body, &combiner->args[1], NODE_COPY, term);
    assign_each(body, carry, op_operand(lower_block(body, combiner), 0));
}

static void lower_parallel(Body *body, const Op *op) {
    const Block *block = op_body(op);
    const NodeId **carries = start_carries(body, op);
    for (uint32_t loop = 0; loop < block->arg_count; loop++) {
        NodeId bounds[LOOP_INITS];
        find_bounds(body, op, loop, block->arg_count, bounds);
        open_loop(body, &block->args[loop], bounds);
    }
    lower_block(body, block);
    for (uint32_t r = op->result_count; r-- > 0;)
        reduce_iteration(body, op, r, carries[r]);
    close_loops(body, op, block->arg_count, carries);
}

static void lower_affine_for(Body *body, const Op *op) {
    const Attr *const *props = op_props(op);
    NodeId lower = extreme_result(body, op, props[AFFINE_FOR_LOWER], 0, OP_ARITH_MAXSI);
    NodeId upper = extreme_result(body, op, props[AFFINE_FOR_UPPER],
                                  map_input_count(props[AFFINE_FOR_LOWER]), OP_ARITH_MINSI);
    lower_loop(body, op,
               (NodeId[]){lower, upper, body_index(body, props[AFFINE_FOR_STEP]->integer)});
}

static LowerOp *const lowerers[OP_KIND_COUNT] = {
    [OP_AFFINE_APPLY] = lower_affine_apply,
    [OP_AFFINE_DELINEARIZE_INDEX] = lower_delinearize,
    [OP_AFFINE_FOR] = lower_affine_for,
    [OP_AFFINE_IF] = lower_if,
    [OP_AFFINE_LINEARIZE_INDEX] = lower_linearize,
    [OP_AFFINE_LOAD] = lower_load,
    [OP_AFFINE_MAX] = lower_affine_apply,
    [OP_AFFINE_MIN] = lower_affine_apply,
    [OP_AFFINE_PARALLEL] = lower_parallel,
    [OP_AFFINE_PREFETCH] = lower_hint,
    [OP_AFFINE_STORE] = lower_store,
    [OP_AFFINE_VECTOR_LOAD] = lower_load,
    [OP_AFFINE_VECTOR_STORE] = lower_store,
    [OP_CF_ASSERT] = lower_assert,
    [OP_LINALG_INDEX] = lower_loop_index,
    [OP_MEMREF_ATOMIC_RMW] = lower_atomic_update,
    [OP_MEMREF_DIM] = lower_dim,
    [OP_MEMREF_GENERIC_ATOMIC_RMW] = lower_atomic_update,
    [OP_MEMREF_LOAD] = lower_load,
    [OP_MEMREF_PREFETCH] = lower_hint,
    [OP_MEMREF_STORE] = lower_store,
    [OP_SCF_FOR] = lower_scf_for,
    [OP_SCF_IF] = lower_if,
    [OP_SCF_PARALLEL] = lower_parallel,
    [OP_TENSOR_DIM] = lower_dim,
    [OP_TENSOR_EXTRACT] = lower_load,
    [OP_VECTOR_BROADCAST] = lower_broadcast,
    [OP_VECTOR_FMA] = lower_scalar_op,
    [OP_VECTOR_LOAD] = lower_load,
    [OP_VECTOR_REDUCTION] = lower_reduction,
    [OP_VECTOR_STORE] = lower_store,
    [OP_VECTOR_VSCALE] = lower_vscale,
};

static bool has_lowerable_types(const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Type *type = op_operand(op, i)->type;
        if (type->kind == TYPE_VECTOR && !is_short_vector(type))
            return false;
        // Its view has more dims than an access has indices.
        if (type_is_shaped(type) && type->element->kind == TYPE_VECTOR)
            return false;
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Type *type = op_result(op, i)->type;
        if (!scalar_type_fits(is_short_vector(type) ? type->element : type))
            return false;
    }
    return true;
}

bool can_lower_kind(OpKind kind) {
    return lowerers[kind];
}

static LowerOp *find_lowerer(const Op *op) {
    if (op_has(op, TRAIT_CONSTANT))
        return lower_constant;
    if (!has_lowerable_types(op) || (op->kind == OP_SCF_FOR && for_is_unsigned(op)))
        return NULL;
    return lowerers[op->kind] ? lowerers[op->kind] : is_scalar_op(op) ? lower_scalar_op : NULL;
}

// The terminator of a parallel loop has regions too.
static const Op *find_unlowerable_inside(const Op *op) {
    for (uint32_t r = 0; r < op->region_count; r++) {
        const Block *block = op_region(op, r)->first;
        for (const Op *inner = block ? block->first : NULL; inner; inner = inner->next) {
            const Op *found =
                inner->next ? find_unlowerable(inner) : find_unlowerable_inside(inner);
            if (found)
                return found;
        }
    }
    return NULL;
}

const Op *find_unlowerable(const Op *op) {
    return find_lowerer(op) ? find_unlowerable_inside(op) : op;
}

bool needs_order(const Block *block) {
    FOR_OPS (op, block) {
        if (lowerers[op->kind] == lower_store || lowerers[op->kind] == lower_atomic_update ||
            is_counted_loop(op))
            return true;
        for (uint32_t r = 0; r < op->region_count; r++)
            if (op_region(op, r)->first && needs_order(op_region(op, r)->first))
                return true;
    }
    return false;
}

void lower_op(Body *body, const Op *op) {
    const Op *outer = body->l->f->op;
    body->l->f->op = op;
    LowerOp *lower = find_lowerer(op);
    if (!lower)
        CANNOT_COMPILE(body->l, "%s", "it stands in a body, which may only hold scalar code");
    lower(body, op);
    body->l->f->op = outer;
}

const Op *lower_block(Body *body, const Block *block) {
    for (const Op *op = block->first; op != block->last; op = op->next)
        lower_op(body, op);
    return block->last;
}

// A vector is stored element by element.
static Lifted keep_result(Body *body, const Value *result) {
    const NodeId *nodes = nodes_of(body, result);
    if (result->type->kind != TYPE_VECTOR)
        return keep_scalar(body, *nodes);
    Size count = size_constant(node_count(result->type));
    Strided view = strided_new(body->l, result->type->element, &count, 1);
    for (uint32_t i = 0; i < count.factor; i++)
        body_store(body, &view, (NodeId[]){body_index(body, i)}, nodes[i]);
    return lifted_of_view(body->l, &view);
}

void lift_in_order(Lifter *l, const Op *op) {
    const Op *unlowerable = find_unlowerable(op);
    l->f->op = unlowerable ? unlowerable : op;
    if (unlowerable)
        CANNOT_COMPILE(l, "%s", "there is no kernel for it");
    Body body = start_in_order(l, NULL, 0);
    lower_op(&body, op);
    Lifted *results = ARENA_NEW(l->arena, Lifted, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++)
        results[i] = hold(keep_result(&body, op_result(op, i)));
    finish_in_order(&body, 0);
    give_values(l, op->results, results, op->result_count);
}
