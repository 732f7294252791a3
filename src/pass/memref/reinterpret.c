// Without its unit dims, and with each dim that continues the one inside it merged into that, a
// layout is a list of runs. Two layouts with the same offset and the same runs list the same
// addresses in the same order, so each is a reshape of the other:
//
//     sizes [4, 6], strides [6 * s, s]   and   sizes [2, 1, 12], strides [12 * s, 7, s]
//
// are both one run of 24 elements with the stride s.
#include "pass/memref/reinterpret.h"

#include "dialect/affine/affine.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "ir/keep.h"
#include "ir/verify.h"
#include "pass/rewrite.h"
#include "pass/simplify/memref_chain.h"

// How many ops of one stride are read.
enum { MAX_FACTORS = 2 * MAX_RANK };

typedef struct {
    Sizes *sizes;
    SizeAlgebra *algebra;
    Value *source;
    const Op *query; // An extract_strided_metadata of the source that the cast has read.
    uint32_t budget;
} Reader;

static bool multiply_by_value(Reader *reader, Value *value, Size *product);

static bool multiply_by_expr(Reader *reader, const Op *apply, const AffineExpr *expr,
                             Size *product) {
    if (expr->kind == AFFINE_MUL)
        return multiply_by_expr(reader, apply, expr->left, product) &&
               multiply_by_expr(reader, apply, expr->right, product);
    if (expr->kind == AFFINE_CONSTANT)
        return expr->value != DYNAMIC &&
               size_multiply(reader->algebra, *product, size_constant(expr->value), product);
    uint32_t first = expr->kind == AFFINE_SYMBOL ? affine_op_map(apply)->dim_count : 0;
    return !expr->right &&
           multiply_by_value(reader, op_operand(apply, first + (uint32_t)expr->value), product);
}

// The size analysis gives up on a product that may wrap. Addresses wrap too, so here it is as good
// as any other.
static bool multiply_by_value(Reader *reader, Value *value, Size *product) {
    const Op *op = value_producer(value);
    if (!reader->budget)
        return false;
    reader->budget--;
    if (op && op->kind == OP_ARITH_MULI)
        return multiply_by_value(reader, op_operand(op, 0), product) &&
               multiply_by_value(reader, op_operand(op, 1), product);
    if (op && op->kind == OP_AFFINE_APPLY && affine_op_map(op)->results[0]->kind == AFFINE_MUL)
        return multiply_by_expr(reader, op, affine_op_map(op)->results[0], product);
    Mixed factor = mixed_value(value);
    if (op && op->kind == OP_MEMREF_EXTRACT_STRIDED_METADATA &&
        op_operand(op, 0) == reader->source) {
        Metadata known;
        memref_known_metadata(reader->source, &known);
        if (metadata_item(&known, value->position)->constant != DYNAMIC)
            factor = *metadata_item(&known, value->position);
        reader->query = op;
    }
    return size_multiply(reader->algebra, *product, sizes_of_index(reader->sizes, factor), product);
}

static bool read_item(Reader *reader, Mixed item, Size *size) {
    reader->budget = MAX_FACTORS;
    *size = size_constant(item.value ? 1 : item.constant);
    return !item.value || multiply_by_value(reader, item.value, size);
}

// The item of the source's metadata at `position`, which its type gives as `stated`.
static bool read_source_item(Reader *reader, int64_t stated, uint32_t position, Size *size) {
    if (stated != DYNAMIC)
        return read_item(reader, mixed_constant(stated), size);
    return reader->query &&
           read_item(reader, mixed_value(op_result(reader->query, position)), size);
}

typedef struct {
    Size offset;
    uint32_t count;
    Size lengths[MAX_RANK], strides[MAX_RANK]; // From the innermost on.
} Runs;

static bool add_outer_dim(SizeAlgebra *algebra, Runs *runs, Size size, Size stride) {
    Size span;
    uint32_t last = runs->count - 1;
    if (runs->count && size_multiply(algebra, runs->lengths[last], runs->strides[last], &span) &&
        size_equal(algebra, span, stride))
        return size_multiply(algebra, runs->lengths[last], size, &runs->lengths[last]);
    runs->lengths[runs->count] = size;
    runs->strides[runs->count++] = stride;
    return true;
}

static bool read_cast_runs(Reader *reader, const Metadata *cast, const Size *shape, Runs *runs) {
    runs->count = 0;
    for (uint32_t dim = cast->rank; dim-- > 0;) {
        Size stride;
        if (!size_is(shape[dim], 1) && (!read_item(reader, cast->strides[dim], &stride) ||
                                        !add_outer_dim(reader->algebra, runs, shape[dim], stride)))
            return false;
    }
    return read_item(reader, cast->offset, &runs->offset);
}

static bool read_source_runs(Reader *reader, const Layout *layout, const Size *shape, Runs *runs) {
    runs->count = 0;
    for (uint32_t dim = layout->rank; dim-- > 0;) {
        if (size_is(shape[dim], 1))
            continue;
        Size stride = runs->count ? runs->lengths[0] : size_constant(1);
        if (!layout->is_identity && !read_source_item(reader, layout->strides[dim],
                                                      METADATA_SIZES + layout->rank + dim, &stride))
            return false;
        if (!add_outer_dim(reader->algebra, runs, shape[dim], stride))
            return false;
    }
    return read_source_item(reader, layout->offset, METADATA_OFFSET, &runs->offset);
}

