// Strided views: making, slicing, reshaping and copying them.
#include "dialect/common/mixed.h"
#include "kernel/lift/body.h"
#include "shape/strided.h"

Strided strided_dense(Lifter *l, Storage *storage, const Size *sizes, uint32_t rank) {
    Strided view;
    view.storage = storage;
    view.offset = size_constant(0);
    view.rank = rank;
    view.may_repeat = false;
    for (uint32_t d = rank; d-- > 0;) {
        view.sizes[d] = formula_normal(l->f, sizes[d]);
        view.strides[d] = d + 1 == rank ? size_constant(1)
                                        : formula_multiply(l->f, view.strides[d + 1], sizes[d + 1]);
    }
    return view;
}

Strided strided_new(Lifter *l, const Type *element, const Size *sizes, uint32_t rank) {
    return strided_dense(l, new_storage(l, element, formula_product(l->f, sizes, rank)), sizes,
                         rank);
}

// Every load of a known one folds, so that needs no memory.
Strided strided_splat(Lifter *l, const Lifted *scalar, const Type *element, const Size *sizes,
                      uint32_t rank) {
    Strided view = {scalar->storage, scalar->offset, rank, .may_repeat = true};
    if (!view.storage) {
        view.storage = new_lasting_storage(l, STORAGE_CONSTANT, element, size_constant(1));
        view.storage->holding->elements = ARENA_COPY(l->arena, &scalar->known, 1);
    }
    for (uint32_t d = 0; d < rank; d++)
        view.sizes[d] = sizes[d];
    return view;
}

Strided strided_zeros(Lifter *l, const Type *element, const Size *sizes, uint32_t rank) {
    return strided_splat(l, &(Lifted){.known.kind = KNOWN_BITS}, element, sizes, rank);
}

Strided strided_of_scalars(Lifter *l, const Type *element, const Lifted *scalars, uint32_t count) {
    enum { AT_ONCE = MAX_KNOWN_ELEMENTS };
    Size size = size_constant(count);
    Strided list = strided_new(l, element, &size, 1);
    for (uint32_t first = 0; first < count; first += AT_ONCE) {
        Body body = body_start(l, NULL, 0, 0);
        for (uint32_t i = first; i < count && i < first + AT_ONCE; i++)
            body_store(&body, &list, (NodeId[]){body_index(&body, i)},
                       body_scalar(&body, element, &scalars[i]));
        record_kernel(l, body.kernel);
    }
    return list;
}

Size strided_count(Lifter *l, const Strided *view) {
    return formula_product(l->f, view->sizes, view->rank);
}

bool strided_is_whole(Lifter *l, const Strided *view) {
    Strided dense = strided_dense(l, view->storage, view->sizes, view->rank);
    for (uint32_t d = 0; d < view->rank; d++)
        if (!size_is(dense.sizes[d], 1) &&
            !size_same(dense.strides[d], formula_normal(l->f, view->strides[d])))
            return false;
    return size_is(view->offset, 0) &&
           size_same(strided_count(l, view), formula_normal(l->f, view->storage->count));
}

// From the shortest step up, each dim steps over all that those before it reach.
bool strided_has_distinct_elements(Lifter *l, const Strided *view) {
    Formulas *f = l->f;
    Size steps[MAX_RANK];
    DimSet left = 0;
    for (uint32_t d = 0; d < view->rank; d++) {
        steps[d] = formula_scale(f, view->strides[d], view->strides[d].factor < 0 ? -1 : 1);
        left |= size_is(view->sizes[d], 1) ? 0 : dim_bit(d);
    }
    Size reach = size_constant(0);
    Size span = size_constant(1); // More than `reach`.
    while (left) {
        uint32_t d = nth_dim(left, 0);
        for (uint32_t e = d + 1; e < view->rank; e++)
            if (has_dim(left, e) && formula_typical(f, steps[e]) <= formula_typical(f, steps[d]))
                d = e;
        if (!size_is(formula_at_most(f, span, steps[d]), 1) &&
            !size_is(formula_apply(f, HOST_LESS, reach, steps[d]), 1))
            return false;
        span = formula_multiply(f, steps[d], view->sizes[d]);
        reach = formula_add(f, reach, formula_subtract(f, span, steps[d]));
        left &= ~dim_bit(d);
    }
    return true;
}

