// The ops of the vector dialect that make vectors and move their elements.
#include "eval/access.h"
#include "eval/layout.h"
#include "eval/operation.h"

// For the ops whose lists are arrays of integer attributes.
static int64_t item(const Op *op, Str name, uint32_t position) {
    return op_attr(op, name)->items[position]->integer;
}

static void run_broadcast(Machine *m, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    View source = boxed_value(m, op_operand(op, 0));
    View result = {source.buffer, source.offset, .rank = type->rank};
    type_sizes(type, result.sizes);
    require_sizes(m, result.sizes, result.rank);
    for (uint32_t d = 0; d < source.rank; d++)
        if (source.sizes[d] != 1)
            result.strides[result.rank - source.rank + d] = source.strides[d];
    set_result(m, op, &result);
}

static void run_shape_cast(Machine *m, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    int64_t sizes[MAX_RANK];
    type_sizes(type, sizes);
    View result = reshaped(m, view_operand(m, op, 0), sizes, type->rank);
    set_result(m, op, &result);
}

static void run_transpose(Machine *m, const Op *op) {
    View result = view_permute(view_operand(m, op, 0), op_attr(op, STR("permutation"))->integers);
    set_result(m, op, &result);
}

static void set_poison(Machine *m, const Op *op) {
    int64_t sizes[MAX_RANK];
    type_sizes(op_result(op, 0)->type, sizes);
    View poison = new_splat(m, op_result(op, 0)->type, (Element){.taint = TAINT_POISON}, sizes);
    set_result(m, op, &poison);
}

// Narrows `view` to the part at the op's position, whose dynamic items are the operands from
// `first` on. Returns false for the position -1, which gives poison.
static bool select_position(Machine *m, const Op *op, uint32_t first, View *view) {
    const Attr *static_position = op_attr(op, STR("static_position"));
    int64_t position[MAX_RANK];
    for (uint32_t i = first; i < op->operand_count; i++)
        if (element_operand(m, op, i).taint & TAINT_POISON)
            return false;
    mixed_operands(m, op, static_position, first, position);
    for (uint32_t d = 0; d < static_position->count; d++) {
        if (position[d] == -1)
            return false;
        narrow_checked(m, view, d, position[d], 1, 1);
    }
    view_drop(view, all_dims(static_position->count));
    return true;
}

static void run_extract(Machine *m, const Op *op) {
    View part = *view_operand(m, op, 0);
    if (select_position(m, op, 1, &part))
        set_result(m, op, &part);
    else
        set_poison(m, op);
}

static void run_insert(Machine *m, const Op *op) {
    View result = writable_operand(m, op, 1);
    View part = result;
    if (!select_position(m, op, 2, &part)) {
        set_poison(m, op);
        return;
    }
    View value = boxed_value(m, op_operand(op, 0));
    copy_checked(m, &part, &value);
    set_result(m, op, &result);
}

static void run_extract_strided_slice(Machine *m, const Op *op) {
    View part = *view_operand(m, op, 0);
    int64_t sizes[MAX_RANK];
    type_sizes(op_result(op, 0)->type, sizes);
    for (uint32_t d = 0; d < op_attr(op, STR("offsets"))->count; d++)
        narrow_checked(m, &part, d, item(op, STR("offsets"), d), sizes[d], 1);
    set_result(m, op, &part);
}

static void run_insert_strided_slice(Machine *m, const Op *op) {
    View result = writable_operand(m, op, 1);
    int64_t offsets[MAX_RANK];
    for (uint32_t d = 0; d < result.rank; d++)
        offsets[d] = item(op, STR("offsets"), d);
    store_value(m, op_operand(op, 0), &result, offsets);
    set_result(m, op, &result);
}

// A position in a scalable part of a vector scales too.
static int64_t scalable_position(const Op *op, const Type *part) {
    int64_t position = op_attr(op, STR("pos"))->integer;
    return part->scalable && position <= MAX_ELEMENTS ? position * VSCALE : position;
}

