// Building the nodes of a kernel from views and scalars. What host code can work out or check
// folds away as it is built.
#ifndef PLEAT_KERNEL_LIFT_BODY_H
#define PLEAT_KERNEL_LIFT_BODY_H

#include "kernel/lift/lifter.h"

#define NO_NODE UINT32_MAX

typedef struct {
    Lifter *l;
    Kernel *kernel;
    NodeId indices[MAX_RANK]; // Of the loops that it was started with.
    // Both sides of a branch are computed. Checks and stores count only where this holds, unless it
    // is NO_NODE.
    NodeId condition;
    uint32_t depth; // Of the open NODE_FORs.
    bool has_stores;
    HashSet bindings; // See lower.h.
} Body;

// A new kernel with a loop for each of these extents.
Body body_start(Lifter *l, const Size *extents, uint32_t count, DimSet reduced);

// A new kernel without loops, which opens a NODE_FOR for each extent instead.
Body start_in_order(Lifter *l, const Size *extents, uint32_t count);

// Opens those in a kernel without loops, and sets its indices.
void open_in_order(Body *body, const Size *extents, uint32_t count);

// Closes `count` of those, and records the kernel.
void finish_in_order(Body *body, uint32_t count);

// Stores a node at each point of a nest with these extents, and records the kernel.
Strided finish_nest(Body *body, const Type *element, NodeId value, const Size *extents,
                    uint32_t count);

// The value of a node of a kernel without loops, which it stores unless the value is known.
Lifted keep_scalar(Body *body, NodeId value);

// The same, and records the kernel.
Lifted finish_scalar(Body *body, NodeId value);

// The same for an integer that host code needs.
Size finish_size(Body *body, NodeId value);

static inline const Node *body_node(const Body *body, NodeId id) {
    return kernel_node(body->kernel, id);
}

NodeId body_add(Body *body, NodeKind kind, const Type *type, uint32_t count,
                const NodeId *operands);

NodeId body_index(Body *body, int64_t index);

NodeId body_constant(Body *body, const Type *type, uint64_t bits);
NodeId body_size(Body *body, Size size);
NodeId body_scalar(Body *body, const Type *type, const Lifted *scalar);

// Any scalar op of one result, in a mode that scalar_mode() gives. A division fails where it has no
// result.
NodeId body_operate(Body *body, OpKind op, uint32_t mode, const Type *type, uint32_t count,
                    const NodeId *operands);

// One result of a scalar op that has two.
NodeId body_operate_twofold(Body *body, OpKind op, uint32_t position, const NodeId *operands);

// An op whose operands and result have one type.
NodeId body_unary(Body *body, OpKind op, NodeId a);
NodeId body_binary(Body *body, OpKind op, NodeId a, NodeId b);

NodeId body_compare(Body *body, uint32_t predicate, NodeId a, NodeId b);
NodeId body_select(Body *body, NodeId condition, NodeId a, NodeId b);
NodeId body_not(Body *body, NodeId condition);

// What a reduction by this op gives for no elements.
NodeId body_identity(Body *body, OpKind combiner, const Type *type);

// An integer of any width as an index. It has a sign unless its type is i1 or unsigned.
NodeId body_as_index(Body *body, NodeId integer);

// Returns `value`, once it is sure that `holds` does. The text tells what is wrong otherwise, and
// CULPRIT in it stands for the value, which is compared to `want`.
NodeId body_check(Body *body, NodeId holds, NodeId value, Obligation obligation, Size want,
                  const char *text);

#define CULPRIT REGISTER_MARK "1" REGISTER_MARK

// Returns `index`, once it is sure that it is from 0 up to `size`, the size of `dim`.
NodeId body_checked_index(Body *body, NodeId index, uint32_t dim, Size size);

// An index that is not in bounds at every point is checked at run time.
NodeId body_load(Body *body, const Strided *view, const NodeId *indices);
void body_store(Body *body, const Strided *view, const NodeId *indices, NodeId value);

// The carry after the reduced loops. A product that is added to it becomes a multiply-add.
NodeId body_reduce(Body *body, NodeId carry, NodeId next);

// An expression of a map whose dims and then symbols are `inputs`.
NodeId body_affine(Body *body, const Attr *map, const AffineExpr *expr, const NodeId *inputs);

#endif
