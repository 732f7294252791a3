// The ops of the tensor dialect.
#include "eval/access.h"
#include "eval/aliases.h"
#include "eval/layout.h"

static void run_bitcast(Machine *m, const Op *op) {
    View result = copy_of(m, view_operand(m, op, 0));
    result.buffer->element = storable_element(m, op_result(op, 0)->type);
    set_result(m, op, &result);
}

static void set_reshaped(Machine *m, const Op *op, const int64_t *sizes, uint32_t rank) {
    const View *source = view_operand(m, op, 0);
    View result;
    if (!is_memory_tensor(op_operand(op, 0)->type, source) ||
        !view_regroup(source, sizes, rank, &result))
        result = reshaped(m, source, sizes, rank);
    set_result(m, op, &result);
}

static void run_collapse_shape(Machine *m, const Op *op) {
    int64_t sizes[MAX_RANK];
    collapsed_sizes(m, op, sizes);
    set_reshaped(m, op, sizes, op_result(op, 0)->type->rank);
}

static void run_expand_shape(Machine *m, const Op *op) {
    int64_t sizes[MAX_RANK];
    expanded_sizes(m, op, sizes);
    set_reshaped(m, op, sizes, op_result(op, 0)->type->rank);
}

static void run_reshape(Machine *m, const Op *op) {
    int64_t sizes[MAX_RANK];
    uint32_t rank = shape_operand(m, op, sizes);
    set_reshaped(m, op, sizes, rank);
}

static void run_splat(Machine *m, const Op *op) {
    int64_t sizes[MAX_RANK];
    result_sizes(m, op, 1, sizes);
    View result = new_splat(m, op_result(op, 0)->type, element_operand(m, op, 0), sizes);
    set_result(m, op, &result);
}

// What the body of a generate or pad yields at these indices.
static Element generated(Machine *m, const Op *op, const int64_t *indices) {
    const Block *body = op_body(op);
    for (uint32_t d = 0; d < body->arg_count; d++)
        bind_integer(m, &body->args[d], indices[d]);
    run_region(m, op_region(op, 0));
    return pop_element(m);
}

static void run_generate(Machine *m, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    int64_t sizes[MAX_RANK];
    result_sizes(m, op, 0, sizes);
    View result = new_view(m, type, sizes, type->rank);
    if (!may_skip(m, result.buffer->count)) {
        foresee(m, result.buffer->count);
        FOR_INDICES (at, sizes, type->rank)
            buffer_write(result.buffer, at.ordinal, generated(m, op, at.indices));
    }
    set_result(m, op, &result);
}

static int64_t checked_sum(Machine *m, int64_t a, int64_t b) {
    if (__builtin_add_overflow(a, b, &a))
        TRAP(m, "makes a size that overflows");
    return a;
}

static bool is_inside(const View *source, const int64_t *low, const int64_t *indices) {
    for (uint32_t d = 0; d < source->rank; d++)
        if (indices[d] < low[d] || indices[d] - low[d] >= source->sizes[d])
            return false;
    return true;
}

void padded_sizes(Machine *m, const Op *op, int64_t *low, int64_t *sizes) {
    const View *source = view_operand(m, op, 0);
    int64_t high[MAX_RANK];
    uint32_t next = mixed_operands(m, op, op_attr(op, STR("static_low")), 1, low);
    mixed_operands(m, op, op_attr(op, STR("static_high")), next, high);
    for (uint32_t d = 0; d < source->rank; d++) {
        int64_t least = low[d] < high[d] ? low[d] : high[d];
        REQUIRE(m, AT_MOST, 0, least, "pads dim %u by the negative amount %" PRId64, d, least);
        sizes[d] = checked_sum(m, checked_sum(m, low[d], high[d]), source->sizes[d]);
    }
}

static void run_pad(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    int64_t low[MAX_RANK];
    int64_t sizes[MAX_RANK];
    padded_sizes(m, op, low, sizes);
    View result = new_view(m, op_result(op, 0)->type, sizes, source->rank);
    if (!may_skip(m, result.buffer->count)) {
        FOR_INDICES (at, sizes, source->rank)
            if (!is_inside(source, low, at.indices))
                buffer_write(result.buffer, at.ordinal, generated(m, op, at.indices));
        View inside = result;
        for (uint32_t d = 0; d < source->rank; d++)
            view_narrow(&inside, d, low[d], source->sizes[d], 1);
        view_copy(&inside, source);
    }
    set_result(m, op, &result);
}

static void run_concat(Machine *m, const Op *op) {
    uint32_t dim = op_attr(op, STR("dim"))->integer;
    View shape = *view_operand(m, op, 0);
    for (uint32_t i = 1; i < op->operand_count; i++)
        shape.sizes[dim] = checked_sum(m, shape.sizes[dim], view_operand(m, op, i)->sizes[dim]);
    View result = new_view(m, op_result(op, 0)->type, shape.sizes, shape.rank);
    int64_t first = 0;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const View *input = view_operand(m, op, i);
        View part = result;
        view_narrow(&part, dim, first, input->sizes[dim], 1);
        copy_checked(m, &part, input);
        first += input->sizes[dim];
    }
    set_result(m, op, &result);
}

