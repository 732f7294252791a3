// Making attributes and affine expressions.
#include "api/build.h"
#include "ir/dense.h"
#include "ir/describe.h"
#include "ir/float.h"
#include "ir/location.h"
#include "support/nearest.h"

// The arguments of one of the public functions below, under their names there.
typedef struct {
    const PleatType *type;
    const void *items, *handle;
    size_t count;
    const char *name, *text;
    int64_t integer;
    double real;
    size_t width, line, column, dim_count, symbol_count;
} Request;

static const void *make_unit(Build *build, const void *unused) {
    (void)unused;
    return attr_unit(build->ctx);
}

const PleatAttr *pleat_unit_attr(PleatBuilder *builder) {
    return build_call(builder, make_unit, NULL);
}

// Numbers.

// As in the text, a signless integer may be given as signed or as unsigned.
static bool fits(const Type *type, int64_t value) {
    uint32_t width = type->width;
    if (width >= 64)
        return width == 64 || value >= 0 || type->signedness != UNSIGNED;
    if (!width)
        return value == 0;
    int64_t half = (int64_t)1 << (width - 1);
    if (value < 0)
        return type->signedness != UNSIGNED && value >= -half;
    return value < half || (type->signedness != SIGNED && value - half < half);
}

static const Attr *checked_integer(Context *ctx, const Type *type, int64_t value) {
    if ((type->kind != TYPE_INTEGER && type->kind != TYPE_INDEX) || !fits(type, value))
        fail_at(ctx, NULL, "%lld is no value of type %s", (long long)value, type_text(ctx, type));
    check_constant_width(ctx, NULL, type);
    return attr_integer(ctx, type, value);
}

static const void *make_integer(Build *build, const void *data) {
    const Request *request = data;
    return checked_integer(build->ctx, take_type(build, request->type), request->integer);
}

const PleatAttr *pleat_integer_attr(PleatBuilder *builder, const PleatType *type, int64_t value) {
    return build_call(builder, make_integer, &(Request){.type = type, .integer = value});
}

static const void *make_float(Build *build, const void *data) {
    const Request *request = data;
    const Type *type = take_type(build, request->type);
    if (type->kind != TYPE_FLOAT || type->width > 64)
        fail_at(build->ctx, NULL, "expected a float type of at most 64 bits, not %s",
                type_text(build->ctx, type));
    return attr_float_bits(build->ctx, type, float_from_double(type->format, request->real));
}

const PleatAttr *pleat_float_attr(PleatBuilder *builder, const PleatType *type, double value) {
    return build_call(builder, make_float, &(Request){.type = type, .real = value});
}

static const void *make_integers(Build *build, const void *data) {
    Context *ctx = build->ctx;
    const Request *request = data;
    size_t width = request->width;
    if (width != 1 && width != 8 && width != 16 && width != 32 && width != 64)
        fail_at(ctx, NULL, "an array's integers have 1, 8, 16, 32 or 64 bits, not %zu", width);
    const Type *type = type_integer(ctx, (uint32_t)width, SIGNLESS);
    const int64_t *given = request->items;
    uint32_t count = take_count(build, given, request->count, "integers");
    int64_t *integers = ARENA_NEW(&ctx->scratch, int64_t, count);
    for (uint32_t i = 0; i < count; i++)
        integers[i] = width == 64 ? given[i] : checked_integer(ctx, type, given[i])->integer;
    return attr_dense_array(ctx, type, integers, count);
}

const PleatAttr *pleat_integers_attr(PleatBuilder *builder, size_t width, const int64_t *integers,
                                     size_t count) {
    return build_call(builder, make_integers,
                      &(Request){.items = integers, .count = count, .width = width});
}

// Equal elements must be equal bytes, so this clears the bits above a number's width.
static const void *without_padding(Context *ctx, const Type *number, const void *bytes,
                                   size_t size) {
    if (number->width % 8 == 0 && number->width)
        return bytes;
    uint8_t *copy = arena_copy(&ctx->scratch, bytes, size);
    size_t one = dense_element_size(number);
    for (size_t last = one - 1; last < size; last += one)
        copy[last] &= (uint8_t)((1U << number->width % 8) - 1);
    return copy;
}

// The type of the numbers in a constant of this type, which has `*count` elements.
static const Type *number_type(Context *ctx, const Type *type, int64_t *count) {
    if (!type_is_ranked(type) || !type_element_count(type, count) ||
        type->element->kind > TYPE_COMPLEX)
        fail_at(ctx, NULL, "a constant needs a static shaped type of numbers, not %s",
                type_text(ctx, type));
    const Type *number =
        type->element->kind == TYPE_COMPLEX ? type->element->element : type->element;
    check_constant_width(ctx, NULL, number);
    return number;
}

