// What each op requires of its operands' sizes, and makes of its results'.
#include "analysis/sizes/state.h"
#include "dialect/arith/arith.h"
#include "dialect/linalg/linalg.h"
#include "dialect/linalg/pack.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "ir/dense.h"

static void define_like(Sizes *sizes, Value *result, Value *model) {
    if (!has_sizes(result) || !has_sizes(model))
        return;
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, model, shape);
    define_shape(sizes, result, shape);
}

static void learn_same_shape(Sizes *sizes, Value *a, Value *b) {
    for (uint32_t d = 0; d < a->type->rank; d++) {
        Size size = sizes_of_dim(sizes, a, d);
        learn_equal(sizes, size, sizes_of_dim(sizes, b, d));
    }
}

// All the tensors and memrefs of the op have one shape.
static void infer_elementwise(Sizes *sizes, Op *op) {
    Value *first = NULL;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *operand = op_operand(op, i);
        if (!has_sizes(operand))
            continue;
        if (first)
            learn_same_shape(sizes, first, operand);
        else
            first = operand;
    }
    for (uint32_t i = 0; first && i < op->result_count; i++)
        define_like(sizes, op_result(op, i), first);
}

// With one condition for all elements, a select chooses between whole values, whose sizes may
// differ. Branches become such selects.
static void infer_select(Sizes *sizes, Op *op) {
    Value *result = op_result(op, 0);
    if (type_is_shaped(op_operand(op, 0)->type)) {
        infer_elementwise(sizes, op);
    } else if (has_sizes(result)) {
        Size shape[MAX_RANK];
        sizes_of_shape(sizes, op_operand(op, 1), shape);
        for (uint32_t d = 0; d < result->type->rank; d++)
            if (!size_equal(sizes->algebra, shape[d], sizes_of_dim(sizes, op_operand(op, 2), d)))
                shape[d] = UNKNOWN_SIZE;
        define_shape(sizes, result, shape);
    }
}

// Every dim that a loop indexes alone has that loop's extent.
static void infer_structured(Sizes *sizes, Op *op) {
    LinalgView view = linalg_view(sizes->ctx, op);
    Size extents[MAX_RANK];
    DimSet seen = 0;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *operand = op_operand(op, i);
        for (uint32_t d = 0; has_sizes(operand) && d < operand->type->rank; d++) {
            const AffineExpr *index = view.maps[i]->results[d];
            if (index->kind != AFFINE_DIM)
                continue;
            Size size = sizes_of_dim(sizes, operand, d);
            if (has_dim(seen, index->value))
                learn_equal(sizes, extents[index->value], size);
            else
                extents[index->value] = size;
            seen |= dim_bit(index->value);
        }
    }
    uint32_t result = 0;
    for (uint32_t i = view.input_count; i < op->operand_count && result < op->result_count; i++)
        if (type_is_tensor(op_operand(op, i)->type))
            define_like(sizes, op_result(op, result++), op_operand(op, i));
}

// The dynamic sizes of the result are the last operands, but for the symbols of a layout.
static void infer_from_operands(Sizes *sizes, Op *op) {
    const Type *type = op->results[0].type;
    uint32_t first = op->kind == OP_MEMREF_VIEW                                     ? 2
                     : op->kind == OP_TENSOR_SPLAT || op->kind == OP_MEMREF_REALLOC ? 1
                                                                                    : 0;
    Size shape[MAX_RANK];
    for (uint32_t d = 0; d < type->rank; d++)
        shape[d] = type->shape[d] == DYNAMIC
                       ? use_as_size(sizes, mixed_value(op_operand(op, first++)))
                       : size_constant(type->shape[d]);
    define_shape(sizes, op_result(op, 0), shape);
}

static void infer_alloc_tensor(Sizes *sizes, Op *op) {
    if (op->operand_count && has_sizes(op_operand(op, 0))) // A copy, and so has no sizes.
        define_like(sizes, op_result(op, 0), op_operand(op, 0));
    else if (has_sizes(op_result(op, 0)))
        infer_from_operands(sizes, op);
}

