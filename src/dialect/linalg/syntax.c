// The custom forms of linalg's structured ops.
#include "dialect/common/flow.h"
#include "dialect/linalg/hooks.h"
#include "dialect/ops.h"
#include "ir/signature.h"

enum { INPUTS, INITS };

static void parse_group(Parser *parser, OpState *state, uint32_t group) {
    expect(parser, "(");
    parse_typed_operands(parser, &state->operands[group], &state->operand_types[group]);
    expect(parser, ")");
}

static void parse_ins_and_outs(Parser *parser, OpState *state) {
    if (accept(parser, "ins"))
        parse_group(parser, state, INPUTS);
    if (accept(parser, "outs"))
        parse_group(parser, state, INITS);
}

// What all but linalg.generic may have before their operands: <{properties}> {attributes}
static void parse_leading_attrs(Parser *parser, OpState *state) {
    if (accept(parser, "<")) {
        parse_attrs(parser, state);
        expect(parser, ">");
    }
    parse_attrs(parser, state);
}

static void print_ins_and_outs(Printer *printer, const Op *op) {
    uint32_t input_count = linalg_input_count(op);
    if (input_count) {
        print_text(printer, " ins(");
        print_typed_operands(printer, op, (Span){0, input_count});
        print_text(printer, ")");
    }
    if (input_count < op->operand_count) {
        print_text(printer, " outs(");
        print_typed_operands(printer, op, (Span){input_count, op->operand_count - input_count});
        print_text(printer, ")");
    }
}

static void name_arguments(Printer *printer, const Region *region, Str init_name) {
    uint32_t input_count = linalg_input_count(region->owner);
    for (uint32_t i = 0; i < region->first->arg_count; i++)
        name_value(printer, &region->first->args[i], i < input_count ? STR("in") : init_name);
}

void name_generic_arguments(Printer *printer, const Region *region) {
    name_arguments(printer, region, STR("out"));
}

void name_combiner_arguments(Printer *printer, const Region *region) {
    name_arguments(printer, region, STR("init"));
}

// linalg.generic and linalg.yield.

void parse_generic(Parser *parser, OpState *state) {
    parse_loop_dictionary(parser, state, &linalg_iterator_enum);
    parse_ins_and_outs(parser, state);
    if (accept(parser, "attrs")) {
        expect(parser, "=");
        parse_attrs(parser, state);
    }
    parse_region(parser, state, NULL);
    parse_arrow_results(parser, state);
}

void print_generic(Printer *printer, const Op *op) {
    const Attr **props = op_props(op);
    print_text(printer, " {");
    if (props[GENERIC_DOC]) {
        print_text(printer, "doc = ");
        print_attr(printer, props[GENERIC_DOC]);
        print_text(printer, ", ");
    }
    print_loop_entries(printer, op);
    if (props[GENERIC_LIBRARY_CALL]) {
        print_text(printer, ", library_call = ");
        print_attr(printer, props[GENERIC_LIBRARY_CALL]);
    }
    print_text(printer, "}");
    print_ins_and_outs(printer, op);
    if (op->attrs) {
        print_text(printer, " attrs = ");
        print_attrs(printer, op, ALL_PROPS);
    }
    print_text(printer, " ");
    print_region(printer, op_region(op, 0), REGION_WHOLE);
    print_arrow_results(printer, op);
}

void parse_linalg_yield(Parser *parser, OpState *state) {
    parse_operands(parser, &state->operands[0]);
    parse_attrs(parser, state);
    if (state->operands[0].count) {
        expect(parser, ":");
        parse_types(parser, &state->operand_types[0]);
    }
}

void print_linalg_yield(Printer *printer, const Op *op) {
    if (op->operand_count) {
        print_text(printer, " ");
        print_operands(printer, op, all_operands(op));
    }
    if (op->attrs)
        print_attrs(printer, op, ALL_PROPS);
    if (op->operand_count) {
        print_text(printer, " : ");
        print_operand_types(printer, op, all_operands(op));
    }
}

// The ops of named.def.

