#include "shape/moves.h"

Moves moves_start(SizeAlgebra *algebra, Size vscale, const VectorShape *shape) {
    Moves moves = {.has_map = true, .map = index_map_identity(algebra, vscale, shape)};
    moves.has_list = element_list_identity(&moves.list, shape);
    return moves;
}

static bool regain_map(Moves *moves) {
    if (!moves->has_map && moves->has_list)
        moves->has_map = element_list_to_map(&moves->list, moves->map.algebra, &moves->map);
    return moves->has_map || moves->has_list;
}

bool moves_transpose(Moves *moves, const VectorShape *from, const int64_t *permutation) {
    moves->has_map = moves->has_map && index_map_transpose(&moves->map, from, permutation);
    if (moves->has_list)
        element_list_transpose(&moves->list, from, permutation);
    return regain_map(moves);
}

bool moves_broadcast(Moves *moves, const VectorShape *from, const VectorShape *to) {
    moves->has_map = moves->has_map && index_map_broadcast(&moves->map, from, to);
    moves->has_list = moves->has_list && element_list_broadcast(&moves->list, from, to);
    return regain_map(moves);
}

bool moves_drop(Moves *moves, const VectorShape *from, DimSet dims) {
    moves->has_map = moves->has_map && index_map_drop(&moves->map, from, dims);
    moves->has_list = moves->has_list && element_list_drop(&moves->list, from, dims);
    return regain_map(moves);
}
