// Changing, moving and erasing ops.
#include "api/build.h"
#include "dialect/linalg/linalg.h"
#include "ir/describe.h"
#include "ir/signature.h"

// The arguments of one of the public functions below.
typedef struct {
    PleatOp *op;
    size_t position;
    PleatValue *value, *replacement;
    PleatNamedAttr attribute;
} Edit;

// An op inside the module, and so not the module's own.
static Op *take_op(Build *build, const PleatOp *op) {
    check_block(build, block_of_handle(pleat_op_block(op)), BLOCK_TO_CHANGE, "the op");
    return op_of_handle(op);
}

// Since types never change, an implied body stays right for its op.
static Value *take_replacement(Build *build, const Value *old, const PleatValue *handle) {
    Value *value = take_value(build, handle, "the new value");
    if (value->type != old->type)
        fail_at(build->ctx, NULL, "a value of type %s cannot replace one of type %s",
                type_text(build->ctx, value->type), type_text(build->ctx, old->type));
    return value;
}

static const void *set_operand(Build *build, const void *request) {
    const Edit *edit = request;
    Op *op = take_op(build, edit->op);
    if (edit->position >= op->operand_count)
        op_fail(build->ctx, op, "has no operand #%zu; it has %u", edit->position,
                op->operand_count);
    Use *use = &op_uses(op)[edit->position];
    use_set(use, take_replacement(build, use->value, edit->replacement));
    mark_changed(build);
    return NULL;
}

void pleat_set_operand(PleatBuilder *builder, PleatOp *op, size_t position, PleatValue *value) {
    build_call(builder, set_operand, &(Edit){.op = op, .position = position, .replacement = value});
}

static const void *replace_uses(Build *build, const void *request) {
    const Edit *edit = request;
    check_block(build, block_of_handle(pleat_value_block(edit->value)), BLOCK_TO_CHANGE,
                "the old value");
    Value *old = value_of_handle(edit->value);
    Value *replacement = take_replacement(build, old, edit->replacement);
    if (replacement == old)
        return NULL;
    bool is_placeholder = old->is_argument && old->block->id == PLACEHOLDER_BLOCK;
    FOR_USES (use, old)
        if (is_placeholder || use->user != value_op(replacement))
            use_set(use, replacement);
    mark_changed(build);
    return NULL;
}

void pleat_replace_uses(PleatBuilder *builder, PleatValue *value, PleatValue *replacement) {
    build_call(builder, replace_uses, &(Edit){.value = value, .replacement = replacement});
}

// The properties of an unknown op are one attribute, which is usually a dictionary.
static bool has_unknown_property(const Op *op, const Attr *name) {
    const Attr *properties = op->kind ? NULL : op_props(op)[UNKNOWN_OP_PROPS];
    return properties && properties->kind == ATTR_DICTIONARY &&
           dictionary_get(properties, attr_text(name));
}

static const void *set_attribute(Build *build, const void *request) {
    Context *ctx = build->ctx;
    const Edit *edit = request;
    bool is_module = edit->op == pleat_module_op(build->builder->module);
    Op *op = is_module ? op_of_handle(edit->op) : take_op(build, edit->op);
    const Attr *name = take_key(build, edit->attribute.name);
    const Attr *value = edit->attribute.value ? take_attr(build, edit->attribute.value) : NULL;
    int prop = op->kind ? signature_prop(op->info->signature, name) : -1;
    if (prop >= 0 && linalg_has_implied_body(op))
        op_fail(ctx, op, "keeps the properties that it was made with; make a new op");
    if (prop >= 0)
        op_props(op)[prop] = value ? value : op->info->prop_defaults[prop];
    else if (has_unknown_property(op, name))
        op_props(op)[UNKNOWN_OP_PROPS] =
            dictionary_with(ctx, op_props(op)[UNKNOWN_OP_PROPS], name, value);
    else
        op->attrs = dictionary_with(ctx, op->attrs, name, value);
    mark_changed(build);
    return NULL;
}

void pleat_set_attribute(PleatBuilder *builder, PleatOp *op, const char *name,
                         const PleatAttr *value) {
    build_call(builder, set_attribute, &(Edit){.op = op, .attribute = {name, value}});
}

// How deep blocks nest inside the op.
static uint32_t height_of(const Op *op) {
    uint32_t height = 0;
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_BLOCKS (block, op_region(op, i)) {
            height = height ? height : 1;
            FOR_OPS (inner, block) {
                uint32_t below = height_of(inner);
                height = below < height ? height : below + 1;
            }
        }
    }
    return height;
}

static const void *move_op(Build *build, const void *handle) {
    Op *op = take_op(build, handle);
    uint32_t depth;
    Builder position = take_position(build, &depth);
    if (op == position.before)
        return NULL;
    if (op_is_within(position.block->region->owner, op))
        op_fail(build->ctx, op, "cannot be moved into itself");
    check_nesting(build, depth + height_of(op));
    op_detach(op);
    op_insert(position.block, position.before, op);
    mark_changed(build);
    return NULL;
}

void pleat_move_op(PleatBuilder *builder, PleatOp *op) {
    build_call(builder, move_op, op);
}

static const void *erase_op(Build *build, const void *handle) {
    Op *op = take_op(build, handle);
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op->results[i].uses)
            op_fail(build->ctx, op, "cannot be erased while '%s' uses result #%u; replace it first",
                    op->results[i].uses->user->info->name->text, i);
    if (build->builder->before == handle)
        build->builder->before = handle_of_op(op->next);
    op_erase(op);
    mark_changed(build);
    return NULL;
}

void pleat_erase_op(PleatBuilder *builder, PleatOp *op) {
    build_call(builder, erase_op, op);
}
