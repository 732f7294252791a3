// Reading and building ops of the memref dialect.
#include "dialect/memref/memref.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"

Value *memref_before_cast(Value *value) {
    const Op *cast = value_producer_of_kind(value, OP_MEMREF_CAST);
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

Value *build_memref_alloc(Builder *builder, unsigned kind, const Type *like, const Mixed *sizes,
                          uint32_t rank) {
    int64_t shape[MAX_RANK] = {0};
    Value *operands[MAX_RANK] = {0};
    uint32_t count = 0;
    for (uint32_t dim = 0; dim < rank; dim++) {
        shape[dim] = sizes[dim].constant;
        if (sizes[dim].value)
            operands[count++] = sizes[dim].value;
    }
    const Type *type = type_memref(builder->ctx, shape, rank, like->element, NULL, like->space);
    Value *buffer = build_value(builder, kind, type, operands, count);
    op_set_segments(builder->ctx, buffer->op, (uint32_t[]){count, 0});
    return buffer;
}

Value *build_subview(Builder *builder, Value *source, const Slice *slice, DimSet dropped) {
    for (uint32_t dim = 0; dim < slice->rank; dim++)
        if (mixed_is_negative(slice->offsets[dim]) || mixed_is_negative(slice->sizes[dim]))
            return NULL;
    const Type *type = subview_type(builder->ctx, source->type, slice, dropped);
    if (!slice_fits(slice, source->type) || slice_is_ambiguous(slice, dropped) ||
        !subview_has_layout(source->type, slice, type, &dropped))
        return NULL;
    return op_result(build_slice_op(builder, OP_MEMREF_SUBVIEW, &source, slice, type), 0);
}
