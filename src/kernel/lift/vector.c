// The ops of the vector dialect that make vectors and move their elements.
#include "kernel/lift/vector.h"

#include "dialect/arith/arith.h"
#include "dialect/vector/vector.h"
#include "kernel/lift/joins.h"
#include "kernel/lift/lower.h"
#include "kernel/lift/tensor.h"

// A scalar has a storage of its own.
void set_vector_result(Lifter *l, const Op *op, const Strided *view) {
    if (type_is_shaped(op_result_type(op, 0))) {
        bind_strided(l, op_result(op, 0), view);
        return;
    }
    Body body = body_start(l, NULL, 0, 0);
    Lifted scalar = hold(finish_scalar(&body, body_load(&body, view, NULL)));
    give_values(l, op->results, &scalar, 1);
}

static Strided new_result(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    Size sizes[MAX_RANK];
    sizes_of_type(l, type, op, 0, sizes);
    return strided_new(l, type->element, sizes, type->rank);
}

// A vector of rank 0 takes part in a shuffle or an interleave as one of length 1.
static Strided with_a_dim(Strided view) {
    if (!view.rank) {
        view.rank = 1;
        view.sizes[0] = view.strides[0] = size_constant(1);
    }
    return view;
}

// Views

Strided broadcast_to_type(Lifter *l, const Strided *view, const Type *type) {
    Strided result = {view->storage, view->offset, type->rank, .may_repeat = true};
    sizes_of_type(l, type, l->f->op, 0, result.sizes);
    for (uint32_t d = 0; d < view->rank; d++)
        if (!size_is(view->sizes[d], 1))
            result.strides[result.rank - view->rank + d] = view->strides[d];
    return result;
}

static void lift_broadcast(Lifter *l, const Op *op) {
    Strided source = strided_operand(l, op, 0);
    Strided result = broadcast_to_type(l, &source, op_result_type(op, 0));
    set_vector_result(l, op, &result);
}

static void lift_transpose(Lifter *l, const Op *op) {
    const int64_t *permutation = op_attr(op, STR("permutation"))->integers;
    Strided source = strided_operand(l, op, 0);
    Strided result = source;
    for (uint32_t d = 0; d < source.rank; d++) {
        result.sizes[d] = source.sizes[permutation[d]];
        result.strides[d] = source.strides[permutation[d]];
    }
    set_vector_result(l, op, &result);
}

// The elements whose last index is even, or odd.
static Strided alternate(Lifter *l, Strided view, uint32_t parity) {
    uint32_t last = view.rank - 1;
    strided_narrow(l, &view, last, size_constant(parity),
                   size_constant(view.sizes[last].factor / 2), size_constant(2));
    return view;
}

static void lift_deinterleave(Lifter *l, const Op *op) {
    for (uint32_t i = 0; i < 2; i++) {
        Strided half = alternate(l, strided_operand(l, op, 0), i);
        bind_strided(l, op_result(op, i), &half);
    }
}

// Parts

// The first element of a part of a vector.
typedef struct {
    Size indices[MAX_RANK];
} Corner;

// The dynamic items of the op's position are the operands from `first` on. One that is -1 makes the
// result poison, so that any part will do.
static Corner corner_at_position(Lifter *l, const Op *op, const Strided *whole, uint32_t first) {
    const Attr *listed = op_attr(op, STR("static_position"));
    Mixed position[MAX_RANK];
    mixed_read(op, listed, first, position);
    Corner corner = {0};
    Size is_poison = size_constant(0);
    for (uint32_t d = 0; d < listed->count; d++) {
        Size index = size_of_mixed(l, position[d]);
        is_poison =
            formula_apply(l->f, HOST_MOST, is_poison,
                          formula_apply(l->f, HOST_EQUAL, index, size_constant(POISON_INDEX)));
        require_within(l, is_poison, index, whole, d);
        index = formula_apply(l->f, HOST_MOST, index, size_constant(0));
        corner.indices[d] =
            formula_apply(l->f, HOST_LEAST, index, formula_shift(l->f, whole->sizes[d], -1));
    }
    return corner;
}

static Corner find_corner(Lifter *l, const Op *op, uint32_t whole, const Type *part) {
    Corner corner = {0};
    if (op->kind == OP_VECTOR_EXTRACT || op->kind == OP_VECTOR_INSERT) {
        Strided view = strided_operand(l, op, whole);
        return corner_at_position(l, op, &view, whole + 1);
    }
    if (op->kind == OP_VECTOR_SCALABLE_EXTRACT || op->kind == OP_VECTOR_SCALABLE_INSERT) {
        Size position = size_constant(op_attr(op, STR("pos"))->integer);
        corner.indices[0] = formula_scale(l->f, position, part->scalable ? VSCALE : 1);
        return corner;
    }
    const Attr *offsets = op_attr(op, STR("offsets"));
    for (uint32_t d = 0; d < offsets->count; d++)
        corner.indices[d] = size_constant(offsets->items[d]->integer);
    return corner;
}

