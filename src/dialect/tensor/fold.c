// Each fold removes an op, reads past one, or makes a type or a list more static, so they end.
#include "dialect/tensor/fold.h"

#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/dense.h"
#include "ir/verify.h"

// `value` may differ from the op's result in which sizes are static.
static bool replace_through_cast(Builder *builder, Op *op, Value *value) {
    return fold_to(op, build_tensor_cast(builder, value, op_result_type(op, 0)));
}

// The same, for a value whose op has just been built to do what `op` did.
static bool replace_rebuilt(Builder *builder, Op *op, Value *value) {
    value->op->attrs = op->attrs;
    return replace_through_cast(builder, op, value);
}

bool fold_tensor_rank(Builder *builder, Op *op) {
    const Type *type = tensor_before_cast(op_operand(op, 0))->type;
    return type->kind == TYPE_TENSOR && fold_to(op, build_index_constant(builder, type->rank));
}

// bitcast(bitcast(x)) = bitcast(x), and is x if it ends in x's type.
bool fold_tensor_bitcast(Builder *builder, Op *op) {
    (void)builder;
    Value *source = op_operand(op, 0);
    if (source->type == op_result_type(op, 0))
        return fold_to(op, source);
    const Op *first = value_producer_of_kind(source, OP_TENSOR_BITCAST);
    if (!first || !shapes_are_compatible(op_operand_type(first, 0), op_result_type(op, 0)))
        return false;
    return fold_operand_to(op, 0, op_operand(first, 0));
}

// The integer or float constant that `value` is, or NULL.
static const Attr *constant_number(const Value *value) {
    const Attr *attr = value_constant(value);
    return attr && (attr->kind == ATTR_INTEGER || attr->kind == ATTR_FLOAT) ? attr : NULL;
}

// splat(2.0) : tensor<4xf32> = dense<2.0>
bool fold_tensor_splat(Builder *builder, Op *op) {
    const Attr *element = constant_number(op_operand(op, 0));
    return fold_to(op, build_splat_constant(builder, op_result_type(op, 0), element));
}

// from_elements(1, 2) = dense<[1, 2]>
bool fold_tensor_from_elements(Builder *builder, Op *op) {
    Context *ctx = builder->ctx;
    const Type *type = op_result_type(op, 0);
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!constant_number(op_operand(op, i)))
            return false;
    if (!op->operand_count)
        return false;
    const Type *single = type_tensor(ctx, NULL, 0, type->element, NULL);
    size_t size = dense_element_size(type->element);
    char *bytes = arena_alloc(&ctx->scratch, op->operand_count * size);
    for (uint32_t i = 0; i < op->operand_count; i++)
        dense_read(attr_splat(ctx, single, value_constant(op_operand(op, i))), 0, 1,
                   bytes + i * size);
    const Attr *dense = attr_dense(ctx, type, bytes, op->operand_count * size);
    return fold_to(op, build_constant(builder, dense));
}

// The row-major position that an extract reads, if it is a constant inside a static tensor.
static bool extracted_position(const Op *op, int64_t *position) {
    const Type *type = op_operand_type(op, 0);
    int64_t count;
    if (!type_element_count(type, &count) || !count)
        return false;
    *position = 0;
    for (uint32_t d = 0; d < type->rank; d++) {
        int64_t index;
        if (!value_integer(op_operand(op, 1 + d), &index) || index < 0 || index >= type->shape[d])
            return false;
        *position = *position * type->shape[d] + index;
    }
    return true;
}

static bool fold_extract_of_constant(Builder *builder, Op *op, const Attr *constant) {
    const Type *type = op_result_type(op, 0);
    bool is_signless = type->kind == TYPE_INTEGER && type->signedness == SIGNLESS;
    if (!is_signless && type->kind != TYPE_INDEX && type->kind != TYPE_FLOAT)
        return false;
    const Attr *element = dense_splat_value(builder->ctx, constant);
    int64_t position;
    if (!element && dense_is_readable(constant) && extracted_position(op, &position))
        element = dense_element(builder->ctx, constant, (size_t)position);
    return element && fold_to(op, build_constant(builder, element));
}

static bool reads_what_was_inserted(const Op *extract, const Op *insert) {
    for (uint32_t i = 1; i < extract->operand_count; i++)
        if (op_operand(extract, i) != op_operand(insert, i + 1))
            return false;
    return true;
}

