// Building the nodes of a kernel from views and scalars.
#ifndef PLEAT_NATIVE_BODY_H
#define PLEAT_NATIVE_BODY_H

#include "native/trace.h"

#define NO_NODE UINT32_MAX

typedef struct {
    Tracer *tracer;
    Machine *m;
    Kernel *kernel;
    NodeId indices[MAX_RANK]; // Of the loops that it was started with.
    // Both sides of a branch are computed. Checks and stores count only where this holds, unless it
    // is NO_NODE.
    NodeId condition;
    HashSet bindings; // See lower.h.
} Body;

// A new kernel with a loop for each of these extents, none of which is 0.
Body body_start(Tracer *tracer, const int64_t *extents, uint32_t count, DimSet reduced);

// A new kernel without loops, which opens a NODE_FOR for each extent instead.
Body start_in_order(Machine *m, const int64_t *extents, uint32_t count);

// Closes `count` of those, and records the kernel.
void finish_in_order(Body *body, uint32_t count);

static inline const Node *body_node(const Body *body, NodeId id) {
    return kernel_node(body->kernel, id);
}

NodeId body_add(Body *body, NodeKind kind, const Type *type, uint32_t count,
                const NodeId *operands);

NodeId body_index(Body *body, int64_t index);

// A known or pending scalar.
NodeId body_element(Body *body, const Type *type, Element element);

// A division fails the kernel where it has no result.
NodeId body_operate(Body *body, const Operation *operation, const NodeId *operands);

// An op whose operands and result have one type.
NodeId body_unary(Body *body, OpKind op, NodeId a);
NodeId body_binary(Body *body, OpKind op, NodeId a, NodeId b);

NodeId body_compare(Body *body, uint32_t predicate, NodeId a, NodeId b);
NodeId body_select(Body *body, NodeId condition, NodeId a, NodeId b);
NodeId body_not(Body *body, NodeId condition);

// Returns `value`, once the kernel is sure that `holds` does.
NodeId body_check(Body *body, CheckKind kind, NodeId holds, NodeId value);

// Returns `index`, once the kernel is sure that it is from 0 up to `size`, the size of `dim`.
NodeId body_checked_index(Body *body, NodeId index, uint32_t dim, int64_t size);

// An index that is not in bounds at every point is checked at run time.
NodeId body_load(Body *body, const View *view, const NodeId *indices);
void body_store(Body *body, const View *view, const NodeId *indices, NodeId value);

// The carry after the reduced loops. A product that is added to it becomes a multiply-add.
NodeId body_reduce(Body *body, NodeId carry, NodeId next);

// An expression of a map whose dims and then symbols are `inputs`.
NodeId body_affine(Body *body, const Attr *map, const AffineExpr *expr, const NodeId *inputs);

#endif
