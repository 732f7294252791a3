// The index arithmetic of the affine dialect as nodes: maps, sets and bases.
#include "dialect/affine/affine.h"
#include "dialect/arith/arith.h"
#include "dialect/scf/scf.h"
#include "kernel/lift/lower.h"

NodeId *map_results(Body *body, const Op *op, const Attr *map, uint32_t first) {
    const NodeId *inputs = operand_nodes(body, op, first, map_input_count(map));
    NodeId *results = ARENA_NEW(body->kernel->arena, NodeId, map->count);
    for (uint32_t i = 0; i < map->count; i++)
        results[i] = body_affine(body, map, map->results[i], inputs);
    return results;
}

static NodeId extreme_in_span(Body *body, const Op *op, const Attr *map, uint32_t first, Span span,
                              OpKind chooser) {
    const NodeId *inputs = operand_nodes(body, op, first, map_input_count(map));
    NodeId extreme = NO_NODE;
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        NodeId result = body_affine(body, map, map->results[i], inputs);
        extreme = extreme == NO_NODE ? result : body_binary(body, chooser, extreme, result);
    }
    if (extreme == NO_NODE)
        CANNOT_COMPILE(body->l, "%s", "it has a bound with no expression");
    return extreme;
}

NodeId extreme_result(Body *body, const Op *op, const Attr *map, uint32_t first, OpKind chooser) {
    return extreme_in_span(body, op, map, first, (Span){0, map->count}, chooser);
}

NodeId affine_parallel_bound(Body *body, const Op *op, uint32_t loop, uint32_t part) {
    const Attr *const *props = op_props(op);
    if (part == LOOP_STEP)
        return body_index(body, props[AFFINE_PARALLEL_STEPS]->items[loop]->integer);
    bool is_upper = part == LOOP_UPPER;
    const Attr *groups =
        props[is_upper ? AFFINE_PARALLEL_UPPER_GROUPS : AFFINE_PARALLEL_LOWER_GROUPS];
    Span group = {0};
    for (uint32_t d = 0; d <= loop; d++)
        group = (Span){group.first + group.count, (uint32_t)affine_group_size(groups, d)};
    const Attr *lower = props[AFFINE_PARALLEL_LOWER];
    return is_upper ? extreme_in_span(body, op, props[AFFINE_PARALLEL_UPPER],
                                      map_input_count(lower), group, OP_ARITH_MINSI)
                    : extreme_in_span(body, op, lower, 0, group, OP_ARITH_MAXSI);
}

void lower_affine_apply(Body *body, const Op *op) {
    OpKind chooser = op->kind == OP_AFFINE_MIN ? OP_ARITH_MINSI : OP_ARITH_MAXSI;
    bind_node(body, op_result(op, 0), extreme_result(body, op, affine_op_map(op), 0, chooser));
}

NodeId lies_in_set(Body *body, const Op *op) {
    const Attr *set = affine_op_map(op);
    const NodeId *inputs = operand_nodes(body, op, 0, map_input_count(set));
    NodeId holds = body_constant(body, type_bool(body->l->ctx), true);
    for (uint32_t i = 0; i < set->count; i++) {
        NodeId value = body_affine(body, set, set->results[i]->left, inputs);
        uint32_t predicate = set->results[i]->kind == AFFINE_IS_ZERO ? CMPI_EQ : CMPI_SGE;
        NodeId meets = body_compare(body, predicate, value, body_index(body, 0));
        holds = body_binary(body, OP_ARITH_ANDI, holds, meets);
    }
    return holds;
}

// The sizes that bound the last `count - 1` of `count` indices, at the positions of those. A basis
// may leave out its first size, and its values are the op's last operands.
static NodeId *basis_nodes(Body *body, const Op *op, uint32_t count) {
    const Attr *basis = op_props(op)[AFFINE_BASIS];
    NodeId *sizes = ARENA_NEW(body->kernel->arena, NodeId, count);
    uint32_t operand = op->operand_count;
    for (uint32_t i = count; i-- > 1;) {
        int64_t size = basis->integers[basis->count + i - count];
        sizes[i] = size == DYNAMIC ? operand_node(body, op, --operand) : body_index(body, size);
    }
    return sizes;
}

void lower_delinearize(Body *body, const Op *op) {
    const NodeId *sizes = basis_nodes(body, op, op->result_count);
    NodeId rest = operand_node(body, op, 0);
    for (uint32_t i = op->result_count; i-- > 1;) {
        NodeId size = body_check(body, body_compare(body, CMPI_SGT, sizes[i], body_index(body, 0)),
                                 sizes[i], MUST_HOLD, size_constant(0),
                                 "has " CULPRIT " in its basis, which is not positive");
        NodeId quotient = body_binary(body, OP_ARITH_FLOORDIVSI, rest, size);
        NodeId whole = body_binary(body, OP_ARITH_MULI, quotient, size);
        bind_node(body, op_result(op, i), body_binary(body, OP_ARITH_SUBI, rest, whole));
        rest = quotient;
    }
    if (op->result_count)
        bind_node(body, op_result(op, 0), rest);
}

void lower_linearize(Body *body, const Op *op) {
    uint32_t count = op_operand_group(op, 0).count;
    const NodeId *sizes = basis_nodes(body, op, count);
    NodeId linear = count ? operand_node(body, op, 0) : body_index(body, 0);
    for (uint32_t i = 1; i < count; i++) {
        NodeId index = operand_node(body, op, i);
        if (op_props(op)[AFFINE_DISJOINT]->kind == ATTR_UNIT) {
            NodeId is_natural = body_compare(body, CMPI_SGE, index, body_index(body, 0));
            NodeId is_below = body_compare(body, CMPI_SLT, index, sizes[i]);
            body_check(body, body_binary(body, OP_ARITH_ANDI, is_natural, is_below), index,
                       MUST_HOLD, size_constant(0),
                       "is disjoint, but its index " CULPRIT " is not within its size");
        }
        linear = body_binary(body, OP_ARITH_ADDI,
                             body_binary(body, OP_ARITH_MULI, linear, sizes[i]), index);
    }
    bind_node(body, op_result(op, 0), linear);
}
