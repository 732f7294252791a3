// Two casts in a row are one, and any run of broadcasts (B) and transposes (T) is at most one of
// each: it moves whole dims. Call that D. Four moves always do, so a shorter plan has one cast (C)
// with dims moved before it, after it or both, or it has no cast, or two:
//
//     D        The dims of both ends are loops of the map.
//     C D      Those of the result are.
//     D C      Those of the source are.
//     C D C    The loops themselves serve as dims.
//     D C B    D C, once the dims that only repeat are taken from the result.
//     D C T    D C, for some other order of the result's dims.
//
// Each form is tried, and the first of the shortest is taken. Only the last needs a search. The
// first four always have an index map, and the last two have one before their last move.
#include "shape/move_plan.h"

// The most dims whose orders are searched.
enum { MAX_SEARCHED_DIMS = 5 };

// In a list that gives each dim of a result the dim of the source that it is: a unit dim or a
// repeat.
enum { NO_ORIGIN = MAX_RANK };

typedef struct {
    const MoveGoal *goal;
    MovePlan *best;
    uint32_t bound;   // A draft is of use if it has fewer moves.
    bool has_refused; // A draft that was short enough.
    bool broadcasts_first;
    MovePlan draft;
} Planner;

// The broadcast to `to` is the same if each dim of the source has as many elements inside it there.
// Unit dims in front do not count, since MLIR looks through a cast that adds them.
bool cast_of_broadcast_is_misfolded(const VectorShape *from, const VectorShape *spread,
                                    const VectorShape *to) {
    bool differs = false;
    uint64_t inside_spread = 1;
    uint64_t inside_to = 1;
    for (uint32_t back = 1; back <= from->rank; back++) {
        uint32_t d = from->rank - back;
        if (!is_unit_dim(from, d)) {
            if (back > to->rank || from->shape[d] != to->shape[to->rank - back] ||
                has_dim(from->scalable, d) != has_dim(to->scalable, to->rank - back))
                return false;
            differs |= inside_spread != inside_to ||
                       count_dims(spread->scalable >> (spread->rank - back)) !=
                           count_dims(to->scalable >> (to->rank - back));
        }
        inside_spread *= (uint64_t)spread->shape[spread->rank - back];
        inside_to *= back <= to->rank ? (uint64_t)to->shape[to->rank - back] : 1;
    }
    return differs;
}

// Drafts.

static const VectorShape *shape_before(const Planner *planner, uint32_t move) {
    return move ? &planner->draft.moves[move - 1].shape : planner->goal->from;
}

static bool moves_any_dim(const int64_t *permutation, uint32_t rank) {
    for (uint32_t d = 0; d < rank; d++)
        if (permutation[d] != d)
            return true;
    return false;
}

// Leaves out a move that does nothing. Returns false if the draft gets too long.
static bool add_move(Planner *planner, MoveKind kind, const VectorShape *shape,
                     const int64_t *permutation) {
    MovePlan *draft = &planner->draft;
    if (permutation ? !moves_any_dim(permutation, shape->rank)
                    : vector_shapes_equal(shape_before(planner, draft->count), shape))
        return true;
    if (draft->count + 1 >= planner->bound)
        return false;
    Move *move = &draft->moves[draft->count++];
    move->kind = kind;
    move->shape = *shape;
    if (permutation)
        memcpy(move->permutation, permutation, shape->rank * sizeof *permutation);
    return true;
}

static bool add_cast(Planner *planner, const VectorShape *shape) {
    return add_move(planner, MOVE_CAST, shape, NULL);
}

// MLIR 22 may take a stretch of 1 to [1] for no stretch, and then cannot lower the broadcast.
static bool stretches_to_scalable_unit(const VectorShape *from, const VectorShape *to) {
    return from->rank > 0 && to->rank > 1 && is_unit_dim(from, from->rank - 1) &&
           has_dim(to->scalable, to->rank - 1) && to->shape[to->rank - 1] == 1;
}

static bool lowers_as_well(const MoveGoal *goal, const VectorShape *from, const Move *move,
                           bool is_last) {
    if (!goal->scales_only_last || !move->shape.scalable)
        return true;
    return scales_only_last_dim(&move->shape) &&
           (move->kind != MOVE_TRANSPOSE || !is_last || goal->ends_in_transpose) &&
           (move->kind != MOVE_BROADCAST || !stretches_to_scalable_unit(from, &move->shape));
}

