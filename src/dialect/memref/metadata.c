#include "dialect/memref/metadata.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"

static bool is_constant(Mixed index, int64_t constant) {
    return !index.value && index.constant == constant;
}

// The result on two constants, or DYNAMIC where it is left to run time.
static int64_t fold_constants(unsigned kind, int64_t left, int64_t right) {
    if (kind == OP_ARITH_ADDI)
        return static_add(left, right);
    if (kind == OP_ARITH_MULI)
        return static_multiply(left, right);
    if (left < 0 || right < 0)
        return DYNAMIC;
    if (kind == OP_ARITH_MAXUI)
        return left > right ? left : right;
    if (right == 0)
        return DYNAMIC;
    return kind == OP_ARITH_DIVUI ? left / right : left % right;
}

Mixed build_index_op(Builder *builder, unsigned kind, Mixed left, Mixed right) {
    left = mixed_folded(left);
    right = mixed_folded(right);
    int64_t constant = fold_constants(kind, left.constant, right.constant);
    if (constant != DYNAMIC)
        return mixed_constant(constant);
    if (kind == OP_ARITH_ADDI || kind == OP_ARITH_MULI) {
        int64_t neutral = kind == OP_ARITH_MULI;
        if (is_constant(left, neutral) || is_constant(right, neutral))
            return is_constant(left, neutral) ? right : left;
    } else if (kind != OP_ARITH_MAXUI && is_constant(left, 0)) {
        return left;
    }
    Value *first = build_mixed(builder, left);
    return mixed_value(build_binary(builder, kind, first, build_mixed(builder, right)));
}

Mixed *metadata_item(Metadata *metadata, uint32_t position) {
    if (position == METADATA_OFFSET)
        return &metadata->offset;
    uint32_t dim = position - METADATA_SIZES;
    return dim < metadata->rank ? &metadata->sizes[dim] : &metadata->strides[dim - metadata->rank];
}

static void overrule(Mixed *item, int64_t stated) {
    if (stated != DYNAMIC)
        *item = mixed_constant(stated);
}

static void overrule_by_type(Metadata *metadata, const Type *type) {
    Layout layout;
    memref_layout(type, &layout);
    overrule(&metadata->offset, layout.offset);
    for (uint32_t dim = 0; dim < layout.rank; dim++) {
        overrule(&metadata->sizes[dim], layout.sizes[dim]);
        overrule(&metadata->strides[dim], layout.strides[dim]);
    }
}

void memref_known_metadata(Value *memref, Metadata *metadata) {
    const Mixed unknown = {DYNAMIC, NULL};
    const Op *cast = value_op_of_kind(memref, OP_MEMREF_REINTERPRET_CAST);
    metadata->rank = memref->type->rank;
    metadata->buffer = cast ? op_operand(cast, 0) : memref;
    if (cast) {
        uint32_t next = mixed_read(cast, op_props(cast)[SLICE_OFFSETS], 1, &metadata->offset);
        next = mixed_read(cast, op_props(cast)[SLICE_SIZES], next, metadata->sizes);
        mixed_read(cast, op_props(cast)[SLICE_STRIDES], next, metadata->strides);
        return;
    }
    metadata->offset = unknown;
    for (uint32_t dim = 0; dim < metadata->rank; dim++)
        metadata->sizes[dim] = metadata->strides[dim] = unknown;
    overrule_by_type(metadata, memref->type);
}

Op *build_extract_strided_metadata(Builder *builder, Value *memref) {
    const Type *type = memref->type;
    OpCounts counts = {.operands = 1, .results = METADATA_SIZES + 2 * type->rank};
    Op *op = build_op(builder, OP_MEMREF_EXTRACT_STRIDED_METADATA, counts);
    op_set_operand(op, 0, memref);
    op->results[METADATA_BASE].type =
        type_memref(builder->ctx, NULL, 0, type->element, NULL, type->space);
    for (uint32_t i = METADATA_OFFSET; i < op->result_count; i++)
        op->results[i].type = type_index(builder->ctx);
    return op;
}

static void build_metadata(Builder *builder, Value *memref, Metadata *metadata) {
    memref = memref_before_cast(memref);
    memref_known_metadata(memref, metadata);
    Op *query = NULL;
    for (uint32_t i = METADATA_OFFSET; i < METADATA_SIZES + 2 * metadata->rank; i++) {
        Mixed *item = metadata_item(metadata, i);
        if (item->constant != DYNAMIC || item->value)
            continue;
        if (!query)
            query = build_extract_strided_metadata(builder, memref);
        item->value = op_result(query, i);
    }
}

