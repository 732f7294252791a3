// Other forms of matmuls and convolutions, each of which measures faster. See idioms.h.
#include "analysis/pinning/pinning.h"
#include "dialect/arith/arith.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "pass/copies.h"
#include "pass/fusion/idioms.h"
#include "pass/reshape.h"

enum { LEFT, RIGHT, MAX_OPERANDS = 5 };

// A simplified chain of reshapes has at most this many.
enum { MAX_RESHAPES = 2 };

static Value *init_of(const Op *op) {
    return op_operand(op, op->operand_count - 1);
}

static bool shapes_are_available(Sizes *sizes, const Builder *builder, const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_shaped(op_operand_type(op, i)) &&
            (!type_is_plain_tensor(op_operand_type(op, i)) ||
             !shape_is_available(sizes, builder, op_operand(op, i))))
            return false;
    return true;
}

// The product of the dims of `value` from `first` up to `end`, if the builder can have it.
static bool multiply_dims(Sizes *sizes, const Builder *builder, Value *value, uint32_t first,
                          uint32_t end, Size *product) {
    for (uint32_t d = first; d < end; d++)
        if (!size_multiply(sizes_algebra(sizes), *product, sizes_of_dim(sizes, value, d), product))
            return false;
    return sizes_available_to(sizes, *product, builder);
}

// Whether the batch comes first in each operand, and the rows next. The right one may be
// transposed.
static bool is_batch_matmul(Context *ctx, const Op *op) {
    LinalgCast cast;
    if (op->kind != OP_LINALG_BATCH_MATMUL)
        return op->kind == OP_LINALG_QUANTIZED_BATCH_MATMUL;
    enum { ROW = 1 };
    const Attr *const *maps = linalg_view(ctx, op).maps;
    return linalg_is_contraction(op, &cast) && cast == CAST_SIGNED && maps[LEFT]->count == 3 &&
           maps[RIGHT]->count == 3 && maps[LEFT]->results[1]->value == ROW;
}

static bool reads_transposed(Context *ctx, const Op *op) {
    return op->kind == OP_LINALG_BATCH_MATMUL && !linalg_is_plain_product(ctx, op);
}

// A broadcast whose result has the dims: those of the new batch, the repeated ones, and a matrix.
typedef struct {
    Copy copy;
    uint32_t batch_rank, rank;
} Repeat;

// Whether a matrix, read with its dims swapped or not, is the transpose of what a kernel computes.
static bool is_computed_transpose(Context *ctx, const Value *value, bool swaps) {
    Copy copy;
    if (read_permutation(ctx, value, &copy) && value->type->rank == 2) {
        swaps ^= copy.from[0] != 0;
        value = copy.source;
    }
    const Op *op = value_op(value);
    for (uint32_t i = 0; i < MAX_RESHAPES && op && op->info->def->views; i++)
        op = value_op(op_operand(op, 0));
    return swaps && op && op->kind == OP_LINALG_GENERIC && op_body(op)->first != op_body(op)->last;
}

static bool read_repeat(Context *ctx, const Op *op, Repeat *repeat) {
    if (!is_batch_matmul(ctx, op))
        return false;
    const Value *right = op_operand(op, RIGHT);
    const Op *collapse = value_producer_of_kind(right, OP_TENSOR_COLLAPSE_SHAPE);
    if (collapse && reshape_groups(collapse).starts[1] + 2U == op_operand_type(collapse, 0)->rank)
        right = op_operand(collapse, 0);
    if (!read_copy(ctx, right, &repeat->copy))
        return false;
    const int64_t *from = repeat->copy.from;
    uint32_t matrix = right->type->rank - 2;
    uint32_t end = matrix;
    bool repeats = false;
    for (; end && (from[end - 1] == BROADCAST_DIM || right->type->shape[end - 1] == 1); end--)
        repeats |= right->type->shape[end - 1] != 1;
    for (uint32_t d = 0; d < right->type->rank; d++)
        if ((d < end || d >= matrix) && from[d] == BROADCAST_DIM && right->type->shape[d] != 1)
            return false;
    repeat->batch_rank = end;
    repeat->rank = right->type->rank;
    // Alone, the transpose of a computed weight goes into the kernel that computes it, and makes
    // that strided. With the broadcast it goes into the matmul.
    if (!end && op->kind == OP_LINALG_BATCH_MATMUL &&
        is_computed_transpose(ctx, repeat->copy.source, from[matrix] > from[matrix + 1]))
        return false;
    return repeats && (!end || op->kind == OP_LINALG_BATCH_MATMUL);
}

bool has_broadcast_batch(Context *ctx, const Op *op) {
    Repeat repeat;
    return read_repeat(ctx, op, &repeat);
}

static Value *build_unrepeated(Sizes *sizes, Builder *builder, const Repeat *repeat) {
    int64_t from[MAX_RANK];
    uint32_t rank = 0;
    for (uint32_t d = 0; d < repeat->rank; d++)
        if ((d < repeat->batch_rank || d + 2 >= repeat->rank) &&
            repeat->copy.from[d] != BROADCAST_DIM)
            from[rank++] = repeat->copy.from[d];
    return build_permuted(sizes, builder, repeat->copy.source, from, rank);
}

