// The ops of linalg that have no LinalgView.
#include "dialect/linalg/pack.h"
#include "ir/float.h"
#include "kernel/lift/body.h"

#include <math.h>

// Softmax

// Memory for one element of each line along `dim`, which every index in that dim reaches.
static Strided line_values(Lifter *l, const Strided *like, uint32_t dim) {
    Strided lines = *like;
    lines.sizes[dim] = size_constant(1);
    lines = strided_new(l, like->storage->element, lines.sizes, lines.rank);
    lines.sizes[dim] = like->sizes[dim];
    lines.strides[dim] = size_constant(0);
    return lines;
}

static void reduce_lines(Body *body, OpKind combiner, double initial, NodeId value,
                         const Strided *lines) {
    const Type *type = lines->storage->element;
    if (reduced_loops(body->kernel)) {
        NodeId start = body_constant(body, type, float_from_double(type->format, initial));
        NodeId carry = body_add(body, NODE_CARRY, type, 1, &start);
        value = body_reduce(body, carry, body_binary(body, combiner, carry, value));
    }
    body_store(body, lines, body->indices, value);
    record_kernel(body->l, body->kernel);
}

static void record_softmax(Lifter *l, const Strided *input, const Strided *output, uint32_t dim) {
    Strided greatest = line_values(l, input, dim);
    Strided sums = line_values(l, input, dim);
    Strided powers = strided_new(l, input->storage->element, input->sizes, input->rank);

    Body body = body_start(l, input->sizes, input->rank, dim_bit(dim));
    reduce_lines(&body, OP_ARITH_MAXNUMF, NAN, body_load(&body, input, body.indices), &greatest);

    body = body_start(l, input->sizes, input->rank, dim_bit(dim));
    NodeId value = body_load(&body, input, body.indices);
    value = body_binary(&body, OP_ARITH_SUBF, value, body_load(&body, &greatest, body.indices));
    value = body_unary(&body, OP_MATH_EXP, value);
    body_store(&body, &powers, body.indices, value);
    reduce_lines(&body, OP_ARITH_ADDF, 0, value, &sums);

    body = body_start(l, input->sizes, input->rank, 0);
    value = body_load(&body, &powers, body.indices);
    value = body_binary(&body, OP_ARITH_DIVF, value, body_load(&body, &sums, body.indices));
    body_store(&body, output, body.indices, value);
    record_kernel(l, body.kernel);
}

static void lift_softmax(Lifter *l, const Op *op) {
    Strided input = strided_operand(l, op, 0);
    Strided output = strided_operand(l, op, 1);
    require_like(l, &input, &output, "its output");
    if (input.storage->element->kind != TYPE_FLOAT ||
        output.storage->element != input.storage->element)
        CANNOT_COMPILE(l, "%s", "its input and output are not floats of one type");
    memcpy(output.sizes, input.sizes, input.rank * sizeof *input.sizes);
    if (op->result_count)
        output = strided_new(l, input.storage->element, input.sizes, input.rank);
    record_softmax(l, &input, &output, (uint32_t)op_props(op)[SOFTMAX_DIM]->integer);
    if (op->result_count)
        bind_strided(l, op_result(op, 0), &output);
}

// Packs

// Requires the two sides to fit, and sets the sizes of the plain one with whole tiles.
static void cover_with_tiles(Lifter *l, const PackLayout *layout, const Strided *plain,
                             const Strided *packed, Size *covered) {
    for (uint32_t d = 0; d < layout->rank; d++) {
        Size tile = layout->inner[d] ? size_of_mixed(l, layout->tiles[d]) : size_constant(1);
        Size count = packed->sizes[layout->outer[d]];
        REQUIRE_SIZE(l, MUST_NOT_PASS, size_constant(1), tile, "has the tile size %s",
                     NUMBER(l, tile));
        if (layout->inner[d])
            REQUIRE_SIZE(l, MUST_EQUAL, packed->sizes[layout->inner[d]], tile,
                         "has a tile of %s in a dim of size %s", NUMBER(l, tile),
                         NUMBER(l, packed->sizes[layout->inner[d]]));
        Size needed = formula_apply(l->f, HOST_DIVIDE_UP, plain->sizes[d], tile);
        REQUIRE_SIZE(l, MUST_EQUAL, count, needed, "has %s tiles of %s for a dim of size %s",
                     NUMBER(l, count), NUMBER(l, tile), NUMBER(l, plain->sizes[d]));
        covered[d] = formula_multiply(l->f, count, tile);
    }
}

// The elements of a plain value with whole tiles, in the dims of the packed one.
static Strided as_packed(Lifter *l, const Strided *whole, const PackLayout *layout,
                         const Strided *packed) {
    Strided view = *packed;
    view.storage = whole->storage;
    view.offset = whole->offset;
    for (uint32_t d = 0; d < layout->rank; d++) {
        Size tile = layout->inner[d] ? packed->sizes[layout->inner[d]] : size_constant(1);
        view.strides[layout->outer[d]] = formula_multiply(l->f, whole->strides[d], tile);
        if (layout->inner[d])
            view.strides[layout->inner[d]] = whole->strides[d];
    }
    return view;
}

static Strided leading_box(const Strided *whole, const Strided *shape) {
    Strided box = *whole;
    memcpy(box.sizes, shape->sizes, shape->rank * sizeof *box.sizes);
    return box;
}

static void lift_pack(Lifter *l, const Op *op) {
    PackLayout layout = pack_layout(op);
    Strided source = strided_operand(l, op, 0);
    Strided shape = strided_operand(l, op, 1);
    const Type *element = source.storage->element;
    Size covered[MAX_RANK];
    cover_with_tiles(l, &layout, &source, &shape, covered);
    bool pads = false;
    for (uint32_t d = 0; d < layout.rank; d++) {
        if (!layout.padding)
            REQUIRE_SIZE(l, MUST_EQUAL, source.sizes[d], covered[d],
                         "has no padding value, but splits %s into tiles of %s",
                         NUMBER(l, source.sizes[d]), NUMBER(l, shape.sizes[layout.inner[d]]));
        pads |= layout.padding &&
                !size_is(formula_apply(l->f, HOST_EQUAL, source.sizes[d], covered[d]), 1);
    }
    if (pads) {
        Strided whole = strided_new(l, element, covered, layout.rank);
        Strided inside = leading_box(&whole, &source);
        Strided filling =
            strided_splat(l, lifted_value(l, layout.padding), element, covered, layout.rank);
        strided_copy(l, &whole, &filling);
        strided_copy(l, &inside, &source);
        source = whole;
    }
    Strided tiles = as_packed(l, &source, &layout, &shape);
    Strided packed = strided_clone(l, &tiles);
    bind_strided(l, op_result(op, 0), &packed);
}

static void lift_unpack(Lifter *l, const Op *op) {
    PackLayout layout = pack_layout(op);
    Strided packed = strided_operand(l, op, 0);
    Strided shape = strided_operand(l, op, 1);
    Size covered[MAX_RANK];
    cover_with_tiles(l, &layout, &shape, &packed, covered);
    Strided whole = strided_new(l, packed.storage->element, covered, layout.rank);
    Strided tiles = as_packed(l, &whole, &layout, &packed);
    Strided result = leading_box(&whole, &shape);
    strided_copy(l, &tiles, &packed);
    bind_strided(l, op_result(op, 0), &result);
}

const OpLifter linalg_lifters[] = {
    {OP_LINALG_PACK, lift_pack},
    {OP_LINALG_SOFTMAX, lift_softmax},
    {OP_LINALG_UNPACK, lift_unpack},
    {0},
};
