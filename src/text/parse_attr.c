// Builtin attributes, other than constants, affine maps and locations.
#include "ir/describe.h"
#include "text/reader.h"

static const Attr *parse_number_attr(Parser *parser, const Type *type) {
    Context *ctx = parser->ctx;
    NumberToken number;
    parse_number(parser, &number);
    if (!type && accept(parser, ":"))
        type = parse_type(parser);
    if (!type)
        type = number.is_float ? type_float(ctx, FLOAT_F64) : type_i64(ctx);
    uint8_t bytes[MAX_CONSTANT_WIDTH / 8];
    number_to_bytes(parser, &number, type, bytes);
    return attr_of_bytes(ctx, type, bytes);
}

static const Attr *parse_string_attr(Parser *parser, const Type *type) {
    const Attr *string = parse_string(parser);
    if (!type && accept(parser, ":"))
        type = parse_type(parser);
    if (!type || type->kind == TYPE_NONE)
        return string;
    Attr typed = *string;
    typed.type = type;
    return attr_intern(parser->ctx, &typed, 1);
}

static const Attr *parse_symbol(Parser *parser) {
    AttrList names = {0};
    do {
        const Attr *name = parse_symbol_name(parser);
        LIST_PUSH(parser, names, name);
    } while (accept(parser, "::"));
    return attr_symbol(parser->ctx, names.items, names.count);
}

static const void *parse_array(Parser *parser) {
    AttrList items = {0};
    enter_nesting(reader_of(parser));
    FOR_LIST (parser, "[", "]") {
        const Attr *item = parse_attr(parser);
        LIST_PUSH(parser, items, item);
    }
    leave_nesting(reader_of(parser));
    return attr_array(parser->ctx, items.items, items.count);
}

static const void *parse_entries(Parser *parser) {
    Context *ctx = parser->ctx;
    const char *start = parser->at;
    ARRAY(NamedAttr) entries = {0};
    enter_nesting(reader_of(parser));
    FOR_LIST (parser, "{", "}") {
        const char *at = parser->at;
        NamedAttr entry = {.name = parse_key(parser, "the name of an attribute")};
        if (!entry.name->count)
            fail_at(ctx, at, "the name of an attribute cannot be empty");
        entry.value = accept(parser, "=") ? parse_attr(parser) : attr_unit(ctx);
        LIST_PUSH(parser, entries, entry);
    }
    leave_nesting(reader_of(parser));
    return checked_dictionary(ctx, start, entries.items, entries.count);
}

const Attr *parse_dictionary(Parser *parser) {
    if (parser->next != '{')
        fail_expected(parser, "'{'");
    return parse_remembered(parser, &reader_of(parser)->known_attrs, '}', parse_entries);
}

int64_t parse_static_integer(Parser *parser) {
    const char *at = parser->at;
    int64_t value = parse_integer(parser);
    if (value == DYNAMIC)
        fail_at(parser->ctx, at, "this integer is reserved to mean that a value is dynamic");
    return value;
}

static int64_t parse_stride(Parser *parser) {
    return accept(parser, "?") ? DYNAMIC : parse_static_integer(parser);
}

static const Attr *parse_strided(Parser *parser) {
    IntegerList strides = {0};
    FOR_LIST (parser, "[", "]") {
        int64_t stride = parse_stride(parser);
        LIST_PUSH(parser, strides, stride);
    }
    int64_t offset = 0;
    if (accept(parser, ",")) {
        expect(parser, "offset");
        expect(parser, ":");
        offset = parse_stride(parser);
    }
    return attr_strided(parser->ctx, strides.items, strides.count, offset);
}

static const Attr *parse_distinct(Parser *parser) {
    Context *ctx = parser->ctx;
    Reader *reader = reader_of(parser);
    expect(parser, "[");
    NumberToken number;
    parse_number(parser, &number);
    expect(parser, "]");
    expect(parser, "<");
    enter_nesting(reader);
    const Attr *inner = parser->next == '>' ? attr_unit(ctx) : parse_attr(parser);
    leave_nesting(reader);
    expect(parser, ">");
    KnownText *known =
        record_named(&reader->arena, &reader->distincts, number.digits, sizeof *known);
    if (!known->attr) {
        // No other attribute of the context has the id that this one is about to get.
        Attr attr = {.items = &inner, .count = 1, .kind = ATTR_DISTINCT};
        attr.integer = ctx->attrs.records.count;
        known->attr = attr_intern(ctx, &attr, sizeof(const Attr *));
    }
    if (known->attr->items[0] != inner)
        fail_at(ctx, number.at, "distinct[%.*s] already stands for %s", SHORT_ARGS(number.digits),
                attr_to_text(ctx, known->attr->items[0]));
    return known->attr;
}

