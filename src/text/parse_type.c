// Builtin types.
#include "ir/describe.h"
#include "ir/float.h"
#include "text/reader.h"

typedef struct {
    int64_t sizes[MAX_RANK];
    uint32_t rank;
    DimSet scalable;
    bool is_unranked;
} Dims;

// Sizes are decimal, so that `0xf32` is a size and a type.
static int64_t parse_size(Parser *parser) {
    if (!is_digit(parser->next))
        fail_expected(parser, "a size");
    int64_t size = 0;
    const char *at = parser->at;
    for (; is_digit(byte_at(parser, at)); at++)
        if (__builtin_mul_overflow(size, 10, &size) ||
            __builtin_add_overflow(size, *at - '0', &size))
            fail_at(parser->ctx, parser->at, "this size does not fit in 63 bits");
    parser_seek(parser, at);
    return size;
}

static void expect_times(Parser *parser) {
    if (parser->next != 'x')
        fail_expected(parser, "'x' after a size");
    parser_seek(parser, parser->at + 1);
}

static void parse_dims(Parser *parser, TypeKind kind, Dims *dims) {
    bool is_vector = kind == TYPE_VECTOR;
    dims->rank = 0;
    dims->scalable = 0;
    dims->is_unranked = !is_vector && accept(parser, "*");
    if (dims->is_unranked) {
        expect_times(parser);
        return;
    }
    while (is_digit(parser->next) || parser->next == '?' || (is_vector && parser->next == '[')) {
        const char *at = parser->at;
        if (dims->rank == MAX_RANK)
            fail_at(parser->ctx, at, "this type has more than %d dims, which is the limit",
                    MAX_RANK);
        bool is_scalable = accept(parser, "[");
        int64_t size = accept(parser, "?") ? DYNAMIC : parse_size(parser);
        if (is_vector && size <= 0)
            fail_at(parser->ctx, at, "the sizes of a vector must be positive constants");
        if (is_scalable)
            expect(parser, "]");
        dims->scalable |= (DimSet)is_scalable << dims->rank;
        dims->sizes[dims->rank++] = size;
        expect_times(parser);
    }
}

static const Type *parse_element(Parser *parser, TypeKind kind, Str keyword) {
    const char *at = parser->at;
    const Type *element = parse_type(parser);
    check_element(parser->ctx, at, kind, keyword, element);
    return element;
}

static const Type *parse_memref_tail(Parser *parser, const Dims *dims, const Type *element) {
    const Attr *layout = NULL;
    const Attr *space = NULL;
    if (accept(parser, ",")) {
        const char *at = parser->at;
        space = parse_attr(parser);
        // A dialect's attribute is a layout if something follows it.
        if (space->kind == ATTR_STRIDED || space->kind == ATTR_AFFINE_MAP ||
            (space->kind == ATTR_OPAQUE && parser->next == ',')) {
            layout = space;
            if (dims->is_unranked)
                fail_at(parser->ctx, at, "an unranked memref cannot have a layout");
            check_layout(parser->ctx, at, layout, dims->rank);
            at = parser->at;
            space = accept(parser, ",") ? parse_attr(parser) : NULL;
        }
        if (space)
            check_memory_space(parser->ctx, at, space);
    }
    if (dims->is_unranked)
        return type_unranked_memref(parser->ctx, element, space);
    return type_memref(parser->ctx, dims->sizes, dims->rank, element, layout, space);
}

// MLIR cannot read some attributes in this place. It takes an alias for one, but prints it in full.
static const Attr *parse_encoding(Parser *parser) {
    const char *at = parser->at;
    const Attr *attr = parse_attr(parser);
    if (attr->kind == ATTR_STRIDED || attr->kind == ATTR_DENSE_ARRAY ||
        (attr->kind == ATTR_DISTINCT && attr->items[0]->kind == ATTR_UNIT))
        fail_at(parser->ctx, at, "MLIR cannot read %s as a tensor's encoding; put it in [ ]",
                attr_to_text(parser->ctx, attr));
    return attr;
}

static const Type *parse_shaped(Parser *parser, TypeKind kind, Str keyword) {
    Context *ctx = parser->ctx;
    Dims dims;
    parse_dims(parser, kind, &dims);
    const Type *element = parse_element(parser, kind, keyword);
    if (kind == TYPE_VECTOR)
        return type_vector(ctx, dims.sizes, dims.rank, dims.scalable, element);
    if (kind == TYPE_MEMREF)
        return parse_memref_tail(parser, &dims, element);
    if (dims.is_unranked)
        return type_unranked_tensor(ctx, element);
    const Attr *encoding = accept(parser, ",") ? parse_encoding(parser) : NULL;
    return type_tensor(ctx, dims.sizes, dims.rank, element, encoding);
}

// The kind of type that this keyword starts if `<` follows it, else TYPE_NONE.
static TypeKind container_named(Str keyword) {
    return str_equal(keyword, STR("tensor"))    ? TYPE_TENSOR
           : str_equal(keyword, STR("memref"))  ? TYPE_MEMREF
           : str_equal(keyword, STR("vector"))  ? TYPE_VECTOR
           : str_equal(keyword, STR("complex")) ? TYPE_COMPLEX
           : str_equal(keyword, STR("tuple"))   ? TYPE_TUPLE
                                                : TYPE_NONE;
}

