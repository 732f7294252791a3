#include "text/checks.h"

#include "ir/describe.h"
#include "text/text.h"

static bool may_hold(TypeKind kind, TypeKind element) {
    if (element == TYPE_INTEGER || element == TYPE_FLOAT)
        return true;
    if (element == TYPE_INDEX || element == TYPE_OPAQUE)
        return kind != TYPE_COMPLEX;
    if (element == TYPE_COMPLEX || element == TYPE_VECTOR)
        return kind == TYPE_TENSOR || kind == TYPE_MEMREF;
    return kind == TYPE_MEMREF && (element == TYPE_MEMREF || element == TYPE_UNRANKED_MEMREF);
}

void check_element(Context *ctx, const char *at, TypeKind kind, Str keyword, const Type *element) {
    if (!may_hold(kind, element->kind))
        fail_at(ctx, at, "a %.*s cannot have elements of type %s", STR_ARGS(keyword),
                type_text(ctx, element));
}

void check_layout(Context *ctx, const char *at, const Attr *layout, uint32_t rank) {
    if (layout->kind == ATTR_OPAQUE)
        return;
    if (layout->kind != ATTR_STRIDED && layout->kind != ATTR_AFFINE_MAP)
        fail_at(ctx, at, "%s is no layout; use strides or an affine map",
                attr_to_text(ctx, layout));
    uint32_t own = layout->kind == ATTR_STRIDED ? layout->count : layout->dim_count;
    if (own != rank)
        fail_at(ctx, at, "this layout is for rank %u, but the memref has rank %u", own, rank);
}

void check_memory_space(Context *ctx, const char *at, const Attr *space) {
    if (space->kind != ATTR_INTEGER && space->kind != ATTR_STRING &&
        space->kind != ATTR_DICTIONARY && space->kind != ATTR_OPAQUE && space->kind != ATTR_ENUM)
        fail_at(ctx, at, "%s is no memory space; use an integer, a string or a dictionary",
                attr_to_text(ctx, space));
}

void check_constant_width(Context *ctx, const char *at, const Type *number) {
    if (number->width > MAX_CONSTANT_WIDTH)
        fail_at(ctx, at, "a constant of %u bits is over the limit of %d", number->width,
                MAX_CONSTANT_WIDTH);
}

const Attr *checked_dictionary(Context *ctx, const char *at, NamedAttr *entries, uint32_t count) {
    const Attr *dictionary = attr_dictionary(ctx, entries, count);
    for (uint32_t i = 1; i < count; i++)
        if (entries[i].name == entries[i - 1].name)
            fail_at(ctx, at, "the attribute %s is given twice", attr_to_text(ctx, entries[i].name));
    return dictionary;
}

const AffineExpr *checked_affine_binary(Context *ctx, const char *at, AffineKind kind,
                                        const AffineExpr *left, const AffineExpr *right) {
    if (kind == AFFINE_MUL && left->has_dims && right->has_dims)
        fail_at(ctx, at, "a product of dims is not affine; make one side a symbol or a constant");
    if (kind > AFFINE_MUL && right->has_dims)
        fail_at(ctx, at, "dividing by a dim is not affine; make it a symbol or a constant");
    return affine_binary(ctx, kind, left, right);
}
