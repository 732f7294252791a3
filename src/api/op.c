// Walking the IR.
#include "api/api.h"
#include "ir/location.h"
#include "ir/signature.h"

// A field of the record behind a handle, or zero if the handle is NULL.
#define FIELD(kind, handle, field) ((handle) ? kind##_of_handle(handle)->field : 0)

PleatOp *pleat_module_op(const PleatModule *module) {
    return module ? handle_of_op(module->ir.op) : NULL;
}

bool pleat_walk(PleatOp *root, PleatVisitor *visit, void *user) {
    for (uint32_t i = 0; i < pleat_op_region_count(root); i++)
        FOR_BLOCKS (block, op_region(op_of_handle(root), i))
            FOR_OPS (inner, block)
                if (!pleat_walk(handle_of_op(inner), visit, user))
                    return false;
    return !root || visit(user, root);
}

// Ops.

const char *pleat_op_name(const PleatOp *op) {
    return FIELD(op, op, info->name->text);
}

PleatBlock *pleat_op_block(const PleatOp *op) {
    return handle_of_block(FIELD(op, op, block));
}

PleatOp *pleat_op_next(const PleatOp *op) {
    return pleat_op_block(op) ? handle_of_op(op_of_handle(op)->next) : NULL;
}

PleatOp *pleat_op_previous(const PleatOp *op) {
    return pleat_op_block(op) ? handle_of_op(op_of_handle(op)->previous) : NULL;
}

size_t pleat_op_operand_count(const PleatOp *op) {
    return FIELD(op, op, operand_count);
}

size_t pleat_op_result_count(const PleatOp *op) {
    return FIELD(op, op, result_count);
}

size_t pleat_op_region_count(const PleatOp *op) {
    return FIELD(op, op, region_count);
}

size_t pleat_op_successor_count(const PleatOp *op) {
    return FIELD(op, op, successor_count);
}

PleatValue *pleat_op_operand(const PleatOp *op, size_t position) {
    bool exists = position < pleat_op_operand_count(op);
    return exists ? handle_of_value(op_operand(op_of_handle(op), position)) : NULL;
}

PleatValue *pleat_op_result(const PleatOp *op, size_t position) {
    bool exists = position < pleat_op_result_count(op);
    return exists ? handle_of_value(op_result(op_of_handle(op), position)) : NULL;
}

PleatRegion *pleat_op_region(const PleatOp *op, size_t position) {
    bool exists = position < pleat_op_region_count(op);
    return exists ? handle_of_region(op_region(op_of_handle(op), position)) : NULL;
}

PleatBlock *pleat_op_successor(const PleatOp *op, size_t position) {
    bool exists = position < pleat_op_successor_count(op);
    return exists ? handle_of_block(op_successors(op_of_handle(op))[position]) : NULL;
}

const PleatAttr *pleat_op_attribute(const PleatOp *op, const char *name) {
    return op ? handle_of_attr(op_attr(op_of_handle(op), str_of(name))) : NULL;
}

bool pleat_op_has_attribute(const PleatOp *op, const char *name) {
    return dictionary_get(FIELD(op, op, attrs), str_of(name)) != NULL;
}

PleatNamedAttr pleat_op_property_at(const PleatOp *op, size_t position) {
    const Op *owner = op_of_handle(op);
    if (owner && !owner->kind)
        return pleat_attr_entry(handle_of_attr(op_props(owner)[UNKNOWN_OP_PROPS]), position);
    for (uint32_t i = 0; owner && i < owner->prop_count; i++)
        if (op_props(owner)[i] && position-- == 0)
            return (PleatNamedAttr){owner->info->signature->props[i].name->text,
                                    handle_of_attr(op_props(owner)[i])};
    return (PleatNamedAttr){0};
}

PleatNamedAttr pleat_op_attribute_at(const PleatOp *op, size_t position) {
    return pleat_attr_entry(handle_of_attr(FIELD(op, op, attrs)), position);
}

const PleatAttr *pleat_op_location(const PleatOp *op) {
    return handle_of_attr(FIELD(op, op, loc.attr));
}

const void *pleat_op_origin(const PleatContext *context, const PleatOp *op) {
    return origin_of(&context->ir, FIELD(op, op, loc.at));
}

PleatPosition api_position_in(const Attr *location) {
    const Attr *file = location ? location_file(location) : NULL;
    if (!file)
        return (PleatPosition){0};
    FileRange range = location_range(file);
    return (PleatPosition){file->items[0]->text, range.line, range.column};
}

PleatPosition pleat_op_position(const PleatContext *context, const PleatOp *op) {
    Position position = source_position(&context->ir, FIELD(op, op, loc.at));
    return position.source ? (PleatPosition){position.source->name, position.line, position.column}
                           : api_position_in(FIELD(op, op, loc.attr));
}

// Regions and blocks.

PleatOp *pleat_region_op(const PleatRegion *region) {
    return handle_of_op(FIELD(region, region, owner));
}

PleatBlock *pleat_region_first_block(const PleatRegion *region) {
    return handle_of_block(FIELD(region, region, first));
}

PleatRegion *pleat_block_region(const PleatBlock *block) {
    return handle_of_region(FIELD(block, block, region));
}

PleatBlock *pleat_block_next(const PleatBlock *block) {
    return handle_of_block(FIELD(block, block, next));
}

PleatOp *pleat_block_first_op(const PleatBlock *block) {
    return handle_of_op(FIELD(block, block, first));
}

PleatOp *pleat_block_last_op(const PleatBlock *block) {
    return handle_of_op(FIELD(block, block, last));
}

size_t pleat_block_argument_count(const PleatBlock *block) {
    return FIELD(block, block, arg_count);
}

PleatValue *pleat_block_argument(const PleatBlock *block, size_t position) {
    bool exists = position < pleat_block_argument_count(block);
    return exists ? handle_of_value(&block_of_handle(block)->args[position]) : NULL;
}

// Values and uses.

const PleatType *pleat_value_type(const PleatValue *value) {
    return handle_of_type(FIELD(value, value, type));
}

PleatOp *pleat_value_op(const PleatValue *value) {
    return value ? handle_of_op(value_op(value_of_handle(value))) : NULL;
}

PleatBlock *pleat_value_block(const PleatValue *value) {
    return value ? handle_of_block(value_block(value_of_handle(value))) : NULL;
}

size_t pleat_value_position(const PleatValue *value) {
    return FIELD(value, value, position);
}

PleatUse *pleat_value_first_use(const PleatValue *value) {
    return handle_of_use(FIELD(value, value, uses));
}

PleatUse *pleat_use_next(const PleatUse *use) {
    return handle_of_use(FIELD(use, use, next));
}

PleatOp *pleat_use_op(const PleatUse *use) {
    return handle_of_op(FIELD(use, use, user));
}

size_t pleat_use_position(const PleatUse *use) {
    return use ? use_position(use_of_handle(use)) : 0;
}