// Of a keyword and then <...>.
static const void *parse_bracketed(Parser *parser) {
    Str keyword = parse_keyword(parser);
    expect(parser, "<");
    const Attr *attr = str_is(keyword, "array")        ? parse_dense_array(parser)
                       : str_is(keyword, "strided")    ? parse_strided(parser)
                       : str_is(keyword, "affine_map") ? parse_bare_map(parser)
                                                       : parse_integer_set(parser);
    expect(parser, ">");
    return attr;
}

static const Attr *parse_keyword_attr(Parser *parser, const Type *type) {
    Context *ctx = parser->ctx;
    if (next_is(parser, "array") || next_is(parser, "affine_map") || next_is(parser, "strided") ||
        next_is(parser, "affine_set"))
        return parse_remembered(parser, &reader_of(parser)->known_attrs, '>', parse_bracketed);
    if (accept(parser, "dense"))
        return parse_dense(parser, type);
    if (accept(parser, "dense_resource"))
        return parse_dense_resource(parser, type);
    if (accept(parser, "sparse"))
        return parse_sparse(parser, type);
    if (accept(parser, "true"))
        return attr_bool(ctx, true);
    if (accept(parser, "false"))
        return attr_bool(ctx, false);
    if (accept(parser, "unit"))
        return attr_unit(ctx);
    if (accept(parser, "distinct"))
        return parse_distinct(parser);
    if (accept(parser, "loc")) {
        expect(parser, "(");
        const Attr *location = parse_location(parser);
        expect(parser, ")");
        return location;
    }
    if (!next_is_type(parser))
        fail_expected(parser, "an attribute");
    return attr_type(ctx, parse_type(parser));
}

const Attr *parse_attr_of_type(Parser *parser, const Type *type) {
    switch (parser->next) {
    case '[':
        return parse_remembered(parser, &reader_of(parser)->known_attrs, ']', parse_array);
    case '{':
        return parse_dictionary(parser);
    case '"':
        return parse_string_attr(parser, type);
    case '@':
        return parse_symbol(parser);
    case '#':
        return parse_dialect_attr(parser, type);
    default:
        if (is_digit(parser->next) || parser->next == '-')
            return parse_number_attr(parser, type);
        return parse_keyword_attr(parser, type);
    }
}

const Attr *parse_attr(Parser *parser) {
    return parse_attr_of_type(parser, NULL);
}

static _Noreturn void fail_enum(Parser *parser, const EnumDef *def) {
    const char *cases = "one of";
    for (const EnumCase *item = def->cases; item->name; item++)
        cases = arena_printf(&parser->ctx->scratch, "%s %s%s", cases, item->name,
                             item[1].name ? "," : "");
    fail_expected(parser, cases);
}

int64_t parse_enum(Parser *parser, const EnumDef *def) {
    int64_t value = 0;
    do {
        const char *at = parser->at;
        bool is_string = parser->next == '"';
        Str name = is_string ? parse_string_bytes(parser) : peek_keyword(parser);
        const EnumCase *item = enum_case_named(def, name);
        if (!item) {
            parser_seek(parser, at);
            fail_enum(parser, def);
        }
        if (!is_string)
            parser_seek(parser, at + name.length);
        value |= item->value;
    } while (def->separator && (accept(parser, ",") || accept(parser, "|")));
    return value;
}

const Attr *parse_enum_body(Parser *parser, const EnumDef *def) {
    if (enum_has_brackets(def))
        expect(parser, "<");
    int64_t value = parse_enum(parser, def);
    if (enum_has_brackets(def))
        expect(parser, ">");
    return enum_attr(parser->ctx, def, value);
}
