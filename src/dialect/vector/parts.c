#include "dialect/vector/parts.h"

#include "dialect/arith/arith.h"
#include "dialect/ops.h"

// A fold looks through no more ops than this, so that reading each part of a long chain of inserts
// does not take quadratic time. Unrolling keeps track of its tiles, and has no such limit.
enum { MAX_TRACED_OPS = 64 };

const Type *vector_part_type(Context *ctx, const Type *whole, const Box *box, uint32_t rank) {
    if (!rank)
        return whole->element;
    uint32_t dropped = box->rank - rank;
    return type_vector(ctx, box->sizes + dropped, rank, whole->scalable >> dropped, whole->element);
}

static uint32_t part_rank(const Type *type) {
    return type->kind == TYPE_VECTOR ? type->rank : 0;
}

static bool position_box(const Op *op, const Type *whole, const Type *part, Box *box) {
    const Attr *position = op_props(op)[VECTOR_POSITION];
    box_whole(box, whole->shape, whole->rank);
    for (uint32_t d = 0; d < position->count; d++) {
        if (position->integers[d] < 0 || has_dim(whole->scalable, d))
            return false;
        box->offsets[d] = position->integers[d];
        box->sizes[d] = 1;
    }
    // MLIR lets an element and a vector of one stand for each other here.
    return position->count < whole->rank ? part->kind == TYPE_VECTOR : part == whole->element;
}

static void strided_box(const Op *op, const Type *whole, const Type *part, Box *box) {
    const Attr *offsets = op_props(op)[STRIDED_OFFSETS];
    uint32_t leading = whole->rank - part->rank;
    box->rank = whole->rank;
    for (uint32_t d = 0; d < whole->rank; d++) {
        box->offsets[d] = d < offsets->count ? offsets->items[d]->integer : 0;
        box->sizes[d] = d < leading ? 1 : part->shape[d - leading];
    }
}

bool vector_op_box(const Op *op, Box *box) {
    switch (op->kind) {
    case OP_VECTOR_EXTRACT:
        return position_box(op, op_operand_type(op, 0), op_result_type(op, 0), box);
    case OP_VECTOR_INSERT:
        return position_box(op, op_result_type(op, 0), op_operand_type(op, 0), box);
    case OP_VECTOR_EXTRACT_STRIDED_SLICE:
        strided_box(op, op_operand_type(op, 0), op_result_type(op, 0), box);
        return true;
    case OP_VECTOR_INSERT_STRIDED_SLICE:
        strided_box(op, op_result_type(op, 0), op_operand_type(op, 0), box);
        return true;
    default:
        return false;
    }
}

static void list_position(const Box *box, uint32_t count, Mixed *position) {
    for (uint32_t d = 0; d < count; d++)
        position[d] = mixed_constant(box->offsets[d]);
}

// The dims that a part drops from the box.
static uint32_t dropped_dims(const Box *box, const Type *type) {
    return box->rank > part_rank(type) ? box->rank - part_rank(type) : 0;
}

Value *build_unfolded_part(Builder *builder, Value *vector, const Box *box, const Type *type) {
    uint32_t dropped = dropped_dims(box, type);
    bool is_whole = box_spans(box, vector->type->shape, dropped);
    if (dropped || type->kind != TYPE_VECTOR) {
        Mixed position[MAX_RANK];
        list_position(box, dropped, position);
        vector = build_vector_extract(builder, vector, position, dropped);
    }
    if (!is_whole)
        vector = build_extract_strided_slice(builder, vector, box->offsets + dropped,
                                             box->sizes + dropped);
    return build_vector_reshape(builder, vector, type);
}

static bool takes_one_op(const Value *vector, const Box *box, const Type *type) {
    return box->rank == part_rank(type) ||
           box_spans(box, vector->type->shape, dropped_dims(box, type));
}

// Moves a box of `vector` to the operand of its op that holds the same elements, and returns that.
// NULL if there is none.
static Value *trace_box(const Value *vector, Box *box) {
    const Op *op = value_producer(vector);
    Box place;
    Box common;
    if (!op || !vector_op_box(op, &place))
        return NULL;
    Value *first = op_operand(op, 0);
    if (op->kind == OP_VECTOR_EXTRACT || op->kind == OP_VECTOR_EXTRACT_STRIDED_SLICE) {
        box_outside(box, &place, box);
        return first;
    }
    if (!box_intersect(box, &place, &common))
        return op_operand(op, 1);
    if (!box_spans(&common, box->sizes, 0))
        return NULL;
    box_within(box, &place, box);
    box_keep_last(box, part_rank(first->type));
    return first;
}

// A part of a slice is a part of its source. A part of an insert is one of the inserted value if it
// lies within that, and one of the destination if it lies apart:
//   extract (insert %row, %v [2]) [2, 1] = extract %row [1]
Value *simplify_vector_part(Builder *builder, Value *vector, const Box *box, const Type *type) {
    if (vector->type == type)
        return vector;
    if (vector->is_argument)
        return NULL;
    Box traced = *box;
    Box best_box;
    Value *best = NULL;
    for (uint32_t steps = 0; steps < MAX_TRACED_OPS; steps++) {
        if (vector->type->kind != TYPE_VECTOR)
            return build_vector_broadcast(builder, vector, type);
        if (vector_is_generated(vector))
            return build_generated_part(builder, vector, &traced, type);
        if (steps && takes_one_op(vector, &traced, type)) {
            best = vector;
            best_box = traced;
        }
        vector = trace_box(vector, &traced);
        if (!vector)
            return best ? build_unfolded_part(builder, best, &best_box, type) : NULL;
    }
    return NULL;
}

Value *build_vector_part(Builder *builder, Value *vector, const Box *box, const Type *type) {
    Value *part = simplify_vector_part(builder, vector, box, type);
    return part ? part : build_unfolded_part(builder, vector, box, type);
}

// What a cast that only adds unit dims in front is made from, since an insert adds them itself.
static Value *without_added_units(Value *part) {
    const Op *cast = value_producer_of_kind(part, OP_VECTOR_SHAPE_CAST);
    if (!cast)
        return part;
    const Type *from = op_operand_type(cast, 0);
    const Type *to = part->type;
    if (!from->rank || from->rank > to->rank)
        return part;
    uint32_t added = to->rank - from->rank;
    bool is_same = from->scalable << added == to->scalable &&
                   memcmp(from->shape, to->shape + added, from->rank * sizeof *from->shape) == 0;
    return is_same ? op_operand(cast, 0) : part;
}

Value *build_with_part(Builder *builder, Value *part, Value *dest, const Box *box) {
    if (part->type == dest->type)
        return part;
    part = without_added_units(part);
    uint32_t dropped = dropped_dims(box, part->type);
    if (!box_spans(box, dest->type->shape, dropped))
        return build_insert_strided_slice(builder, part, dest, box->offsets);
    Mixed position[MAX_RANK];
    list_position(box, dropped, position);
    return build_vector_insert(builder, part, dest, position, dropped);
}