static Size product_of(Sizes *sizes, const Size *shape, uint32_t start, uint32_t end) {
    Size product;
    return size_product(sizes->algebra, shape + start, end - start, &product) ? product
                                                                              : UNKNOWN_SIZE;
}

static void infer_collapse(Sizes *sizes, Op *op) {
    Reassociation groups = reshape_groups(op);
    Size source[MAX_RANK];
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, op_operand(op, 0), source);
    for (uint32_t g = 0; g < groups.count; g++)
        shape[g] = product_of(sizes, source, groups.starts[g], groups.starts[g + 1]);
    define_shape(sizes, op_result(op, 0), shape);
}

static void infer_expand(Sizes *sizes, Op *op) {
    Value *result = op_result(op, 0);
    Mixed output[MAX_RANK];
    Size shape[MAX_RANK];
    expand_output_shape(op, output);
    for (uint32_t d = 0; d < result->type->rank; d++)
        shape[d] = use_as_size(sizes, output[d]);
    define_shape(sizes, result, shape);
    sizes_of_shape(sizes, result, shape);
    Reassociation groups = reshape_groups(op);
    for (uint32_t g = 0; g < groups.count; g++) {
        Size whole = sizes_of_dim(sizes, op_operand(op, 0), g);
        learn_equal(sizes, whole, product_of(sizes, shape, groups.starts[g], groups.starts[g + 1]));
    }
}

// One of the sizes in the shape operand of a tensor.reshape.
static Size shape_element(Sizes *sizes, const Value *shape, uint32_t dim) {
    const Op *op = value_op(shape);
    if (op && op->kind == OP_ARITH_INDEX_CAST && op->results[0].type->element->width == 64 &&
        op_operand(op, 0)->type->element->width <= 64)
        shape = op_operand(op, 0);
    if (!type_is_countable(shape->type->element))
        return UNKNOWN_SIZE;
    if ((op = value_op_of_kind(shape, OP_TENSOR_FROM_ELEMENTS)))
        return use_as_size(sizes, mixed_value(op_operand(op, dim)));
    const Attr *constant = value_constant(shape);
    if (!constant || !dense_is_readable(constant))
        return UNKNOWN_SIZE;
    int64_t size = dense_element(sizes->ctx, constant, dim)->integer;
    return size < 0 ? UNKNOWN_SIZE : size_constant(size);
}

static void infer_reshape(Sizes *sizes, Op *op) {
    Value *source = op_operand(op, 0);
    Value *result = op_result(op, 0);
    if (!has_sizes(result))
        return;
    Size shape[MAX_RANK];
    for (uint32_t d = 0; d < result->type->rank; d++)
        shape[d] = shape_element(sizes, op_operand(op, 1), d);
    define_shape(sizes, result, shape);
    if (!has_sizes(source))
        return;
    sizes_of_shape(sizes, source, shape);
    Size count = product_of(sizes, shape, 0, source->type->rank);
    sizes_of_shape(sizes, result, shape);
    learn_equal(sizes, count, product_of(sizes, shape, 0, result->type->rank));
}

// The sizes of the box that a slice op moves, as a tensor of `type` has them.
static void slice_shape(Sizes *sizes, const Op *op, const Type *type, Size *shape) {
    Slice slice;
    slice_read(op, &slice);
    DimSet dropped = op->kind == OP_MEMREF_SUBVIEW ? subview_dropped_dims(op, &slice)
                                                   : slice_dropped_dims(&slice, type);
    for (uint32_t d = 0; d < slice.rank; d++) {
        use_as_index(sizes, slice.offsets[d]);
        use_as_index(sizes, slice.strides[d]);
        if (!has_dim(dropped, d))
            *shape++ = use_as_size(sizes, slice.sizes[d]);
    }
}

