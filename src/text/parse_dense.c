// Constants: dense arrays, and dense, sparse and resource elements.
#include "ir/describe.h"
#include "text/reader.h"

static bool is_integer_or_float(const Type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
}

static void push_array_item(Parser *parser, const Type *type, IntegerList *items) {
    uint64_t bits = 0;
    parse_scalar(parser, type, &bits);
    if (type->kind == TYPE_INTEGER && type->signedness != UNSIGNED && type->width > 1) {
        uint64_t sign = (uint64_t)1 << (type->width - 1);
        bits = (bits ^ sign) - sign;
    }
    LIST_PUSH(parser, *items, (int64_t)bits);
}

const Attr *parse_dense_array(Parser *parser) {
    const char *at = parser->at;
    const Type *type = parse_type(parser);
    if (!is_integer_or_float(type) || type->width > 64 || (type->width != 1 && type->width % 8))
        fail_at(parser->ctx, at,
                "an array cannot hold %s; use i1, or an integer or float of 1 to 8 whole bytes",
                type_text(parser->ctx, type));
    IntegerList items = {0};
    if (accept(parser, ":")) {
        do
            push_array_item(parser, type, &items);
        while (accept(parser, ","));
    }
    return attr_dense_array(parser->ctx, type, items.items, items.count);
}

const Attr *parse_bare_array(Parser *parser, const Type *element) {
    IntegerList items = {0};
    FOR_LIST (parser, "[", "]")
        push_array_item(parser, element, &items);
    return attr_dense_array(parser->ctx, element, items.items, items.count);
}

const Attr *parse_i64s(Parser *parser) {
    return parse_bare_array(parser, type_i64(parser->ctx));
}

// The elements of a constant come before its type, so they are skipped and then read.
typedef struct {
    Str text;
    int64_t length; // Of its outermost list.
    uint32_t rank;  // How many lists open at its start.
} Literal;

// Stops at a `,` or `>` outside all brackets.
static Literal skip_literal(Parser *parser) {
    Literal literal = {.text.bytes = parser->at};
    bool at_start = true;
    for (int64_t depth = 0; depth > 0 || (parser->next != ',' && parser->next != '>');) {
        char byte = parser->next;
        if (!byte || byte == '>')
            fail_expected(parser, depth ? "']'" : "'>'");
        at_start &= byte == '[';
        literal.rank += at_start;
        literal.length += depth == 1 && (byte == ',' || (!literal.length && byte != ']'));
        depth += (byte == '[' || byte == '(') - (byte == ']' || byte == ')');
        parser_seek(parser, byte == '"' ? string_end(parser, parser->at) : parser->at + 1);
    }
    literal.text = str_between(literal.text.bytes, parser->at);
    return literal;
}

// The same without the counts, and fast where no string or comment can hide a bracket.
static Str skip_elements(Parser *parser) {
    Str rest = str_between(parser->at, parser->end);
    const char *close = parser->next == '"' ? NULL : memchr(rest.bytes, '>', rest.length);
    Str text = str_between(rest.bytes, close ? close : rest.bytes);
    if (!close || memchr(text.bytes, '"', text.length) || memchr(text.bytes, '/', text.length))
        return skip_literal(parser).text;
    parser_seek(parser, close);
    return text;
}

typedef struct {
    Parser *parser;
    const Type *type;
    size_t size; // Of one element; 0 for strings.
    char *next;
    AttrList strings;
} Elements;

static void parse_element(Elements *elements) {
    Parser *parser = elements->parser;
    const Type *type = elements->type->element;
    if (!elements->size) {
        const Attr *string = parse_string(parser);
        LIST_PUSH(parser, elements->strings, string);
    } else if (type->kind == TYPE_COMPLEX) {
        expect(parser, "(");
        parse_scalar(parser, type->element, elements->next);
        expect(parser, ",");
        parse_scalar(parser, type->element, elements->next + elements->size / 2);
        expect(parser, ")");
    } else {
        parse_scalar(parser, type, elements->next);
    }
    elements->next += elements->size;
}

