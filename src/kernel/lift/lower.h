// Scalar code as nodes: the bodies of structured ops, and loops over single elements.
//
// A short vector in such code becomes one node for each element.
#ifndef PLEAT_KERNEL_LIFT_LOWER_H
#define PLEAT_KERNEL_LIFT_LOWER_H

#include "kernel/lift/body.h"

// The first op in or of `op` that cannot be lowered, or NULL.
const Op *find_unlowerable(const Op *op);

static inline bool is_counted_loop(const Op *op) {
    return op->kind == OP_SCF_FOR || op->kind == OP_SCF_PARALLEL || op->kind == OP_AFFINE_FOR ||
           op->kind == OP_AFFINE_PARALLEL;
}

static inline bool is_affine_access(const Op *op) {
    return op->kind == OP_AFFINE_LOAD || op->kind == OP_AFFINE_STORE ||
           op->kind == OP_AFFINE_VECTOR_LOAD || op->kind == OP_AFFINE_VECTOR_STORE;
}

// Whether a block has loops or stores, which only a kernel without loops can hold.
bool needs_order(const Block *block);

// Whether the op computes each element of its results from those of its operands.
bool is_scalar_op(const Op *op);

// One result of such an op on one element of each operand.
NodeId lower_on_nodes(Body *body, const Op *op, uint32_t position, const NodeId *operands);

// The results of a map whose inputs are the operands from `first` on.
NodeId *map_results(Body *body, const Op *op, const Attr *map, uint32_t first);

// The least or the greatest of those, as `chooser` has it.
NodeId extreme_result(Body *body, const Op *op, const Attr *map, uint32_t first, OpKind chooser);

// LOOP_LOWER, LOOP_UPPER or LOOP_STEP of one loop of an affine.parallel.
NodeId affine_parallel_bound(Body *body, const Op *op, uint32_t loop, uint32_t part);

// The op that reduces to one result of an affine.parallel.
OpKind parallel_combiner(Lifter *l, const Op *op, uint32_t position);

// The indices of an access whose tensor or memref is operand `source`.
NodeId *access_indices(Body *body, const Op *op, uint32_t source);

// Whether the operands of an affine.if lie in its set.
NodeId lies_in_set(Body *body, const Op *op);

// The first serves affine.min and affine.max too.
void lower_affine_apply(Body *body, const Op *op);
void lower_delinearize(Body *body, const Op *op);
void lower_linearize(Body *body, const Op *op);

// Whether scalar code may hold ops of this kind.
bool can_lower_kind(OpKind kind);

void bind_node(Body *body, const Value *value, NodeId node);

// The nodes of a value, and how many it has.
const NodeId *nodes_of(Body *body, const Value *value);
uint32_t node_count(const Type *type);

static inline NodeId node_of_value(Body *body, const Value *value) {
    return *nodes_of(body, value);
}

static inline NodeId operand_node(Body *body, const Op *op, uint32_t position) {
    return node_of_value(body, op_operand(op, position));
}

NodeId *operand_nodes(Body *body, const Op *op, uint32_t first, uint32_t count);

// These stop at an op that cannot be lowered. linalg.index reads body->indices.
void lower_op(Body *body, const Op *op);
// Lowers all but the terminator, and returns that.
const Op *lower_block(Body *body, const Block *block);

#endif