static bool is_admissible(const Planner *planner) {
    for (uint32_t i = 0; i < planner->draft.count; i++) {
        const Move *move = &planner->draft.moves[i];
        const VectorShape *from = shape_before(planner, i);
        bool is_last = i + 1 == planner->draft.count;
        bool is_pair = move->kind == MOVE_BROADCAST && !is_last && move[1].kind == MOVE_CAST;
        if (!lowers_as_well(planner->goal, from, move, is_last) ||
            (is_pair && cast_of_broadcast_is_misfolded(from, &move->shape, &move[1].shape)))
            return false;
    }
    return true;
}

static void offer_draft(Planner *planner) {
    const MovePlan *draft = &planner->draft;
    if (draft->count >= planner->bound)
        return;
    if (!is_admissible(planner)) {
        planner->has_refused = true;
        return;
    }
    planner->bound = planner->best->count = draft->count;
    memcpy(planner->best->moves, draft->moves, draft->count * sizeof *draft->moves);
}

// Moving whole dims.

// Dim `d` of `to` is dim origins[d] of `from`, and each of those but the unit dims is used. The
// transpose comes first where it can, since it then moves fewer elements.
static bool add_dim_moves(Planner *planner, const VectorShape *from, const VectorShape *to,
                          const uint8_t *origins) {
    if (to->rank < from->rank)
        return false;
    uint32_t added = to->rank - from->rank;
    bool transposes_first = !planner->broadcasts_first;
    for (uint32_t d = 0; d < added; d++)
        transposes_first &= origins[d] == NO_ORIGIN;

    // The transpose sees `from` with `padding` more dims in front, and `to` less `skipped` dims.
    uint32_t skipped = transposes_first ? added : 0;
    uint32_t padding = added - skipped;
    VectorShape between = {.rank = to->rank - skipped};
    int64_t permutation[MAX_RANK] = {0};
    uint32_t spare = 0;
    for (uint32_t d = 0; d < between.rank; d++) {
        uint32_t dim = origins[d + skipped] + padding;
        if (origins[d + skipped] == NO_ORIGIN) {
            while (spare >= padding && !is_unit_dim(from, spare - padding))
                spare++;
            dim = spare++;
        }
        permutation[d] = dim;
        if (transposes_first)
            vector_shape_copy_dim(&between, d, from, dim);
        else
            vector_shape_copy_dim(&between, dim, to, d);
    }
    if (transposes_first)
        return add_move(planner, MOVE_TRANSPOSE, &between, permutation) &&
               add_move(planner, MOVE_BROADCAST, to, NULL);
    return add_move(planner, MOVE_BROADCAST, &between, NULL) &&
           add_move(planner, MOVE_TRANSPOSE, to, permutation);
}

// Makes each dim of the source one loop, and gives each loop its dim.
static bool split_source(IndexMap *map, const VectorShape *from, uint8_t *dim_of_loop) {
    uint8_t loops[MAX_RANK];
    if (!index_map_split(map, &map->source, from, all_dims(from->rank), loops))
        return false;
    memset(dim_of_loop, NO_ORIGIN, MAX_LOOPS);
    for (uint32_t d = 0; d < from->rank; d++)
        if (!is_unit_dim(from, d))
            dim_of_loop[loops[d]] = (uint8_t)d;
    return true;
}

// D, between two given shapes.
static bool add_dims_between(Planner *planner, IndexMap map, const VectorShape *from,
                             const VectorShape *to) {
    uint8_t dim_of_loop[MAX_LOOPS];
    uint8_t loops[MAX_RANK];
    uint8_t origins[MAX_RANK] = {0};
    if (!split_source(&map, from, dim_of_loop))
        return false;
    uint32_t source_loops = map.source.count;
    if (!index_map_split(&map, &map.result, to, all_dims(to->rank), loops) ||
        map.source.count != source_loops)
        return false;
    for (uint32_t d = 0; d < to->rank; d++)
        origins[d] = is_unit_dim(to, d) ? NO_ORIGIN : dim_of_loop[loops[d]];
    return add_dim_moves(planner, from, to, origins);
}

static void drop_leading_unit_dims(VectorShape *shape) {
    while (shape->rank > 1 && is_unit_dim(shape, 0)) {
        memmove(shape->shape, shape->shape + 1, --shape->rank * sizeof *shape->shape);
        shape->scalable >>= 1;
    }
}