static bool runs_equal(SizeAlgebra *algebra, const Runs *a, const Runs *b) {
    bool equal = a->count == b->count && size_equal(algebra, a->offset, b->offset);
    for (uint32_t i = 0; equal && i < a->count; i++)
        equal = size_equal(algebra, a->lengths[i], b->lengths[i]) &&
                size_equal(algebra, a->strides[i], b->strides[i]);
    return equal;
}

// The shape between two steps is not one that the runs vouch for.
static Value *build_in_shape(const Reader *reader, Builder *builder, SizeShape from, SizeShape to) {
    ReshapePlan plan;
    if (!plan_reshape(reader->algebra, from, to, ONE_DYNAMIC, &plan) ||
        (plan.step_count == 2 && (plan.middle_rank > from.rank ||
                                  !collapse_is_certain(reader->source->type, &plan.groups[0]))))
        return NULL;
    return build_memref_plan(reader->sizes, builder, reader->source, &plan, to);
}

// Static strides that divide each other split a buffer of `count` elements into a shape. In that
// the cast is a box, if no dim runs into the next: offset 64, sizes [12, 64], strides [128, 1] is
// [0, 64] [12, 64] of 12x128. A last dim of size 1 takes what is left of the innermost stride.
static bool find_box(const Metadata *cast, int64_t count, Size *shape, Slice *box) {
    int64_t offset = cast->offset.constant;
    if (cast->rank == MAX_RANK || offset < 0 || offset >= count)
        return false;
    box->rank = 0;
    for (uint32_t dim = 0; dim < cast->rank || count > 1; dim++) {
        int64_t size = dim < cast->rank ? cast->sizes[dim].constant : 1;
        int64_t stride = dim == cast->rank ? 1 : size == 1 ? count : cast->strides[dim].constant;
        if (size <= 0 || stride <= 0 || count % stride || size > count / stride - offset / stride)
            return false;
        shape[box->rank++] = size_constant(count / stride);
        box->offsets[dim] = mixed_constant(offset / stride);
        box->sizes[dim] = mixed_constant(size);
        box->strides[dim] = mixed_constant(1);
        offset %= stride;
        count = stride;
    }
    return true;
}

static Value *build_box(const Reader *reader, Builder *builder, const Metadata *cast,
                        SizeShape from) {
    Size shape[MAX_RANK];
    Slice box;
    int64_t count;
    if (!type_element_count(reader->source->type, &count) || !find_box(cast, count, shape, &box))
        return NULL;
    Value *whole = build_in_shape(reader, builder, from, (SizeShape){shape, box.rank});
    return whole ? build_subview(builder, whole, &box, all_dims(box.rank) & ~all_dims(cast->rank))
                 : NULL;
}

Value *build_views_for_cast(Sizes *sizes, Builder *builder, Op *cast) {
    // A cast takes only the allocation from its source, which a memref shares with its base.
    const Op *query =
        value_producer_of_kind(op_operand(cast, 0), OP_MEMREF_EXTRACT_STRIDED_METADATA);
    Reader reader = {sizes, sizes_algebra(sizes), .source = op_operand(query ? query : cast, 0),
                     query};
    Value *result = op_result(cast, 0);
    Layout layout;
    if (reader.source->type->kind != TYPE_MEMREF || !memref_layout(reader.source->type, &layout))
        return NULL;
    Size source_sizes[MAX_RANK], result_sizes[MAX_RANK];
    sizes_learn(sizes, cast);
    sizes_of_shape(sizes, reader.source, source_sizes);
    sizes_of_shape(sizes, result, result_sizes);
    SizeShape from = {source_sizes, layout.rank};
    Metadata metadata;
    memref_known_metadata(result, &metadata);
    Runs given, stated;
    Value *view = NULL;
    if (read_cast_runs(&reader, &metadata, result_sizes, &stated) &&
        read_source_runs(&reader, &layout, source_sizes, &given) &&
        runs_equal(reader.algebra, &given, &stated))
        view = build_in_shape(&reader, builder, from, (SizeShape){result_sizes, metadata.rank});
    else if (layout.is_identity)
        view = build_box(&reader, builder, &metadata, from);
    return view && shapes_are_compatible(view->type, result->type) ? view : NULL;
}

typedef struct {
    Sizes *sizes;
    ValueMap views;
} Casts;

static bool add_views(Context *ctx, Op *op, void *data) {
    Casts *casts = data;
    if (op->kind != OP_MEMREF_REINTERPRET_CAST || op_is_annotated(op))
        return false;
    Builder builder = builder_before(ctx, op);
    value_map_set(ctx, &casts->views, op_result(op, 0),
                  build_views_for_cast(casts->sizes, &builder, op));
    return true;
}

ValueMap build_views_for_casts(Context *ctx, Op *function) {
    if (!op_table_has_met(ctx, OP_MEMREF_REINTERPRET_CAST))
        return (ValueMap){0};
    Casts casts = {.sizes = sizes_new(ctx)};
    rewrite_while_visiting(ctx, function, casts.sizes, add_views, &casts);
    return casts.views;
}