static void infer_reinterpret_cast(Sizes *sizes, Op *op) {
    Metadata metadata;
    memref_known_metadata(op_result(op, 0), &metadata);
    Size shape[MAX_RANK];
    for (uint32_t d = 0; d < metadata.rank; d++)
        shape[d] = use_as_size(sizes, metadata.sizes[d]);
    define_shape(sizes, op_result(op, 0), shape);
}

static void infer_memref_transpose(Sizes *sizes, Op *op) {
    const Attr *order = op_props(op)[MEMREF_PERMUTATION];
    Size shape[MAX_RANK];
    for (uint32_t d = 0; d < order->count; d++)
        shape[d] = sizes_of_dim(sizes, op_operand(op, 0), (uint32_t)order->results[d]->value);
    define_shape(sizes, op_result(op, 0), shape);
}

static void infer_extract_slice(Sizes *sizes, Op *op) {
    Size shape[MAX_RANK];
    slice_shape(sizes, op, op->results[0].type, shape);
    define_shape(sizes, op_result(op, 0), shape);
}

static void infer_insert_slice(Sizes *sizes, Op *op) {
    Value *source = op_operand(op, 0);
    Size shape[MAX_RANK];
    slice_shape(sizes, op, source->type, shape);
    for (uint32_t d = 0; d < source->type->rank; d++)
        learn_equal(sizes, sizes_of_dim(sizes, source, d), shape[d]);
    define_like(sizes, op_result(op, 0), op_operand(op, 1));
}

// For a sum that is negative, or whose constants overflow.
static Size impossible_size(Sizes *sizes) {
    learn_contradiction(sizes);
    return UNKNOWN_SIZE;
}

static void infer_pad(Sizes *sizes, Op *op) {
    Value *source = op_operand(op, 0);
    Mixed low[MAX_RANK];
    Mixed high[MAX_RANK];
    Size shape[MAX_RANK];
    pad_amounts(op, low, high);
    sizes_of_shape(sizes, source, shape);
    for (uint32_t d = 0; d < source->type->rank; d++) {
        Size before = use_as_index(sizes, low[d]);
        Size after = use_as_index(sizes, high[d]);
        if (!add_sizes(sizes, shape[d], before, 1, &shape[d]) ||
            !add_sizes(sizes, shape[d], after, 1, &shape[d]) ||
            size_range(sizes->algebra, shape[d]).most < 0)
            shape[d] = impossible_size(sizes);
    }
    define_shape(sizes, op_result(op, 0), shape);
}

static void infer_concat(Sizes *sizes, Op *op) {
    uint32_t axis = concat_dim(op);
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, op_operand(op, 0), shape);
    bool fits = true;
    for (uint32_t i = 1; i < op->operand_count; i++) {
        for (uint32_t d = 0; d < op->results[0].type->rank; d++) {
            Size size = sizes_of_dim(sizes, op_operand(op, i), d);
            if (d == axis)
                fits = fits && add_sizes(sizes, shape[d], size, 1, &shape[d]);
            else
                learn_equal(sizes, shape[d], size);
        }
    }
    if (!fits)
        shape[axis] = impossible_size(sizes);
    define_shape(sizes, op_result(op, 0), shape);
}

// The result is the second operand, as updated.
static void infer_update(Sizes *sizes, Op *op) {
    if (op->result_count)
        define_like(sizes, op_result(op, 0), op_operand(op, 1));
}

// The count of tiles is the plain size over that of a tile, rounded up. A pack with no padding
// value requires that the tile divides it.
static void infer_packing(Sizes *sizes, Op *op) {
    infer_update(sizes, op);
    PackLayout layout = pack_layout(op);
    Value *plain = pack_plain_side(op);
    Value *packed = pack_packed_side(op);
    for (uint32_t d = 0; has_sizes(plain) && has_sizes(packed) && d < layout.rank; d++) {
        Size parts[] = {size_constant(1), size_constant(1)};
        if (layout.inner[d]) {
            Size tile = use_as_size(sizes, layout.tiles[d]);
            learn_equal(sizes, sizes_of_dim(sizes, packed, layout.inner[d]), tile);
            parts[1] = sizes_of_dim(sizes, packed, layout.inner[d]);
        }
        parts[0] = sizes_of_dim(sizes, packed, layout.outer[d]);
        if (!layout.inner[d] || (op->kind == OP_LINALG_PACK && !layout.padding))
            learn_equal(sizes, sizes_of_dim(sizes, plain, d), product_of(sizes, parts, 0, 2));
    }
}

