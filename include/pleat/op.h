// Walking the IR: ops hold regions, regions hold blocks, blocks hold ops, and values have uses.
//
// These functions change nothing and cannot fail. Each gives NULL, 0 or false for a NULL handle or
// for a position past the end, so calls can be chained. A handle lasts until its op is erased, or a
// pass runs on its module. No later op or block has the address of an earlier one of its module.
#ifndef PLEAT_OP_H
#define PLEAT_OP_H

#include <pleat/attr.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PleatOp PleatOp;
typedef struct PleatRegion PleatRegion;
typedef struct PleatBlock PleatBlock;
typedef struct PleatValue PleatValue;
typedef struct PleatUse PleatUse;

// The module's own builtin.module.
PleatOp *pleat_module_op(const PleatModule *module);

// Returns false to stop the walk. It may erase `op`, and change the ops that were visited before.
typedef bool PleatVisitor(void *user, PleatOp *op);

// Visits `root` and all ops in it, in the order of the text, but each after those that it holds.
// Returns false if it was stopped.
bool pleat_walk(PleatOp *root, PleatVisitor *visit, void *user);

// Ops

// Such as "linalg.generic". It lives as long as the context.
const char *pleat_op_name(const PleatOp *op);

PleatBlock *pleat_op_block(const PleatOp *op);
PleatOp *pleat_op_next(const PleatOp *op);
PleatOp *pleat_op_previous(const PleatOp *op);

size_t pleat_op_operand_count(const PleatOp *op);
size_t pleat_op_result_count(const PleatOp *op);
size_t pleat_op_region_count(const PleatOp *op);
size_t pleat_op_successor_count(const PleatOp *op);

PleatValue *pleat_op_operand(const PleatOp *op, size_t position);
PleatValue *pleat_op_result(const PleatOp *op, size_t position);
PleatRegion *pleat_op_region(const PleatOp *op, size_t position);
PleatBlock *pleat_op_successor(const PleatOp *op, size_t position);

// The property, or else the discardable attribute, of this name.
const PleatAttr *pleat_op_attribute(const PleatOp *op, const char *name);

// Whether the op has a discardable attribute of this name.
bool pleat_op_has_attribute(const PleatOp *op, const char *name);

// List the properties that are set, and the discardable attributes. Past the last, `name` is NULL.
PleatNamedAttr pleat_op_property_at(const PleatOp *op, size_t position);
PleatNamedAttr pleat_op_attribute_at(const PleatOp *op, size_t position);

// The loc(...) that the op was given, if any.
const PleatAttr *pleat_op_location(const PleatOp *op);

// The origin that a builder gave to the op, or to the one that it was made from; else NULL.
const void *pleat_op_origin(const PleatContext *context, const PleatOp *op);

// The handle that the op was made with, if it still has the name, properties, attributes, result
// types and location that it had then; else NULL. Its operands and what it holds may have changed.
void *pleat_op_unchanged(const PleatOp *op);

typedef struct {
    const char *file;    // NULL if the op has no position.
    size_t line, column; // From 1, in bytes.
} PleatPosition;

// Where the op, or the one that it was made from, stands in the text that was read, in time that
// grows with the text before it. For an op from no text, the first position in its location.
PleatPosition pleat_op_position(const PleatContext *context, const PleatOp *op);

// Regions and blocks

PleatOp *pleat_region_op(const PleatRegion *region);
PleatBlock *pleat_region_first_block(const PleatRegion *region);

PleatRegion *pleat_block_region(const PleatBlock *block);
PleatBlock *pleat_block_next(const PleatBlock *block);
PleatOp *pleat_block_first_op(const PleatBlock *block);
PleatOp *pleat_block_last_op(const PleatBlock *block);
size_t pleat_block_argument_count(const PleatBlock *block);
PleatValue *pleat_block_argument(const PleatBlock *block, size_t position);

// Values and their uses

const PleatType *pleat_value_type(const PleatValue *value);

// The op whose result it is; NULL for an argument of a block.
PleatOp *pleat_value_op(const PleatValue *value);

// The block that has it as an argument, or that holds its op.
PleatBlock *pleat_value_block(const PleatValue *value);

// Among the results of its op, or the arguments of its block.
size_t pleat_value_position(const PleatValue *value);

// The uses come in no particular order.
PleatUse *pleat_value_first_use(const PleatValue *value);
PleatUse *pleat_use_next(const PleatUse *use);

// A use is the operand of this op at this position.
PleatOp *pleat_use_op(const PleatUse *use);
size_t pleat_use_position(const PleatUse *use);

#ifdef __cplusplus
}
#endif

#endif
