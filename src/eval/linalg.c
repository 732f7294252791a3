// The ops of the linalg dialect that have no LinalgView.
#include "dialect/linalg/linalg.h"
#include "eval/access.h"
#include "eval/operation.h"
#include "eval/packing.h"

static void run_index(Machine *m, const Op *op) {
    bind_integer(m, op_result(op, 0), m->loop_indices[linalg_index_loop(op)]);
}

// These ops read all of operand 0, and write all of operand 1.
static View open_operands(Machine *m, const Op *op) {
    View destination = open_destination(m, op, 1);
    require_memory(m, view_operand(m, op, 0));
    require_memory(m, &destination);
    charge(m, view_count(&destination));
    return destination;
}

typedef struct {
    Operation max, subtract, exp, add, divide;
} SoftmaxSteps;

// `at` is 0 in `dim`, before and after.
static void softmax_line(Machine *m, const SoftmaxSteps *steps, const View *in, const View *out,
                         int64_t *at, uint32_t dim) {
    Element greatest = view_read(in, at);
    Element sum = {0};
    for (at[dim] = 0; at[dim] < in->sizes[dim]; at[dim]++)
        greatest = operate_on(m, &steps->max, greatest, view_read(in, at));
    for (at[dim] = 0; at[dim] < in->sizes[dim]; at[dim]++) {
        Element shifted = operate_on(m, &steps->subtract, view_read(in, at), greatest);
        Element power = operate_on(m, &steps->exp, shifted, shifted);
        view_write(out, at, power);
        sum = operate_on(m, &steps->add, sum, power);
    }
    for (at[dim] = 0; at[dim] < in->sizes[dim]; at[dim]++)
        view_write(out, at, operate_on(m, &steps->divide, view_read(out, at), sum));
    at[dim] = 0;
}

static void run_softmax(Machine *m, const Op *op) {
    const View *input = view_operand(m, op, 0);
    View output = open_operands(m, op);
    require_same_sizes(m, input, &output, "its output");
    const Type *type = input->buffer->element;
    if (type->kind != TYPE_FLOAT || output.buffer->element != type)
        UNSUPPORTED(m, "its input and output are not floats of one type");
    SoftmaxSteps steps = {operation_of_kind(m, OP_ARITH_MAXNUMF, 2, type, type),
                          operation_of_kind(m, OP_ARITH_SUBF, 2, type, type),
                          operation_of_kind(m, OP_MATH_EXP, 1, type, type),
                          operation_of_kind(m, OP_ARITH_ADDF, 2, type, type),
                          operation_of_kind(m, OP_ARITH_DIVF, 2, type, type)};
    uint32_t dim = op_attr(op, STR("dimension"))->integer;
    View lines = *input;
    lines.sizes[dim] = input->sizes[dim] > 0;
    FOR_INDICES (line, lines.sizes, lines.rank)
        softmax_line(m, &steps, input, &output, line.indices, dim);
    close_destination(m, op, &output);
}

PackedDims read_packing(Machine *m, const Op *op, const View *unpacked, const View *packed,
                        uint32_t first_tile) {
    PackedDims packing = {unpacked->rank, .inner_dims = op_attr(op, STR("inner_dims_pos"))};
    const Attr *permutation = op_attr(op, STR("outer_dims_perm"));
    int64_t tiles[MAX_RANK];
    mixed_operands(m, op, op_attr(op, STR("static_inner_tiles")), first_tile, tiles);
    for (uint32_t d = 0; d < packing.rank; d++) {
        packing.outer_dims[d] = permutation && permutation->count ? permutation->integers[d] : d;
        packing.tiles[d] = 1;
    }
    for (uint32_t i = 0; i < packing.inner_dims->count; i++) {
        int64_t size = packed->sizes[packing.rank + i];
        REQUIRE(m, AT_MOST, 1, tiles[i], "has the tile size %" PRId64, tiles[i]);
        REQUIRE(m, EQUAL, size, tiles[i], "has a tile of %" PRId64 " in a dim of size %" PRId64,
                tiles[i], size);
        packing.tiles[packing.inner_dims->integers[i]] = tiles[i];
    }
    for (uint32_t d = 0; d < packing.rank; d++) {
        int64_t size = unpacked->sizes[packing.outer_dims[d]];
        int64_t tile = packing.tiles[packing.outer_dims[d]];
        REQUIRE(m, EQUAL, packed->sizes[d], size / tile + (size % tile != 0),
                "has %" PRId64 " tiles of %" PRId64 " for a dim of size %" PRId64, packed->sizes[d],
                tile, size);
    }
    return packing;
}

void require_whole_tiles(Machine *m, const PackedDims *packing, const View *source) {
    for (uint32_t d = 0; d < source->rank; d++) {
        REQUIRE(m, MULTIPLE, source->sizes[d], packing->tiles[d],
                "has no padding value, but splits %" PRId64 " into tiles of %" PRId64,
                source->sizes[d], packing->tiles[d]);
    }
}

// Finds the unpacked indices of a packed element. Returns false if it is padding.
static bool unpack_indices(const PackedDims *packing, const View *unpacked, const int64_t *packed,
                           int64_t *indices) {
    for (uint32_t d = 0; d < packing->rank; d++)
        indices[packing->outer_dims[d]] = packed[d] * packing->tiles[packing->outer_dims[d]];
    for (uint32_t i = 0; i < packing->inner_dims->count; i++)
        indices[packing->inner_dims->integers[i]] += packed[packing->rank + i];
    for (uint32_t d = 0; d < packing->rank; d++)
        if (indices[d] >= unpacked->sizes[d])
            return false;
    return true;
}

static void run_pack(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    View packed = open_operands(m, op);
    Span padding = op_operand_group(op, 2);
    PackedDims packing = read_packing(m, op, source, &packed, padding.first + padding.count);
    if (!padding.count)
        require_whole_tiles(m, &packing, source);
    FOR_INDICES (at, packed.sizes, packed.rank) {
        int64_t indices[MAX_RANK];
        view_write(&packed, at.indices,
                   unpack_indices(&packing, source, at.indices, indices)
                       ? view_read(source, indices)
                       : element_operand(m, op, padding.first));
    }
    close_destination(m, op, &packed);
}

static void run_unpack(Machine *m, const Op *op) {
    const View *packed = view_operand(m, op, 0);
    View result = open_operands(m, op);
    PackedDims packing = read_packing(m, op, &result, packed, 2);
    FOR_INDICES (at, packed->sizes, packed->rank) {
        int64_t indices[MAX_RANK];
        if (unpack_indices(&packing, &result, at.indices, indices))
            view_write(&result, indices, view_read(packed, at.indices));
    }
    close_destination(m, op, &result);
}

const OpRunner linalg_runners[] = {
    {OP_LINALG_INDEX, run_index},
    {OP_LINALG_PACK, run_pack},
    {OP_LINALG_SOFTMAX, run_softmax},
    {OP_LINALG_UNPACK, run_unpack},
    {0},
};