// A unit dim has only the index 0, so a reshape that adds or removes such dims leaves the others:
// extract(expand(x : nx4 to 1xnx4))[k, i, j] is extract(x)[i, j].
static bool fold_extract_of_unit_reshape(Builder *builder, Op *op, const Op *reshape) {
    bool expands = reshape->kind == OP_TENSOR_EXPAND_SHAPE;
    const Type *fine = expands ? op_result_type(reshape, 0) : op_operand_type(reshape, 0);
    if (reshape->attrs || fine->encoding)
        return false;
    Reassociation groups = reshape_groups(reshape);
    Value *indices[MAX_RANK] = {0};
    for (uint32_t g = 0; g < groups.count; g++) {
        uint32_t long_dim = groups.starts[g];
        for (uint32_t d = long_dim + 1; d < groups.starts[g + 1]; d++) {
            if (fine->shape[d] != 1 && fine->shape[long_dim] != 1)
                return false;
            long_dim = fine->shape[d] != 1 ? d : long_dim;
        }
        if (expands)
            indices[g] = op_operand(op, 1 + long_dim);
        else if (fine->shape[long_dim] != 1)
            indices[long_dim] = op_operand(op, 1 + g);
    }
    for (uint32_t d = 0; d < op_operand_type(reshape, 0)->rank; d++)
        indices[d] = indices[d] ? indices[d] : build_index_constant(builder, 0);
    return fold_to(op, build_tensor_extract(builder, op_operand(reshape, 0), indices));
}

// An element is known where its tensor is a constant or was made from scalars:
// extract(from_elements(a, b))[1] = b.
bool fold_tensor_extract(Builder *builder, Op *op) {
    Value *tensor = op_operand(op, 0);
    const Op *maker = value_producer(tensor);
    if (!maker)
        return false;
    if (value_constant(tensor))
        return fold_extract_of_constant(builder, op, value_constant(tensor));
    int64_t position;
    switch (maker->kind) {
    case OP_TENSOR_CAST:
        if (op_operand_type(maker, 0)->kind != TYPE_TENSOR)
            return false;
        return fold_operand_to(op, 0, op_operand(maker, 0));
    case OP_TENSOR_COLLAPSE_SHAPE:
    case OP_TENSOR_EXPAND_SHAPE:
        return fold_extract_of_unit_reshape(builder, op, maker);
    case OP_TENSOR_FROM_ELEMENTS:
        return extracted_position(op, &position) &&
               fold_to(op, op_operand(maker, (uint32_t)position));
    case OP_TENSOR_INSERT:
        return reads_what_was_inserted(op, maker) && fold_to(op, op_operand(maker, 0));
    case OP_TENSOR_SPLAT:
    case OP_LINALG_FILL:
        return op_operand_type(maker, 0) == op_result_type(op, 0) &&
               fold_to(op, op_operand(maker, 0));
    default:
        return false;
    }
}

// Slices.

static bool same_box(const Slice *box, const Op *op) {
    Slice other;
    slice_read(op, &other);
    bool same = box->rank == other.rank;
    for (uint32_t d = 0; same && d < box->rank; d++)
        same = mixed_equal(box->offsets[d], other.offsets[d]) &&
               mixed_equal(box->sizes[d], other.sizes[d]) &&
               mixed_equal(box->strides[d], other.strides[d]);
    return same;
}

static bool settle_box(Slice *box) {
    bool changed = false;
    for (uint32_t d = 0; d < box->rank; d++) {
        changed |= settle_index(&box->offsets[d], 0);
        changed |= settle_index(&box->sizes[d], 0);
        changed |= settle_index(&box->strides[d], 1);
    }
    return changed;
}

// base + index * step, where that takes no op to compute.
static bool offset_by(Mixed base, Mixed index, Mixed step, Mixed *sum) {
    if (index.constant == 0) {
        *sum = base;
        return true;
    }
    if (base.constant == 0 && (step.constant == 1 || index.constant == 1)) {
        *sum = step.constant == 1 ? index : step;
        return true;
    }
    *sum = mixed_constant(0);
    return !base.value && !index.value && !step.value &&
           !__builtin_mul_overflow(index.constant, step.constant, &sum->constant) &&
           !__builtin_add_overflow(sum->constant, base.constant, &sum->constant) &&
           sum->constant != DYNAMIC;
}