static void parse_dim(Elements *elements, uint32_t dim) {
    Parser *parser = elements->parser;
    const Type *type = elements->type;
    const char *at = parser->at;
    int64_t count = 0;
    FOR_LIST (parser, "[", "]") {
        if (count++ == type->shape[dim])
            break;
        if (dim + 1 < type->rank)
            parse_dim(elements, dim + 1);
        else
            parse_element(elements);
    }
    if (count != type->shape[dim])
        fail_at(parser->ctx, at, "dim %u of %s needs a list of %lld, but this one is %s", dim,
                type_text(parser->ctx, type), (long long)type->shape[dim],
                count > type->shape[dim] ? "longer" : "shorter");
}

// In hex, each element of type i1 is one bit.
static const Attr *unpack_bits(Context *ctx, const Type *type, const Blob *blob, size_t count) {
    uint8_t *bytes = arena_alloc(&ctx->scratch, count + 1);
    blob_read(blob, 0, blob->size, bytes);
    for (size_t i = count; i--;)
        bytes[i] = (bytes[i / 8] >> (i % 8)) & 1;
    return attr_dense(ctx, type, bytes, count);
}

Str parse_hex_digits(Parser *parser) {
    const char *at = parser->at;
    if (parser->next != '"' || byte_at(parser, at + 1) != '0' || byte_at(parser, at + 2) != 'x')
        fail_expected(parser, "a string of hex digits that starts with 0x");
    const char *end = string_end(parser, at);
    parser_seek(parser, end);
    return str_between(at + strlen("\"0x"), end - 1);
}

const Blob *checked_blob(Context *ctx, Str digits) {
    const Blob *blob = blob_of_hex(ctx, digits);
    if (blob)
        return blob;
    for (size_t i = 0; i < digits.length; i++)
        if (!is_hex_digit(digits.bytes[i]))
            fail_at(ctx, digits.bytes + i, "expected a hex digit");
    fail_at(ctx, digits.bytes, "%zu hex digits make no whole number of bytes", digits.length);
}

// `count` is -1 if it is too large to hold.
static const Attr *parse_hex_elements(Parser *parser, const Type *type, int64_t count) {
    Context *ctx = parser->ctx;
    const char *at = parser->at;
    const Blob *blob = checked_blob(ctx, parse_hex_digits(parser));
    size_t one = dense_element_size(type->element);
    if (type->element->width == 1) {
        uint8_t first = blob->size == 1 ? (uint8_t)blob->data[0] : 1;
        if (first == 0 || first == UINT8_MAX)
            return attr_dense(ctx, type, &(uint8_t){first & 1}, 1);
        if (count >= 0 && blob->size == ((size_t)count + 7) / 8)
            return unpack_bits(ctx, type, blob, (size_t)count);
    } else if (blob->size == one || (blob->size % one == 0 && blob->size / one == (size_t)count)) {
        return attr_dense_blob(ctx, type, blob);
    }
    fail_at(ctx, at, "%zu bytes are neither one element of %s nor all of them", blob->size,
            type_text(ctx, type));
}

static const Attr *strings_attr(Context *ctx, const Type *type, AttrList strings) {
    bool is_splat = strings.count > 0;
    FOR_EACH (string, strings)
        is_splat &= *string == strings.items[0];
    Attr attr = {.items = strings.items,
                 .count = is_splat ? 1 : strings.count,
                 .kind = ATTR_DENSE_TEXT,
                 .type = type};
    return attr_intern(ctx, &attr, sizeof(const Attr *));
}

static const Attr *parse_listed_elements(Parser *parser, Str text, const Type *type,
                                         int64_t count) {
    Context *ctx = parser->ctx;
    bool is_list = parser->next == '[';
    // Each element takes a byte of text, so a type that the text cannot fill costs no memory.
    if ((is_list && (uint64_t)count > text.length) || (!text.length && count))
        fail_at(ctx, text.bytes, "these are too few elements for %s", type_text(ctx, type));
    Elements elements = {.parser = parser, .type = type};
    if (type->element->kind <= TYPE_COMPLEX && type->element->kind != TYPE_NONE)
        elements.size = dense_element_size(type->element);
    char *bytes = arena_alloc(&ctx->scratch, elements.size * (is_list ? (size_t)count : 1));
    elements.next = bytes;
    if (is_list && type->rank)
        parse_dim(&elements, 0);
    else if (text.length)
        parse_element(&elements);
    if (!elements.size)
        return strings_attr(ctx, type, elements.strings);
    return attr_dense(ctx, type, bytes, (size_t)(elements.next - bytes));
}

