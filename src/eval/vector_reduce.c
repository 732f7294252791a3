// The ops of the vector dialect that combine elements. Each takes them in row-major order, after
// its accumulator.
#include "dialect/vector/vector.h"
#include "eval/access.h"
#include "eval/operation.h"
#include "ir/affine.h"

static Operation combining(Machine *m, int64_t kind, const Type *type) {
    OpKind op = combining_op(kind, type);
    if (op == OP_UNREGISTERED || type->kind == TYPE_COMPLEX)
        UNSUPPORTED(m, "its kind does not apply to its elements");
    return operation_of_kind(m, op, 2, type, type);
}

Operation vector_combiner(Machine *m, const Op *op) {
    const Attr *kind = op_attr(op, STR("kind"));
    return combining(m, kind ? kind->integer : COMBINE_ADD, type_scalar(op_result(op, 0)->type));
}

static void accumulate(Machine *m, const Operation *combiner, const View *sums,
                       const int64_t *indices, Element element) {
    view_write(sums, indices, operate_on(m, combiner, view_read(sums, indices), element));
}

static View accumulator(Machine *m, const Op *op, uint32_t position) {
    View initial = boxed_value(m, op_operand(op, position));
    return copy_of(m, &initial);
}

static void run_reduction(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    Operation combiner = vector_combiner(m, op);
    bool has_sum = op->operand_count > 1;
    Element sum = has_sum ? element_operand(m, op, 1) : operation_identity(&combiner);
    charge_elements(m, view_count(source));
    FOR_INDICES (at, source->sizes, source->rank) {
        if (!is_enabled(m, m->mask, at.indices))
            continue;
        Element element = view_read(source, at.indices);
        sum = has_sum ? operate_on(m, &combiner, sum, element) : element;
        has_sum = true;
    }
    bind_element(m, op_result(op, 0), sum);
}

static void run_multi_reduction(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    const Attr *dims = op_attr(op, STR("reduction_dims"));
    Operation combiner = vector_combiner(m, op);
    View result = accumulator(m, op, 1);
    DimSet reduced = 0;
    for (uint32_t i = 0; i < dims->count; i++)
        reduced |= dim_bit(dims->integers[i]);
    View sums = view_dense(result.buffer, 0, source->sizes, source->rank);
    for (uint32_t d = 0, kept = 0; d < source->rank; d++)
        sums.strides[d] = has_dim(reduced, d) ? 0 : result.strides[kept++];
    charge_elements(m, view_count(source));
    FOR_INDICES (at, source->sizes, source->rank)
        if (is_enabled(m, m->mask, at.indices))
            accumulate(m, &combiner, &sums, at.indices, view_read(source, at.indices));
    set_result(m, op, &result);
}

// Sees a vector through a projected permutation, as a view with a dim for each loop.
static View over_loops(const View *vector, const Attr *map, int64_t *extents) {
    View view = {vector->buffer, vector->offset, .rank = map->dim_count};
    for (uint32_t d = 0; d < map->count; d++) {
        view.strides[map->results[d]->value] = vector->strides[d];
        extents[map->results[d]->value] = vector->sizes[d];
    }
    return view;
}

// A narrower factor is extended to the accumulator's type, an integer by its sign.
static Element widened(Machine *m, const View *factors, const int64_t *at, const Type *type) {
    const Type *own = factors->buffer->element;
    Element element = view_read(factors, at);
    if (own == type)
        return element;
    if ((own->kind == TYPE_FLOAT) != (type->kind == TYPE_FLOAT))
        UNSUPPORTED(m, "it mixes integers and floats");
    OpKind kind = type->kind == TYPE_FLOAT ? OP_ARITH_EXTF : OP_ARITH_EXTSI;
    Operation extend = operation_of_kind(m, kind, 1, own, type);
    return operate_on(m, &extend, element, element);
}

static void run_contract(Machine *m, const Op *op) {
    const Attr *const *maps = op_attr(op, STR("indexing_maps"))->items;
    View result = accumulator(m, op, 2);
    const Type *type = result.buffer->element;
    Operation combiner = vector_combiner(m, op);
    Operation multiply = combining(m, COMBINE_MUL, type);
    int64_t extents[MAX_RANK] = {0};
    View left = over_loops(view_operand(m, op, 0), maps[0], extents);
    View right = over_loops(view_operand(m, op, 1), maps[1], extents);
    View sums = over_loops(&result, maps[2], extents);
    charge(m, count_elements(extents, sums.rank));
    FOR_INDICES (at, extents, sums.rank) {
        if (!is_enabled(m, m->mask, at.indices))
            continue;
        Element product = operate_on(m, &multiply, widened(m, &left, at.indices, type),
                                     widened(m, &right, at.indices, type));
        accumulate(m, &combiner, &sums, at.indices, product);
    }
    set_result(m, op, &result);
}

// The right operand may be a scalar.
static void run_outerproduct(Machine *m, const Op *op) {
    const View *left = view_operand(m, op, 0);
    View right = boxed_value(m, op_operand(op, 1));
    bool accumulates = op->operand_count > 2;
    View result = accumulates ? accumulator(m, op, 2) : new_static_view(m, op_result(op, 0)->type);
    Operation multiply = combining(m, COMBINE_MUL, result.buffer->element);
    Operation combiner = accumulates ? vector_combiner(m, op) : multiply;
    FOR_INDICES (at, result.sizes, result.rank) {
        Element product = operate_on(m, &multiply, view_read(left, at.indices),
                                     view_read(&right, at.indices + 1));
        if (!accumulates)
            view_write(&result, at.indices, product);
        else if (is_enabled(m, m->mask, at.indices))
            accumulate(m, &combiner, &result, at.indices, product);
    }
    set_result(m, op, &result);
}

// An inclusive scan starts from its first element. An exclusive one starts from the initial value,
// and leaves out its last element.
static void run_scan(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    uint32_t dim = op_attr(op, STR("reduction_dim"))->integer;
    bool is_inclusive = op_attr(op, STR("inclusive"))->integer;
    Operation combiner = vector_combiner(m, op);
    View result = copy_of(m, source);
    View line = result;
    view_drop(&line, dim_bit(dim));
    if (!is_inclusive)
        copy_checked(m, &line, view_operand(m, op, 1));
    FOR_INDICES (at, source->sizes, source->rank) {
        if (at.indices[dim] == 0)
            continue;
        Element own = view_read(source, at.indices);
        at.indices[dim]--;
        Element sum = operate_on(m, &combiner, view_read(&result, at.indices),
                                 is_inclusive ? own : view_read(source, at.indices));
        at.indices[dim]++;
        view_write(&result, at.indices, sum);
    }
    line.offset += (result.sizes[dim] - 1) * result.strides[dim];
    bind_view(m, op_result(op, 0), &result);
    bind_view(m, op_result(op, 1), &line);
}

const OpRunner vector_reduce_runners[] = {
    {OP_VECTOR_CONTRACT, run_contract},
    {OP_VECTOR_MULTI_REDUCTION, run_multi_reduction},
    {OP_VECTOR_OUTERPRODUCT, run_outerproduct},
    {OP_VECTOR_REDUCTION, run_reduction},
    {OP_VECTOR_SCAN, run_scan},
    {0},
};