// A box in a box is a box: x[2:10][1:4] = x[3:6]. The first slice must go away, or this would only
// keep its source alive for longer.
static bool fold_slice_of_slice(Builder *builder, Op *op, const Slice *inner, const Op *first) {
    Slice box;
    slice_read(first, &box);
    DimSet dropped = slice_dropped_dims(&box, op_result_type(first, 0));
    DimSet inner_dropped = slice_dropped_dims(inner, op_result_type(op, 0));
    for (uint32_t d = 0, i = 0; d < box.rank; d++) {
        if (has_dim(dropped, d))
            continue;
        Mixed stride = box.strides[d];
        if (!offset_by(box.offsets[d], inner->offsets[i], stride, &box.offsets[d]) ||
            !offset_by(mixed_constant(0), inner->strides[i], stride, &box.strides[d]) ||
            (!box.offsets[d].value && box.offsets[d].constant < 0))
            return false;
        box.sizes[d] = inner->sizes[i];
        dropped |= has_dim(inner_dropped, i++) ? dim_bit(d) : 0;
    }
    Value *source = op_operand(first, 0);
    return slice_fits(&box, source->type) && !slice_is_ambiguous(&box, dropped) &&
           replace_rebuilt(builder, op, build_extract_slice(builder, source, &box, dropped));
}

bool fold_tensor_extract_slice(Builder *builder, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *type = op_result_type(op, 0);
    if (source->type->encoding || type->encoding)
        return false;
    Slice box;
    slice_read(op, &box);
    // Any part of a splat is a splat.
    const Attr *constant = value_constant(source);
    const Attr *element = constant ? dense_splat_value(builder->ctx, constant) : NULL;
    if (fold_to(op, build_splat_constant(builder, type, element)))
        return true;
    // extract_slice(insert_slice(x, y, box), box) = x
    const Op *insert = value_producer_of_kind(source, OP_TENSOR_INSERT_SLICE);
    if (insert && op_operand_type(insert, 0) == type && same_box(&box, insert))
        return fold_to(op, op_operand(insert, 0));
    const Op *first = value_producer_of_kind(source, OP_TENSOR_EXTRACT_SLICE);
    if (first && value_has_one_use(source) && !op_operand_type(first, 0)->encoding &&
        fold_slice_of_slice(builder, op, &box, first))
        return true;
    DimSet dropped = slice_dropped_dims(&box, type);
    Value *known = tensor_before_cast(source);
    return (settle_box(&box) || known != source) && slice_fits(&box, known->type) &&
           !slice_is_ambiguous(&box, dropped) &&
           replace_rebuilt(builder, op, build_extract_slice(builder, known, &box, dropped));
}

// Gives the box its constants and the sizes that the part's type has before a cast, and inserts
// into the destination as it was before a cast.
static bool fold_insert_slice_to_static(Builder *builder, Op *op, Slice *box) {
    Value *part = tensor_before_cast(op_operand(op, 0));
    Value *dest = tensor_before_cast(op_operand(op, 1));
    DimSet dropped = slice_dropped_dims(box, op_operand_type(op, 0));
    if (!settle_box(box) && part == op_operand(op, 0) && dest == op_operand(op, 1))
        return false;
    int64_t shape[MAX_RANK] = {0};
    uint32_t rank = 0;
    for (uint32_t d = 0; d < box->rank; d++) {
        if (has_dim(dropped, d))
            continue;
        int64_t size = part->type->shape[rank];
        if (box->sizes[d].value && size != DYNAMIC)
            box->sizes[d] = mixed_constant(size);
        shape[rank++] = box->sizes[d].constant;
    }
    const Type *type = type_tensor(builder->ctx, shape, rank, part->type->element, NULL);
    if (!slice_fits(box, dest->type) || slice_is_ambiguous(box, dropped) ||
        !shapes_are_compatible(type, part->type))
        return false;
    part = build_tensor_cast(builder, part, type);
    return replace_rebuilt(builder, op, build_insert_slice(builder, part, dest, box));
}

bool fold_tensor_insert_slice(Builder *builder, Op *op) {
    Value *part = op_operand(op, 0);
    Value *dest = op_operand(op, 1);
    if (part->type->encoding || dest->type->encoding)
        return false;
    Slice box;
    slice_read(op, &box);
    for (uint32_t d = 0; d < box.rank; d++)
        if (box.sizes[d].constant == 0)
            return fold_to(op, dest);
    // insert_slice(extract_slice(y, box), y, box) = y
    const Op *extract = value_producer_of_kind(part, OP_TENSOR_EXTRACT_SLICE);
    if (extract && op_operand(extract, 0) == dest && same_box(&box, extract))
        return fold_to(op, dest);
    // insert_slice(a, insert_slice(b, y, box), box) = insert_slice(a, y, box)
    const Op *covered = value_producer_of_kind(dest, OP_TENSOR_INSERT_SLICE);
    if (covered && same_box(&box, covered)) {
        return fold_operand_to(op, 1, op_operand(covered, 1));
    }
    return fold_insert_slice_to_static(builder, op, &box);
}