static void set_dim_to_loop(VectorShape *shape, uint32_t dim, const IndexMap *map, uint32_t loop) {
    Size extent = map->loops[loop].extent;
    vector_shape_set(shape, dim, extent.factor, !size_is_static(extent));
}

// C D. The cast puts the source's loops where `to` has them, and a unit dim for each repeat.
static bool add_cast_and_dims(Planner *planner, const IndexMap *map, const VectorShape *to) {
    IndexMap split = *map;
    uint8_t loops[MAX_RANK];
    if (!index_map_split(&split, &split.result, to, all_dims(to->rank), loops))
        return false;
    VectorShape cast = {.rank = to->rank};
    for (uint32_t d = 0, next = 0; d < to->rank; d++) {
        if (is_unit_dim(to, d) || index_map_repeats(&split, loops[d]))
            vector_shape_set(&cast, d, 1, false);
        else
            set_dim_to_loop(&cast, d, &split, split.source.loops[next++]);
    }
    if (split.source.count < split.result.count)
        drop_leading_unit_dims(&cast);
    return add_cast(planner, &cast) && add_dims_between(planner, *map, &cast, to);
}

// A dim holds `vscale` at most once, so a loop that has it more often gets further dims of [1].
static bool shape_of_loops(const IndexMap *map, VectorShape *shape) {
    *shape = (VectorShape){0};
    for (uint32_t i = 0; i < map->result.count; i++) {
        Size extent = map->loops[map->result.loops[i]].extent;
        uint32_t scales = size_is_static(extent) ? 0 : size_symbols(map->algebra, extent).count;
        if (shape->rank + scales >= MAX_RANK)
            return false;
        vector_shape_set(shape, shape->rank++, extent.factor, scales > 0);
        while (scales-- > 1)
            vector_shape_set(shape, shape->rank++, 1, true);
    }
    return true;
}

// Pads a shape with unit dims in front.
static void raise_rank(VectorShape *shape, uint32_t rank) {
    while (shape->rank < rank) {
        memmove(shape->shape + 1, shape->shape, shape->rank++ * sizeof *shape->shape);
        shape->shape[0] = 1;
        shape->scalable <<= 1;
    }
}

// The shape for a broadcast alone: each repeat stretches a unit dim at its place, or comes first.
static bool stretch_to_loops(const IndexMap *map, const uint8_t *dim_of_loop, VectorShape *shape) {
    uint32_t end = shape->rank;
    for (uint32_t i = map->result.count; i-- > 0;) {
        uint32_t loop = map->result.loops[i];
        if (dim_of_loop[loop] != NO_ORIGIN) {
            if (dim_of_loop[loop] >= end)
                return false;
            end = dim_of_loop[loop];
            continue;
        }
        if (!end && shape->rank < MAX_RANK) {
            raise_rank(shape, shape->rank + 1);
            end = 1;
        }
        if (!end || !is_unit_dim(shape, --end))
            return false;
        Size extent = map->loops[loop].extent;
        if (!size_is_static(extent) && extent.symbols != map->vscale.symbols)
            return false;
        set_dim_to_loop(shape, end, map, loop);
    }
    return true;
}

// D C, as the start of a draft.
static bool start_with_dims_and_cast(Planner *planner, const IndexMap *map, const VectorShape *to) {
    const VectorShape *from = planner->goal->from;
    IndexMap split = *map;
    uint8_t dim_of_loop[MAX_LOOPS];
    planner->draft.count = 0;
    if (!split_source(&split, from, dim_of_loop))
        return false;
    VectorShape moved = *from;
    if (stretch_to_loops(&split, dim_of_loop, &moved))
        return add_move(planner, MOVE_BROADCAST, &moved, NULL) && add_cast(planner, to);
    if (!shape_of_loops(&split, &moved))
        return false;
    raise_rank(&moved, from->rank);
    return add_dims_between(planner, *map, from, &moved) && add_cast(planner, to);
}

// The forms.

// C D C. Unit dims at the end keep MLIR from folding the broadcast and the last cast.
static void try_loops_as_dims(Planner *planner, const IndexMap *map) {
    const VectorShape *to = planner->goal->to;
    VectorShape loops;
    if (!shape_of_loops(map, &loops))
        return;
    for (uint32_t padding = 0; padding <= to->rank && loops.rank < MAX_RANK; padding++) {
        planner->draft.count = 0;
        if (!add_cast_and_dims(planner, map, &loops) || !add_cast(planner, to))
            return;
        offer_draft(planner);
        loops.shape[loops.rank++] = 1;
    }
}

