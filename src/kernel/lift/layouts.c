// The layouts of memrefs, and the ops that make views of memory.
//
// The stride of a dim of size 1 and the layout of an empty view mean nothing, so nothing is
// required of them.
#include "dialect/memref/memref.h"
#include "ir/affine.h"
#include "ir/describe.h"
#include "kernel/lift/memory.h"

static Size either(Lifter *l, Size a, Size b) {
    return formula_apply(l->f, HOST_MOST, a, b);
}

static Size both(Lifter *l, Size a, Size b) {
    return formula_apply(l->f, HOST_LEAST, a, b);
}

static Size equal(Lifter *l, Size a, Size b) {
    return formula_apply(l->f, HOST_EQUAL, a, b);
}

static Size is_empty(Lifter *l, const Strided *view) {
    return formula_any_zero(l->f, view->sizes, view->rank);
}

static Size is_stride_unused(Lifter *l, const Strided *view, uint32_t dim) {
    return either(l, is_empty(l, view), equal(l, view->sizes[dim], size_constant(1)));
}

// Layouts

Layout stated_layout(const Type *type, uint32_t rank) {
    Layout layout;
    if (type->kind != TYPE_MEMREF || !memref_layout(type, &layout)) {
        layout.offset = DYNAMIC;
        for (uint32_t d = 0; d < rank; d++)
            layout.strides[d] = DYNAMIC;
    }
    return layout;
}

// The view with each stride and offset that the type states in the place of its own.
static Strided as_stated(Lifter *l, const Strided *view, const Type *type) {
    Strided stated = *view;
    Size base = view->storage->holding->base;
    if (!type_is_ranked(type))
        return stated;
    if (!type->layout) {
        stated = strided_dense(l, view->storage, view->sizes, view->rank);
        stated.offset = base;
        return stated;
    }
    Layout layout = stated_layout(type, view->rank);
    for (uint32_t d = 0; d < view->rank; d++)
        if (layout.strides[d] != DYNAMIC)
            stated.strides[d] = size_constant(layout.strides[d]);
    if (layout.offset != DYNAMIC)
        stated.offset = formula_shift(l->f, base, layout.offset);
    return stated;
}

static Size has_strides_of(Lifter *l, const Strided *view, const Strided *other) {
    Size holds = size_constant(1);
    for (uint32_t d = 0; d < view->rank; d++)
        holds = both(l, holds,
                     either(l, equal(l, view->strides[d], other->strides[d]),
                            equal(l, view->sizes[d], size_constant(1))));
    return holds;
}

Size has_layout(Lifter *l, const Strided *view, const Type *type) {
    Strided stated = as_stated(l, view, type);
    return both(l, has_strides_of(l, view, &stated), equal(l, view->offset, stated.offset));
}

void require_layout(Lifter *l, Strided *view, const Type *type) {
    Strided stated = as_stated(l, view, type);
    for (uint32_t d = view->rank; d-- > 0;)
        REQUIRE_UNLESS(l, is_stride_unused(l, view, d), MUST_EQUAL, view->strides[d],
                       stated.strides[d], "gives dim %u the stride %s, but %s says %s", d,
                       NUMBER(l, view->strides[d]), type_text(l->ctx, type),
                       NUMBER(l, stated.strides[d]));
    Size base = view->storage->holding->base;
    Size offset = formula_subtract(l->f, view->offset, base);
    Size wanted = formula_subtract(l->f, stated.offset, base);
    REQUIRE_UNLESS(l, is_empty(l, view), MUST_EQUAL, offset, wanted,
                   "gives the offset %s, but %s says %s", NUMBER(l, offset),
                   type_text(l->ctx, type), NUMBER(l, wanted));
    stated.may_repeat = stated.may_repeat && !strided_has_distinct_elements(l, &stated);
    *view = stated;
}

void strided_span(Lifter *l, const Strided *view, Size *lowest, Size *highest) {
    Formulas *f = l->f;
    Size zero = size_constant(0);
    *lowest = *highest = view->offset;
    for (uint32_t d = 0; d < view->rank; d++) {
        Size last = formula_shift(f, view->sizes[d], -1);
        Size down = formula_apply(f, HOST_LEAST, view->strides[d], zero);
        Size up = formula_apply(f, HOST_MOST, view->strides[d], zero);
        *lowest = formula_add(f, *lowest, formula_multiply(f, down, last));
        *highest = formula_add(f, *highest, formula_multiply(f, up, last));
    }
}

