// Constants, elementwise ops, and the tensor dialect.
#include "kernel/lift/tensor.h"

#include "dialect/common/mixed.h"
#include "dialect/scalar/scalar.h"
#include "dialect/tensor/tensor.h"
#include "ir/dense.h"
#include "ir/describe.h"
#include "kernel/lift/joins.h"
#include "kernel/lift/memory.h"

// Up to this size, filling all of a pad is quicker than filling its borders one by one.
enum { SMALL_PAD = 1 << 13 };

static void set_strided(Lifter *l, const Op *op, Strided view) {
    bind_strided(l, op_result(op, 0), &view);
}

static uint32_t rank_of_type(const Type *type) {
    return type_is_shaped(type) ? type->rank : 0;
}

// Constants

static Known known_of_attr(Lifter *l, const Attr *attr) {
    Scalar scalar;
    if (attr->type->kind == TYPE_COMPLEX || !scalar_from_attr(attr, &scalar))
        CANNOT_COMPILE(l, "it has values of type %s", type_text(l->ctx, attr->type));
    return (Known){KNOWN_BITS, .bits = scalar.bits};
}

static bool is_supplied_by(const void *storage, const void *op) {
    return ((const Storage *)storage)->supplied->op == op;
}

Storage *supplied_data(Lifter *l, Supplied supplied, Size count, const Attr *constant) {
    uint64_t hash = hash_pointer(0, supplied.op);
    Storage *storage = hash_set_find(&l->supplies, hash, is_supplied_by, supplied.op);
    if (storage)
        return storage;
    storage = new_supplied_storage(l, supplied, count);
    hash_set_add(l->arena, &l->supplies, hash, storage);
    if (!constant || count.factor > MAX_KNOWN_ELEMENTS || !dense_is_readable(constant))
        return storage;
    storage->holding->elements = ARENA_NEW(l->arena, Known, (size_t)count.factor);
    for (int64_t i = 0; i < count.factor; i++)
        storage->holding->elements[i] =
            known_of_attr(l, dense_element(l->ctx, constant, (size_t)i));
    return storage;
}

void lift_constant(Lifter *l, const Op *op) {
    const Value *result = op_result(op, 0);
    const Type *type = result->type;
    const Attr *value = op->kind == OP_UB_POISON ? NULL : op_props(op)[CONSTANT_VALUE];
    if (type_scalar(type)->kind == TYPE_COMPLEX || !scalar_type_fits(type_scalar(type)) ||
        (type_is_shaped(type) &&
         (type_is_memref(type) || !type_is_ranked(type) || type_dynamic_dims(type))))
        CANNOT_COMPILE(l, "it has values of type %s", type_text(l->ctx, type));
    if (!type_is_shaped(type)) {
        bind_known(l, result, value ? known_of_attr(l, value) : (Known){.kind = KNOWN_BITS});
        return;
    }
    Size sizes[MAX_RANK];
    sizes_of_type(l, type, op, 0, sizes);
    const Attr *splat = value ? dense_splat_value(l->ctx, value) : NULL;
    Size count = formula_product(l->f, sizes, type->rank);
    if (splat || !value || size_is(count, 0)) {
        Lifted scalar = {.known = splat ? known_of_attr(l, splat) : (Known){.kind = KNOWN_BITS}};
        set_strided(l, op, strided_splat(l, &scalar, type->element, sizes, type->rank));
        return;
    }
    Supplied supplied = {SUPPLIED_CONSTANT, op, .array.type = type};
    set_strided(l, op,
                strided_dense(l, supplied_data(l, supplied, count, value), sizes, type->rank));
}

// Elementwise ops

static Lifted select_side(Lifter *l, void *data, bool holds) {
    return hold(*lifted_value(l, op_operand(data, holds ? 1 : 2)));
}