bool drop_broadcast_batch(Context *ctx, Sizes *sizes, Op *op) {
    Repeat repeat;
    if (!read_repeat(ctx, op, &repeat) || !user_allows_fusion(ctx, repeat.copy.op, op))
        return false;
    sizes_learn(sizes, op);
    Builder builder = builder_before(ctx, op);
    Value *repeated = op_result(repeat.copy.op, 0);
    Size batch = size_constant(1);
    Size rows = sizes_of_dim(sizes, init_of(op), 1);
    if (sizes_contradict(sizes) || !shapes_are_available(sizes, &builder, op) ||
        !shape_is_available(sizes, &builder, repeat.copy.source) ||
        !multiply_dims(sizes, &builder, repeated, 0, repeat.batch_rank, &batch) ||
        !multiply_dims(sizes, &builder, repeated, repeat.batch_rank, repeat.rank - 2, &rows))
        return false;

    Size depth = sizes_of_dim(sizes, op_operand(op, LEFT), 2);
    Size columns = sizes_of_dim(sizes, init_of(op), 2);
    Size shapes[][3] = {{batch, rows, depth}, {batch, depth, columns}, {batch, rows, columns}};
    bool is_transposed = reads_transposed(ctx, op);
    if (is_transposed)
        memcpy(shapes[RIGHT], (Size[]){batch, columns, depth}, sizeof shapes[RIGHT]);
    uint32_t skipped = repeat.batch_rank == 0 && !is_transposed;
    uint32_t input_count = op->operand_count - 1;
    Value *operands[MAX_OPERANDS];
    for (uint32_t i = 0; i <= input_count; i++) {
        operands[i] = i == RIGHT ? build_unrepeated(sizes, &builder, &repeat) : op_operand(op, i);
        if (type_is_shaped(operands[i]->type))
            operands[i] = build_in_shape(sizes, &builder, operands[i],
                                         shapes[i <= RIGHT ? i : 2] + skipped, 3 - skipped);
    }
    unsigned kind = op->kind == OP_LINALG_QUANTIZED_BATCH_MATMUL ? OP_LINALG_QUANTIZED_MATMUL
                    : skipped                                    ? OP_LINALG_MATMUL
                                                                 : OP_LINALG_BATCH_MATMUL;
    Op *product = build_plain_named_op(&builder, kind, operands, input_count);
    if (is_transposed)
        op_props(product)[PROP_INDEXING_MAPS] = op_props(op)[PROP_INDEXING_MAPS];
    replace_by_reshape(sizes, &builder, op, op_result(product, 0));
    return true;
}

// The most bits of an integer or a tensor of them that any user keeps.
static uint32_t used_width(const Value *value, uint32_t depth) {
    uint32_t all = type_scalar(value->type)->width;
    uint32_t width = 0;
    FOR_USES (use, value) {
        const Op *user = use->user;
        uint32_t position = use_position(use);
        uint32_t used = all;
        if (user->kind == OP_ARITH_TRUNCI &&
            (!op_props(user)[OVERFLOW_FLAGS] || !op_props(user)[OVERFLOW_FLAGS]->integer))
            used = type_scalar(op_result_type(user, 0))->width;
        else if (depth && user->kind == OP_LINALG_GENERIC &&
                 position + user->result_count < user->operand_count && user->result_count)
            used = used_width(&op_body(user)->args[position], 0);
        else if (depth && op_has(user, TRAIT_RESHAPE) && position == 0)
            used = used_width(op_result(user, 0), depth - 1);
        width = used > width ? used : width;
    }
    return width;
}

static Value *build_integer_cast(Builder *builder, unsigned kind, Value *tensor,
                                 const Type *element) {
    const Type *type = type_with_element(builder->ctx, tensor->type, element);
    return build_value(builder, kind, type, &tensor, 1);
}

bool narrow_contraction(Context *ctx, Sizes *sizes, Op *op) {
    (void)sizes;
    if ((op->kind != OP_LINALG_MATMUL && op->kind != OP_LINALG_BATCH_MATMUL) ||
        !type_is_plain_tensor(op_result_type(op, 0)) || !linalg_is_plain_product(ctx, op))
        return false;
    const Type *wide = op_result_type(op, 0)->element;
    if (wide->kind != TYPE_INTEGER || wide->signedness != SIGNLESS)
        return false;
    uint32_t width = used_width(op_result(op, 0), MAX_RESHAPES + 1);
    for (uint32_t i = LEFT; i <= RIGHT; i++) {
        const Type *input = type_scalar(op_operand_type(op, i));
        if (input->kind != TYPE_INTEGER)
            return false;
        width = input->width > width ? input->width : width;
    }
    // A contraction on i1 sums with `or`.
    if (width <= 1 || width >= wide->width)
        return false;
    Builder builder = builder_before(ctx, op);
    const Type *narrow = type_integer(ctx, width, SIGNLESS);
    Value *operands[] = {op_operand(op, LEFT), op_operand(op, RIGHT),
                         build_integer_cast(&builder, OP_ARITH_TRUNCI, init_of(op), narrow)};
    Value *sum = op_result(build_plain_named_op(&builder, op->kind, operands, 2), 0);
    op_replace(op, build_integer_cast(&builder, OP_ARITH_EXTSI, sum, wide));
    return true;
}

