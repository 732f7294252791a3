// Mixed lists, lists of dims, and slices.
#include "dialect/common/mixed.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "ir/describe.h"

#include <inttypes.h>

uint32_t mixed_read(const Op *op, const Attr *constants, uint32_t first_operand, Mixed *list) {
    uint32_t next = first_operand;
    for (uint32_t i = 0; i < constants->count; i++) {
        int64_t constant = constants->integers[i];
        list[i] = (Mixed){constant, constant == DYNAMIC ? op_operand(op, next++) : NULL};
    }
    return next;
}

uint32_t mixed_value_count(const Mixed *list, uint32_t count) {
    uint32_t values = 0;
    for (uint32_t i = 0; i < count; i++)
        values += list[i].value != NULL;
    return values;
}

const Attr *mixed_write(Context *ctx, Op *op, uint32_t *next_operand, const Mixed *list,
                        uint32_t count) {
    int64_t constants[MAX_RANK] = {0};
    for (uint32_t i = 0; i < count; i++) {
        constants[i] = list[i].constant;
        if (list[i].value)
            op_set_operand(op, (*next_operand)++, list[i].value);
    }
    return attr_i64s(ctx, constants, count);
}

bool settle_index(Mixed *index, int64_t least) {
    int64_t constant;
    if (!index->value || !value_integer(index->value, &constant) || constant < least)
        return false;
    *index = mixed_constant(constant);
    return true;
}

Value *build_dim(Builder *builder, Value *shaped, uint32_t dim) {
    Value *operands[] = {shaped, build_index_constant(builder, dim)};
    return build_value(builder, type_is_memref(shaped->type) ? OP_MEMREF_DIM : OP_TENSOR_DIM,
                       type_index(builder->ctx), operands, LENGTH_OF(operands));
}

void verify_mixed(Context *ctx, const Op *op, const Attr *constants, uint32_t group, uint32_t count,
                  const char *what) {
    if (constants->count != count)
        op_fail(ctx, op, "needs %u %s, but has %u", count, what, constants->count);
    uint32_t dynamic = 0;
    for (uint32_t i = 0; i < count; i++)
        dynamic += constants->integers[i] == DYNAMIC;
    uint32_t given = op_operand_group(op, group).count;
    if (given != dynamic)
        op_fail(ctx, op, "has %u dynamic %s, but %u operands for them", dynamic, what, given);
}

void verify_dynamic_sizes(Context *ctx, const Op *op, const Type *type, uint32_t count) {
    uint32_t dynamic = count_dims(type_dynamic_dims(type));
    if (count != dynamic)
        op_fail(ctx, op, "needs a size for each of the %u dynamic dims of %s, but has %u", dynamic,
                type_text(ctx, type), count);
}

void verify_element_count(Context *ctx, const Op *op, const Type *type, uint32_t count) {
    int64_t elements;
    if (!type_element_count(type, &elements) || elements != count)
        op_fail(ctx, op, "needs a static type of %u elements, not %s", count, type_text(ctx, type));
}

void verify_index_count(Context *ctx, const Op *op, const Type *type, uint32_t count) {
    if (count != type->rank)
        op_fail(ctx, op, "needs %u indices into %s, but has %u", type->rank, type_text(ctx, type),
                count);
}

void verify_same_element(Context *ctx, const Op *op, const Type *a, const Type *b) {
    if (type_scalar(a) != type_scalar(b))
        op_fail(ctx, op, "needs one element type in %s and %s", type_text(ctx, a),
                type_text(ctx, b));
}

DimSet verify_dims(Context *ctx, const Op *op, const Attr *dims, uint32_t rank, const char *what) {
    DimSet seen = 0;
    for (uint32_t i = 0; i < dims->count; i++) {
        int64_t dim = dims->integers[i];
        if (dim < 0 || dim >= rank)
            op_fail(ctx, op, "has dim %" PRId64 " in '%s', but the rank is %u", dim, what, rank);
        if (has_dim(seen, (uint32_t)dim))
            op_fail(ctx, op, "has dim %" PRId64 " twice in '%s'", dim, what);
        seen |= dim_bit((uint32_t)dim);
    }
    return seen;
}

DimSet verify_increasing_dims(Context *ctx, const Op *op, const Attr *dims, uint32_t rank,
                              const char *what) {
    for (uint32_t i = 1; i < dims->count; i++)
        if (dims->integers[i] < dims->integers[i - 1])
            op_fail(ctx, op, "needs '%s' in increasing order", what);
    return verify_dims(ctx, op, dims, rank, what);
}

void verify_permutation(Context *ctx, const Op *op, const Attr *dims, uint32_t rank,
                        const char *what) {
    if (verify_dims(ctx, op, dims, rank, what) != all_dims(rank))
        op_fail(ctx, op, "needs all %u dims in '%s', but has %u", rank, what, dims->count);
}

// How many tensors or memrefs come before the lists.
static uint32_t slice_shaped_count(const OpInfo *info) {
    return info->traits & TRAIT_INSERTS_SLICE ? 2 : 1;
}