// Gives the dims from `start` up to `end` the strides of one run whose innermost step is `stride`.
static void build_run(Builder *builder, Metadata *metadata, uint32_t start, uint32_t end,
                      Mixed stride) {
    for (uint32_t dim = end; dim-- > start;) {
        metadata->strides[dim] = stride;
        if (dim > start)
            stride = build_index_op(builder, OP_ARITH_MULI, metadata->sizes[dim], stride);
    }
}

void build_packed_strides(Builder *builder, Metadata *metadata) {
    build_run(builder, metadata, 0, metadata->rank, mixed_constant(1));
}

// MLIR takes a negative offset or size only as a value.
static void hide_negative(Builder *builder, Mixed *item) {
    if (mixed_is_negative(*item))
        *item = mixed_value(build_mixed(builder, *item));
}

Value *build_reinterpret_cast(Builder *builder, const Metadata *metadata, const Type *type) {
    Context *ctx = builder->ctx;
    Metadata given = *metadata;
    overrule_by_type(&given, type);
    hide_negative(builder, &given.offset);
    for (uint32_t dim = 0; dim < given.rank; dim++)
        hide_negative(builder, &given.sizes[dim]);

    uint32_t segments[] = {1, mixed_value_count(&given.offset, 1),
                           mixed_value_count(given.sizes, given.rank),
                           mixed_value_count(given.strides, given.rank)};
    OpCounts counts = {.operands = 1 + segments[1] + segments[2] + segments[3], .results = 1};
    Op *op = build_op(builder, OP_MEMREF_REINTERPRET_CAST, counts);
    uint32_t next = 1;
    op_set_operand(op, 0, given.buffer);
    op_props(op)[SLICE_OFFSETS] = mixed_write(ctx, op, &next, &given.offset, 1);
    op_props(op)[SLICE_SIZES] = mixed_write(ctx, op, &next, given.sizes, given.rank);
    op_props(op)[SLICE_STRIDES] = mixed_write(ctx, op, &next, given.strides, given.rank);
    op_set_segments(ctx, op, segments);

    Layout layout;
    Value *result = op_result(op, 0);
    result->type = type;
    memref_layout(type, &layout);
    if (!given.offset.value || layout.offset == DYNAMIC)
        return result;
    layout.offset = DYNAMIC;
    result->type = memref_with_layout(ctx, type, &layout);
    return build_value(builder, OP_MEMREF_CAST, type, &result, 1);
}

// A cast promises that what it makes static already has that value. Equal addresses do not promise
// that of a stride or an offset that is never used.
static bool cast_keeps_promises(const Type *from, const Type *to) {
    Layout before, after;
    memref_layout(from, &before);
    memref_layout(to, &after);
    bool is_empty = layout_is_empty(&before);
    bool kept = !is_empty || after.offset == DYNAMIC || after.offset == before.offset;
    for (uint32_t dim = 0; dim < after.rank; dim++)
        if (is_empty || after.sizes[dim] == 1)
            kept &= after.strides[dim] == before.strides[dim] ||
                    (after.strides[dim] == DYNAMIC && !after.is_identity);
    return kept && memref_cast_is_valid(from, to);
}

// MLIR folds a cast into a vector.load, and then refuses the load if its last stride is not 1.
static bool cast_will_do(const Type *from, const Type *to) {
    if (!from->layout && !to->layout)
        return true;
    return cast_keeps_promises(from, to) &&
           (memref_has_unit_last_stride(from) || !memref_has_unit_last_stride(to));
}

Value *build_memref_as(Builder *builder, Value *memref, const Type *type) {
    if (memref->type == type)
        return memref;
    if (cast_will_do(memref->type, type))
        return build_value(builder, OP_MEMREF_CAST, type, &memref, 1);
    Metadata metadata;
    build_metadata(builder, memref, &metadata);
    if (!type->layout)
        build_packed_strides(builder, &metadata);
    return build_reinterpret_cast(builder, &metadata, type);
}