static void (*const RULES[OP_KIND_COUNT])(Sizes *, Op *) = {
    [OP_TENSOR_CAST] = infer_elementwise,
    [OP_MEMREF_CAST] = infer_elementwise,
    [OP_MEMREF_ASSUME_ALIGNMENT] = infer_elementwise,
    [OP_MEMREF_COPY] = infer_elementwise,
    [OP_MEMREF_MEMORY_SPACE_CAST] = infer_elementwise,
    [OP_TENSOR_BITCAST] = infer_elementwise,
    [OP_BUFFERIZATION_CLONE] = infer_elementwise,
    [OP_BUFFERIZATION_TO_BUFFER] = infer_elementwise,
    [OP_BUFFERIZATION_TO_TENSOR] = infer_elementwise,
    [OP_LINALG_SOFTMAX] = infer_elementwise,
    [OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION] = infer_elementwise,
    [OP_ARITH_SELECT] = infer_select,
    [OP_TENSOR_EMPTY] = infer_from_operands,
    [OP_TENSOR_GENERATE] = infer_from_operands,
    [OP_TENSOR_SPLAT] = infer_from_operands,
    [OP_MEMREF_ALLOC] = infer_from_operands,
    [OP_MEMREF_ALLOCA] = infer_from_operands,
    [OP_MEMREF_REALLOC] = infer_from_operands,
    [OP_MEMREF_VIEW] = infer_from_operands,
    [OP_MEMREF_REINTERPRET_CAST] = infer_reinterpret_cast,
    [OP_MEMREF_TRANSPOSE] = infer_memref_transpose,
    [OP_BUFFERIZATION_ALLOC_TENSOR] = infer_alloc_tensor,
    [OP_TENSOR_COLLAPSE_SHAPE] = infer_collapse,
    [OP_MEMREF_COLLAPSE_SHAPE] = infer_collapse,
    [OP_TENSOR_EXPAND_SHAPE] = infer_expand,
    [OP_MEMREF_EXPAND_SHAPE] = infer_expand,
    [OP_TENSOR_RESHAPE] = infer_reshape,
    [OP_TENSOR_EXTRACT_SLICE] = infer_extract_slice,
    [OP_MEMREF_SUBVIEW] = infer_extract_slice,
    [OP_TENSOR_INSERT_SLICE] = infer_insert_slice,
    [OP_TENSOR_PAD] = infer_pad,
    [OP_TENSOR_CONCAT] = infer_concat,
    [OP_TENSOR_INSERT] = infer_update,
    [OP_TENSOR_SCATTER] = infer_update,
    [OP_LINALG_PACK] = infer_packing,
    [OP_LINALG_UNPACK] = infer_packing,
    [OP_SCF_FOR] = infer_loop,
    [OP_SCF_FORALL] = infer_loop,
    [OP_SCF_IF] = infer_branches,
};

bool has_shape_rule(const Op *op) {
    return RULES[op->kind] || op_has(op, TRAIT_STRUCTURED | TRAIT_ELEMENTWISE);
}

void infer_shapes(Sizes *sizes, Op *op) {
    if (RULES[op->kind])
        RULES[op->kind](sizes, op);
    else if (op_has(op, TRAIT_STRUCTURED))
        infer_structured(sizes, op);
    else if (op_has(op, TRAIT_ELEMENTWISE))
        infer_elementwise(sizes, op);
}
