#include "eval/layout.h"

#include "ir/affine.h"
#include "ir/describe.h"

static bool add_scaled(int64_t *sum, int64_t value, int64_t scale) {
    return !__builtin_mul_overflow(value, scale, &value) &&
           !__builtin_add_overflow(*sum, value, sum);
}

static bool add_terms(const AffineExpr *expr, int64_t scale, LinearForm *form) {
    switch (expr->kind) {
    case AFFINE_CONSTANT:
        return add_scaled(&form->constant, expr->value, scale);
    case AFFINE_DIM:
        return add_scaled(&form->coefficients[expr->value], 1, scale);
    case AFFINE_ADD:
        return add_terms(expr->left, scale, form) && add_terms(expr->right, scale, form);
    case AFFINE_MUL:
        return expr->right->kind == AFFINE_CONSTANT &&
               !__builtin_mul_overflow(scale, expr->right->value, &scale) &&
               add_terms(expr->left, scale, form);
    default:
        return false;
    }
}

bool linear_form(const AffineExpr *expr, uint32_t dim_count, LinearForm *form) {
    form->constant = 0;
    memset(form->coefficients, 0, dim_count * sizeof *form->coefficients);
    return add_terms(expr, 1, form);
}

static int64_t type_size(const Type *type, uint32_t dim) {
    int64_t size = type->shape[dim];
    bool is_scalable = type->kind == TYPE_VECTOR && has_dim(type->scalable, dim);
    return is_scalable && size <= MAX_ELEMENTS ? size * VSCALE : size;
}

void type_sizes(const Type *type, int64_t *sizes) {
    for (uint32_t d = 0; d < type_rank(type); d++)
        sizes[d] = type_size(type, d);
}

void type_layout(const Type *type, View *layout) {
    const Attr *attr = type->layout;
    LinearForm form;
    if (!attr) {
        *layout = view_dense(layout->buffer, 0, layout->sizes, type->rank);
    } else if (attr->kind == ATTR_STRIDED) {
        layout->offset = attr->integer;
        for (uint32_t d = 0; d < type->rank; d++)
            layout->strides[d] = attr->integers[d];
    } else if (attr->kind == ATTR_AFFINE_MAP && attr->count == 1 &&
               linear_form(attr->results[0], type->rank, &form)) {
        layout->offset = form.constant;
        memcpy(layout->strides, form.coefficients, type->rank * sizeof *layout->strides);
    } else {
        layout->offset = DYNAMIC;
        for (uint32_t d = 0; d < type->rank; d++)
            layout->strides[d] = DYNAMIC;
    }
}

bool has_layout_of(const View *view, const Type *type) {
    if (!type_is_ranked(type))
        return true;
    View stated = *view;
    type_layout(type, &stated);
    for (uint32_t d = 0; d < view->rank; d++)
        if (view->sizes[d] != 1 && stated.strides[d] != DYNAMIC &&
            stated.strides[d] != view->strides[d])
            return false;
    return stated.offset == DYNAMIC || stated.offset == view->offset - view->buffer->base;
}

const Type *flattened_type(Machine *m, const Type *type) {
    if (!holds_vectors(type))
        return type;
    const Type *vector = type->element;
    if (type->kind != TYPE_MEMREF || type->layout || type->rank + vector->rank > MAX_RANK)
        UNSUPPORTED(m, "%s holds vectors, and is no dense memref", type_text(m->ctx, type));
    int64_t sizes[MAX_RANK];
    type_sizes(type, sizes);
    type_sizes(vector, sizes + type->rank);
    return type_memref(m->ctx, sizes, type->rank + vector->rank, vector->element, NULL, NULL);
}

static void conform_layout(Machine *m, View *view, const Type *type) {
    View stated = *view;
    type_layout(type, &stated);
    bool is_empty = view_count(view) == 0;
    for (uint32_t d = view->rank; d-- > 0;) {
        if (stated.strides[d] == DYNAMIC)
            continue;
        if (is_empty || view->sizes[d] == 1)
            view->strides[d] = stated.strides[d];
        REQUIRE(m, LAYOUT, view->strides[d], stated.strides[d],
                "gives dim %u the stride %" PRId64 ", but %s says %" PRId64, d, view->strides[d],
                type_text(m->ctx, type), stated.strides[d]);
    }
    if (stated.offset == DYNAMIC || is_empty)
        return;
    int64_t offset = (int64_t)((uint64_t)view->offset - view->buffer->base);
    REQUIRE(m, LAYOUT, offset, stated.offset, "gives the offset %" PRId64 ", but %s says %" PRId64,
            offset, type_text(m->ctx, type), stated.offset);
}

void conform_to_type(Machine *m, View *view, const Type *type) {
    type = flattened_type(m, type);
    if (!type_is_ranked(type))
        return;
    if (view->rank != type->rank)
        TRAP(m, "gives a value of rank %u the type %s", view->rank, type_text(m->ctx, type));
    for (uint32_t d = 0; d < type->rank; d++) {
        if (type->shape[d] != DYNAMIC) {
            REQUIRE(m, EQUAL, view->sizes[d], type_size(type, d),
                    "gives dim %u the size %" PRId64 ", but its type is %s", d, view->sizes[d],
                    type_text(m->ctx, type));
        }
    }
    if (type->kind == TYPE_MEMREF)
        conform_layout(m, view, type);
}
