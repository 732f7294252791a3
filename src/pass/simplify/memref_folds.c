#include "pass/simplify/memref_folds.h"

#include "dialect/common/folds.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "ir/verify.h"
#include "pass/reshape.h"

bool fold_whole_subview(Sizes *sizes, Builder *builder, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *type = op_result_type(op, 0);
    Slice slice;
    slice_read(op, &slice);
    bool keeps_strides = source->type->rank == type->rank;
    for (uint32_t dim = 0; dim < slice.rank; dim++)
        keeps_strides &= slice.strides[dim].constant == 1;
    return keeps_strides && slice_covers(sizes, op, source) &&
           shapes_are_compatible(source->type, type) &&
           fold_to(op, build_memref_as(builder, source, type));
}

// Whether `item` is what an extract_strided_metadata of `memref` gives at `position`.
static bool is_item_of(Sizes *sizes, Mixed item, Value *memref, Metadata *known,
                       uint32_t position) {
    uint32_t dim = position - METADATA_SIZES;
    if (dim < known->rank)
        return size_equal(sizes_algebra(sizes), sizes_of_index(sizes, item),
                          sizes_of_dim(sizes, memref, dim));
    const Op *query =
        item.value ? value_op_of_kind(item.value, OP_MEMREF_EXTRACT_STRIDED_METADATA) : NULL;
    return mixed_equal(item, *metadata_item(known, position)) ||
           (query && op_operand(query, 0) == memref && item.value->position == position);
}

bool fold_restated_layout(Sizes *sizes, Op *op) {
    Value *source = op_operand(op, 0);
    if (source->type != op_result_type(op, 0))
        return false;
    Metadata stated, known;
    memref_known_metadata(op_result(op, 0), &stated);
    memref_known_metadata(source, &known);
    for (uint32_t i = METADATA_OFFSET; i < METADATA_SIZES + 2 * known.rank; i++)
        if (!is_item_of(sizes, *metadata_item(&stated, i), source, &known, i))
            return false;
    return fold_to(op, source);
}