static void run_insert(Machine *m, const Op *op) {
    View result = writable_operand(m, op, 1);
    int64_t indices[MAX_RANK];
    integer_operands(m, op, 2, result.rank, indices);
    store_value(m, op_operand(op, 0), &result, indices);
    set_result(m, op, &result);
}

static void run_extract_slice(Machine *m, const Op *op) {
    View box = slice_box(m, op, view_operand(m, op, 0), 1, op_result(op, 0)->type);
    set_result(m, op, &box);
}

static void run_insert_slice(Machine *m, const Op *op) {
    View result = writable_operand(m, op, 1);
    View box = slice_box(m, op, &result, 2, op_operand(op, 0)->type);
    copy_checked(m, &box, view_operand(m, op, 0));
    set_result(m, op, &result);
}

// A gather or scatter moves one slice of `whole` for each list of coordinates, which is a row of
// `coordinates`. The slices lie in `packed`, densely and in the order of the rows.
static void move_slices(Machine *m, const Op *op, const View *whole, const View *packed,
                        const View *coordinates, const Attr *dims) {
    uint32_t last = coordinates->rank - 1;
    FOR_INDICES (row, coordinates->sizes, last) {
        charge(m, 1);
        View slice = *whole;
        for (uint32_t i = 0; i < dims->count; i++) {
            row.indices[last] = i;
            Element coordinate = view_read(coordinates, row.indices);
            narrow_checked(m, &slice, dims->integers[i],
                           decisive_integer(m, coordinates->buffer->element, coordinate), 1, 1);
        }
        View place = view_dense(packed->buffer, packed->offset + row.ordinal * view_count(&slice),
                                slice.sizes, slice.rank);
        if (op->kind == OP_TENSOR_GATHER)
            copy_checked(m, &place, &slice);
        else
            copy_checked(m, &slice, &place);
    }
}

// The sizes of the packed slices, whose type either keeps the indexed dims as 1 or drops them.
static View packed_shape(Machine *m, const View *whole, const View *coordinates, const Attr *dims,
                         const Type *type) {
    View shape = *coordinates;
    shape.rank--;
    REQUIRE(m, EQUAL, shape.sizes[shape.rank], dims->count,
            "has %" PRId64 " coordinates for %u dims", shape.sizes[shape.rank], dims->count);
    bool keeps_dims = type->rank == shape.rank + whole->rank;
    DimSet indexed = 0;
    for (uint32_t i = 0; i < dims->count; i++)
        indexed |= dim_bit(dims->integers[i]);
    for (uint32_t d = 0; d < whole->rank; d++)
        if (keeps_dims || !has_dim(indexed, d))
            shape.sizes[shape.rank++] = has_dim(indexed, d) ? 1 : whole->sizes[d];
    return shape;
}

static void run_gather(Machine *m, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    const Attr *dims = op_attr(op, STR("gather_dims"));
    View shape = packed_shape(m, view_operand(m, op, 0), view_operand(m, op, 1), dims, type);
    View result = new_view(m, type, shape.sizes, shape.rank);
    move_slices(m, op, view_operand(m, op, 0), &result, view_operand(m, op, 1), dims);
    set_result(m, op, &result);
}

static void run_scatter(Machine *m, const Op *op) {
    const Attr *dims = op_attr(op, STR("scatter_dims"));
    View result = writable_operand(m, op, 1);
    View shape = packed_shape(m, &result, view_operand(m, op, 2), dims, op_operand(op, 0)->type);
    require_same_sizes(m, view_operand(m, op, 0), &shape, "what its indices select");
    View packed = copy_of(m, view_operand(m, op, 0));
    move_slices(m, op, &result, &packed, view_operand(m, op, 2), dims);
    set_result(m, op, &result);
}

const OpRunner tensor_runners[] = {
    {OP_TENSOR_BITCAST, run_bitcast},
    {OP_TENSOR_CAST, run_identity},
    {OP_TENSOR_COLLAPSE_SHAPE, run_collapse_shape},
    {OP_TENSOR_CONCAT, run_concat},
    {OP_TENSOR_DIM, run_dim},
    {OP_TENSOR_EMPTY, run_empty},
    {OP_TENSOR_EXPAND_SHAPE, run_expand_shape},
    {OP_TENSOR_EXTRACT, run_load},
    {OP_TENSOR_EXTRACT_SLICE, run_extract_slice},
    {OP_TENSOR_FROM_ELEMENTS, run_from_elements},
    {OP_TENSOR_GATHER, run_gather},
    {OP_TENSOR_GENERATE, run_generate},
    {OP_TENSOR_INSERT, run_insert},
    {OP_TENSOR_INSERT_SLICE, run_insert_slice},
    {OP_TENSOR_PAD, run_pad},
    {OP_TENSOR_RANK, run_rank},
    {OP_TENSOR_RESHAPE, run_reshape},
    {OP_TENSOR_SCATTER, run_scatter},
    {OP_TENSOR_SPLAT, run_splat},
    {0},
};