// One condition picks a value without a kernel if it is known. If the sizes or the memory depend on
// it, it must be.
static bool select_whole(Lifter *l, const Op *op) {
    if (op->kind != OP_ARITH_SELECT || type_is_shaped(op_operand_type(op, 0)))
        return false;
    Strided sides[] = {strided_operand(l, op, 1), strided_operand(l, op, 2)};
    bool is_memory = sides[0].storage->is_memory || sides[1].storage->is_memory;
    bool may_differ = is_memory || sides[0].rank != sides[1].rank;
    for (uint32_t d = 0; d < sides[0].rank && !may_differ; d++)
        may_differ = !size_same(sides[0].sizes[d], sides[1].sizes[d]);
    if (!may_differ && lifted_value(l, op_operand(op, 0))->known.kind != KNOWN_BITS)
        return false;
    Lifted chosen = lift_either(l, size_operand(l, op, 0), op_result_type(op, 0), is_memory,
                                select_side, (void *)op);
    give_values(l, op->results, &chosen, 1);
    return true;
}

static Strided map_elements(Lifter *l, const Op *op, uint32_t position, const Strided *shape) {
    Body body = body_start(l, shape->sizes, shape->rank, 0);
    NodeId operands[MAX_NODE_OPERANDS];
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Strided view = strided_operand(l, op, i);
        memcpy(view.sizes, shape->sizes, view.rank * sizeof *view.sizes);
        operands[i] = body_load(&body, &view, body.indices);
    }
    NodeId value = lower_on_nodes(&body, op, position, operands);
    const Type *element = op_result_type(op, position)->element;
    if (body_node(&body, value)->kind == NODE_CONSTANT) {
        Lifted scalar = finish_scalar(&body, value);
        return strided_splat(l, &scalar, element, shape->sizes, shape->rank);
    }
    return finish_nest(&body, element, value, shape->sizes, shape->rank);
}

void lift_elementwise(Lifter *l, const Op *op) {
    if (select_whole(l, op))
        return;
    if (!is_scalar_op(op))
        CANNOT_COMPILE(l, "%s", "there is no kernel for it");
    Strided shape = strided_operand(l, op, op->operand_count - 1);
    for (uint32_t i = 0; i + 1 < op->operand_count; i++) {
        Strided other = strided_operand(l, op, i);
        if (type_is_shaped(op_operand_type(op, i)))
            require_like(l, &shape, &other, "another operand");
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        Strided result = map_elements(l, op, i, &shape);
        bind_strided(l, op_result(op, i), &result);
    }
}

// Making tensors

void lift_empty(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    Size sizes[MAX_RANK];
    sizes_of_type(l, type, op, 0, sizes);
    set_strided(l, op, strided_zeros(l, type->element, sizes, type->rank));
}

static void lift_splat(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    Size sizes[MAX_RANK];
    sizes_of_type(l, type, op, 1, sizes);
    set_strided(
        l, op,
        strided_splat(l, lifted_value(l, op_operand(op, 0)), type->element, sizes, type->rank));
}

void lift_from_elements(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    Lifted *elements = ARENA_NEW(l->arena, Lifted, op->operand_count);
    for (uint32_t i = 0; i < op->operand_count; i++)
        elements[i] = *lifted_value(l, op_operand(op, i));
    Strided flat = strided_of_scalars(l, type->element, elements, op->operand_count);
    Size sizes[MAX_RANK];
    sizes_of_type(l, type, op, 0, sizes);
    set_strided(l, op, strided_dense(l, flat.storage, sizes, rank_of_type(type)));
}

// Fills a box of `whole`, from `origin` on, with what the op's body yields for each index.
static void generate_box(Lifter *l, const Op *op, const Strided *whole, const Size *origin,
                         const Size *sizes) {
    const Block *block = op_body(op);
    if (size_is(formula_any_zero(l->f, sizes, whole->rank), 1))
        return;
    bool is_ordered = needs_order(block);
    Body body =
        is_ordered ? start_in_order(l, sizes, whole->rank) : body_start(l, sizes, whole->rank, 0);
    Strided box = *whole;
    for (uint32_t d = 0; d < whole->rank; d++) {
        NodeId first = body_size(&body, origin[d]);
        bind_node(&body, &block->args[d],
                  body_binary(&body, OP_ARITH_ADDI, body.indices[d], first));
        strided_narrow(l, &box, d, origin[d], sizes[d], size_constant(1));
    }
    NodeId value = node_of_value(&body, op_operand(lower_block(&body, block), 0));
    body_store(&body, &box, body.indices, value);
    finish_in_order(&body, is_ordered ? whole->rank : 0);
}