// Adds to `low` and `high` the amounts of the pad that makes the op's source, and returns the
// source of that one: pad(pad(x, 1), 2) = pad(x, 3). NULL unless both only add, and add the same
// value.
static Value *merge_pads(const Op *op, Mixed *low, Mixed *high) {
    const Op *first = value_producer_of_kind(op_operand(op, 0), OP_TENSOR_PAD);
    if (!first || first->operand_count > 1 || op->operand_count > 1 || pad_is_nofold(first) ||
        !value_has_one_use(op_operand(op, 0)) || !pad_uniform_value(op) ||
        pad_uniform_value(op) != pad_uniform_value(first) || op_body(first)->last->previous)
        return NULL;
    Mixed sums[2][MAX_RANK];
    pad_amounts(first, sums[0], sums[1]);
    Mixed *amounts[] = {low, high};
    uint32_t rank = op_result_type(op, 0)->rank;
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t d = 0; d < rank; d++) {
            int64_t *sum = &sums[side][d].constant;
            int64_t amount = amounts[side][d].constant;
            if (*sum < 0 || amount < 0 || __builtin_add_overflow(*sum, amount, sum))
                return NULL;
        }
    }
    memcpy(low, sums[0], rank * sizeof *low);
    memcpy(high, sums[1], rank * sizeof *high);
    return op_operand(first, 0);
}

// A pad by nothing is its source. Any other takes its constants, and its source before a cast.
bool fold_tensor_pad(Builder *builder, Op *op) {
    Mixed low[MAX_RANK];
    Mixed high[MAX_RANK];
    pad_amounts(op, low, high);
    Value *source = merge_pads(op, low, high);
    source = tensor_before_cast(source ? source : op_operand(op, 0));
    const Type *type = op_result_type(op, 0);
    if (source->type->encoding || type->encoding)
        return false;
    bool changed = source != op_operand(op, 0);
    bool adds = pad_is_nofold(op);
    int64_t shape[MAX_RANK] = {0};
    for (uint32_t d = 0; d < type->rank; d++) {
        changed |= settle_index(&low[d], 0);
        changed |= settle_index(&high[d], 0);
        adds |= low[d].constant != 0 || high[d].constant != 0;
        if (!padded_size(source->type->shape[d], low[d].constant, high[d].constant, &shape[d]))
            return false;
        shape[d] = shape[d] == DYNAMIC ? type->shape[d] : shape[d];
    }
    if (adds && !changed)
        return false;
    const Type *known = type_tensor(builder->ctx, shape, type->rank, type->element, NULL);
    if (!shapes_are_compatible(known, type))
        return false;
    if (!adds)
        return replace_through_cast(builder, op, source);
    Op *pad = build_pad_without_body(builder, source, low, high, known);
    op_props(pad)[PAD_NOFOLD] = op_props(op)[PAD_NOFOLD];
    region_take(op_region(pad, 0), op_region(op, 0));
    return replace_rebuilt(builder, op, op_result(pad, 0));
}

// Inputs of size 0 along the joined dim add nothing, and concat(x) = x.
bool fold_tensor_concat(Builder *builder, Op *op) {
    const Type *type = op_result_type(op, 0);
    uint32_t dim = concat_dim(op);
    uint32_t count = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        count += op_operand_type(op, i)->shape[dim] != 0;
    if (!count || (count > 1 && count == op->operand_count))
        return false;
    Value **inputs = ARENA_NEW(&builder->ctx->scratch, Value *, count);
    for (uint32_t i = 0, kept = 0; i < op->operand_count; i++)
        if (op_operand_type(op, i)->shape[dim] != 0)
            inputs[kept++] = op_operand(op, i);
    if (count > 1)
        return replace_rebuilt(builder, op, build_concat(builder, inputs, count, dim, type));
    return inputs[0]->type->encoding == type->encoding &&
           replace_through_cast(builder, op, inputs[0]);
}
