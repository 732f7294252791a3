// Reading and building ops of the memref dialect.
#include "dialect/memref.h"

#include "dialect/arith.h"
#include "dialect/memref_metadata.h"
#include "dialect/ops.h"
#include "ir/affine.h"

bool op_is_memref_view(const Op *op) {
    switch (op->kind) {
    case OP_MEMREF_ASSUME_ALIGNMENT:
    case OP_MEMREF_CAST:
    case OP_MEMREF_COLLAPSE_SHAPE:
    case OP_MEMREF_EXPAND_SHAPE:
    case OP_MEMREF_EXTRACT_STRIDED_METADATA:
    case OP_MEMREF_MEMORY_SPACE_CAST:
    case OP_MEMREF_REINTERPRET_CAST:
    case OP_MEMREF_RESHAPE:
    case OP_MEMREF_SUBVIEW:
    case OP_MEMREF_TRANSPOSE:
    case OP_MEMREF_VIEW:
        return true;
    default:
        return false;
    }
}

Value *memref_before_cast(Value *value) {
    const Op *cast = value_op_of_kind(value, OP_MEMREF_CAST);
    Value *source = cast ? op_operand(cast, 0) : NULL;
    Layout before, after;
    if (!source || source->type->kind != TYPE_MEMREF || !memref_layout(source->type, &before) ||
        !memref_layout(value->type, &after))
        return value;
    bool says_all = (before.is_identity || !after.is_identity) &&
                    (before.offset != DYNAMIC || after.offset == DYNAMIC);
    for (uint32_t dim = 0; dim < after.rank; dim++)
        says_all &= (before.sizes[dim] != DYNAMIC || after.sizes[dim] == DYNAMIC) &&
                    (before.strides[dim] != DYNAMIC || after.strides[dim] == DYNAMIC);
    return says_all ? source : value;
}

DimSet subview_dropped_dims(const Op *op, const Slice *slice) {
    const Type *result = op->results[0].type;
    if (result->rank == slice->rank)
        return 0;
    DimSet dropped;
    subview_has_layout(op_operand(op, 0)->type, slice, result, &dropped);
    // Among equal strides that choice may be a unit dim on the wrong side of another dim.
    for (uint32_t dim = 0, kept = 0; dim < slice->rank; dim++)
        if (!has_dim(dropped, dim) && slice->sizes[dim].constant != result->shape[kept++])
            return slice_dropped_dims(slice, result);
    return dropped;
}

// Of an op whose operands from `first` on are the dynamic sizes of its result.
static Mixed dynamic_size_operand(const Op *op, uint32_t first, uint32_t dim) {
    DimSet before = type_dynamic_dims(op->results[0].type) & all_dims(dim);
    return mixed_value(op_operand(op, first + count_dims(before)));
}

static Mixed slice_size(const Op *op, uint32_t dim) {
    Slice slice;
    const Attr **lists = op_props(op);
    slice.rank = lists[1]->count;
    uint32_t next = mixed_read(op, lists[0], 1, slice.offsets);
    mixed_read(op, lists[2], mixed_read(op, lists[1], next, slice.sizes), slice.strides);
    DimSet dropped = op->kind == OP_MEMREF_SUBVIEW ? subview_dropped_dims(op, &slice) : 0;
    return slice.sizes[nth_dim(~dropped, dim)];
}

// Finds a dynamic size of an op's result among its operands.
static bool size_from_operands(const Op *op, uint32_t dim, Mixed *size) {
    Mixed sizes[MAX_RANK];
    switch (op->kind) {
    case OP_MEMREF_ALLOC:
    case OP_MEMREF_ALLOCA:
        *size = dynamic_size_operand(op, 0, dim);
        return true;
    case OP_MEMREF_REALLOC:
        *size = dynamic_size_operand(op, 1, dim);
        return true;
    case OP_MEMREF_VIEW:
        *size = dynamic_size_operand(op, 2, dim);
        return true;
    case OP_MEMREF_SUBVIEW:
    case OP_MEMREF_REINTERPRET_CAST:
        *size = slice_size(op, dim);
        return true;
    case OP_MEMREF_EXPAND_SHAPE:
        expand_output_shape(op, sizes);
        *size = sizes[dim];
        return true;
    default:
        return false;
    }
}