static const void *parse_container(Parser *parser) {
    Str keyword = peek_keyword(parser);
    TypeKind kind = container_named(keyword);
    if (kind == TYPE_NONE)
        fail_expected(parser, "a type");
    enter_nesting(reader_of(parser));
    parse_keyword(parser);
    expect(parser, "<");
    const Type *type;
    if (kind == TYPE_COMPLEX) {
        type = type_complex(parser->ctx, parse_element(parser, kind, keyword));
    } else if (kind == TYPE_TUPLE) {
        TypeList members = {0};
        if (parser->next != '>')
            parse_types(parser, &members);
        type = type_tuple(parser->ctx, members.items, members.count);
    } else {
        type = parse_shaped(parser, kind, keyword);
    }
    expect(parser, ">");
    leave_nesting(reader_of(parser));
    return type;
}

static const Type *integer_named(Context *ctx, Str name) {
    Signedness signedness = name.bytes[0] == 's'   ? SIGNED
                            : name.bytes[0] == 'u' ? UNSIGNED
                                                   : SIGNLESS;
    size_t first_digit = signedness == SIGNLESS ? 1 : 2;
    if (name.length <= first_digit || name.bytes[first_digit - 1] != 'i')
        return NULL;
    uint32_t width = 0;
    for (size_t i = first_digit; i < name.length; i++) {
        if (!is_digit(name.bytes[i]))
            return NULL;
        if (width <= MAX_INTEGER_WIDTH)
            width = width * 10 + (uint32_t)(name.bytes[i] - '0');
    }
    if (width > MAX_INTEGER_WIDTH)
        fail_at(ctx, name.bytes, "an integer type has at most %d bits", MAX_INTEGER_WIDTH);
    return type_integer(ctx, width, signedness);
}

// The type that is written as this one keyword, or NULL.
static const Type *scalar_named(Context *ctx, Str name) {
    if (!name.length)
        return NULL;
    if (str_is(name, "index"))
        return type_index(ctx);
    if (str_is(name, "none"))
        return type_none(ctx);
    for (int format = 0; format < FLOAT_FORMAT_COUNT; format++)
        if (str_is(name, float_name((FloatFormat)format)))
            return type_float(ctx, (FloatFormat)format);
    return integer_named(ctx, name);
}

bool next_is_type(const Parser *parser) {
    Str keyword = peek_keyword(parser);
    return parser->next == '(' || parser->next == '!' || container_named(keyword) != TYPE_NONE ||
           scalar_named(parser->ctx, keyword);
}

static const Type *parse_scalar_type(Parser *parser) {
    Reader *reader = reader_of(parser);
    Str keyword = peek_keyword(parser);
    KnownText *known = record_named(&reader->arena, &reader->scalar_types, keyword, sizeof *known);
    if (!known->type)
        known->type = scalar_named(parser->ctx, keyword);
    if (!known->type)
        fail_expected(parser, "a type");
    parser_seek(parser, keyword.bytes + keyword.length);
    return known->type;
}

const Type *parse_type(Parser *parser) {
    switch (parser->next) {
    case '(':
        return parse_function_type(parser);
    case '!':
        return parse_dialect_type(parser);
    case 't':
        if (byte_at(parser, parser->at + 1) == 'f')
            return parse_scalar_type(parser);
        // fall through
    case 'c':
    case 'm':
    case 'v':
        return parse_remembered(parser, &reader_of(parser)->known_types, '>', parse_container);
    default:
        return parse_scalar_type(parser);
    }
}

void parse_types(Parser *parser, TypeList *types) {
    do {
        const Type *type = parse_type(parser);
        LIST_PUSH(parser, *types, type);
    } while (accept(parser, ","));
}

void parse_parenthesized_types(Parser *parser, TypeList *types) {
    expect(parser, "(");
    if (parser->next != ')')
        parse_types(parser, types);
    expect(parser, ")");
}

void parse_result_types(Parser *parser, TypeList *types) {
    if (parser->next == '(') {
        parse_parenthesized_types(parser, types);
    } else {
        const Type *type = parse_type(parser);
        LIST_PUSH(parser, *types, type);
    }
}

void parse_signature(Parser *parser, TypeList *inputs, TypeList *results) {
    if (parser->next != '!') {
        parse_parenthesized_types(parser, inputs);
        expect(parser, "->");
        parse_result_types(parser, results);
        return;
    }
    const char *at = parser->at;
    const Type *type = parse_dialect_type(parser);
    if (type->kind != TYPE_FUNCTION)
        fail_at(parser->ctx, at, "expected a function type, found %s",
                type_text(parser->ctx, type));
    for (uint32_t i = 0; i < type->count; i++) {
        TypeList *list = i < type->input_count ? inputs : results;
        LIST_PUSH(parser, *list, type->members[i]);
    }
}

const Type *parse_function_type(Parser *parser) {
    TypeList inputs = {0};
    TypeList results = {0};
    enter_nesting(reader_of(parser));
    parse_signature(parser, &inputs, &results);
    leave_nesting(reader_of(parser));
    return type_function(parser->ctx, inputs.items, inputs.count, results.items, results.count);
}