static void run_scalable_extract(Machine *m, const Op *op) {
    int64_t position = scalable_position(op, op_result(op, 0)->type);
    load_result(m, op, view_operand(m, op, 0), &position);
}

static void run_scalable_insert(Machine *m, const Op *op) {
    View result = writable_operand(m, op, 1);
    int64_t position = scalable_position(op, op_operand(op, 0)->type);
    store_value(m, op_operand(op, 0), &result, &position);
    set_result(m, op, &result);
}

// A vector of rank 0 takes part in a shuffle or an interleave as one of length 1.
static View with_a_dim(const View *view) {
    return view->rank ? *view : view_dense(view->buffer, view->offset, (int64_t[]){1}, 1);
}

static void run_shuffle(Machine *m, const Op *op) {
    const Attr *mask = op_attr(op, STR("mask"));
    View first = with_a_dim(view_operand(m, op, 0));
    View second = with_a_dim(view_operand(m, op, 1));
    View result = new_static_view(m, op_result(op, 0)->type);
    View poison =
        new_splat(m, op_result(op, 0)->type, (Element){.taint = TAINT_POISON}, result.sizes);
    view_copy(&result, &poison);
    for (uint32_t i = 0; i < mask->count; i++) {
        int64_t index = mask->integers[i];
        if (index < 0)
            continue;
        View to = result;
        View from = index < first.sizes[0] ? first : second;
        view_narrow(&to, 0, i, 1, 1);
        view_narrow(&from, 0, index < first.sizes[0] ? index : index - first.sizes[0], 1, 1);
        view_copy(&to, &from);
    }
    set_result(m, op, &result);
}

// The elements whose last index is even, or odd.
static View alternate(const View *view, uint32_t parity) {
    View half = *view;
    view_narrow(&half, view->rank - 1, parity, view->sizes[view->rank - 1] / 2, 2);
    return half;
}

static void run_interleave(Machine *m, const Op *op) {
    View result = new_static_view(m, op_result(op, 0)->type);
    for (uint32_t i = 0; i < 2; i++) {
        View to = alternate(&result, i);
        View from = with_a_dim(view_operand(m, op, i));
        view_copy(&to, &from);
    }
    set_result(m, op, &result);
}

static void run_deinterleave(Machine *m, const Op *op) {
    for (uint32_t i = 0; i < 2; i++) {
        View half = alternate(view_operand(m, op, 0), i);
        bind_view(m, op_result(op, i), &half);
    }
}

// The elements are packed into one string of bits, the first lowest, and split anew.
static void run_bitcast(Machine *m, const Op *op) {
    const Buffer *from = copy_of(m, view_operand(m, op, 0)).buffer;
    View result = new_static_view(m, op_result(op, 0)->type);
    int64_t from_width = from->element->width;
    int64_t width = result.buffer->element->width;
    if (from->count * from_width != result.buffer->count * width || !width)
        UNSUPPORTED(m, "its elements have no fixed width");
    for (int64_t i = 0; i < result.buffer->count; i++) {
        Wide bits = 0;
        Taint taint = 0;
        for (int64_t bit = 0; bit < width; bit++) {
            Element source = buffer_read(from, (i * width + bit) / from_width);
            bits |= (wide_of(source.scalar) >> (i * width + bit) % from_width & 1) << bit;
            taint |= source.taint;
        }
        buffer_write(result.buffer, i, (Element){wide_wrapped(bits, width), taint});
    }
    set_result(m, op, &result);
}

static void run_to_elements(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    FOR_INDICES (at, source->sizes, source->rank)
        bind_element(m, op_result(op, at.ordinal), view_read(source, at.indices));
}

static void run_step(Machine *m, const Op *op) {
    View result = new_static_view(m, op_result(op, 0)->type);
    for (int64_t i = 0; i < result.buffer->count; i++)
        buffer_write(result.buffer, i, (Element){{i, 0}, 0});
    set_result(m, op, &result);
}

