// The table of the tensor dialect, and its verifiers.
#include "dialect/ops.h"
#include "dialect/tensor/fold.h"
#include "dialect/tensor/tensor.h"
#include "ir/verify.h"

#include <inttypes.h>

static void verify_same_shape(Context *ctx, const Op *op) {
    if (!shapes_are_compatible(op_operand_type(op, 0), op_result_type(op, 0)))
        op_fail(ctx, op, "cannot change the rank or a static size, as from %s to %s",
                type_text(ctx, op_operand_type(op, 0)), type_text(ctx, op_result_type(op, 0)));
}

static void verify_bitcast(Context *ctx, Op *op) {
    uint32_t from = op_operand_type(op, 0)->element->width;
    uint32_t to = op_result_type(op, 0)->element->width;
    if (from != to)
        op_fail(ctx, op, "needs elements of one width, but has %u and %u bits", from, to);
    verify_same_shape(ctx, op);
}

static void verify_cast(Context *ctx, Op *op) {
    verify_same_element(ctx, op, op_operand_type(op, 0), op_result_type(op, 0));
    verify_same_shape(ctx, op);
}

static void verify_dim(Context *ctx, Op *op) {
    if (op_operand_type(op, 0)->kind == TYPE_TENSOR && !op_operand_type(op, 0)->rank)
        op_fail(ctx, op, "needs a tensor with a dim, not %s",
                type_text(ctx, op_operand_type(op, 0)));
}

static void verify_reshape(Context *ctx, Op *op) {
    const Type *source = op_operand_type(op, 0);
    const Type *shape = op_operand_type(op, 1);
    const Type *result = op_result_type(op, 0);
    verify_same_element(ctx, op, source, result);
    if (shape->rank != 1)
        op_fail(ctx, op, "needs a shape of rank 1, not %s", type_text(ctx, shape));
    if (result->kind != TYPE_TENSOR)
        return;
    if (shape->shape[0] != result->rank)
        op_fail(ctx, op, "needs a shape of %u sizes for %s, not %s", result->rank,
                type_text(ctx, result), type_text(ctx, shape));
    if (source->kind != TYPE_TENSOR || type_dynamic_dims(source) || type_dynamic_dims(result))
        return;
    int64_t from;
    int64_t to;
    if (!type_element_count(source, &from) || !type_element_count(result, &to))
        op_fail(ctx, op, "has an element count that overflows 64 bits");
    if (from != to)
        op_fail(ctx, op, "cannot make the %" PRId64 " elements of %s into the %" PRId64 " of %s",
                from, type_text(ctx, source), to, type_text(ctx, result));
}

static void verify_empty(Context *ctx, Op *op) {
    verify_dynamic_sizes(ctx, op, op_result_type(op, 0), op->operand_count);
}

static void verify_splat(Context *ctx, Op *op) {
    verify_dynamic_sizes(ctx, op, op_result_type(op, 0), op->operand_count - 1);
}

static void verify_from_elements(Context *ctx, Op *op) {
    verify_element_count(ctx, op, op_result_type(op, 0), op->operand_count);
}

// The body of a generate or a pad takes the indices of an element, and yields it.
static void verify_element_body(Context *ctx, const Op *op) {
    const Type *result = op_result_type(op, 0);
    const Block *body = op_body(op);
    bool takes_indices = body->arg_count == result->rank;
    for (uint32_t i = 0; i < body->arg_count; i++)
        takes_indices &= body->args[i].type->kind == TYPE_INDEX;
    if (!takes_indices)
        op_fail(ctx, op, "needs a body with %u arguments of type index", result->rank);
    if (op_operand_type(body->last, 0) != result->element)
        op_fail(ctx, body->last, "yields %s as an element of %s",
                type_text(ctx, op_operand_type(body->last, 0)), type_text(ctx, result));
}

static void verify_generate(Context *ctx, Op *op) {
    verify_empty(ctx, op);
    verify_element_body(ctx, op);
}

static void verify_result_rank(Context *ctx, const Op *op, const Type *input) {
    verify_same_element(ctx, op, input, op_result_type(op, 0));
    if (input->rank != op_result_type(op, 0)->rank)
        op_fail(ctx, op, "needs one rank in %s and %s", type_text(ctx, input),
                type_text(ctx, op_result_type(op, 0)));
}

