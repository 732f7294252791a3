// The syntax that func.func and its likes share.
#include "ir/signature.h"
#include "text/printer.h"
#include "text/reader.h"

static uint32_t prop_named(const OpInfo *info, Str name) {
    return signature_field(info->signature, name).position;
}

// With names if the function has a body, else bare types.
static void parse_arguments(Parser *parser, ArgumentList *arguments) {
    FOR_LIST (parser, "(", ")") {
        ParsedArgument argument = {.loc.at = parser->at};
        if (arguments->count ? arguments->items[0].name.length > 0 : parser->next == '%')
            argument = parse_argument(parser, true);
        else
            parse_argument_tail(parser, &argument, true);
        LIST_PUSH(parser, *arguments, argument);
    }
}

static void parse_results(Parser *parser, ArgumentList *results) {
    if (parser->next != '(') {
        ParsedArgument result = {.type = parse_type(parser)};
        LIST_PUSH(parser, *results, result);
        return;
    }
    FOR_LIST (parser, "(", ")") {
        ParsedArgument result = {.type = parse_type(parser)};
        result.attrs = parser->next == '{' ? parse_dictionary(parser) : NULL;
        LIST_PUSH(parser, *results, result);
    }
}

static const Type **types_of(Context *ctx, const ArgumentList *list) {
    const Type **types = ARENA_NEW(&ctx->scratch, const Type *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        types[i] = list->items[i].type;
    return types;
}

// An array with a dictionary for each, or NULL if they are all empty.
static const Attr *attrs_of(Context *ctx, const ArgumentList *list) {
    bool has_any = false;
    FOR_EACH (item, *list)
        has_any |= item->attrs && item->attrs->count;
    if (!has_any)
        return NULL;
    const Attr **items = ARENA_NEW(&ctx->scratch, const Attr *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        items[i] = list->items[i].attrs ? list->items[i].attrs : attr_dictionary(ctx, NULL, 0);
    return attr_array(ctx, items, list->count);
}

// Sets a property that the signature states, and that the attributes therefore must not.
static void set_stated(Parser *parser, OpState *state, Str name, const Attr *value) {
    const Attr **prop = &state->props[prop_named(state->info, name)];
    if (*prop && value)
        fail_at(parser->ctx, state->loc.at,
                "the signature gives '%.*s'; drop it from the attributes", STR_ARGS(name));
    if (value)
        *prop = value;
}

void parse_function(Parser *parser, OpState *state) {
    Context *ctx = parser->ctx;
    const Attr *visibility = NULL;
    if (next_is(parser, "private") || next_is(parser, "public") || next_is(parser, "nested"))
        visibility = attr_string(ctx, parse_keyword(parser));
    const Attr *name = parse_symbol_name(parser);
    ArgumentList arguments = {0};
    ArgumentList results = {0};
    parse_arguments(parser, &arguments);
    if (accept(parser, "->"))
        parse_results(parser, &results);
    parse_attrs_with_keyword(parser, state);
    const Type *type = type_function(ctx, types_of(ctx, &arguments), arguments.count,
                                     types_of(ctx, &results), results.count);
    set_stated(parser, state, STR("sym_name"), name);
    set_stated(parser, state, STR("sym_visibility"), visibility);
    set_stated(parser, state, STR("function_type"), attr_type(ctx, type));
    set_stated(parser, state, STR("arg_attrs"), attrs_of(ctx, &arguments));
    set_stated(parser, state, STR("res_attrs"), attrs_of(ctx, &results));
    if (parser->next != '{' || next_is(parser, "{-#"))
        return;
    const char *at = parser->at;
    bool has_names = arguments.count && arguments.items[0].name.length;
    if (!parse_region(parser, state, has_names ? &arguments : NULL)->first)
        fail_at(ctx, at, "the body of a function cannot be empty; a declaration has no braces");
}

static const Attr *attrs_at(const Attr *array, uint32_t position) {
    return array && array->items[position]->count ? array->items[position] : NULL;
}

static void print_attributed_types(Printer *printer, const Type *const *types, uint32_t count,
                                   const Attr *attrs) {
    for (uint32_t i = 0; i < count; i++) {
        print_comma(printer, i);
        print_type(printer, types[i]);
        if (attrs_at(attrs, i)) {
            print_text(printer, " ");
            print_attr(printer, attrs_at(attrs, i));
        }
    }
}

static void print_results(Printer *printer, const Type *type, const Attr *attrs) {
    const Type *const *results = type->members + type->input_count;
    uint32_t count = type->count - type->input_count;
    if (!count)
        return;
    bool is_bare = count == 1 && results[0]->kind != TYPE_FUNCTION && !attrs_at(attrs, 0);
    print_text(printer, is_bare ? " -> " : " -> (");
    print_attributed_types(printer, results, count, attrs);
    print_text(printer, is_bare ? "" : ")");
}

// Returns a property, and adds it to those that are printed.
static const Attr *take_prop(const Op *op, Str name, PropSet *printed) {
    uint32_t position = prop_named(op->info, name);
    *printed |= PROP(position);
    return op_props(op)[position];
}

void print_function(Printer *printer, const Op *op) {
    PropSet printed = 0;
    const Attr *visibility = take_prop(op, STR("sym_visibility"), &printed);
    const Type *type = take_prop(op, STR("function_type"), &printed)->type;
    const Attr *arg_attrs = take_prop(op, STR("arg_attrs"), &printed);
    const Block *entry = op_body(op);
    print_text(printer, " ");
    if (visibility) {
        print_str(printer, attr_text(visibility));
        print_text(printer, " ");
    }
    print_symbol_name(printer, take_prop(op, STR("sym_name"), &printed));
    print_text(printer, "(");
    if (!entry)
        print_attributed_types(printer, type->members, type->input_count, arg_attrs);
    for (uint32_t i = 0; entry && i < entry->arg_count; i++) {
        print_comma(printer, i);
        print_argument(printer, &entry->args[i], attrs_at(arg_attrs, i));
    }
    print_text(printer, ")");
    print_results(printer, type, take_prop(op, STR("res_attrs"), &printed));
    print_attrs_with_keyword(printer, op, printed);
    if (entry) {
        print_text(printer, " ");
        print_region(printer, op_region(op, 0), REGION_HIDE_ARGUMENTS);
    }
}