// Slices

void strided_narrow(Lifter *l, Strided *view, uint32_t dim, Size first, Size size, Size step) {
    view->offset =
        formula_add(l->f, view->offset, formula_multiply(l->f, first, view->strides[dim]));
    view->sizes[dim] = size;
    if (size_is(size, 1) || size_is(size, 0))
        return;
    view->strides[dim] = formula_multiply(l->f, view->strides[dim], step);
    view->may_repeat |= !range_excludes_zero(size_range(l->f->algebra, step));
}

void strided_drop(Strided *view, DimSet dims) {
    uint32_t kept = 0;
    for (uint32_t d = 0; d < view->rank; d++) {
        view->sizes[kept] = view->sizes[d];
        view->strides[kept] = view->strides[d];
        kept += !has_dim(dims, d);
    }
    view->rank = kept;
}

// A dim in which the box is empty has no bounds to keep.
Strided strided_slice(Lifter *l, const Op *op, const Strided *whole) {
    Slice slice;
    slice_read(op, &slice);
    Strided box = *whole;
    for (uint32_t d = 0; d < slice.rank; d++) {
        Size first = size_of_mixed(l, slice.offsets[d]);
        Size size = size_of_mixed(l, slice.sizes[d]);
        Size step = size_of_mixed(l, slice.strides[d]);
        REQUIRE_SIZE(l, MUST_NOT_PASS, size_constant(0), size,
                     "takes the negative size %s in dim %u", NUMBER(l, size), d);
        if (size_is(size, 0))
            first = size;
        if (!size_is(first, 0) || !size_is(step, 1) ||
            !size_is(formula_at_most(l->f, size, whole->sizes[d]), 1)) {
            Size is_empty = formula_any_zero(l->f, &size, 1);
            Size reach = formula_multiply(l->f, formula_shift(l->f, size, -1), step);
            require_within(l, is_empty, first, whole, d);
            require_within(l, is_empty, formula_add(l->f, first, reach), whole, d);
        }
        strided_narrow(l, &box, d, first, formula_normal(l->f, size), step);
    }
    return box;
}

// Reshapes

static void expanded_sizes(Lifter *l, const Op *op, const Strided *source, Size *sizes) {
    Mixed output[MAX_RANK];
    uint32_t rank = op_result_type(op, 0)->rank;
    expand_output_shape(op, output);
    for (uint32_t d = 0; d < rank; d++)
        sizes[d] = size_of_mixed(l, output[d]);
    require_sizes_fit(l, sizes, rank);
    Reassociation groups = reshape_groups(op);
    for (uint32_t g = 0; g < groups.count; g++) {
        const Size *parts = sizes + groups.starts[g];
        uint32_t count = groups.starts[g + 1] - groups.starts[g];
        Size product = formula_product(l->f, parts, count);
        REQUIRE_SIZE(l, MUST_EQUAL, source->sizes[g], product,
                     "splits dim %u, whose size is %s, into %s", g, NUMBER(l, source->sizes[g]),
                     sizes_text(l, parts, count));
    }
}

static uint32_t listed_sizes(Lifter *l, const Op *op, Size *sizes) {
    Strided list = strided_operand(l, op, 1);
    if (!size_is_static(list.sizes[0]) || list.sizes[0].factor > MAX_RANK)
        CANNOT_COMPILE(l, "%s", "the rank of its result is not known");
    uint32_t rank = (uint32_t)list.sizes[0].factor;
    Lifted items[MAX_RANK];
    for (uint32_t d = 0; d < rank; d++) {
        Body body = body_start(l, NULL, 0, 0);
        items[d] =
            hold(finish_scalar(&body, body_load(&body, &list, (NodeId[]){body_index(&body, d)})));
    }
    for (uint32_t d = 0; d < rank; d++) {
        sizes[d] = size_of_lifted(l, &items[d], list.storage->element);
        release(l, &items[d]);
    }
    require_sizes_fit(l, sizes, rank);
    return rank;
}

