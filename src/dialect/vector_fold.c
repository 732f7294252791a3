// The folds of the vector ops that only move elements.
#include "dialect/arith.h"
#include "dialect/folds.h"
#include "dialect/ops.h"
#include "dialect/vector_hooks.h"
#include "dialect/vector_parts.h"
#include "ir/dense.h"

// The dims that take a step. A scalable [1] does.
static DimSet stepping_dims(const Type *type) {
    DimSet dims = type->scalable;
    for (uint32_t d = 0; d < type->rank; d++)
        dims |= type->shape[d] == 1 ? 0 : dim_bit(d);
    return dims;
}

static bool moves_only_unit_dims(const Op *transpose) {
    DimSet stepping = stepping_dims(op_operand_type(transpose, 0));
    const Attr *permutation = op_props(transpose)[0];
    int64_t last = -1;
    for (uint32_t d = 0; d < permutation->count; d++) {
        int64_t dim = permutation->integers[d];
        if (!has_dim(stepping, (uint32_t)dim))
            continue;
        if (dim < last)
            return false;
        last = dim;
    }
    return true;
}

// What `vector` is a reshape of: through a cast, or a broadcast that only adds unit dims. Or NULL.
static Value *reshape_source(const Value *vector) {
    const Op *op = value_producer(vector);
    if (!op || (op->kind != OP_VECTOR_SHAPE_CAST && op->kind != OP_VECTOR_BROADCAST))
        return NULL;
    Value *source = op_operand(op, 0);
    bool is_reshape =
        op->kind == OP_VECTOR_SHAPE_CAST ||
        (source->type->kind == TYPE_VECTOR &&
         count_dims(stepping_dims(source->type)) == count_dims(stepping_dims(vector->type)));
    return is_reshape ? source : NULL;
}

// From the innermost dim outwards, a broadcast takes so many elements of its source, repeats those
// so many times, and so on in turn. Those numbers decide what it gives, whatever its shape.
typedef struct {
    int64_t factors[MAX_RANK + 1];
} Repetition;

// Returns false if `from` cannot be broadcast to `to`. Neither is scalable.
static bool find_repetition(const Type *from, const Type *to, Repetition *repetition) {
    if (from->rank > to->rank)
        return false;
    *repetition = (Repetition){{1}};
    uint32_t turn = 0;
    for (uint32_t back = 1; back <= to->rank; back++) {
        int64_t size = to->shape[to->rank - back];
        int64_t given = back <= from->rank ? from->shape[from->rank - back] : 1;
        if (given != 1 && given != size)
            return false;
        if (size > 1 && (given == 1) != turn % 2)
            repetition->factors[++turn] = 1;
        repetition->factors[turn] *= size;
    }
    return true;
}

// A cast of a broadcast is a broadcast if that repeats the source in the same way. It is not enough
// that the types allow one: 3x1 to 3x2 gives aabbcc, but 3x1 to 2x3x1 gives abcabc.
static Value *reshape_broadcast(Builder *builder, const Op *broadcast, const Type *type) {
    Value *source = op_operand(broadcast, 0);
    const Type *spread = op_result_type(broadcast, 0);
    if (source->type->kind != TYPE_VECTOR)
        return build_vector_broadcast(builder, source, type);
    Repetition before;
    Repetition after;
    bool is_same = !spread->scalable && find_repetition(source->type, spread, &before) &&
                   find_repetition(source->type, type, &after) &&
                   memcmp(&before, &after, sizeof before) == 0;
    return is_same ? build_vector_broadcast(builder, source, type) : NULL;
}