static void verify_pad(Context *ctx, Op *op) {
    const Type *source = op_operand_type(op, 0);
    const Attr *low = op_props(op)[PAD_LOW];
    const Attr *high = op_props(op)[PAD_HIGH];
    verify_mixed(ctx, op, low, 1, source->rank, "low amounts");
    verify_mixed(ctx, op, high, 2, source->rank, "high amounts");
    verify_result_rank(ctx, op, source);
    for (uint32_t d = 0; d < source->rank; d++) {
        int64_t size;
        if (!padded_size(source->shape[d], low->integers[d], high->integers[d], &size))
            op_fail(ctx, op, "gives dim %u a size that is negative or overflows 64 bits", d);
        if (size != DYNAMIC && size != op_result_type(op, 0)->shape[d])
            op_fail(ctx, op, "gives dim %u the size %" PRId64 ", unlike %s", d, size,
                    type_text(ctx, op_result_type(op, 0)));
    }
    verify_element_body(ctx, op);
}

static void verify_concat_size(Context *ctx, const Op *op, uint32_t dim) {
    int64_t size;
    if (!concat_size(op, dim, &size))
        op_fail(ctx, op, "has inputs whose sizes in dim %u %s", dim,
                dim == concat_dim(op) ? "overflow 64 bits" : "differ");
    int64_t stated = op_result_type(op, 0)->shape[dim];
    if (size != DYNAMIC && stated != DYNAMIC && size != stated)
        op_fail(ctx, op, "gives dim %u the size %" PRId64 ", unlike %s", dim, size,
                type_text(ctx, op_result_type(op, 0)));
}

static void verify_concat(Context *ctx, Op *op) {
    if (!op->operand_count)
        op_fail(ctx, op, "needs at least one input");
    for (uint32_t i = 0; i < op->operand_count; i++)
        verify_result_rank(ctx, op, op_operand_type(op, i));
    uint32_t rank = op_result_type(op, 0)->rank;
    int64_t dim = op_props(op)[CONCAT_DIM]->integer;
    if (dim < 0 || dim >= rank)
        op_fail(ctx, op, "joins along dim %" PRId64 ", but the rank is %u", dim, rank);
    for (uint32_t d = 0; d < rank; d++)
        verify_concat_size(ctx, op, d);
}

static void verify_extract(Context *ctx, Op *op) {
    verify_index_count(ctx, op, op_operand_type(op, 0), op->operand_count - 1);
}

static void verify_insert(Context *ctx, Op *op) {
    verify_index_count(ctx, op, op_result_type(op, 0), op->operand_count - 2);
}

// The last dim of the indices lists coordinates in `whole`. `parts` has the other dims of the
// indices and then those of `whole`, where the indexed ones are all 1 or are all left out.
static void verify_indexed_parts(Context *ctx, const Op *op, const Type *whole, const Type *parts,
                                 const char *what) {
    const Attr *list = op_props(op)[INDEXED_DIMS];
    const Type *indices = op_operand_type(op, op->operand_count - 1);
    DimSet dims = verify_increasing_dims(ctx, op, list, whole->rank, what);
    if (!dims || !indices->rank || indices->shape[indices->rank - 1] != list->count)
        op_fail(ctx, op, "needs one or more '%s', as many as the last size of %s", what,
                type_text(ctx, indices));
    int64_t shape[2 * MAX_RANK];
    uint32_t rank = indices->rank - 1;
    memcpy(shape, indices->shape, rank * sizeof *shape);
    bool keeps_units = parts->rank == rank + whole->rank;
    for (uint32_t d = 0; d < whole->rank; d++)
        if (keeps_units || !has_dim(dims, d))
            shape[rank++] = has_dim(dims, d) ? 1 : whole->shape[d];
    if (rank != parts->rank ||
        parts != type_tensor(ctx, shape, rank, whole->element, whole->encoding))
        op_fail(ctx, op, "indexes %s by %s, which does not give %s", type_text(ctx, whole),
                type_text(ctx, indices), type_text(ctx, parts));
}

static void verify_gather(Context *ctx, Op *op) {
    verify_indexed_parts(ctx, op, op_operand_type(op, 0), op_result_type(op, 0), "gather_dims");
}

static void verify_scatter(Context *ctx, Op *op) {
    verify_indexed_parts(ctx, op, op_operand_type(op, 1), op_operand_type(op, 0), "scatter_dims");
    if (!op_props(op)[INDEXED_UNIQUE])
        op_fail(ctx, op, "needs `unique`: indices that repeat have no meaning");
}

static void verify_extract_slice(Context *ctx, Op *op) {
    verify_slice(ctx, op, op_operand_type(op, 0), op_result_type(op, 0));
}

static void verify_insert_slice(Context *ctx, Op *op) {
    verify_slice(ctx, op, op_operand_type(op, 1), op_operand_type(op, 0));
}

static const OpDef ops[] = {
#include "dialect/tensor/tensor.def"
};

static const Directive directives[] = {
    {"output_sizes", parse_output_sizes, print_output_sizes},
    {0},
};

const Dialect tensor_dialect = {
    .name = "tensor", .ops = ops, .op_count = LENGTH_OF(ops), .directives = directives};