uint32_t reshaped_sizes(Lifter *l, const Op *op, Size *sizes) {
    Strided source = strided_operand(l, op, 0);
    const Type *type = op_result_type(op, 0);
    uint32_t rank = type->rank;
    if (op->kind == OP_TENSOR_COLLAPSE_SHAPE || op->kind == OP_MEMREF_COLLAPSE_SHAPE) {
        Reassociation groups = reshape_groups(op);
        for (uint32_t g = 0; g < groups.count; g++)
            sizes[g] = formula_product(l->f, source.sizes + groups.starts[g],
                                       groups.starts[g + 1] - groups.starts[g]);
    } else if (op->kind == OP_TENSOR_EXPAND_SHAPE || op->kind == OP_MEMREF_EXPAND_SHAPE) {
        expanded_sizes(l, op, &source, sizes);
    } else if (op->kind == OP_VECTOR_SHAPE_CAST) {
        sizes_of_type(l, type, op, 0, sizes);
    } else {
        rank = listed_sizes(l, op, sizes);
    }
    Size before = strided_count(l, &source);
    Size after = formula_product(l->f, sizes, rank);
    REQUIRE_SIZE(l, MUST_EQUAL, before, after, "reshapes %s (%s elements) to %s (%s)",
                 sizes_text(l, source.sizes, source.rank), NUMBER(l, before),
                 sizes_text(l, sizes, rank), NUMBER(l, after));
    return rank;
}

bool strided_regroup(Lifter *l, const Strided *view, const Size *sizes, uint32_t rank,
                     Strided *result) {
    Strided from = *view;
    for (uint32_t d = 0; d < from.rank; d++) {
        from.sizes[d] = formula_normal(l->f, from.sizes[d]);
        from.strides[d] = formula_normal(l->f, from.strides[d]);
    }
    *result = from;
    result->rank = rank;
    for (uint32_t d = 0; d < rank; d++)
        result->sizes[d] = formula_normal(l->f, sizes[d]);
    return strided_reshape(l->f->algebra, (SizeShape){from.sizes, from.rank}, from.strides,
                           (SizeShape){result->sizes, rank}, result->strides);
}

Strided strided_reshaped(Lifter *l, const Strided *view, const Size *sizes, uint32_t rank) {
    Strided result;
    if (strided_regroup(l, view, sizes, rank, &result))
        return result;
    return strided_dense(l, strided_clone(l, view).storage, sizes, rank);
}

// Copies

void strided_copy(Lifter *l, const Strided *to, const Strided *from) {
    Strided source = *from;
    memcpy(source.sizes, to->sizes, to->rank * sizeof *to->sizes);
    Body body = body_start(l, to->sizes, to->rank, 0);
    body_store(&body, to, body.indices, body_load(&body, &source, body.indices));
    record_kernel(l, body.kernel);
}

Strided strided_clone(Lifter *l, const Strided *view) {
    Strided clone = strided_new(l, view->storage->element, view->sizes, view->rank);
    strided_copy(l, &clone, view);
    return clone;
}

void strided_write(Lifter *l, const Strided *to, const Strided *from) {
    Strided source =
        storages_may_overlap(to->storage, from->storage) ? strided_clone(l, from) : *from;
    if (!to->may_repeat) {
        strided_copy(l, to, &source);
        return;
    }
    Body body = start_in_order(l, to->sizes, to->rank);
    body_store(&body, to, body.indices, body_load(&body, &source, body.indices));
    finish_in_order(&body, to->rank);
}
