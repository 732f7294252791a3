// The ops of the vector dialect that combine elements. All but a scan are one nest, which takes one
// term at each of its points into the sum that belongs to it.
#include "dialect/vector/vector.h"
#include "ir/affine.h"
#include "ir/float.h"
#include "kernel/lift/vector.h"

// A view that is indexed by some of the loops.
typedef struct {
    Strided view;
    uint32_t loops[MAX_RANK]; // For each of its dims.
} Indexed;

typedef struct {
    uint32_t loop_count, factor_count;
    Size extents[MAX_RANK];
    Indexed factors[2]; // Their product is the term.
    Indexed sums;       // Before the first term. Without a storage, it only gives the loops.
} Combination;

static OpKind combiner_of_kind(Lifter *l, int64_t kind, const Type *type) {
    OpKind combiner = combining_op(kind, type);
    if (combiner == OP_UNREGISTERED)
        CANNOT_COMPILE(l, "%s", "its kind does not apply to its elements");
    return combiner;
}

static OpKind combiner_of(Lifter *l, const Op *op) {
    const Attr *kind = op_attr(op, STR("kind"));
    return combiner_of_kind(l, kind ? kind->integer : COMBINE_ADD,
                            type_scalar(op_result_type(op, 0)));
}

// An operand whose dims are these loops, in their order.
static Indexed over_loops(Lifter *l, const Op *op, uint32_t position, DimSet loops) {
    Indexed indexed = {.view = strided_operand(l, op, position)};
    for (uint32_t d = 0; d < indexed.view.rank; d++)
        indexed.loops[d] = nth_dim(loops, d);
    return indexed;
}

static void find_indices(const Body *body, const Indexed *indexed, NodeId *indices) {
    for (uint32_t d = 0; d < indexed->view.rank; d++)
        indices[d] = body->indices[indexed->loops[d]];
}

// A factor is converted to the type of the sums, an integer by its sign.
static NodeId load_as(Body *body, const Indexed *indexed, const Type *type) {
    NodeId indices[MAX_RANK];
    find_indices(body, indexed, indices);
    NodeId value = body_load(body, &indexed->view, indices);
    const Type *own = body_node(body, value)->type;
    bool is_float = type->kind == TYPE_FLOAT;
    if (own == type)
        return value;
    if ((own->kind == TYPE_FLOAT) != is_float)
        CANNOT_COMPILE(body->l, "%s", "it mixes integers and floats");
    if (!is_float)
        return body_operate(body, OP_ARITH_EXTSI, 0, type, 1, &value);
    if (own->width == type->width)
        value =
            body_operate(body, OP_ARITH_EXTF, 0, type_float(body->l->ctx, FLOAT_F32), 1, &value);
    return body_operate(body, own->width < type->width ? OP_ARITH_EXTF : OP_ARITH_TRUNCF, 0, type,
                        1, &value);
}

static NodeId load_term(Body *body, const Combination *c, const Type *type) {
    NodeId term = load_as(body, &c->factors[0], type);
    if (c->factor_count == 1)
        return term;
    return body_binary(body, combiner_of_kind(body->l, COMBINE_MUL, type), term,
                       load_as(body, &c->factors[1], type));
}

// Returns the loops that the sums ignore.
static DimSet find_extents(Combination *c) {
    for (uint32_t i = 0; i <= c->factor_count; i++) {
        const Indexed *indexed = i ? &c->factors[i - 1] : &c->sums;
        for (uint32_t d = 0; d < indexed->view.rank; d++)
            c->extents[indexed->loops[d]] = indexed->view.sizes[d];
    }
    DimSet reduced = all_dims(c->loop_count);
    for (uint32_t d = 0; d < c->sums.view.rank; d++)
        reduced &= ~dim_bit(c->sums.loops[d]);
    return reduced;
}

// Only -0 leaves every float as it is when added to it. A mask may leave no term, which sums to +0.
static NodeId first_sum(Body *body, const Combination *c, OpKind combiner, const Type *type,
                        bool is_masked) {
    if (c->sums.view.storage)
        return load_as(body, &c->sums, type);
    if (combiner == OP_ARITH_ADDF && !is_masked)
        return body_constant(body, type, float_from_double(type->format, -0.0));
    return body_identity(body, combiner, type);
}

