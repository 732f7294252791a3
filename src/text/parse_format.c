// Reading a custom form by its format.
#include "text/format.h"
#include "text/reader.h"

static const Attr *parse_prop_value(Parser *parser, const Prop *prop) {
    if (prop->kind == PROP_UNIT)
        return attr_unit(parser->ctx);
    if (prop->is_array || parser->next == '#')
        return parse_attr(parser);
    switch (prop->kind) {
    case PROP_SYMBOL_NAME:
        return parse_symbol_name(parser);
    case PROP_STRING:
        return parse_string(parser);
    case PROP_I64S:
    case PROP_I32S:
    case PROP_BOOLS:
        return parse_bare_array(parser, prop->type);
    case PROP_ENUM:
        return parse_enum_body(parser, prop->enum_def);
    default:
        return parse_attr_of_type(parser, prop->type);
    }
}

void parse_prop(Parser *parser, OpState *state, uint32_t prop) {
    state->props[prop] = parse_prop_value(parser, &state->info->signature->props[prop]);
}

static bool next_is_prop(const Parser *parser, const Prop *prop) {
    char next = parser->next;
    if (prop->is_array || (prop->kind >= PROP_I64S && prop->kind <= PROP_BOOLS))
        return next == '[';
    switch (prop->kind) {
    case PROP_STRING:
        return next == '"';
    case PROP_SYMBOL_NAME:
    case PROP_SYMBOL:
    case PROP_SYMBOL_PATH:
        return next == '@';
    case PROP_ENUM:
        if (enum_has_brackets(prop->enum_def))
            return next == '<' || next == '#';
        return enum_case_named(prop->enum_def, peek_keyword(parser)) != NULL;
    case PROP_TYPE:
    case PROP_FUNCTION_TYPE:
        return next_is_type(parser);
    case PROP_DICTIONARY:
        return next == '{';
    default:
        return is_digit(next) || (next && strchr("-#[@", next) && !next_is(parser, "->")) ||
               list_includes("true, false, unit, dense, dense_resource, sparse, array, affine_map, "
                             "affine_set",
                             peek_keyword(parser));
    }
}

// Whether the text goes on with the optional part that starts with this step.
static bool next_is_step(const Parser *parser, const OpState *state, const FormatStep *step) {
    switch (step->kind) {
    case STEP_TOKEN:
        return next_is_token(parser, step->token);
    case STEP_FIELD:
        if (step->kinds[0] == FIELD_PROP)
            return next_is_prop(parser, &state->info->signature->props[step->positions[0]]);
        return parser->next == (step->kinds[0] == FIELD_OPERAND  ? '%'
                                : step->kinds[0] == FIELD_REGION ? '{'
                                                                 : '^');
    case STEP_TYPES:
    case STEP_SIGNATURE:
        return next_is_type(parser);
    case STEP_MIXED:
        return parser->next == '[';
    default:
        return true;
    }
}

static void parse_field(Parser *parser, OpState *state, FieldKind kind, uint32_t position) {
    const Signature *signature = state->info->signature;
    if (kind == FIELD_PROP) {
        parse_prop(parser, state, position);
    } else if (kind == FIELD_OPERAND) {
        Arity arity = signature->operands.items[position].arity;
        if (arity == ARITY_MANY)
            parse_operands(parser, &state->operands[position]);
        else if (arity == ARITY_ONE || parser->next == '%')
            parse_operand(parser, &state->operands[position]);
    } else if (kind == FIELD_REGION) {
        bool is_list = signature->regions.items[position].arity == ARITY_MANY;
        while (state->regions.count < position)
            state_add_region(parser, state);
        for (bool more = !is_list || parser->next == '{'; more;
             more = is_list && accept(parser, ","))
            parse_region(parser, state, NULL);
    } else {
        bool is_list = signature->successors.items[position].arity == ARITY_MANY;
        for (bool more = !is_list || parser->next == '^'; more;
             more = is_list && accept(parser, ","))
            parse_successor(parser, state);
    }
}

static TypeList *types_of_field(OpState *state, const FormatStep *step, uint32_t field) {
    TypeList *lists =
        step->kinds[field] == FIELD_OPERAND ? state->operand_types : state->result_types;
    return &lists[step->positions[field]];
}

static void parse_group_types(Parser *parser, OpState *state, const FormatStep *step) {
    const Signature *signature = state->info->signature;
    const Groups *groups =
        step->kinds[0] == FIELD_OPERAND ? &signature->operands : &signature->results;
    Arity arity = groups->items[step->positions[0]].arity;
    TypeList *types = types_of_field(state, step, 0);
    bool has_operands =
        step->kinds[0] == FIELD_OPERAND && state->operands[step->positions[0]].count;
    if (arity != ARITY_ONE && !has_operands && !next_is_type(parser))
        return;
    if (arity == ARITY_MANY) {
        parse_types(parser, types);
    } else {
        const Type *type = parse_type(parser);
        LIST_PUSH(parser, *types, type);
    }
}

// Shares out the types of all operands among their groups. Results need no sharing out.
static void parse_whole_signature(Parser *parser, OpState *state) {
    const Signature *signature = state->info->signature;
    const char *at = parser->at;
    TypeList inputs = {0};
    TypeList results = {0};
    parse_signature(parser, &inputs, &results);
    uint32_t count = 0;
    for (uint32_t g = 0; g < signature->operands.count; g++)
        for (uint32_t i = 0; i < state->operands[g].count; i++)
            if (count++ < inputs.count)
                LIST_PUSH(parser, state->operand_types[g], inputs.items[count - 1]);
    const Groups *groups = &signature->results;
    uint32_t least = groups->count - groups->variable_count;
    if (count != inputs.count || results.count < least ||
        (results.count > least && !groups->variable_count))
        fail_at(parser->ctx, at, "this type does not fit the %u operands and the results of '%s'",
                count, state->info->def->name);
    for (uint32_t g = 0; g < groups->count; g++) {
        Span span = group_span(groups, g, results.count);
        for (uint32_t i = 0; i < span.count; i++)
            LIST_PUSH(parser, state->result_types[g], results.items[span.first + i]);
    }
}

static void parse_step(Parser *parser, OpState *state, const FormatStep *step) {
    switch (step->kind) {
    case STEP_TOKEN:
        expect_token(parser, step->token);
        break;
    case STEP_FIELD:
        parse_field(parser, state, step->kinds[0], step->positions[0]);
        break;
    case STEP_TYPES:
        parse_group_types(parser, state, step);
        break;
    case STEP_SIGNATURE:
        if (step->field_count)
            parse_signature(parser, types_of_field(state, step, 0), types_of_field(state, step, 1));
        else
            parse_whole_signature(parser, state);
        break;
    case STEP_MIXED:
        state->props[step->positions[1]] =
            parse_mixed(parser, "[", "]", &state->operands[step->positions[0]]);
        break;
    case STEP_ATTRS:
        parse_attrs(parser, state);
        break;
    case STEP_ATTRIBUTES:
        parse_attrs_with_keyword(parser, state);
        break;
    case STEP_DIRECTIVE:
        step->directive->parse(parser, state, step->positions);
        break;
    case STEP_OPTIONAL:
        break;
    }
}

void parse_formatted(Parser *parser, OpState *state) {
    const Format *format = format_of(parser->ctx, state->info);
    FOR_EACH (step, format->steps) {
        if (step->kind == STEP_OPTIONAL && !next_is_step(parser, state, step + 1))
            step += step->span;
        else
            parse_step(parser, state, step);
    }
}