// Reshapes

// Some dims of `source` as one. It steps as the innermost of them that is longer than 1 does, and
// is a view if each further such dim starts where those inside it end. `holds` takes that in.
static Size merged_stride(Lifter *l, const Strided *source, uint32_t first, uint32_t end,
                          Size *holds) {
    Formulas *f = l->f;
    Strided group = {.rank = end - first};
    memcpy(group.sizes, source->sizes + first, group.rank * sizeof *group.sizes);
    memcpy(group.strides, source->strides + first, group.rank * sizeof *group.strides);
    Size count = strided_count(l, &group);
    Size stride = source->strides[end - 1];
    Strided merged;
    if (group.rank == 1 || size_is(count, 1))
        return stride;
    if (strided_regroup(l, &group, &count, 1, &merged))
        return merged.strides[0];
    Size covered = size_constant(1);
    for (uint32_t d = end; d-- > first; covered = formula_multiply(f, covered, source->sizes[d])) {
        Size own = source->strides[d];
        if (size_is(source->sizes[d], 1))
            continue;
        stride = formula_select(f, equal(l, covered, size_constant(1)), own, stride);
        Size expected = formula_apply(f, HOST_WRAPPING_MULTIPLY, stride, covered);
        Size excuse = is_stride_unused(l, source, d);
        if (holds)
            *holds = both(l, *holds, either(l, excuse, equal(l, own, expected)));
        else
            REQUIRE_UNLESS(l, excuse, MUST_EQUAL, own, expected,
                           "merges dims that are not contiguous: dim %u has the stride %s, not %s",
                           d, NUMBER(l, own), NUMBER(l, expected));
    }
    return stride;
}

// Has some dims of `result` step through elements that lie `stride` apart.
static void split_stride(Lifter *l, Size stride, Strided *result, uint32_t first, uint32_t end) {
    for (uint32_t d = end; d-- > first;) {
        result->strides[d] = stride;
        if (d > first)
            stride = formula_multiply(l->f, stride, result->sizes[d]);
    }
}

Size reshape_in_place(Lifter *l, const Op *op, Strided *result) {
    Size sizes[MAX_RANK];
    uint32_t rank = reshaped_sizes(l, op, sizes);
    Strided source = strided_operand(l, op, 0);
    bool is_memref = type_is_memref(op_operand_type(op, 0));
    Size holds = size_constant(1);
    if (!is_memref && strided_regroup(l, &source, sizes, rank, result))
        return holds;
    *result = strided_dense(l, source.storage, sizes, rank);
    result->offset = source.offset;
    result->may_repeat = source.may_repeat;
    if (op->kind == OP_MEMREF_RESHAPE) {
        Strided dense = strided_dense(l, NULL, source.sizes, source.rank);
        REQUIRE_UNLESS(l, is_empty(l, &source), MUST_HOLD, has_strides_of(l, &source, &dense),
                       size_constant(0), "%s", "reshapes memory that is not contiguous");
    } else if (op->kind == OP_TENSOR_RESHAPE && source.rank) {
        split_stride(l, merged_stride(l, &source, 0, source.rank, &holds), result, 0, rank);
    } else if (op->kind == OP_MEMREF_EXPAND_SHAPE || op->kind == OP_TENSOR_EXPAND_SHAPE) {
        Reassociation groups = reshape_groups(op);
        for (uint32_t g = 0; g < groups.count; g++)
            split_stride(l, source.strides[g], result, groups.starts[g], groups.starts[g + 1]);
    } else if (op->kind != OP_TENSOR_RESHAPE && !size_is(is_empty(l, &source), 1)) {
        Reassociation groups = reshape_groups(op);
        for (uint32_t g = 0; g < groups.count; g++)
            result->strides[g] = merged_stride(l, &source, groups.starts[g], groups.starts[g + 1],
                                               is_memref ? NULL : &holds);
    }
    return holds;
}

// Ops

static Strided scalars_operand(Lifter *l, const Op *op) {
    if (op_operand_type(op, 0)->element->kind == TYPE_VECTOR)
        CANNOT_COMPILE(l, "%s", "its operand has vectors as elements");
    return strided_operand(l, op, 0);
}

static void lift_memory_reshape(Lifter *l, const Op *op) {
    Strided result = scalars_operand(l, op);
    reshape_in_place(l, op, &result);
    bind_strided(l, op_result(op, 0), &result);
}

