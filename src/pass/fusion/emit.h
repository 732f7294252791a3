// Writing a plan out. The new ops go before the old ones, which stay as they are until the plan is
// found to be better; only then do the ops that were kept switch to the new values.
#ifndef PLEAT_PASS_FUSION_EMIT_H
#define PLEAT_PASS_FUSION_EMIT_H

#include "pass/fusion/graph.h"

typedef struct {
    Use *use;
    Value *value;
} Edit;

typedef struct {
    Graph *graph;
    Context *ctx;
    Sizes *sizes;
    Builder builder; // Before the current node's op.
    ARRAY(Edit) edits;
    uint32_t reshape_count; // In the result, by reshape_cost().
} PlanEmitter;

// --- supply.c: tensors as values ---

// Records a value that the tensor's writer has made.
void supply_written(PlanEmitter *emitter, Tensor *tensor, Value *value, SizeShape shape);

// The access's tensor in exactly this shape and type, reshaped if need be.
Value *supply_typed(PlanEmitter *emitter, const Access *access, SizeShape shape, const Type *type);

// The same, in the type that states the shape best.
Value *supply_shaped(PlanEmitter *emitter, const Access *access, SizeShape shape);

// The access's tensor with the cuts of its axes, and whatever unit dims come cheapest.
Value *supply_any(PlanEmitter *emitter, const Access *access);

// The first value that holds the tensor; NULL if it is free, so that any shape will do.
Value *supply_original(PlanEmitter *emitter, Tensor *tensor);

Value *supply_empty(PlanEmitter *emitter, SizeShape shape, const Type *element);

// --- emit.c ---

// If the node's original op would do, given these operands for its first accesses in order, keeps
// it and returns true.
bool keep_original_op(PlanEmitter *emitter, const GraphNode *node, Value *const *operands);

// Gives a new op the results of the node's outputs.
void finish_node(PlanEmitter *emitter, const GraphNode *node, Op *op);

// --- One file for each of these ---

void emit_kernel(PlanEmitter *emitter, GraphNode *node);
void emit_contraction(PlanEmitter *emitter, GraphNode *node);
void emit_copy_op(PlanEmitter *emitter, GraphNode *node);

// The map through which an access reads its tensor in `shape`, whatever cuts that has, given the
// position of each loop. Returns NULL if it would take a dynamic stride.
const Attr *linearized_map(PlanEmitter *emitter, const Access *access, SizeShape shape,
                           const uint8_t *positions, uint32_t loop_count);

#endif