static void lift_generate(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    Size sizes[MAX_RANK];
    sizes_of_type(l, type, op, 0, sizes);
    Strided result = strided_new(l, type->element, sizes, type->rank);
    generate_box(l, op, &result, (Size[MAX_RANK]){0}, sizes);
    set_strided(l, op, result);
}

// The border is two slabs for each dim, each within the source's extent in the dims before it.
static void generate_border(Lifter *l, const Op *op, const Strided *result, const Strided *source,
                            const Size *low, const Size *high) {
    Size origin[MAX_RANK] = {0};
    Size sizes[MAX_RANK];
    memcpy(sizes, result->sizes, result->rank * sizeof *sizes);
    for (uint32_t d = 0; d < result->rank; d++) {
        sizes[d] = low[d];
        generate_box(l, op, result, origin, sizes);
        origin[d] = formula_add(l->f, low[d], source->sizes[d]);
        sizes[d] = high[d];
        generate_box(l, op, result, origin, sizes);
        origin[d] = low[d];
        sizes[d] = source->sizes[d];
    }
}

static Size pad_amount(Lifter *l, Mixed amount, uint32_t dim) {
    Size size = size_of_mixed(l, amount);
    REQUIRE_SIZE(l, MUST_NOT_PASS, size_constant(0), size, "pads dim %u by the negative amount %s",
                 dim, NUMBER(l, size));
    return formula_normal(l->f, size);
}

static void lift_pad(Lifter *l, const Op *op) {
    Mixed amounts[2][MAX_RANK];
    pad_amounts(op, amounts[0], amounts[1]);
    Strided source = strided_operand(l, op, 0);
    Size low[MAX_RANK] = {0};
    Size high[MAX_RANK] = {0};
    Size sizes[MAX_RANK] = {0};
    for (uint32_t d = 0; d < source.rank; d++) {
        low[d] = pad_amount(l, amounts[0][d], d);
        high[d] = pad_amount(l, amounts[1][d], d);
        sizes[d] = formula_add(l->f, formula_add(l->f, low[d], source.sizes[d]), high[d]);
    }
    Strided result = strided_new(l, source.storage->element, sizes, source.rank);
    uint32_t last = source.rank - 1;
    bool pads_rows = source.rank && !(size_is(low[last], 0) && size_is(high[last], 0));
    if (pad_uniform_value(op) && (pads_rows || typical_count(l->f, result.storage) <= SMALL_PAD))
        generate_box(l, op, &result, (Size[MAX_RANK]){0}, sizes);
    else
        generate_border(l, op, &result, &source, low, high);
    Strided inside = result;
    for (uint32_t d = 0; d < source.rank; d++)
        strided_narrow(l, &inside, d, low[d], source.sizes[d], size_constant(1));
    strided_copy(l, &inside, &source);
    set_strided(l, op, result);
}

static void lift_concat(Lifter *l, const Op *op) {
    uint32_t dim = concat_dim(op);
    Strided shape = strided_operand(l, op, 0);
    Size total = size_constant(0);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Strided part = strided_operand(l, op, i);
        total = formula_add(l->f, total, part.sizes[dim]);
        shape.sizes[dim] = part.sizes[dim];
        require_like(l, &part, &shape, "what fits the first");
    }
    shape.sizes[dim] = total;
    Strided result = strided_new(l, shape.storage->element, shape.sizes, shape.rank);
    Size start = size_constant(0);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Strided part = strided_operand(l, op, i);
        Strided box = result;
        strided_narrow(l, &box, dim, start, part.sizes[dim], size_constant(1));
        strided_copy(l, &box, &part);
        start = formula_add(l->f, start, part.sizes[dim]);
    }
    set_strided(l, op, result);
}

// Views and updates

typedef struct {
    Strided source, view;
} Reshaping;

static Lifted view_or_copy(Lifter *l, void *data, bool is_view) {
    const Reshaping *reshaping = data;
    Strided result = reshaping->view;
    if (!is_view)
        result = strided_dense(l, strided_clone(l, &reshaping->source).storage, result.sizes,
                               result.rank);
    return hold(lifted_of_view(l, &result));
}