// The loops that an operand's dims stand for, once each of its windows is split in two.
typedef struct {
    Value *value;
    uint32_t rank;
    DimSet set;
    uint32_t loops[MAX_RANK];
} Operand;

static void add_loop(Operand *operand, int64_t loop) {
    operand->loops[operand->rank++] = (uint32_t)loop;
    operand->set |= dim_bit((uint32_t)loop);
}

// Notes the extent of each loop that indexes a dim alone. Returns how many dims have a window, or 0
// unless every one is `outer * step + inner` and tiles its dim, with `inner` running up to `step`.
static uint32_t read_operand(Sizes *sizes, const Attr *map, Operand *operand, Size *extents) {
    uint32_t windows = 0;
    for (uint32_t d = 0; d < map->count; d++) {
        const AffineExpr *index = map->results[d];
        Size size = sizes_of_dim(sizes, operand->value, d);
        if (index->kind == AFFINE_DIM) {
            extents[index->value] = size;
            add_loop(operand, index->value);
            continue;
        }
        const AffineExpr *outer = index->left;
        const AffineExpr *inner = index->right;
        Size covered;
        if (index->kind != AFFINE_ADD || outer->kind != AFFINE_MUL || inner->kind != AFFINE_DIM ||
            !size_is(extents[inner->value], outer->right->value) ||
            !size_multiply(sizes_algebra(sizes), extents[outer->left->value], extents[inner->value],
                           &covered) ||
            !size_equal(sizes_algebra(sizes), covered, size))
            return 0;
        add_loop(operand, outer->left->value);
        add_loop(operand, inner->value);
        windows++;
    }
    return windows;
}

// An operand as a matrix: its dims in the order of their loops, those of the rows first.
typedef struct {
    int64_t from[MAX_RANK];
    Size shape[MAX_RANK];
    Size sides[2];
} Matrix;

static bool plan_matrix(Sizes *sizes, const Builder *builder, const Operand *operand,
                        const Size *extents, DimSet rows, Matrix *matrix) {
    uint32_t rank = 0;
    for (uint32_t side = 0; side < 2; side++) {
        Size *product = &matrix->sides[side];
        *product = size_constant(1);
        for (DimSet left = operand->set & (side ? ~rows : rows); left; left &= left - 1) {
            uint32_t loop = (uint32_t)__builtin_ctzll(left);
            for (uint32_t d = 0; d < operand->rank; d++)
                if (operand->loops[d] == loop)
                    matrix->from[rank] = d;
            matrix->shape[rank++] = extents[loop];
            if (!size_multiply(sizes_algebra(sizes), *product, extents[loop], product))
                return false;
        }
        if (!sizes_available_to(sizes, *product, builder))
            return false;
    }
    return true;
}

static Value *build_matrix(Sizes *sizes, Builder *builder, const Operand *operand,
                           const Matrix *matrix) {
    Size split[MAX_RANK];
    for (uint32_t d = 0; d < operand->rank; d++)
        split[matrix->from[d]] = matrix->shape[d];
    Value *value = build_in_shape(sizes, builder, operand->value, split, operand->rank);
    value = build_permuted(sizes, builder, value, matrix->from, operand->rank);
    return build_in_shape(sizes, builder, value, matrix->sides, 2);
}

bool matmul_from_patches(Context *ctx, Sizes *sizes, Op *op) {
    enum { IMAGE, FILTER, RESULT, COUNT };
    if (!linalg_is_convolution(op))
        return false;
    LinalgView view = linalg_view(ctx, op);
    Builder builder = builder_before(ctx, op);
    if (!shapes_are_available(sizes, &builder, op))
        return false;
    Operand operands[COUNT];
    Size extents[MAX_RANK];
    uint32_t windows = 0;
    for (uint32_t i = COUNT; i-- > 0;) {
        operands[i] = (Operand){.value = op_operand(op, i)};
        windows = read_operand(sizes, view.maps[i], &operands[i], extents);
    }
    if (!windows || (operands[IMAGE].set & operands[FILTER].set) != view.reductions)
        return false;

    DimSet patches = operands[IMAGE].set & ~view.reductions;
    Matrix matrices[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        if (!plan_matrix(sizes, &builder, &operands[i], extents,
                         i == FILTER ? view.reductions : patches, &matrices[i]))
            return false;
    Value *values[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = build_matrix(sizes, &builder, &operands[i], &matrices[i]);
    Value *product = op_result(build_plain_named_op(&builder, OP_LINALG_MATMUL, values, 2), 0);

    uint32_t rank = operands[RESULT].rank;
    int64_t back[MAX_RANK];
    for (uint32_t d = 0; d < rank; d++)
        back[matrices[RESULT].from[d]] = d;
    product = build_in_shape(sizes, &builder, product, matrices[RESULT].shape, rank);
    replace_by_reshape(sizes, &builder, op, build_permuted(sizes, &builder, product, back, rank));
    return true;
}