void parse_named(Parser *parser, OpState *state) {
    const NamedOp *named = named_op(state->info->kind);
    if (named->family == FAMILY_ELEMENTWISE) {
        expect(parser, "kind");
        expect(parser, "=");
        state->props[ELEMENTWISE_KIND] = parse_attr(parser);
    }
    if (named_op_states_maps(named) && accept(parser, "indexing_maps")) {
        expect(parser, "=");
        state->props[PROP_INDEXING_MAPS] = parse_attr(parser);
    }
    parse_leading_attrs(parser, state);
    parse_ins_and_outs(parser, state);
    parse_attrs(parser, state);
    parse_arrow_results(parser, state);
}

void print_named(Printer *printer, const Op *op) {
    const NamedOp *named = named_op(op->kind);
    PropSet elided = 0;
    if (named->family == FAMILY_ELEMENTWISE) {
        print_text(printer, " kind=");
        print_attr(printer, op_props(op)[ELEMENTWISE_KIND]);
        elided |= PROP(ELEMENTWISE_KIND);
    }
    if (named_op_states_maps(named)) {
        const Attr *maps = op_props(op)[PROP_INDEXING_MAPS];
        if (named->family == FAMILY_CONTRACT || maps != implied_nest(printer->ctx, op)->maps) {
            print_text(printer, " indexing_maps = ");
            print_attr(printer, maps);
        }
        elided |= PROP(PROP_INDEXING_MAPS);
    }
    print_attrs(printer, op, elided);
    print_ins_and_outs(printer, op);
    print_arrow_results(printer, op);
}

// linalg.map, reduce, transpose and broadcast: their results follow from their inits, and their one
// property, if any, is a list of dims.

void parse_operands_and_dims(Parser *parser, OpState *state) {
    parse_leading_attrs(parser, state);
    parse_ins_and_outs(parser, state);
    FOR_EACH (type, state->operand_types[INITS])
        if ((*type)->kind == TYPE_TENSOR)
            LIST_PUSH(parser, state->result_types[0], *type);
    if (state->info->prop_count) {
        expect_token(parser, attr_text(state->info->signature->props[LINALG_DIMS].name));
        expect(parser, "=");
        state->props[LINALG_DIMS] = parse_i64s(parser);
    }
    parse_attrs(parser, state);
}

void print_operands_and_dims(Printer *printer, const Op *op) {
    print_ins_and_outs(printer, op);
    if (op->prop_count) {
        print_text(printer, " ");
        print_str(printer, attr_text(op->info->signature->props[LINALG_DIMS].name));
        print_text(printer, " = ");
        print_i64s(printer, op_props(op)[LINALG_DIMS]);
        print_text(printer, " ");
    }
    print_attrs(printer, op, ALL_PROPS);
}

// The short form of a body names one op, { arith.addf }. In a map it takes the inputs; in a
// reduction, the last init and then the other arguments. This is the argument for one operand.
static uint32_t payload_argument(unsigned kind, uint32_t arg_count, uint32_t operand) {
    return kind == OP_LINALG_MAP ? operand : (operand + arg_count - 1) % arg_count;
}

static uint32_t payload_operand_count(unsigned kind, uint32_t arg_count) {
    return kind == OP_LINALG_MAP ? arg_count - 1 : arg_count;
}

// Reads the name and the attributes of a short form, after its brace.
static OpState *parse_payload(Parser *parser) {
    Context *ctx = parser->ctx;
    OpState *payload = ARENA_NEW(&ctx->scratch, OpState, 1);
    const char *at = parser->at;
    Str name = parse_keyword(parser);
    payload->info = op_info_named(ctx, name);
    if (!payload->info)
        fail_at(ctx, at, "there is no op '%.*s'", STR_ARGS(name));
    parse_attrs(parser, payload);
    expect(parser, "}");
    return payload;
}

