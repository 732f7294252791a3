// tensor.gather and tensor.scatter. Each moves one slice of a whole tensor for each row of
// coordinates. The slices lie packed, with the dims that number the rows first.
#include "kernel/lift/body.h"

typedef struct {
    Strided whole, coordinates;
    const Attr *dims; // That the coordinates index.
    DimSet indexed;
    bool keeps_dims; // Whether the packed tensor has those, with size 1.
    Strided shape;   // Of the packed tensor.
} Slices;

static Slices find_slices(Lifter *l, Strided whole, Strided coordinates, const Attr *dims,
                          const Type *packed) {
    Slices s = {whole, coordinates, dims, .shape = coordinates};
    Size listed = coordinates.sizes[--s.shape.rank];
    REQUIRE_SIZE(l, MUST_EQUAL, listed, size_constant(dims->count),
                 "has %s coordinates for %u dims", NUMBER(l, listed), dims->count);
    s.keeps_dims = packed->rank == s.shape.rank + whole.rank;
    for (uint32_t i = 0; i < dims->count; i++)
        s.indexed |= dim_bit(dims->integers[i]);
    for (uint32_t d = 0; d < whole.rank; d++)
        if (s.keeps_dims || !has_dim(s.indexed, d))
            s.shape.sizes[s.shape.rank++] =
                has_dim(s.indexed, d) ? size_constant(1) : whole.sizes[d];
    return s;
}

// The indices in the whole tensor of the packed element at which the body is.
static void find_indices(Body *body, const Slices *s, NodeId *indices) {
    uint32_t last = s->coordinates.rank - 1;
    for (uint32_t d = 0, next = last; d < s->whole.rank; d++)
        if (s->keeps_dims || !has_dim(s->indexed, d))
            indices[d] = body->indices[next++];
    NodeId row[MAX_RANK];
    memcpy(row, body->indices, last * sizeof *row);
    for (uint32_t i = 0; i < s->dims->count; i++) {
        row[last] = body_index(body, i);
        indices[s->dims->integers[i]] = body_as_index(body, body_load(body, &s->coordinates, row));
    }
}

static void lift_gather(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    Slices s = find_slices(l, strided_operand(l, op, 0), strided_operand(l, op, 1),
                           op_attr(op, STR("gather_dims")), type);
    Body body = body_start(l, s.shape.sizes, s.shape.rank, 0);
    NodeId indices[MAX_RANK];
    find_indices(&body, &s, indices);
    Strided result = finish_nest(&body, type->element, body_load(&body, &s.whole, indices),
                                 s.shape.sizes, s.shape.rank);
    bind_strided(l, op_result(op, 0), &result);
}

static void lift_scatter(Lifter *l, const Op *op) {
    Strided packed = strided_operand(l, op, 0);
    Slices s = find_slices(l, changeable_operand(l, op, 1), strided_operand(l, op, 2),
                           op_attr(op, STR("scatter_dims")), op_operand_type(op, 0));
    require_like(l, &packed, &s.shape, "what its indices select");
    Body body = start_in_order(l, s.shape.sizes, s.shape.rank);
    NodeId indices[MAX_RANK];
    find_indices(&body, &s, indices);
    body_store(&body, &s.whole, indices, body_load(&body, &packed, body.indices));
    finish_in_order(&body, s.shape.rank);
    bind_strided(l, op_result(op, 0), &s.whole);
}

const OpLifter gather_lifters[] = {
    {OP_TENSOR_GATHER, lift_gather},
    {OP_TENSOR_SCATTER, lift_scatter},
    {0},
};