// True where every index is below its bound. A mask of rank 0 has one bound.
static void set_mask(Machine *m, const Op *op, const int64_t *bounds) {
    View result = new_static_view(m, op_result(op, 0)->type);
    View shape = with_a_dim(&result);
    FOR_INDICES (at, shape.sizes, shape.rank) {
        bool is_set = true;
        for (uint32_t d = 0; d < shape.rank; d++)
            is_set &= at.indices[d] < bounds[d];
        buffer_write(result.buffer, at.ordinal, (Element){{is_set, 0}, 0});
    }
    set_result(m, op, &result);
}

static void run_create_mask(Machine *m, const Op *op) {
    int64_t bounds[MAX_RANK];
    integer_operands(m, op, 0, op->operand_count, bounds);
    set_mask(m, op, bounds);
}

static void run_constant_mask(Machine *m, const Op *op) {
    const Attr *sizes = op_attr(op, STR("mask_dim_sizes"));
    int64_t bounds[MAX_RANK];
    for (uint32_t d = 0; d < sizes->count; d++) {
        bool is_whole = has_dim(op_result(op, 0)->type->scalable, d) && sizes->integers[d];
        bounds[d] = is_whole ? INT64_MAX : sizes->integers[d];
    }
    set_mask(m, op, bounds);
}

// The masked op sees the mask. Where it is off, a pass-through value replaces the result.
static void run_mask(Machine *m, const Op *op) {
    const View *mask = view_operand(m, op, 0);
    m->mask = mask;
    run_region(m, op_region(op, 0));
    m->mask = NULL;
    pop_results(m, op);
    if (op->operand_count < 2)
        return;
    if (!view_operand(m, op, 1))
        UNSUPPORTED(m, "it passes a scalar through a mask");
    View result = copy_of(m, datum_of(m, op_result(op, 0))->view);
    require_same_sizes(m, &result, mask, "the mask");
    FOR_INDICES (at, result.sizes, result.rank)
        if (!is_enabled(m, mask, at.indices))
            view_write(&result, at.indices, view_read(view_operand(m, op, 1), at.indices));
    set_result(m, op, &result);
}

static void run_vscale(Machine *m, const Op *op) {
    bind_integer(m, op_result(op, 0), VSCALE);
}

static void run_print(Machine *m, const Op *op) {
    if (op->operand_count)
        record_printed(m, op_operand(op, 0));
}

static void run_fma(Machine *m, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    Operation fma = operation_of_kind(m, OP_MATH_FMA, 3, type, type);
    map_elements(m, op, &fma);
}

const OpRunner vector_runners[] = {
    {OP_VECTOR_BITCAST, run_bitcast},
    {OP_VECTOR_BROADCAST, run_broadcast},
    {OP_VECTOR_CONSTANT_MASK, run_constant_mask},
    {OP_VECTOR_CREATE_MASK, run_create_mask},
    {OP_VECTOR_DEINTERLEAVE, run_deinterleave},
    {OP_VECTOR_EXTRACT, run_extract},
    {OP_VECTOR_EXTRACT_STRIDED_SLICE, run_extract_strided_slice},
    {OP_VECTOR_FMA, run_fma},
    {OP_VECTOR_FROM_ELEMENTS, run_from_elements},
    {OP_VECTOR_INSERT, run_insert},
    {OP_VECTOR_INSERT_STRIDED_SLICE, run_insert_strided_slice},
    {OP_VECTOR_INTERLEAVE, run_interleave},
    {OP_VECTOR_MASK, run_mask},
    {OP_VECTOR_PRINT, run_print},
    {OP_VECTOR_SCALABLE_EXTRACT, run_scalable_extract},
    {OP_VECTOR_SCALABLE_INSERT, run_scalable_insert},
    {OP_VECTOR_SHAPE_CAST, run_shape_cast},
    {OP_VECTOR_SHUFFLE, run_shuffle},
    {OP_VECTOR_STEP, run_step},
    {OP_VECTOR_TO_ELEMENTS, run_to_elements},
    {OP_VECTOR_TRANSPOSE, run_transpose},
    {OP_VECTOR_VSCALE, run_vscale},
    {0},
};
