// Describing types, attributes and affine expressions.
#include "api/api.h"
#include "ir/dense.h"
#include "ir/float.h"

#define SAME_VALUE(a, b) _Static_assert((int)(a) == (int)(b), "the enums are cast to each other")
SAME_VALUE(PLEAT_TYPE_DIALECT, TYPE_OPAQUE);
SAME_VALUE(PLEAT_UNSIGNED, UNSIGNED);
SAME_VALUE(PLEAT_EXPR_CEILDIV, AFFINE_CEILDIV);

static bool has_members(const Type *type) {
    return type && (type->kind == TYPE_TUPLE || type->kind == TYPE_FUNCTION);
}

PleatTypeInfo pleat_type_info(const PleatType *type) {
    const Type *it = type_of_handle(type);
    if (!it)
        return (PleatTypeInfo){0};
    bool is_scalar = it->kind <= TYPE_FLOAT;
    return (PleatTypeInfo){
        .kind = (PleatTypeKind)it->kind,
        .signedness = it->kind == TYPE_INTEGER ? (PleatSignedness)it->signedness : PLEAT_SIGNLESS,
        .width = is_scalar ? it->width : 0,
        .name = it->kind == TYPE_FLOAT    ? float_name(it->format)
                : it->kind == TYPE_OPAQUE ? it->text
                                          : NULL,
        .rank = type_is_ranked(it) ? it->rank : 0,
        .sizes = type_is_ranked(it) ? it->shape : NULL,
        .scalable = it->kind == TYPE_VECTOR ? it->scalable : 0,
        .element = handle_of_type(it->element),
        .encoding = it->kind == TYPE_TENSOR ? handle_of_attr(it->encoding) : NULL,
        .layout = it->kind == TYPE_MEMREF ? handle_of_attr(it->layout) : NULL,
        .space = handle_of_attr(it->space),
        .member_count = has_members(it) ? it->count : 0,
        .input_count = it->kind == TYPE_FUNCTION ? it->input_count : 0,
    };
}

const PleatType *pleat_type_member(const PleatType *type, size_t position) {
    const Type *it = type_of_handle(type);
    return has_members(it) && position < it->count ? handle_of_type(it->members[position]) : NULL;
}

static const char *case_name(const Attr *attr) {
    const EnumCase *item = attr->enum_def->cases;
    while (item->name && item->value != attr->integer)
        item++;
    return item->name;
}

static PleatAttrInfo number_info(const Attr *attr) {
    const PleatType *type = handle_of_type(attr->type);
    if (attr->type->width > 64)
        return (PleatAttrInfo){0};
    if (attr->kind == ATTR_INTEGER)
        return (PleatAttrInfo){.kind = PLEAT_ATTR_INTEGER, .type = type, .integer = attr->integer};
    double real = float_to_double(attr->type->format, attr->bits);
    return (PleatAttrInfo){.kind = PLEAT_ATTR_FLOAT, .type = type, .real = real};
}

static PleatAttrInfo dense_info(const Attr *attr) {
    bool is_resource = attr->kind == ATTR_RESOURCE;
    int64_t count = 1;
    if ((is_resource || !dense_is_splat(attr)) &&
        !(type_is_ranked(attr->type) && type_element_count(attr->type, &count)))
        count = 0;
    return (PleatAttrInfo){PLEAT_ATTR_DENSE,
                           .type = handle_of_type(attr->type),
                           .count = (size_t)count,
                           .name = is_resource ? attr->resource->name->text : NULL,
                           .element_size = dense_element_size(attr->type->element),
                           .handle = is_resource ? attr->resource->handle : attr->blob->handle};
}