static void add_payload_body(Parser *parser, OpState *state, const OpState *payload) {
    Context *ctx = parser->ctx;
    const TypeList *types = state->operand_types;
    uint32_t arg_count = types[INPUTS].count + types[INITS].count;
    if (!types[INITS].count)
        fail_at(ctx, state->loc.at, "expected `outs(...)` in this op");
    Block *body = block_new(ctx, arg_count, state->loc);
    region_append(state_add_region(parser, state), body);
    for (uint32_t i = 0, group = INPUTS; group <= INITS; group++)
        FOR_EACH (type, types[group])
            body->args[i++].type = linalg_element(*type);
    unsigned kind = state->info->kind;
    OpCounts counts = {.operands = payload_operand_count(kind, arg_count), .results = 1};
    Op *op = op_new(ctx, payload->info, state->loc, counts);
    op_insert(body, NULL, op);
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(op, i, &body->args[payload_argument(kind, arg_count, i)]);
    for (uint32_t i = 0; i < op->prop_count; i++)
        if (payload->props[i])
            op_props(op)[i] = payload->props[i];
    if (payload->attrs.count)
        op->attrs = attr_dictionary(ctx, payload->attrs.items, payload->attrs.count);
    op->results[0].type = body->args[arg_count - 1].type;
    Builder builder = builder_at_end(ctx, body, state->loc);
    build_linalg_yield(&builder, (Value *[]){op_result(op, 0)}, 1);
}

void parse_with_combiner(Parser *parser, OpState *state) {
    const OpState *payload = accept(parser, "{") ? parse_payload(parser) : NULL;
    parse_operands_and_dims(parser, state);
    if (payload) {
        add_payload_body(parser, state, payload);
        return;
    }
    ArgumentList arguments = {0};
    FOR_LIST (parser, "(", ")") {
        ParsedArgument argument = parse_argument(parser, true);
        LIST_PUSH(parser, arguments, argument);
    }
    parse_region(parser, state, &arguments);
}

// The row has one group for the inputs and the inits, since MLIR records no sizes for them.
void parse_reduce(Parser *parser, OpState *state) {
    parse_with_combiner(parser, state);
    OperandList *operands = state->operands;
    if (operands[INPUTS].count != operands[INITS].count)
        fail_at(parser->ctx, state->loc.at, "a reduction of %u inputs needs as many inits, not %u",
                operands[INPUTS].count, operands[INITS].count);
    FOR_EACH (operand, operands[INITS])
        LIST_PUSH(parser, operands[INPUTS], *operand);
    FOR_EACH (type, state->operand_types[INITS])
        LIST_PUSH(parser, state->operand_types[INPUTS], *type);
    operands[INITS].count = 0;
    state->operand_types[INITS].count = 0;
}

// The op that the short form would name, or NULL if the body has no such form.
static const Op *payload_of(const Op *op) {
    const Block *body = op_body(op);
    const Op *payload = body->first;
    const Op *yield = body->last;
    if (payload->next != yield || payload->region_count || payload->result_count != 1 ||
        yield->operand_count != 1 || op_operand(yield, 0) != op_result(payload, 0) ||
        !payload->operand_count ||
        payload->operand_count != payload_operand_count(op->kind, body->arg_count))
        return NULL;
    for (uint32_t i = 0; i < payload->operand_count; i++)
        if (op_operand(payload, i) != &body->args[payload_argument(op->kind, body->arg_count, i)])
            return NULL;
    return payload;
}

// MLIR shows all properties here, even at their defaults, except fast-math flags that are not set.
static void print_payload(Printer *printer, const Op *payload) {
    const Signature *signature = payload->info->signature;
    Field flags = signature_field(signature, STR("fastmath"));
    PropSet shown = ALL_PROPS;
    if (flags.kind == FIELD_PROP &&
        op_props(payload)[flags.position] == signature->props[flags.position].fallback)
        shown &= ~PROP(flags.position);
    print_text(printer, " { ");
    print_str(printer, attr_text(payload->info->name));
    print_attrs_showing(printer, payload, shown);
    print_text(printer, " }");
}

void print_with_combiner(Printer *printer, const Op *op) {
    const Op *payload = payload_of(op);
    if (payload)
        print_payload(printer, payload);
    print_operands_and_dims(printer, op);
    if (payload)
        return;
    print_indent(printer, 1);
    print_newline(printer);
    print_text(printer, "(");
    for (uint32_t i = 0; i < op_body(op)->arg_count; i++) {
        print_comma(printer, i);
        print_argument(printer, &op_body(op)->args[i], NULL);
    }
    print_text(printer, ") ");
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGUMENTS);
    print_indent(printer, -1);
}