// A mask keeps its bounds through a cast that only drops leading unit dims that are set.
static Value *reshape_mask(Builder *builder, const Op *mask, const Type *type) {
    const Type *from = op_result_type(mask, 0);
    if (!type->rank || type->rank > from->rank)
        return NULL;
    uint32_t dropped = from->rank - type->rank;
    if (vector_without_dims(builder->ctx, from, all_dims(dropped)) != type)
        return NULL;
    if (mask->kind == OP_VECTOR_CONSTANT_MASK) {
        Value *result = build_value(builder, mask->kind, type, NULL, 0);
        op_props(result->op)[0] =
            attr_i64s(builder->ctx, op_props(mask)[0]->integers + dropped, type->rank);
        return result;
    }
    Value *bounds[MAX_RANK];
    for (uint32_t d = 0; d < from->rank; d++) {
        int64_t bound;
        bounds[d] = op_operand(mask, d);
        if (d < dropped && (!value_integer(bounds[d], &bound) || bound < 1))
            return NULL;
    }
    return build_value(builder, mask->kind, type, bounds + dropped, type->rank);
}

Value *simplify_vector_reshape(Builder *builder, Value *vector, const Type *type) {
    if (vector->type == type)
        return vector;
    Value *source = reshape_source(vector);
    if (source) {
        Value *simpler = source->type == type || !reshape_source(source)
                             ? simplify_vector_reshape(builder, source, type)
                             : NULL;
        return simpler ? simpler : build_shape_cast(builder, source, type);
    }
    const Op *op = value_producer(vector);
    switch (op ? op->kind : OP_UNREGISTERED) {
    case OP_ARITH_CONSTANT: {
        const Attr *reshaped = dense_reshaped(builder->ctx, op_props(op)[0], type);
        return reshaped ? build_constant(builder, reshaped) : NULL;
    }
    case OP_UB_POISON:
        return build_poison(builder, type);
    case OP_VECTOR_BROADCAST:
        return reshape_broadcast(builder, op, type);
    case OP_VECTOR_CONSTANT_MASK:
    case OP_VECTOR_CREATE_MASK:
        return reshape_mask(builder, op, type);
    default:
        return NULL;
    }
}

Value *build_vector_reshape(Builder *builder, Value *vector, const Type *type) {
    Value *simpler = simplify_vector_reshape(builder, vector, type);
    return simpler ? simpler : build_shape_cast(builder, vector, type);
}

bool fold_shape_cast(Builder *builder, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *type = op_result_type(op, 0);
    if (value_producer_of_kind(source, OP_VECTOR_FROM_ELEMENTS) && value_has_one_use(source)) {
        Box whole;
        box_whole(&whole, source->type->shape, source->type->rank);
        return fold_to(op, build_generated_part(builder, source, &whole, type));
    }
    return fold_to(op, simplify_vector_reshape(builder, source, type)) ||
           fold_casts_around_elementwise(builder, op);
}

// A vector of any type that repeats what `value` does, if that is one element. Else NULL.
static Value *respread(Builder *builder, Value *value, const Type *type) {
    const Attr *constant = value_constant(value);
    if (value_producer_of_kind(value, OP_UB_POISON))
        return build_poison(builder, type);
    if (constant && constant->kind != ATTR_INTEGER && constant->kind != ATTR_FLOAT)
        constant = dense_splat_value(builder->ctx, constant);
    if (constant)
        return build_constant(builder, attr_splat(builder->ctx, type, constant));
    Value *scalar = vector_splat_source(value);
    return scalar ? build_vector_broadcast(builder, scalar, type) : NULL;
}

// Whether two vectors differ only by unit dims in front, which a broadcast ignores.
static bool differ_by_leading_units(const Type *a, const Type *b) {
    const Type *longer = a->rank > b->rank ? a : b;
    const Type *shorter = a->rank > b->rank ? b : a;
    uint32_t added = longer->rank - shorter->rank;
    for (uint32_t d = 0; d < shorter->rank; d++)
        if (shorter->shape[d] != longer->shape[d + added] ||
            has_dim(shorter->scalable, d) != has_dim(longer->scalable, d + added))
            return false;
    return true;
}