// Moves `dim` to the dim of the op's source that has the same size, if there is one.
static bool dim_in_source(const Op *op, uint32_t *dim) {
    switch (op->kind) {
    case OP_MEMREF_ASSUME_ALIGNMENT:
    case OP_MEMREF_CAST:
    case OP_MEMREF_MEMORY_SPACE_CAST:
        return op_operand(op, 0)->type->kind == TYPE_MEMREF;
    case OP_MEMREF_TRANSPOSE:
        *dim = (uint32_t)op_props(op)[0]->results[*dim]->value;
        return true;
    case OP_MEMREF_COLLAPSE_SHAPE: {
        Reassociation groups = reshape_groups(op);
        DimSet steps = group_steps(op_operand(op, 0)->type->shape, &groups, *dim);
        if (count_dims(steps) == 1)
            *dim = innermost_dim(steps);
        return count_dims(steps) == 1;
    }
    default:
        return false;
    }
}

// Walks are bounded so that many queries on a long chain of views stay linear.
enum { MAX_VIEWS = 16 };

// Finds a known size, or else leaves `memref` and `dim` at the earliest dim of that size.
static bool trace_size(Value **memref, uint32_t *dim, Mixed *size) {
    for (uint32_t views = 0; views < MAX_VIEWS; views++) {
        *size = mixed_constant((*memref)->type->shape[*dim]);
        const Op *op = value_op(*memref);
        if (size->constant != DYNAMIC || (op && size_from_operands(op, *dim, size)))
            return true;
        if (!op || !dim_in_source(op, dim))
            break;
        *memref = op_operand(op, 0);
    }
    return false;
}

bool memref_known_size(Value *memref, uint32_t dim, Mixed *size) {
    return trace_size(&memref, &dim, size);
}

bool memref_size_is(Value *memref, uint32_t dim, Mixed size) {
    Mixed known;
    if (trace_size(&memref, &dim, &known))
        return mixed_equal(known, size);
    const Op *query = size.value ? value_op_of_kind(size.value, OP_MEMREF_DIM) : NULL;
    int64_t asked;
    if (!query || !value_integer(op_operand(query, 1), &asked))
        return false;
    Value *other = op_operand(query, 0);
    uint32_t other_dim = (uint32_t)asked;
    return other->type->kind == TYPE_MEMREF && asked >= 0 && asked < other->type->rank &&
           !trace_size(&other, &other_dim, &known) && other == memref && other_dim == dim;
}

bool memref_size_is_derived(Value *memref, uint32_t dim) {
    Value *origin = memref;
    Mixed size;
    return trace_size(&origin, &dim, &size) || origin != memref ||
           value_op_of_kind(memref, OP_MEMREF_COLLAPSE_SHAPE);
}

static Mixed build_size_within(Builder *builder, Value *memref, uint32_t dim, uint32_t collapses) {
    Mixed size;
    if (trace_size(&memref, &dim, &size))
        return size;
    const Op *collapse = value_op_of_kind(memref, OP_MEMREF_COLLAPSE_SHAPE);
    if (collapse && collapses) {
        Reassociation groups = reshape_groups(collapse);
        Mixed parts[MAX_RANK];
        for (uint32_t part = groups.starts[dim]; part < groups.starts[dim + 1]; part++)
            parts[part] = build_size_within(builder, op_operand(collapse, 0), part, collapses - 1);
        return build_group_size(builder, parts, &groups, dim);
    }
    Value *operands[] = {memref, build_index_constant(builder, dim)};
    return mixed_value(build_value(builder, OP_MEMREF_DIM, type_index(builder->ctx), operands,
                                   LENGTH_OF(operands)));
}

Mixed build_memref_size(Builder *builder, Value *memref, uint32_t dim) {
    return build_size_within(builder, memref, dim, MAX_VIEWS);
}

Value *build_memref_alloc(Builder *builder, const Type *like, const Mixed *sizes, uint32_t rank) {
    int64_t shape[MAX_RANK] = {0};
    Value *operands[MAX_RANK] = {0};
    uint32_t count = 0;
    for (uint32_t dim = 0; dim < rank; dim++) {
        shape[dim] = sizes[dim].constant;
        if (sizes[dim].value)
            operands[count++] = sizes[dim].value;
    }
    const Type *type = type_memref(builder->ctx, shape, rank, like->element, NULL, like->space);
    Value *buffer = build_value(builder, OP_MEMREF_ALLOC, type, operands, count);
    op_set_segments(builder->ctx, buffer->op, (uint32_t[]){count, 0});
    return buffer;
}

Value *build_subview(Builder *builder, Value *source, const Slice *slice, DimSet dropped) {
    for (uint32_t dim = 0; dim < slice->rank; dim++)
        if (mixed_is_negative(slice->offsets[dim]) || mixed_is_negative(slice->sizes[dim]))
            return NULL;
    const Type *type = subview_type(builder->ctx, source->type, slice, dropped);
    if (!slice_fits(slice, source->type) ||
        !subview_has_layout(source->type, slice, type, &dropped))
        return NULL;
    return op_result(build_slice_op(builder, OP_MEMREF_SUBVIEW, &source, slice, type), 0);
}