// The part runs along the last dims of the whole.
static Strided part_at(Lifter *l, Strided whole, const Corner *corner, const Type *type) {
    Size sizes[MAX_RANK];
    sizes_of_type(l, type, l->f->op, 0, sizes);
    uint32_t dropped = whole.rank - (type_is_shaped(type) ? type->rank : 0);
    for (uint32_t d = 0; d < whole.rank; d++) {
        Size first = corner->indices[d];
        Size size = d < dropped ? size_constant(1) : sizes[d - dropped];
        if (size_is_static(first)) {
            require_within(l, size_constant(0), first, &whole, d);
            require_within(l, size_constant(0), formula_shift(l->f, size, first.factor - 1), &whole,
                           d);
        }
        strided_narrow(l, &whole, d, first, size, size_constant(1));
    }
    strided_drop(&whole, all_dims(dropped));
    return whole;
}

static void lift_extract(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    Corner corner = find_corner(l, op, 0, type);
    Strided part = part_at(l, strided_operand(l, op, 0), &corner, type);
    set_vector_result(l, op, &part);
}

static void lift_insert(Lifter *l, const Op *op) {
    const Type *type = op_operand_type(op, 0);
    Corner corner = find_corner(l, op, 1, type);
    Strided value = strided_operand(l, op, 0);
    Strided whole = changeable_operand(l, op, 1);
    Strided part = part_at(l, whole, &corner, type);
    strided_copy(l, &part, &value);
    set_vector_result(l, op, &whole);
}

static void lift_to_elements(Lifter *l, const Op *op) {
    Strided source = strided_operand(l, op, 0);
    Size count = size_constant(op->result_count);
    Strided flat = strided_reshaped(l, &source, &count, 1);
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!op_result(op, i)->uses)
            continue;
        Body body = body_start(l, NULL, 0, 0);
        NodeId index = body_index(&body, i);
        Lifted scalar = hold(finish_scalar(&body, body_load(&body, &flat, &index)));
        give_values(l, op_result(op, i), &scalar, 1);
    }
}

// Mixing two vectors

static void lift_interleave(Lifter *l, const Op *op) {
    Strided result = new_result(l, op);
    for (uint32_t i = 0; i < 2; i++) {
        Strided to = alternate(l, result, i);
        Strided from = with_a_dim(strided_operand(l, op, i));
        strided_copy(l, &to, &from);
    }
    set_vector_result(l, op, &result);
}

// The rows of the first operand, and then those of the second.
static Strided joined_rows(Lifter *l, const Op *op) {
    Strided parts[] = {with_a_dim(strided_operand(l, op, 0)),
                       with_a_dim(strided_operand(l, op, 1))};
    Strided rows = parts[0];
    rows.sizes[0] = formula_add(l->f, parts[0].sizes[0], parts[1].sizes[0]);
    rows = strided_new(l, rows.storage->element, rows.sizes, rows.rank);
    for (uint32_t i = 0; i < LENGTH_OF(parts); i++) {
        Strided to = rows;
        strided_narrow(l, &to, 0, i ? parts[0].sizes[0] : size_constant(0), parts[i].sizes[0],
                       size_constant(1));
        strided_copy(l, &to, &parts[i]);
    }
    return rows;
}

// It gathers rows by a table of its mask. Any row will do for poison.
static void lift_shuffle(Lifter *l, const Op *op) {
    const Attr *mask = op_attr(op, STR("mask"));
    Lifted *picks = ARENA_NEW(l->arena, Lifted, mask->count);
    for (uint32_t i = 0; i < mask->count; i++)
        picks[i].known = (Known){KNOWN_BITS, .bits = mask->integers[i] < 0 ? 0 : mask->integers[i]};
    Strided table = strided_of_scalars(l, type_index(l->ctx), picks, mask->count);
    Strided rows = joined_rows(l, op);
    Strided result = new_result(l, op);
    Body body = body_start(l, result.sizes, result.rank, 0);
    NodeId indices[MAX_RANK];
    memcpy(indices, body.indices, sizeof indices);
    indices[0] = body_load(&body, &table, body.indices);
    body_store(&body, &result, body.indices, body_load(&body, &rows, indices));
    record_kernel(l, body.kernel);
    set_vector_result(l, op, &result);
}