void slice_read(const Op *op, Slice *slice) {
    const Attr **props = op_props(op);
    slice->rank = props[SLICE_OFFSETS]->count;
    uint32_t next =
        mixed_read(op, props[SLICE_OFFSETS], slice_shaped_count(op->info), slice->offsets);
    next = mixed_read(op, props[SLICE_SIZES], next, slice->sizes);
    mixed_read(op, props[SLICE_STRIDES], next, slice->strides);
}

// Matching greedily is enough: only unit dims can be skipped, and one is as good as another.
DimSet slice_dropped_dims(const Slice *slice, const Type *reduced) {
    DimSet dropped = 0;
    uint32_t kept = 0;
    for (uint32_t d = 0; d < slice->rank; d++) {
        if (kept < reduced->rank && slice->sizes[d].constant == reduced->shape[kept])
            kept++;
        else
            dropped |= dim_bit(d);
    }
    return dropped;
}

bool slice_is_ambiguous(const Slice *slice, DimSet dropped) {
    bool has_stride = false, keeps_unit = false;
    for (uint32_t d = 0; dropped && d < slice->rank; d++) {
        has_stride |= slice->strides[d].constant != 1;
        keeps_unit |= slice->sizes[d].constant == 1 && !has_dim(dropped, d);
    }
    return has_stride && keeps_unit;
}

static bool slice_dim_fits(const Slice *slice, uint32_t dim, int64_t extent) {
    int64_t offset = slice->offsets[dim].constant;
    int64_t size = slice->sizes[dim].constant;
    int64_t stride = slice->strides[dim].constant;
    if (extent == DYNAMIC || offset == DYNAMIC)
        return true;
    if (offset >= extent)
        return false;
    if (size == DYNAMIC || stride == DYNAMIC)
        return true;
    int64_t last;
    return !__builtin_mul_overflow(size - 1, stride, &last) &&
           !__builtin_add_overflow(last, offset, &last) && last < extent &&
           (last >= 0 || size == 0);
}

bool slice_fits(const Slice *slice, const Type *whole) {
    for (uint32_t d = 0; d < slice->rank; d++)
        if (!slice_dim_fits(slice, d, whole->shape[d]))
            return false;
    return true;
}

static void verify_slice_dim(Context *ctx, const Op *op, const Slice *slice, uint32_t dim,
                             const Type *whole) {
    if (mixed_is_negative(slice->offsets[dim]) || mixed_is_negative(slice->sizes[dim]))
        op_fail(ctx, op, "has a negative offset or size in dim %u", dim);
    if (slice_dim_fits(slice, dim, whole->shape[dim]))
        return;
    int64_t offset = slice->offsets[dim].constant;
    if (offset >= whole->shape[dim])
        op_fail(ctx, op, "starts at %" PRId64 ", outside dim %u of %s", offset, dim,
                type_text(ctx, whole));
    op_fail(ctx, op,
            "leaves dim %u of %s: it takes %" PRId64 " elements from %" PRId64
            " in steps of %" PRId64,
            dim, type_text(ctx, whole), slice->sizes[dim].constant, offset,
            slice->strides[dim].constant);
}

void verify_slice(Context *ctx, const Op *op, const Type *whole, const Type *part) {
    static const char *const lists[] = {"offsets", "sizes", "strides"};
    for (uint32_t i = 0; i < LENGTH_OF(lists); i++)
        verify_mixed(ctx, op, op_props(op)[i], slice_shaped_count(op->info) + i, whole->rank,
                     lists[i]);
    verify_same_element(ctx, op, whole, part);
    Slice slice;
    slice_read(op, &slice);
    DimSet dropped = slice_dropped_dims(&slice, part);
    bool matches = part->rank + count_dims(dropped) == slice.rank;
    for (uint32_t d = 0; d < slice.rank; d++) {
        verify_slice_dim(ctx, op, &slice, d, whole);
        matches &= !has_dim(dropped, d) || slice.sizes[d].constant == 1;
    }
    if (!matches) {
        const Type *box =
            type_tensor(ctx, op_props(op)[SLICE_SIZES]->integers, slice.rank, whole->element, NULL);
        op_fail(ctx, op, "has sizes that give the shape of %s, less any unit dims, not that of %s",
                type_text(ctx, box), type_text(ctx, part));
    }
}

Op *build_slice_op(Builder *builder, unsigned kind, Value *const *shaped, const Slice *slice,
                   const Type *type) {
    const Mixed *lists[] = {slice->offsets, slice->sizes, slice->strides};
    uint32_t next = slice_shaped_count(op_info(builder->ctx, kind));
    uint32_t segments[MAX_GROUPS] = {1, 1};
    OpCounts counts = {.operands = next, .results = type != NULL};
    for (uint32_t i = 0; i < LENGTH_OF(lists); i++) {
        segments[next + i] = mixed_value_count(lists[i], slice->rank);
        counts.operands += segments[next + i];
    }
    Op *op = build_op(builder, kind, counts);
    for (uint32_t i = 0; i < next; i++)
        op_set_operand(op, i, shaped[i]);
    for (uint32_t i = 0; i < LENGTH_OF(lists); i++)
        op_props(op)[i] = mixed_write(builder->ctx, op, &next, lists[i], slice->rank);
    op_set_segments(builder->ctx, op, segments);
    if (type)
        op->results[0].type = type;
    return op;
}