// Metadata shows even the strides and offsets that no element depends on.
static void lift_subview(Lifter *l, const Op *op) {
    Formulas *f = l->f;
    Slice slice;
    slice_read(op, &slice);
    Strided whole = scalars_operand(l, op);
    Strided box = strided_slice(l, op, &whole);
    for (uint32_t d = 0; d < box.rank; d++) {
        if (size_is(box.sizes[d], 0) || size_is(box.sizes[d], 1))
            box.strides[d] = formula_apply(f, HOST_WRAPPING_MULTIPLY, whole.strides[d],
                                           size_of_mixed(l, slice.strides[d]));
        if (size_is(box.sizes[d], 0))
            box.offset = formula_apply(f, HOST_WRAPPING_ADD, box.offset,
                                       formula_apply(f, HOST_WRAPPING_MULTIPLY, whole.strides[d],
                                                     size_of_mixed(l, slice.offsets[d])));
    }
    strided_drop(&box, subview_dropped_dims(op, &slice));
    bind_strided(l, op_result(op, 0), &box);
}

static void lift_transpose(Lifter *l, const Op *op) {
    const Attr *permutation = op_props(op)[MEMREF_PERMUTATION];
    Strided source = scalars_operand(l, op);
    Strided result = source;
    for (uint32_t d = 0; d < result.rank; d++) {
        result.sizes[d] = source.sizes[permutation->results[d]->value];
        result.strides[d] = source.strides[permutation->results[d]->value];
    }
    bind_strided(l, op_result(op, 0), &result);
}

// Accesses check only their indices, so all of the view must lie within its storage.
static void lift_reinterpret_cast(Lifter *l, const Op *op) {
    Mixed offset[MAX_RANK];
    Mixed sizes[MAX_RANK];
    Mixed strides[MAX_RANK];
    uint32_t next = mixed_read(op, op_attr(op, STR("static_offsets")), 1, offset);
    next = mixed_read(op, op_attr(op, STR("static_sizes")), next, sizes);
    mixed_read(op, op_attr(op, STR("static_strides")), next, strides);
    Strided view = scalars_operand(l, op);
    view.rank = op_result_type(op, 0)->rank;
    view.offset = formula_add(l->f, size_of_mixed(l, offset[0]), view.storage->holding->base);
    for (uint32_t d = 0; d < view.rank; d++) {
        view.sizes[d] = size_of_mixed(l, sizes[d]);
        view.strides[d] = size_of_mixed(l, strides[d]);
    }
    require_sizes_fit(l, view.sizes, view.rank);
    view.may_repeat = !strided_has_distinct_elements(l, &view);
    Size ends[2];
    Size count = view.storage->count;
    strided_span(l, &view, &ends[0], &ends[1]);
    for (uint32_t i = 0; i < LENGTH_OF(ends); i++)
        REQUIRE_UNLESS(l, is_empty(l, &view), MUST_LIE_BELOW, ends[i], count,
                       "reaches element %s of an allocation of %s", NUMBER(l, ends[i]),
                       NUMBER(l, count));
    bind_strided(l, op_result(op, 0), &view);
}

static void bind_index(Lifter *l, const Value *value, Size size) {
    bind_known(l, value, known_formula(value->type, size));
}

static void lift_metadata(Lifter *l, const Op *op) {
    Strided source = scalars_operand(l, op);
    Strided base = {source.storage, .offset = source.storage->holding->base};
    bind_strided(l, op_result(op, 0), &base);
    bind_index(l, op_result(op, 1), formula_subtract(l->f, source.offset, base.offset));
    for (uint32_t d = 0; d < source.rank; d++) {
        bind_index(l, op_result(op, 2 + d), source.sizes[d]);
        bind_index(l, op_result(op, 2 + source.rank + d), source.strides[d]);
    }
}

const OpLifter layout_lifters[] = {
    {OP_MEMREF_COLLAPSE_SHAPE, lift_memory_reshape},
    {OP_MEMREF_EXPAND_SHAPE, lift_memory_reshape},
    {OP_MEMREF_EXTRACT_STRIDED_METADATA, lift_metadata},
    {OP_MEMREF_REINTERPRET_CAST, lift_reinterpret_cast},
    {OP_MEMREF_RESHAPE, lift_memory_reshape},
    {OP_MEMREF_SUBVIEW, lift_subview},
    {OP_MEMREF_TRANSPOSE, lift_transpose},
    {0},
};