// Indices and masks

static void lift_step(Lifter *l, const Op *op) {
    Strided result = new_result(l, op);
    Body body = body_start(l, result.sizes, result.rank, 0);
    body_store(&body, &result, body.indices, body.indices[0]);
    record_kernel(l, body.kernel);
    set_vector_result(l, op, &result);
}

// A constant sets all or nothing of a scalable dim.
static NodeId mask_bound(Body *body, const Op *op, uint32_t dim) {
    if (op->kind == OP_VECTOR_CREATE_MASK)
        return node_of_value(body, op_operand(op, dim));
    int64_t bound = op_attr(op, STR("mask_dim_sizes"))->integers[dim];
    return body_index(body,
                      bound && has_dim(op_result_type(op, 0)->scalable, dim) ? INT64_MAX : bound);
}

// True where every index is below its bound.
static void lift_new_mask(Lifter *l, const Op *op) {
    Strided result = new_result(l, op);
    Strided shape = with_a_dim(result);
    Body body = body_start(l, shape.sizes, shape.rank, 0);
    NodeId is_set = NO_NODE;
    for (uint32_t d = 0; d < shape.rank; d++) {
        NodeId is_below = body_compare(&body, CMPI_SLT, body.indices[d], mask_bound(&body, op, d));
        is_set = d ? body_binary(&body, OP_ARITH_ANDI, is_set, is_below) : is_below;
    }
    body_store(&body, &shape, body.indices, is_set);
    record_kernel(l, body.kernel);
    set_vector_result(l, op, &result);
}

bool find_outer_mask(Lifter *l, const Op *op, Strided *mask) {
    const Op *parent = op_parent(op);
    if (parent->kind == OP_VECTOR_MASK)
        *mask = strided_operand(l, parent, 0);
    return parent->kind == OP_VECTOR_MASK;
}

// The masked op sees the mask. Where that is off, a pass-through value replaces the result.
static void lift_mask(Lifter *l, const Op *op) {
    Lifted *results = lift_region(l, op_region(op, 0), NULL, op->results, op->result_count);
    if (op->operand_count < 2) {
        give_values(l, op->results, results, op->result_count);
        return;
    }
    if (!type_is_shaped(op_operand_type(op, 1)))
        CANNOT_COMPILE(l, "%s", "it passes a scalar through a mask");
    const Type *type = op_result_type(op, 0);
    Strided views[] = {strided_operand(l, op, 0), view_of_lifted(l, results, type),
                       strided_operand(l, op, 1)};
    require_like(l, &views[1], &views[0], "the mask");
    Body body = body_start(l, views[0].sizes, views[0].rank, 0);
    NodeId nodes[LENGTH_OF(views)];
    for (uint32_t i = 0; i < LENGTH_OF(views); i++)
        nodes[i] = body_load(&body, &views[i], body.indices);
    NodeId chosen = body_select(&body, nodes[0], nodes[1], nodes[2]);
    Strided result = finish_nest(&body, type->element, chosen, views[0].sizes, views[0].rank);
    release(l, results);
    set_vector_result(l, op, &result);
    give_values(l, op->results + 1, results + 1, op->result_count - 1);
}

const OpLifter vector_lifters[] = {
    {OP_VECTOR_BROADCAST, lift_broadcast},
    {OP_VECTOR_CONSTANT_MASK, lift_new_mask},
    {OP_VECTOR_CREATE_MASK, lift_new_mask},
    {OP_VECTOR_DEINTERLEAVE, lift_deinterleave},
    {OP_VECTOR_EXTRACT, lift_extract},
    {OP_VECTOR_EXTRACT_STRIDED_SLICE, lift_extract},
    {OP_VECTOR_FROM_ELEMENTS, lift_from_elements},
    {OP_VECTOR_INSERT, lift_insert},
    {OP_VECTOR_INSERT_STRIDED_SLICE, lift_insert},
    {OP_VECTOR_INTERLEAVE, lift_interleave},
    {OP_VECTOR_MASK, lift_mask},
    {OP_VECTOR_SCALABLE_EXTRACT, lift_extract},
    {OP_VECTOR_SCALABLE_INSERT, lift_insert},
    {OP_VECTOR_SHAPE_CAST, lift_reshape},
    {OP_VECTOR_SHUFFLE, lift_shuffle},
    {OP_VECTOR_STEP, lift_step},
    {OP_VECTOR_TO_ELEMENTS, lift_to_elements},
    {OP_VECTOR_TRANSPOSE, lift_transpose},
    {0},
};