static void lift_combination(Lifter *l, const Op *op, Combination *c) {
    const Type *type = type_scalar(op_result_type(op, 0));
    DimSet reduced = find_extents(c);
    Strided result = strided_new(l, type, c->sums.view.sizes, c->sums.view.rank);
    Strided mask;
    bool is_masked = find_outer_mask(l, op, &mask);
    Body body = body_start(l, c->extents, c->loop_count, reduced);
    NodeId value = load_term(&body, c, type);
    if (c->sums.view.storage || op->kind != OP_VECTOR_OUTERPRODUCT) {
        OpKind combiner = combiner_of(l, op);
        NodeId sum = first_sum(&body, c, combiner, type, is_masked);
        if (reduced_loops(body.kernel))
            sum = body_add(&body, NODE_CARRY, type, 1, &sum);
        value = body_binary(&body, combiner, sum, value);
        if (is_masked)
            value = body_select(&body, body_load(&body, &mask, body.indices), value, sum);
        if (reduced_loops(body.kernel))
            value = body_reduce(&body, sum, value);
    }
    NodeId indices[MAX_RANK];
    find_indices(&body, &c->sums, indices);
    body_store(&body, &result, indices, value);
    record_kernel(l, body.kernel);
    set_vector_result(l, op, &result);
}

static void lift_reduction(Lifter *l, const Op *op) {
    uint32_t rank = op_operand_type(op, 0)->rank;
    Combination c = {rank, 1, .factors = {over_loops(l, op, 0, all_dims(rank))}};
    DimSet kept = op->kind == OP_VECTOR_MULTI_REDUCTION ? all_dims(rank) : 0;
    const Attr *dims = kept ? op_attr(op, STR("reduction_dims")) : NULL;
    for (uint32_t i = 0; dims && i < dims->count; i++)
        kept &= ~dim_bit(dims->integers[i]);
    if (op->operand_count > 1)
        c.sums = over_loops(l, op, 1, kept);
    lift_combination(l, op, &c);
}

static void lift_contract(Lifter *l, const Op *op) {
    const Attr *const *maps = op_attr(op, STR("indexing_maps"))->items;
    Combination c = {maps[0]->dim_count, .factor_count = 2};
    for (uint32_t i = 0; i <= c.factor_count; i++) {
        Indexed *indexed = i < c.factor_count ? &c.factors[i] : &c.sums;
        indexed->view = strided_operand(l, op, i);
        for (uint32_t d = 0; d < maps[i]->count; d++)
            indexed->loops[d] = (uint32_t)maps[i]->results[d]->value;
    }
    lift_combination(l, op, &c);
}

// The right operand may be a scalar.
static void lift_outerproduct(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    Combination c = {
        type->rank, 2,
        .factors = {over_loops(l, op, 0, dim_bit(0)), over_loops(l, op, 1, dim_bit(1))},
        .sums = {.view.rank = type->rank, .loops = {0, 1}}};
    sizes_of_type(l, type, op, 0, c.sums.view.sizes);
    if (op->operand_count > 2)
        c.sums.view = strided_operand(l, op, 2);
    lift_combination(l, op, &c);
}

// Scans

static Strided along(Lifter *l, Strided view, uint32_t dim, int64_t first, int64_t count) {
    strided_narrow(l, &view, dim, size_constant(first), size_constant(count), size_constant(1));
    return view;
}

static Strided line_at(Lifter *l, const Strided *view, uint32_t dim, int64_t index) {
    Strided line = along(l, *view, dim, index, 1);
    strided_drop(&line, dim_bit(dim));
    return line;
}

// An inclusive scan starts from its first element. An exclusive one starts from the initial value,
// and leaves out its last element.
static void lift_scan(Lifter *l, const Op *op) {
    uint32_t dim = (uint32_t)op_attr(op, STR("reduction_dim"))->integer;
    bool is_inclusive = op_attr(op, STR("inclusive"))->integer;
    Strided source = strided_operand(l, op, 0);
    Strided result = strided_new(l, source.storage->element, source.sizes, source.rank);
    Strided start = is_inclusive ? line_at(l, &source, dim, 0) : strided_operand(l, op, 1);
    Strided line = line_at(l, &result, dim, 0);
    require_like(l, &start, &line, "its destination");
    strided_copy(l, &line, &start);
    int64_t steps = source.sizes[dim].factor - 1;
    if (steps) {
        Strided before = along(l, result, dim, 0, steps);
        Strided after = along(l, result, dim, 1, steps);
        Strided terms = along(l, source, dim, is_inclusive, steps);
        Body body = start_in_order(l, after.sizes, after.rank);
        NodeId sum = body_load(&body, &before, body.indices);
        sum = body_binary(&body, combiner_of(l, op), sum, body_load(&body, &terms, body.indices));
        body_store(&body, &after, body.indices, sum);
        finish_in_order(&body, after.rank);
    }
    line = line_at(l, &result, dim, steps);
    bind_strided(l, op_result(op, 0), &result);
    bind_strided(l, op_result(op, 1), &line);
}

const OpLifter vector_reduce_lifters[] = {
    {OP_VECTOR_CONTRACT, lift_contract},
    {OP_VECTOR_MULTI_REDUCTION, lift_reduction},
    {OP_VECTOR_OUTERPRODUCT, lift_outerproduct},
    {OP_VECTOR_REDUCTION, lift_reduction},
    {OP_VECTOR_SCAN, lift_scan},
    {0},
};