PleatAttrInfo pleat_attr_info(const PleatAttr *attr) {
    const Attr *it = attr_of_handle(attr);
    if (!it)
        return (PleatAttrInfo){0};
    switch (it->kind) {
    case ATTR_UNIT:
        return (PleatAttrInfo){.kind = PLEAT_ATTR_UNIT};
    case ATTR_INTEGER:
    case ATTR_FLOAT:
        return number_info(it);
    case ATTR_STRING:
        return (PleatAttrInfo){PLEAT_ATTR_STRING, .type = handle_of_type(it->type),
                               .count = it->count, .text = it->text};
    case ATTR_TYPE:
        return (PleatAttrInfo){PLEAT_ATTR_TYPE, .type = handle_of_type(it->type)};
    case ATTR_ARRAY:
        return (PleatAttrInfo){PLEAT_ATTR_ARRAY, .count = it->count};
    case ATTR_DICTIONARY:
        return (PleatAttrInfo){PLEAT_ATTR_DICTIONARY, .count = it->count};
    case ATTR_SYMBOL:
        return (PleatAttrInfo){PLEAT_ATTR_SYMBOL, .count = it->count, .text = it->items[0]->text};
    case ATTR_DENSE_ARRAY:
        if (it->type->kind != TYPE_INTEGER)
            return (PleatAttrInfo){0};
        return (PleatAttrInfo){PLEAT_ATTR_INTEGERS, .type = handle_of_type(it->type),
                               .count = it->count, .integers = it->integers};
    case ATTR_DENSE:
    case ATTR_RESOURCE:
        return dense_info(it);
    case ATTR_STRIDED:
        return (PleatAttrInfo){PLEAT_ATTR_STRIDED, .integer = it->integer, .count = it->count,
                               .integers = it->integers};
    case ATTR_AFFINE_MAP:
        return (PleatAttrInfo){PLEAT_ATTR_MAP, .count = it->count, .dim_count = it->dim_count,
                               .symbol_count = it->symbol_count};
    case ATTR_ENUM:
        return (PleatAttrInfo){PLEAT_ATTR_ENUM, .integer = it->integer, .text = case_name(it),
                               .name = it->enum_def->mnemonic};
    case ATTR_LOCATION:
        return (PleatAttrInfo){PLEAT_ATTR_LOCATION,
                               .count = it->variant == LOCATION_CALLSITE ? 2 : 0,
                               .handle = it->variant == LOCATION_UNKNOWN ? it->origin : NULL};
    default:
        return (PleatAttrInfo){0};
    }
}

// The attribute, if it is of this kind and has such a position; else NULL.
static const Attr *indexed(const PleatAttr *handle, AttrKind kind, size_t position) {
    const Attr *attr = attr_of_handle(handle);
    return attr && attr->kind == kind && position < attr->count ? attr : NULL;
}

const PleatAttr *pleat_attr_item(const PleatAttr *array, size_t position) {
    bool exists = indexed(array, ATTR_ARRAY, position) || indexed(array, ATTR_SYMBOL, position) ||
                  (indexed(array, ATTR_LOCATION, position) && pleat_attr_info(array).count);
    return exists ? handle_of_attr(attr_of_handle(array)->items[position]) : NULL;
}

PleatNamedAttr pleat_attr_entry(const PleatAttr *dictionary, size_t position) {
    const Attr *attr = indexed(dictionary, ATTR_DICTIONARY, position);
    if (!attr)
        return (PleatNamedAttr){0};
    NamedAttr entry = attr->entries[position];
    return (PleatNamedAttr){entry.name->text, handle_of_attr(entry.value)};
}

bool pleat_attr_elements(const PleatAttr *dense, size_t first, size_t count, void *out) {
    const Attr *attr = attr_of_handle(dense);
    int64_t total;
    if (!attr || !dense_is_readable(attr) || !type_element_count(attr->type, &total) ||
        first > (size_t)total || count > (size_t)total - first)
        return false;
    dense_read(attr, first, count, out);
    return true;
}

PleatExprInfo pleat_expr_info(const PleatExpr *expr) {
    const AffineExpr *it = expr_of_handle(expr);
    if (!it)
        return (PleatExprInfo){0};
    return (PleatExprInfo){(PleatExprKind)it->kind, it->value, handle_of_expr(it->left),
                           handle_of_expr(it->right)};
}

const PleatExpr *pleat_map_result(const PleatAttr *map, size_t position) {
    const Attr *attr = indexed(map, ATTR_AFFINE_MAP, position);
    return attr ? handle_of_expr(attr->results[position]) : NULL;
}

typedef struct {
    const Type *type;
    const Attr *attr;
    ApiWriter writer;
} Printing;

static void print_alone(Context *ctx, void *data) {
    Printing *printing = data;
    write_alone(ctx, printing->type, printing->attr, api_sink(&printing->writer));
}

static PleatStatus print(Printing printing) {
    PleatContext *context = printing.writer.context;
    const void *record = printing.type ? (const void *)printing.type : printing.attr;
    if (!arena_holds(&context->ir.arena, record))
        return api_refuse(context, PLEAT_BAD_ARGUMENT,
                          "what is to be printed is NULL, or of another context");
    return api_call(context, PLEAT_WRITE_FAILED, print_alone, &printing);
}

PleatStatus pleat_type_print(PleatContext *context, const PleatType *type, PleatWrite *write,
                             void *user) {
    return print((Printing){type_of_handle(type), NULL, {context, write, user, false}});
}

PleatStatus pleat_attr_print(PleatContext *context, const PleatAttr *attr, PleatWrite *write,
                             void *user) {
    return print((Printing){NULL, attr_of_handle(attr), {context, write, user, false}});
}
