#include "pass/simplify/vector_links.h"

#include "dialect/ops.h"
#include "dialect/vector/vector.h"
#include "ir/keep.h"

bool op_is_vector_link(const Op *op) {
    return (op->kind == OP_VECTOR_SHAPE_CAST || op->kind == OP_VECTOR_BROADCAST ||
            op->kind == OP_VECTOR_TRANSPOSE || op->kind == OP_VECTOR_EXTRACT) &&
           !op_is_kept(op);
}

Op *vector_link_of(const Value *value) {
    Op *op = value_producer(value);
    return op && op_is_vector_link(op) ? op : NULL;
}

// Readies a map for a type.
static bool admit(IndexMap *map, const Type *type) {
    if (type->kind != TYPE_VECTOR)
        return true;
    if (type->scalable && size_is_static(map->vscale))
        map->vscale = size_symbol(map->algebra);
    int64_t count;
    return type_element_count(type, &count);
}

bool start_moves(Sizes *sizes, const Type *type, Moves *moves) {
    IndexMap *map = &moves->map;
    map->algebra = sizes_algebra(sizes);
    map->vscale = size_constant(1);
    if (!admit(map, type))
        return false;
    VectorShape shape = vector_shape_of(type);
    *moves = moves_start(map->algebra, map->vscale, &shape);
    return true;
}

// A run-time position out of bounds gives poison, which any value may replace.
static bool follow_extract(Moves *moves, const VectorShape *from, const Op *extract) {
    const Attr *position = op_props(extract)[VECTOR_POSITION];
    for (uint32_t d = 0; d < position->count; d++)
        if (position->integers[d] == POISON_INDEX)
            return false;
    return moves_drop(moves, from, all_dims(position->count));
}

bool follow_vector_link(Moves *moves, const Op *link) {
    if (!admit(&moves->map, op_result_type(link, 0)))
        return false;
    VectorShape from = vector_shape_of(op_operand_type(link, 0));
    VectorShape to = vector_shape_of(op_result_type(link, 0));
    switch (link->kind) {
    case OP_VECTOR_BROADCAST:
        return moves_broadcast(moves, &from, &to);
    case OP_VECTOR_TRANSPOSE:
        return moves_transpose(moves, &from, op_props(link)[VECTOR_PERMUTATION]->integers);
    case OP_VECTOR_EXTRACT:
        return follow_extract(moves, &from, link);
    default:
        return true;
    }
}

bool link_only_reshapes(Sizes *sizes, const Op *op) {
    Moves moves;
    return op_is_vector_link(op) && op_operand_type(op, 0)->kind == TYPE_VECTOR &&
           op_result_type(op, 0)->kind == TYPE_VECTOR &&
           start_moves(sizes, op_operand_type(op, 0), &moves) && follow_vector_link(&moves, op) &&
           moves_only_reshape(&moves);
}
