#include "dialect/program/func.h"

#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "ir/keep.h"
#include "ir/symbols.h"
#include "ir/verify.h"
#include "text/printer.h"

Op *build_function(Builder *builder, Str name, const Type *type) {
    Op *op = build_op(builder, OP_FUNC_FUNC, (OpCounts){.regions = 1});
    op_props(op)[FUNC_NAME] = attr_string(builder->ctx, name);
    op_props(op)[FUNC_TYPE] = attr_type(builder->ctx, type);
    Block *body = block_new(builder->ctx, type->input_count, builder->loc);
    for (uint32_t i = 0; i < type->input_count; i++)
        body->args[i].type = type->members[i];
    region_append(op_region(op, 0), body);
    return op;
}

Op *build_return(Builder *builder, Value *const *values, uint32_t count) {
    return build_terminator(builder, OP_FUNC_RETURN, values, count);
}

void verify_dialect_attrs(Context *ctx, const Op *op, const Attr *dictionary, const char *what) {
    for (uint32_t i = 0; dictionary && i < dictionary->count; i++) {
        const Attr *name = dictionary->entries[i].name;
        if (!memchr(name->text, '.', name->count))
            op_fail(ctx, op, "needs a dialect's prefix on %s, as in 'my.%s'", what, name->text);
    }
}

static void verify_signature_attrs(Context *ctx, const Op *op, const Attr *list, uint32_t count,
                                   const char *what) {
    if (!list)
        return;
    if (list->count != count)
        op_fail(ctx, op, "needs %u dictionaries for %s, but has %u", count, what, list->count);
    for (uint32_t i = 0; i < count; i++)
        verify_dialect_attrs(ctx, op, list->items[i], what);
}

void verify_function(Context *ctx, Op *op) {
    const Type *type = function_type(op);
    verify_signature_attrs(ctx, op, op_props(op)[FUNC_ARG_ATTRS], type->input_count,
                           "the attributes of its arguments");
    verify_signature_attrs(ctx, op, op_props(op)[FUNC_RES_ATTRS], type->count - type->input_count,
                           "the attributes of its results");
    const Attr *argument_attrs = op_props(op)[FUNC_ARG_ATTRS];
    for (uint32_t i = 0; argument_attrs && i < argument_attrs->count; i++)
        verify_discardable_attrs(ctx, op, argument_attrs->items[i], ON_ARGUMENT);
    if (op_body(op))
        verify_flow(ctx, op, flow_arguments("block arguments", op_body(op), 0),
                    flow_inputs("inputs of its type", type));
    else if (symbol_is_public(op))
        op_fail(ctx, op, "has no body, so it cannot be public; write 'private' before its name");
}

void verify_return(Context *ctx, Op *op) {
    verify_flow(ctx, op, flow_operands_from("operands", op, 0),
                flow_outputs("results of its function", function_type(op_parent(op))));
}

static void verify_against_callee(Context *ctx, const Op *op, uint32_t first, const Type *type) {
    verify_flow(ctx, op, flow_operands_from("operands", op, first),
                flow_inputs("inputs of its callee", type));
    verify_flow(ctx, op, flow_results("results", op), flow_outputs("results of its callee", type));
}

// The type of the function that the op's first property names.
static const Type *referenced_type(Context *ctx, const Op *op, Symbols *symbols) {
    const Op *function = symbol_lookup(symbols, op, op_props(op)[REFERENCED_SYMBOL]);
    if (!function || function->kind != OP_FUNC_FUNC)
        op_fail(ctx, op, "refers to %s, which is no func.func of this module",
                attr_to_text(ctx, op_props(op)[REFERENCED_SYMBOL]));
    return function_type(function);
}

static void verify_call(Context *ctx, Op *op, Symbols *symbols) {
    verify_against_callee(ctx, op, 0, referenced_type(ctx, op, symbols));
}

static void verify_indirect_call(Context *ctx, Op *op) {
    verify_against_callee(ctx, op, 1, op_operand(op, 0)->type);
}

static void infer_indirect_call(Parser *parser, OpState *state) {
    const Type *type = state->operand_types[0].items[0];
    if (type->kind != TYPE_FUNCTION)
        fail_at(parser->ctx, state->loc.at, "an indirect call needs a function type, not %s",
                type_text(parser->ctx, type));
    if (state->operands[1].count != type->input_count)
        fail_at(parser->ctx, state->loc.at, "the callee takes %u operands, but is given %u",
                type->input_count, state->operands[1].count);
    state_set_signature(parser, state, 1, type);
}

// A call of a func.constant is a direct call.
static bool fold_indirect_call(Builder *builder, Op *op) {
    const Op *callee = value_producer_of_kind(op_operand(op, 0), OP_FUNC_CONSTANT);
    if (!callee || op->attrs)
        return false;
    OpCounts counts = {.operands = op->operand_count - 1, .results = op->result_count};
    Op *call = build_op(builder, OP_FUNC_CALL, counts);
    op_props(call)[CALL_CALLEE] = op_props(callee)[REFERENCED_SYMBOL];
    op_props(call)[CALL_ARG_ATTRS] = op_props(op)[INDIRECT_CALL_ARG_ATTRS];
    op_props(call)[CALL_RES_ATTRS] = op_props(op)[INDIRECT_CALL_RES_ATTRS];
    for (uint32_t i = 0; i < call->operand_count; i++)
        op_set_operand(call, i, op_operand(op, 1 + i));
    for (uint32_t i = 0; i < call->result_count; i++) {
        call->results[i].type = op->results[i].type;
        value_replace(op_result(op, i), op_result(call, i));
    }
    op_erase(op);
    return true;
}

static void verify_constant(Context *ctx, Op *op, Symbols *symbols) {
    const Type *type = referenced_type(ctx, op, symbols);
    if (type != op->results[0].type)
        op_fail(ctx, op, "needs the type of its function, %s, not %s", type_text(ctx, type),
                type_text(ctx, op->results[0].type));
}

static const OpDef ops[] = {
#include "dialect/program/func.def"
};

const Dialect func_dialect = {.name = "func", .ops = ops, .op_count = LENGTH_OF(ops)};