static const void *make_dense(Build *build, const void *data) {
    Context *ctx = build->ctx;
    const Request *request = data;
    const Type *type = take_type(build, request->type);
    int64_t count;
    const Type *number = number_type(ctx, type, &count);
    size_t size = request->count;
    size_t one = dense_element_size(type->element);
    bool is_scalable = type->kind == TYPE_VECTOR && type->scalable;
    if (size != one && (is_scalable || size % one || size / one != (size_t)count))
        fail_at(ctx, NULL, "%zu bytes are neither one element of %s nor all of them", size,
                type_text(ctx, type));
    if (size && !request->items)
        fail_at(ctx, NULL, "the bytes of a constant are NULL");
    if (request->handle && size >= LEAST_BORROWED_BLOB)
        return made_attr(
            build,
            attr_dense_blob(ctx, type, blob_borrowed(ctx, request->handle, request->items, size)));
    const void *bytes = without_padding(ctx, number, request->items, size);
    return made_attr(build, attr_dense(ctx, type, bytes, size));
}

const PleatAttr *pleat_dense_attr(PleatBuilder *builder, const PleatType *type, const void *bytes,
                                  size_t size) {
    return build_call(builder, make_dense, &(Request){.type = type, .items = bytes, .count = size});
}

static const Resource *borrowed_resource(Build *build, const PleatBorrowed *borrowed) {
    Context *ctx = build->ctx;
    const Blob *blob =
        blob_borrowed(ctx, borrowed->handle, borrowed->bytes, borrowed->bytes ? borrowed->size : 0);
    Resource **known = TABLE_AT(&ctx->arena, build->builder->module->context->borrowed, blob->id);
    Resource resource = {take_key(build, borrowed->name), borrowed->bytes ? blob : NULL, CACHE_LINE,
                         borrowed->handle};
    return *known ? *known : (*known = ARENA_COPY(&ctx->arena, &resource, 1));
}

static const void *make_borrowed(Build *build, const void *data) {
    const PleatBorrowed *borrowed = data;
    if (!borrowed->handle)
        fail_at(build->ctx, NULL, "the handle of a borrowed constant is NULL");
    if (!borrowed->name)
        return make_dense(build, &(Request){borrowed->type, borrowed->bytes, borrowed->handle,
                                            .count = borrowed->size});
    Attr attr = {.kind = ATTR_RESOURCE, .type = take_type(build, borrowed->type)};
    if (!type_is_shaped(attr.type))
        fail_at(build->ctx, NULL, "a constant needs a shaped type, not %s",
                type_text(build->ctx, attr.type));
    attr.resource = borrowed_resource(build, borrowed);
    return made_attr(build, attr_intern(build->ctx, &attr, 0));
}

const PleatAttr *pleat_borrowed_attr(PleatBuilder *builder, const PleatBorrowed *borrowed) {
    return build_call(builder, make_borrowed, borrowed);
}

static const void *make_strided(Build *build, const void *data) {
    const Request *request = data;
    uint32_t rank = take_count(build, request->items, request->count, "strides");
    return attr_strided(build->ctx, request->items, rank, request->integer);
}

const PleatAttr *pleat_strided_attr(PleatBuilder *builder, const int64_t *strides, size_t rank,
                                    int64_t offset) {
    return build_call(builder, make_strided,
                      &(Request){.items = strides, .count = rank, .integer = offset});
}

// Names.

static const void *make_string(Build *build, const void *text) {
    return attr_string(build->ctx, take_text(build, text, "a string"));
}

const PleatAttr *pleat_string_attr(PleatBuilder *builder, const char *text) {
    return build_call(builder, make_string, text);
}

static const void *make_symbol(Build *build, const void *text) {
    const Attr *name = make_string(build, text);
    return attr_symbol(build->ctx, &name, 1);
}

const PleatAttr *pleat_symbol_attr(PleatBuilder *builder, const char *name) {
    return build_call(builder, make_symbol, name);
}

static const void *make_enum(Build *build, const void *data) {
    const Request *request = data;
    const EnumDef *def = enum_named(build->ctx, take_text(build, request->name, "an enum's name"));
    if (!def)
        fail_at(build->ctx, NULL, "there is no enum '%s'; name one as in 'linalg.iterator_type'",
                request->name);
    Nearest nearest = {.word = take_text(build, request->text, "the name of a case")};
    const EnumCase *found = enum_case_named(def, nearest.word);
    if (found)
        return enum_attr(build->ctx, def, found->value);
    for (const EnumCase *item = def->cases; item->name; item++)
        nearest_offer(&nearest, item->name);
    fail_at(build->ctx, NULL, "'%s' has no case '%s'; the nearest is '%s'", request->name,
            request->text, nearest.name);
}

const PleatAttr *pleat_enum_attr(PleatBuilder *builder, const char *name, const char *case_name) {
    return build_call(builder, make_enum, &(Request){.name = name, .text = case_name});
}

static const void *make_location(Build *build, const void *data) {
    const Request *request = data;
    if (request->line > UINT32_MAX || request->column > UINT32_MAX)
        fail_at(build->ctx, NULL, "a line or column lies between 0 and %u", UINT32_MAX);
    uint32_t line = (uint32_t)request->line;
    uint32_t column = (uint32_t)request->column;
    return attr_file_location(build->ctx, make_string(build, request->name),
                              (FileRange){line, column, line, column});
}