// Element i of the box is element offset + i * stride of the source, in each dim.
static void build_subview_metadata(Builder *builder, const Op *op, Metadata *metadata) {
    Slice slice;
    slice_read(op, &slice);
    DimSet dropped = subview_dropped_dims(op, &slice);
    metadata->rank = 0;
    for (uint32_t dim = 0; dim < slice.rank; dim++) {
        Mixed stride = metadata->strides[dim];
        Mixed skipped = build_index_op(builder, OP_ARITH_MULI, slice.offsets[dim], stride);
        metadata->offset = build_index_op(builder, OP_ARITH_ADDI, skipped, metadata->offset);
        if (has_dim(dropped, dim))
            continue;
        metadata->sizes[metadata->rank] = slice.sizes[dim];
        metadata->strides[metadata->rank++] =
            build_index_op(builder, OP_ARITH_MULI, stride, slice.strides[dim]);
    }
}

Mixed build_group_size(Builder *builder, const Mixed *sizes, const Reassociation *groups,
                       uint32_t group) {
    Mixed size = mixed_constant(1);
    for (uint32_t dim = groups->starts[group]; dim < groups->starts[group + 1]; dim++)
        size = build_index_op(builder, OP_ARITH_MULI, size, sizes[dim]);
    return size;
}

// A merged dim steps as the innermost of its dims that is not 1 at run time does: 4x1 with strides
// 5, 1 merges to stride 5, even if its type is ?x?.
static Mixed build_group_stride(Builder *builder, const Metadata *expanded, uint32_t start,
                                uint32_t end) {
    uint32_t outer = end - 1;
    for (uint32_t dim = end; dim-- > start;) {
        if (!is_constant(expanded->sizes[dim], 1))
            outer = dim;
        if (!expanded->sizes[dim].value && expanded->sizes[dim].constant != 1)
            break;
    }
    Mixed stride = expanded->strides[outer];
    for (uint32_t dim = outer + 1; dim < end; dim++) {
        if (!expanded->sizes[dim].value || mixed_equal(stride, expanded->strides[dim]))
            continue;
        Value *one = build_index_constant(builder, 1);
        Value *is_unit = build_cmpi(builder, CMPI_EQ, expanded->sizes[dim].value, one);
        Value *if_unit = build_mixed(builder, stride);
        Value *otherwise = build_mixed(builder, expanded->strides[dim]);
        stride = mixed_value(build_select(builder, is_unit, if_unit, otherwise));
    }
    return stride;
}

static void build_collapsed_metadata(Builder *builder, const Op *op, Metadata *metadata) {
    Reassociation groups = reshape_groups(op);
    bool is_packed = !op->results[0].type->layout;
    for (uint32_t group = 0; group < groups.count; group++) {
        Mixed size = build_group_size(builder, metadata->sizes, &groups, group);
        if (!is_packed)
            metadata->strides[group] = build_group_stride(builder, metadata, groups.starts[group],
                                                          groups.starts[group + 1]);
        metadata->sizes[group] = size;
    }
    metadata->rank = groups.count;
    if (is_packed)
        build_packed_strides(builder, metadata);
}

void build_expanded_metadata(Builder *builder, Metadata *metadata, const Reassociation *groups,
                             const Mixed *sizes, uint32_t rank) {
    metadata->rank = rank;
    memcpy(metadata->sizes, sizes, rank * sizeof *sizes);
    if (!groups->count)
        build_packed_strides(builder, metadata);
    for (uint32_t group = groups->count; group-- > 0;)
        build_run(builder, metadata, groups->starts[group], groups->starts[group + 1],
                  metadata->strides[group]);
}

Value *build_view_from_metadata(Builder *builder, const Op *op) {
    const Type *type = op->results[0].type;
    Metadata metadata;
    build_metadata(builder, op_operand(op, 0), &metadata);
    if (op->kind == OP_MEMREF_SUBVIEW) {
        build_subview_metadata(builder, op, &metadata);
    } else if (op->kind == OP_MEMREF_COLLAPSE_SHAPE) {
        build_collapsed_metadata(builder, op, &metadata);
    } else {
        Reassociation groups = reshape_groups(op);
        Mixed sizes[MAX_RANK];
        expand_output_shape(op, sizes);
        build_expanded_metadata(builder, &metadata, &groups, sizes, type->rank);
    }
    return build_reinterpret_cast(builder, &metadata, type);
}