bool fold_vector_broadcast(Builder *builder, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *type = op_result_type(op, 0);
    if (source->type == type)
        return fold_to(op, source);
    if (fold_to(op, respread(builder, source, type)))
        return true;
    const Op *inner = value_producer(source);
    bool looks_through =
        inner &&
        (inner->kind == OP_VECTOR_BROADCAST ||
         (inner->kind == OP_VECTOR_SHAPE_CAST && op_operand_type(inner, 0)->rank <= type->rank &&
          differ_by_leading_units(op_operand_type(inner, 0), source->type)));
    if (looks_through)
        return fold_operand_to(op, 0, op_operand(inner, 0));
    // One that only adds unit dims is a cast, and merges with another.
    bool merges = inner && inner->kind == OP_VECTOR_SHAPE_CAST && reshape_source(op_result(op, 0));
    return merges && fold_to(op, build_vector_reshape(builder, source, type));
}

// A transpose that keeps the order of the dims that take a step moves no element:
//   transpose [1, 0, 2] of 4x1x3 = shape_cast to 1x4x3
bool fold_vector_transpose(Builder *builder, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *type = op_result_type(op, 0);
    if (moves_only_unit_dims(op))
        return fold_to(op, build_vector_reshape(builder, source, type));
    const Op *inner = value_producer_of_kind(source, OP_VECTOR_TRANSPOSE);
    if (!inner)
        return fold_to(op, respread(builder, source, type));
    int64_t composed[MAX_RANK];
    for (uint32_t d = 0; d < type->rank; d++)
        composed[d] = op_props(inner)[0]->integers[op_props(op)[0]->integers[d]];
    return fold_to(op, build_vector_transpose(builder, op_operand(inner, 0), composed));
}

bool fold_vector_extract(Builder *builder, Op *op) {
    Box box;
    return vector_op_box(op, &box) &&
           fold_to(op,
                   simplify_vector_part(builder, op_operand(op, 0), &box, op_result_type(op, 0)));
}

// An insert that replaces everything is its value, and one that puts back what was taken from the
// same place is its destination.
bool fold_vector_insert(Builder *builder, Op *op) {
    Value *part = op_operand(op, 0);
    Value *dest = op_operand(op, 1);
    Box box;
    Box taken;
    if (!vector_op_box(op, &box))
        return false;
    if (part->type->kind == TYPE_VECTOR && box_spans(&box, dest->type->shape, 0))
        return fold_to(op, build_vector_broadcast(builder, part, dest->type));
    const Op *inner = value_producer(part);
    bool puts_back =
        inner &&
        (inner->kind == OP_VECTOR_EXTRACT || inner->kind == OP_VECTOR_EXTRACT_STRIDED_SLICE) &&
        op_operand(inner, 0) == dest && vector_op_box(inner, &taken) &&
        memcmp(box.offsets, taken.offsets, box.rank * sizeof *box.offsets) == 0;
    return puts_back && fold_to(op, dest);
}

// All the elements of a vector, in order, are a cast of it.
bool fold_from_elements(Builder *builder, Op *op) {
    const Op *list = value_producer_of_kind(op_operand(op, 0), OP_VECTOR_TO_ELEMENTS);
    if (!list || list->result_count != op->operand_count || op_operand_type(list, 0)->scalable)
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op_operand(op, i) != op_result(list, i))
            return false;
    return fold_to(op, build_vector_reshape(builder, op_operand(list, 0), op_result_type(op, 0)));
}

bool fold_to_elements(Builder *builder, Op *op) {
    (void)builder;
    Value *source = reshape_source(op_operand(op, 0));
    if (source)
        return fold_operand_to(op, 0, source);
    const Op *list = value_producer_of_kind(op_operand(op, 0), OP_VECTOR_FROM_ELEMENTS);
    if (!list)
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(op_result(op, i), op_operand(list, i));
    op_erase(op);
    return true;
}