// Reads text that was skipped, and comes back.
static const Attr *parse_elements(Parser *parser, Str text, const Type *type) {
    const char *resume = parser->token_end;
    parser_seek(parser, text.bytes);
    int64_t count;
    if (!type_element_count(type, &count))
        count = -1;
    bool is_hex = parser->next == '"' && type->element->kind <= TYPE_COMPLEX;
    const Attr *attr = is_hex ? parse_hex_elements(parser, type, count)
                              : parse_listed_elements(parser, text, type, count);
    if (parser->at != text.bytes + text.length)
        fail_expected(parser, "the end of the elements");
    parser_seek(parser, resume);
    return attr;
}

static const Type *parse_constant_type(Parser *parser, const Type *type, bool must_be_static) {
    const char *at = parser->at;
    if (!type) {
        expect(parser, ":");
        at = parser->at;
        type = parse_type(parser);
    }
    if (!type_is_shaped(type) ||
        (must_be_static && (!type_is_ranked(type) || type_dynamic_dims(type))))
        fail_at(parser->ctx, at, "a constant needs a type with a static shape, not %s",
                type_text(parser->ctx, type));
    const Type *part = type->element->kind == TYPE_COMPLEX ? type->element->element : type->element;
    check_constant_width(parser->ctx, at, part);
    return type;
}

const Attr *parse_dense(Parser *parser, const Type *type) {
    expect(parser, "<");
    Str text = skip_elements(parser);
    expect(parser, ">");
    return parse_elements(parser, text, parse_constant_type(parser, type, true));
}

static void check_sparse_indices(Context *ctx, const char *at, const Attr *indices,
                                 const Type *type) {
    size_t count = dense_is_splat(indices) ? type->rank : indices->blob->size / sizeof(int64_t);
    for (size_t i = 0; i < count; i++) {
        int64_t index;
        dense_read(indices, i, 1, &index);
        if (index < 0 || index >= type->shape[i % type->rank])
            fail_at(ctx, at, "the index %lld is outside dim %zu of %s", (long long)index,
                    i % type->rank, type_text(ctx, type));
    }
}

const Attr *parse_sparse(Parser *parser, const Type *type) {
    Context *ctx = parser->ctx;
    expect(parser, "<");
    Literal indices = skip_literal(parser);
    if (indices.text.length)
        expect(parser, ",");
    Literal values = skip_literal(parser);
    expect(parser, ">");
    type = parse_constant_type(parser, type, true);
    int64_t shape[] = {indices.rank ? indices.length : indices.text.length > 0, type->rank};
    uint32_t rank = indices.rank == 1 && type->rank == 1 ? 1 : 2;
    const Attr *items[] = {
        parse_elements(parser, indices.text, type_tensor(ctx, shape, rank, type_i64(ctx), NULL)),
        parse_elements(parser, values.text, type_tensor(ctx, shape, 1, type->element, NULL))};
    check_sparse_indices(ctx, indices.text.bytes, items[0], type);
    Attr attr = {.items = items, .count = 2, .kind = ATTR_SPARSE, .type = type};
    return attr_intern(ctx, &attr, sizeof(const Attr *));
}

Resource *resource_named(Reader *reader, const Attr *name) {
    struct {
        Str name;
        Resource *resource;
    } *record = record_named(&reader->arena, &reader->resources, attr_text(name), sizeof *record);
    if (!record->resource)
        record->resource = ARENA_COPY(&reader->parser.ctx->arena, &(Resource){.name = name}, 1);
    return record->resource;
}

const Attr *parse_dense_resource(Parser *parser, const Type *type) {
    Attr attr = {.kind = ATTR_RESOURCE};
    expect(parser, "<");
    attr.resource = resource_named(reader_of(parser), parse_key(parser, "the name of a resource"));
    expect(parser, ">");
    attr.type = parse_constant_type(parser, type, false);
    return attr_intern(parser->ctx, &attr, 0);
}