// It shows whether the result is a view, so it is one for all the strides that allow that.
static void reshape_memory_tensor(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    Reshaping reshaping = {.source = strided_operand(l, op, 0)};
    Size is_view = reshape_in_place(l, op, &reshaping.view);
    Lifted result = lift_either(l, is_view, type, true, view_or_copy, &reshaping);
    set_strided(l, op, view_of_lifted(l, &result, type));
    release(l, &result);
}

void lift_reshape(Lifter *l, const Op *op) {
    if (is_memory_tensor(op_operand_type(op, 0), lifted_value(l, op_operand(op, 0)))) {
        reshape_memory_tensor(l, op);
        return;
    }
    Size sizes[MAX_RANK];
    uint32_t rank = reshaped_sizes(l, op, sizes);
    Strided source = strided_operand(l, op, 0);
    set_strided(l, op, strided_reshaped(l, &source, sizes, rank));
}

static void lift_bitcast(Lifter *l, const Op *op) {
    Strided source = strided_operand(l, op, 0);
    const Type *element = op_result_type(op, 0)->element;
    Strided result = strided_new(l, element, source.sizes, source.rank);
    Body body = body_start(l, source.sizes, source.rank, 0);
    NodeId bits = body_load(&body, &source, body.indices);
    body_store(&body, &result, body.indices,
               body_operate(&body, OP_ARITH_BITCAST, 0, element, 1, &bits));
    record_kernel(l, body.kernel);
    set_strided(l, op, result);
}

void lift_rank(Lifter *l, const Op *op) {
    bind_known(l, op_result(op, 0), (Known){KNOWN_BITS, .bits = strided_operand(l, op, 0).rank});
}

static Strided reduced_slice(Lifter *l, const Op *op, const Strided *whole, const Type *type) {
    Slice slice;
    slice_read(op, &slice);
    Strided box = strided_slice(l, op, whole);
    strided_drop(&box, slice_dropped_dims(&slice, type));
    return box;
}

static void lift_extract_slice(Lifter *l, const Op *op) {
    Strided whole = strided_operand(l, op, 0);
    set_strided(l, op, reduced_slice(l, op, &whole, op_result_type(op, 0)));
}

void write_slice(Lifter *l, const Op *op, const Strided *whole, const Strided *part) {
    whole->storage->holding->viewers++; // Reading an offset may end the segment.
    Strided box = reduced_slice(l, op, whole, op_operand_type(op, 0));
    whole->storage->holding->viewers--;
    require_like(l, part, &box, "its slice");
    strided_write(l, &box, part);
}

static void lift_insert_slice(Lifter *l, const Op *op) {
    Strided part = strided_operand(l, op, 0);
    Strided whole = changeable_operand(l, op, 1);
    write_slice(l, op, &whole, &part);
    set_strided(l, op, whole);
}

static void lift_insert(Lifter *l, const Op *op) {
    Strided whole = changeable_operand(l, op, 1);
    Body body = body_start(l, NULL, 0, 0);
    NodeId indices[MAX_RANK];
    for (uint32_t d = 0; d < whole.rank; d++)
        indices[d] = node_of_value(&body, op_operand(op, 2 + d));
    body_store(&body, &whole, indices, node_of_value(&body, op_operand(op, 0)));
    record_kernel(l, body.kernel);
    set_strided(l, op, whole);
}

const OpLifter tensor_lifters[] = {
    {OP_TENSOR_BITCAST, lift_bitcast},
    {OP_TENSOR_CAST, lift_identity},
    {OP_TENSOR_COLLAPSE_SHAPE, lift_reshape},
    {OP_TENSOR_CONCAT, lift_concat},
    {OP_TENSOR_EMPTY, lift_empty},
    {OP_TENSOR_EXPAND_SHAPE, lift_reshape},
    {OP_TENSOR_EXTRACT_SLICE, lift_extract_slice},
    {OP_TENSOR_FROM_ELEMENTS, lift_from_elements},
    {OP_TENSOR_GENERATE, lift_generate},
    {OP_TENSOR_INSERT, lift_insert},
    {OP_TENSOR_INSERT_SLICE, lift_insert_slice},
    {OP_TENSOR_PAD, lift_pad},
    {OP_TENSOR_RANK, lift_rank},
    {OP_TENSOR_RESHAPE, lift_reshape},
    {OP_TENSOR_SPLAT, lift_splat},
    {0},
};