// D C B. It never hurts to leave a repeat to the last broadcast.
static void try_last_broadcast(Planner *planner, Moves moves) {
    VectorShape cast = *planner->goal->to;
    for (uint32_t d = 0; d < cast.rank; d++) {
        Moves without = moves;
        if (moves_drop(&without, &cast, dim_bit(d))) {
            moves = without;
            vector_shape_set(&cast, d, 1, false);
        }
    }
    drop_leading_unit_dims(&cast);
    if (moves.has_map && start_with_dims_and_cast(planner, &moves.map, &cast) &&
        add_move(planner, MOVE_BROADCAST, planner->goal->to, NULL))
        offer_draft(planner);
}

// D C T, where dim `d` of the cast is dim order[d] of the result.
static void try_last_transpose(Planner *planner, Moves moves, const int64_t *order) {
    const VectorShape *to = planner->goal->to;
    if (!moves_transpose(&moves, to, order) || !moves.has_map)
        return;
    VectorShape cast = {.rank = to->rank};
    int64_t permutation[MAX_RANK] = {0};
    for (uint32_t d = 0; d < to->rank; d++) {
        vector_shape_copy_dim(&cast, d, to, (uint32_t)order[d]);
        permutation[order[d]] = d;
    }
    if (start_with_dims_and_cast(planner, &moves.map, &cast) &&
        add_move(planner, MOVE_TRANSPOSE, to, permutation))
        offer_draft(planner);
}

// Tries each order of the `open` dims, until a plan has three moves.
static void search_orders(Planner *planner, const Moves *moves, int64_t *order, DimSet open) {
    if (!open) {
        try_last_transpose(planner, *moves, order);
        return;
    }
    uint32_t first = nth_dim(open, 0);
    int64_t own = order[first];
    for (DimSet rest = open; rest && planner->bound > 3; rest &= rest - 1) {
        uint32_t other = nth_dim(rest, 0);
        order[first] = order[other];
        order[other] = own;
        search_orders(planner, moves, order, open & ~dim_bit(first));
        order[other] = order[first];
        order[first] = own;
    }
}

static void try_last_transposes(Planner *planner, const Moves *moves) {
    const VectorShape *to = planner->goal->to;
    int64_t order[MAX_RANK] = {0};
    DimSet open = 0;
    for (uint32_t d = 0; d < to->rank; d++) {
        order[d] = d;
        open |= is_unit_dim(to, d) ? 0 : dim_bit(d);
    }
    if (count_dims(open) <= MAX_SEARCHED_DIMS)
        search_orders(planner, moves, order, open);
    // Where the unit dims go matters only to whether a draft is admissible.
    if (planner->has_refused && to->rank <= MAX_SEARCHED_DIMS)
        search_orders(planner, moves, order, all_dims(to->rank));
}

static void try_forms_of_map(Planner *planner, const IndexMap *map) {
    const MoveGoal *goal = planner->goal;
    if (index_map_is_identity(map)) {
        if (add_cast(planner, goal->to))
            offer_draft(planner);
        return;
    }
    if (add_dims_between(planner, *map, goal->from, goal->to))
        offer_draft(planner);
    if (planner->bound <= 2)
        return;
    planner->draft.count = 0;
    if (add_cast_and_dims(planner, map, goal->to))
        offer_draft(planner);
    if (start_with_dims_and_cast(planner, map, goal->to))
        offer_draft(planner);
    // With the transpose between them, MLIR leaves the broadcast and the cast alone.
    planner->broadcasts_first = true;
    if (planner->has_refused && start_with_dims_and_cast(planner, map, goal->to))
        offer_draft(planner);
    planner->broadcasts_first = false;
    if (planner->bound > 3)
        try_loops_as_dims(planner, map);
}

bool plan_moves(const Moves *moves, const MoveGoal *goal, MovePlan *plan) {
    uint32_t bound = (goal->max_moves < MAX_MOVES ? goal->max_moves : MAX_MOVES) + 1;
    Planner planner;
    planner.goal = goal;
    planner.best = plan;
    planner.bound = bound;
    planner.has_refused = planner.broadcasts_first = false;
    planner.draft.count = 0;
    if (moves->has_map)
        try_forms_of_map(&planner, &moves->map);
    if (planner.bound > 3)
        try_last_broadcast(&planner, *moves);
    if (planner.bound > 3)
        try_last_transposes(&planner, moves);
    return planner.bound < bound;
}