const PleatAttr *pleat_location_attr(PleatBuilder *builder, const char *file, size_t line,
                                     size_t column) {
    return build_call(builder, make_location,
                      &(Request){.name = file, .line = line, .column = column});
}

// Attributes that hold others.

static const void *make_type_attr(Build *build, const void *type) {
    return made_attr(build, attr_type(build->ctx, take_type(build, type)));
}

const PleatAttr *pleat_type_attr(PleatBuilder *builder, const PleatType *type) {
    return build_call(builder, make_type_attr, type);
}

static const void *make_array(Build *build, const void *data) {
    const Request *request = data;
    const PleatAttr *const *given = request->items;
    uint32_t count = take_count(build, given, request->count, "attributes");
    const Attr **items = ARENA_NEW(&build->ctx->scratch, const Attr *, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = take_attr(build, given[i]);
    return made_attr(build, attr_array(build->ctx, items, count));
}

const PleatAttr *pleat_array_attr(PleatBuilder *builder, const PleatAttr *const *items,
                                  size_t count) {
    return build_call(builder, make_array, &(Request){.items = items, .count = count});
}

static const void *make_dictionary(Build *build, const void *data) {
    const Request *request = data;
    return made_attr(build, take_entries(build, request->items, request->count));
}

const PleatAttr *pleat_dictionary_attr(PleatBuilder *builder, const PleatNamedAttr *entries,
                                       size_t count) {
    return build_call(builder, make_dictionary, &(Request){.items = entries, .count = count});
}

static const void *read_text(Build *build, const void *text) {
    return read_attr(build->ctx, take_lasting_text(build, text));
}

const PleatAttr *pleat_parse_attr(PleatBuilder *builder, const char *text) {
    return build_call(builder, read_text, text);
}

// Affine maps.

static const void *make_expr(Build *build, const void *request) {
    Context *ctx = build->ctx;
    const PleatExprInfo *info = request;
    if (info->kind == PLEAT_EXPR_CONSTANT)
        return affine_constant(ctx, info->value);
    if (info->kind == PLEAT_EXPR_DIM || info->kind == PLEAT_EXPR_SYMBOL) {
        if (info->value < 0 || info->value >= MAX_AFFINE_VARIABLES)
            fail_at(ctx, NULL, "the position of a dim or symbol is from 0 to %d, not %lld",
                    MAX_AFFINE_VARIABLES - 1, (long long)info->value);
        uint32_t position = (uint32_t)info->value;
        return info->kind == PLEAT_EXPR_DIM ? affine_dim(ctx, position)
                                            : affine_symbol(ctx, position);
    }
    if ((unsigned)info->kind > PLEAT_EXPR_CEILDIV)
        fail_at(ctx, NULL, "%d is no PleatExprKind", info->kind);
    const AffineExpr *expr =
        checked_affine_binary(ctx, NULL, (AffineKind)info->kind, take_expr(build, info->left),
                              take_expr(build, info->right));
    check_nesting(build, expr->depth);
    return expr;
}

const PleatExpr *pleat_make_expr(PleatBuilder *builder, const PleatExprInfo *info) {
    return build_call(builder, make_expr, info);
}

static void check_variables(Context *ctx, const AffineExpr *expr, const Request *map) {
    bool is_dim = expr->kind == AFFINE_DIM;
    size_t count = is_dim ? map->dim_count : map->symbol_count;
    if ((is_dim || expr->kind == AFFINE_SYMBOL) && (size_t)expr->value >= count)
        fail_at(ctx, NULL, "a result uses %c%lld, but the map's count of %s is %zu",
                is_dim ? 'd' : 's', (long long)expr->value, is_dim ? "dims" : "symbols", count);
    if (expr->kind >= AFFINE_ADD) {
        check_variables(ctx, expr->left, map);
        check_variables(ctx, expr->right, map);
    }
}

static const void *make_map(Build *build, const void *data) {
    Context *ctx = build->ctx;
    const Request *map = data;
    if (map->dim_count > MAX_AFFINE_VARIABLES ||
        map->symbol_count > MAX_AFFINE_VARIABLES - map->dim_count)
        fail_at(ctx, NULL, "a map has at most %d dims and symbols", MAX_AFFINE_VARIABLES);
    const PleatExpr *const *given = map->items;
    uint32_t count = take_count(build, given, map->count, "results");
    const AffineExpr **results = ARENA_NEW(&ctx->scratch, const AffineExpr *, count);
    for (uint32_t i = 0; i < count; i++) {
        results[i] = take_expr(build, given[i]);
        check_variables(ctx, results[i], map);
    }
    return attr_map(ctx, (uint32_t)map->dim_count, (uint32_t)map->symbol_count, results, count);
}

const PleatAttr *pleat_map_attr(PleatBuilder *builder, size_t dim_count, size_t symbol_count,
                                const PleatExpr *const *results, size_t count) {
    Request request = {
        .items = results, .count = count, .dim_count = dim_count, .symbol_count = symbol_count};
    return build_call(builder, make_map, &request);
}
