// The layouts of memref types.
#include "dialect/memref/memref.h"

#include "ir/affine.h"

// An expression with no dims, as a stride or an offset.
static int64_t static_value(const AffineExpr *expr) {
    return expr->kind == AFFINE_CONSTANT ? expr->value : DYNAMIC;
}

// Adds `factor` times `expr` to the layout. Returns false if it is not linear in the dims.
static bool add_to_layout(const AffineExpr *expr, int64_t factor, Layout *layout) {
    for (; expr->kind == AFFINE_ADD; expr = expr->left)
        if (!add_to_layout(expr->right, factor, layout))
            return false;
    switch (expr->kind) {
    case AFFINE_CONSTANT:
    case AFFINE_SYMBOL:
        layout->offset = static_add(layout->offset, static_multiply(factor, static_value(expr)));
        return true;
    case AFFINE_DIM:
        layout->strides[expr->value] = static_add(layout->strides[expr->value], factor);
        return true;
    case AFFINE_MUL:
        if (affine_used_dims(expr->right))
            return add_to_layout(expr->right, static_multiply(factor, static_value(expr->left)),
                                 layout);
        return add_to_layout(expr->left, static_multiply(factor, static_value(expr->right)),
                             layout);
    default:
        return false;
    }
}

bool memref_layout(const Type *type, Layout *layout) {
    const Attr *attr = type->layout;
    layout_identity(type->shape, type->rank, layout);
    if (!attr)
        return true;
    layout->is_identity = false;
    bool is_strided = attr->kind == ATTR_STRIDED;
    for (uint32_t dim = 0; dim < type->rank; dim++)
        layout->strides[dim] = is_strided ? attr->integers[dim] : 0;
    if (is_strided) {
        layout->offset = attr->integer;
        // As a map this one is (d0) -> (d0), so MLIR treats it as no layout at all.
        layout->is_identity = type->rank == 1 && layout->strides[0] == 1 && layout->offset == 0;
        return true;
    }
    return attr->kind == ATTR_AFFINE_MAP && attr->count == 1 &&
           add_to_layout(attr->results[0], 1, layout);
}

const Type *memref_with_layout(Context *ctx, const Type *like, const Layout *layout) {
    const Attr *attr = NULL;
    if (!layout->is_identity)
        attr = attr_strided(ctx, layout->strides, layout->rank, layout->offset);
    return type_memref(ctx, layout->sizes, layout->rank, like->element, attr, like->space);
}

bool memref_has_unit_last_stride(const Type *type) {
    Layout layout;
    return memref_layout(type, &layout) && (!type->rank || layout.strides[type->rank - 1] == 1);
}

bool collapse_is_certain(const Type *type, const Reassociation *groups) {
    Layout layout;
    memref_layout(type, &layout);
    for (uint32_t group = 0; !layout.is_identity && group < groups->count; group++) {
        for (DimSet steps = group_steps(type->shape, groups, group); count_dims(steps) > 1;) {
            uint32_t inner = innermost_dim(steps);
            int64_t span = static_multiply(layout.sizes[inner], layout.strides[inner]);
            steps &= ~dim_bit(inner);
            if (span == DYNAMIC || layout.sizes[inner] == DYNAMIC ||
                span != layout.strides[innermost_dim(steps)])
                return false;
        }
    }
    return true;
}

static bool all_compatible(const int64_t *a, const int64_t *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!static_compatible(a[i], b[i]))
            return false;
    return true;
}

bool memref_cast_is_valid(const Type *from, const Type *to) {
    if (from->element != to->element || from->space != to->space)
        return false;
    if (from->kind != TYPE_MEMREF || to->kind != TYPE_MEMREF)
        return from->kind != to->kind;
    if (from->rank != to->rank || !all_compatible(from->shape, to->shape, to->rank))
        return false;
    Layout a, b;
    return from->layout == to->layout ||
           (memref_layout(from, &a) && memref_layout(to, &b) &&
            static_compatible(a.offset, b.offset) && all_compatible(a.strides, b.strides, a.rank));
}

static void box_layout(const Type *source, const Slice *slice, Layout *box) {
    memref_layout(source, box);
    box->is_identity = false;
    for (uint32_t dim = 0; dim < box->rank; dim++) {
        int64_t skipped = static_multiply(slice->offsets[dim].constant, box->strides[dim]);
        box->offset = static_add(box->offset, skipped);
        box->sizes[dim] = slice->sizes[dim].constant;
        box->strides[dim] = static_multiply(slice->strides[dim].constant, box->strides[dim]);
    }
}

static uint32_t count_strides(const Layout *layout, DimSet ignored, int64_t stride) {
    uint32_t count = 0;
    for (uint32_t dim = 0; dim < layout->rank; dim++)
        count += !has_dim(ignored, dim) && layout->strides[dim] == stride;
    return count;
}

// MLIR tells which unit dims were dropped by their strides: each one, from the outermost on, whose
// stride the box still has more often than the result.
bool subview_has_layout(const Type *source, const Slice *slice, const Type *result,
                        DimSet *dropped) {
    Layout box, stated;
    box_layout(source, slice, &box);
    if (!memref_layout(result, &stated) || stated.offset != box.offset)
        return false;
    *dropped = 0;
    uint32_t kept = 0;
    for (uint32_t dim = 0; dim < box.rank; dim++) {
        int64_t stride = box.strides[dim];
        if (box.sizes[dim] == 1 &&
            count_strides(&box, *dropped, stride) > count_strides(&stated, 0, stride))
            *dropped |= dim_bit(dim);
        else if (kept == stated.rank || stated.strides[kept++] != stride)
            return false;
    }
    return kept == stated.rank;
}

const Type *subview_type(Context *ctx, const Type *source, const Slice *slice, DimSet dropped) {
    Layout box;
    box_layout(source, slice, &box);
    box.rank = 0;
    for (uint32_t dim = 0; dim < slice->rank; dim++) {
        if (has_dim(dropped, dim))
            continue;
        box.sizes[box.rank] = box.sizes[dim];
        box.strides[box.rank++] = box.strides[dim];
    }
    return memref_with_layout(ctx, source, &box);
}
