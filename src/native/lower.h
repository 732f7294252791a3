// Scalar code as nodes: the bodies of structured ops, and loops over single elements.
//
// A short vector in such code becomes one node for each element. A value from outside is read from
// the interpreter.
#ifndef PLEAT_NATIVE_LOWER_H
#define PLEAT_NATIVE_LOWER_H

#include "native/body.h"

// The first op in or of `op` that cannot be lowered, or NULL.
const Op *find_unlowerable(const Op *op);

static inline bool is_counted_loop(const Op *op) {
    return op->kind == OP_SCF_FOR || op->kind == OP_SCF_PARALLEL || op->kind == OP_AFFINE_FOR;
}

// Whether a block has loops or stores, which only a kernel without loops can hold.
bool needs_order(const Block *block);

// operation_of_op(), which also knows vector.fma.
bool operation_of_scalar_op(Machine *m, const Op *op, Operation *operation);

void bind_node(Body *body, const Value *value, NodeId node);

// The nodes of a value, and how many it has.
const NodeId *nodes_of(Body *body, const Value *value);
uint32_t node_count(const Type *type);

static inline NodeId node_of_value(Body *body, const Value *value) {
    return *nodes_of(body, value);
}

// These stop at an op that cannot be lowered. linalg.index reads body->indices.
void lower_op(Body *body, const Op *op);
// Lowers all but the terminator, and returns that.
const Op *lower_block(Body *body, const Block *block);

#endif
