#include "shape/retile.h"

#include "shape/size.h"

// The search for a source's pieces makes a plan for each shape that it tries. It tries no more than
// these, and fewer for a vector so large that the plans would have more elements in all than this.
enum { MAX_TRIALS = 48, MAX_TRIED_ELEMENTS = 1 << 18 };

typedef struct {
    Arena *arena;
    Retiling *retiling;
    uint32_t source_starts[MAX_RETILED_SOURCES + 1]; // Their first positions, and then the end.
    uint32_t *origins, *starts;                      // Of the tiles that are no slices.
    uint32_t tile_count, shuffled_count, width;
} Retiler;

// Lists the positions of a tile, and returns how many there are.
static uint32_t list_tile(const TileGrid *tiling, uint32_t index, uint32_t *positions) {
    Box box;
    tiling_box(tiling, index, &box);
    uint32_t count = (uint32_t)box_count(&box);
    uint32_t length = (uint32_t)box_run_length(&box, tiling->shape);
    for (uint32_t run = 0; run < count; run += length) {
        uint32_t start = (uint32_t)box_position(&box, tiling->shape, run);
        for (uint32_t i = 0; i < length; i++)
            positions[run + i] = start + i;
    }
    return count;
}

static uint32_t shape_count(const int64_t *shape, uint32_t rank) {
    Box box;
    box_whole(&box, shape, rank);
    return (uint32_t)box_count(&box);
}

static TileSlice find_slice(const Retiler *retiler, const uint32_t *origins, uint32_t count,
                            uint32_t *buffer) {
    uint32_t which = origins[0] >= retiler->source_starts[1];
    const RetileSource *source = &retiler->retiling->sources[which];
    const TileGrid *pieces = &source->pieces;
    for (uint32_t i = 0; i < count; i++)
        buffer[i] = origins[i] - retiler->source_starts[which];
    Box box;
    bool is_slice = box_of_positions(&box, pieces->shape, pieces->rank, buffer, count) &&
                    (!source->is_split || tiling_overlap_count(pieces, &box) == 1);
    return (TileSlice){is_slice, which, buffer[0], buffer[count - 1]};
}

// Finds the tiles that are slices, and lists the origins of the others.
static TileSlice *sort_tiles(Retiler *retiler) {
    const TileGrid *result = retiler->retiling->result;
    const uint32_t *moves = retiler->retiling->origins;
    Arena *arena = retiler->arena;
    TileSlice *slices = ARENA_NEW(arena, TileSlice, retiler->tile_count);
    uint32_t *buffer = ARENA_NEW(arena, uint32_t, retiler->width);
    retiler->origins = ARENA_NEW(arena, uint32_t, shape_count(result->shape, result->rank));
    retiler->starts = ARENA_NEW(arena, uint32_t, retiler->tile_count + 1);
    for (uint32_t tile = 0; tile < retiler->tile_count; tile++) {
        uint32_t *origins = retiler->origins + retiler->starts[tile];
        uint32_t count = list_tile(result, tile, origins);
        for (uint32_t i = 0; moves && i < count; i++)
            origins[i] = moves[origins[i]];
        slices[tile] = find_slice(retiler, origins, count, buffer);
        retiler->shuffled_count += !slices[tile].is_slice;
        retiler->starts[tile + 1] = retiler->starts[tile] + (slices[tile].is_slice ? 0 : count);
    }
    return slices;
}

// The most elements that always move together: every vector is a list of such groups.
static uint32_t find_grain(const ShuffleProblem *problem) {
    int64_t grain = problem->width;
    for (uint32_t piece = 0; piece < problem->piece_count; piece++)
        grain = size_gcd(grain, problem->piece_sizes[piece]);
    for (uint32_t target = 0; target <= problem->target_count; target++)
        grain = size_gcd(grain, problem->starts[target]);
    const Lane *wanted = problem->wanted;
    for (uint32_t slot = 0; grain > 1 && slot < problem->starts[problem->target_count]; slot++)
        if (!slot || wanted[slot].vector != wanted[slot - 1].vector ||
            wanted[slot].lane != wanted[slot - 1].lane + 1)
            grain = size_gcd(size_gcd(grain, slot), wanted[slot].lane);
    return (uint32_t)grain;
}

// Whether a box is a list of the last `rank` dims of `shape`, but for leading unit dims.
static bool is_list_of(const Box *box, const Box *shape, uint32_t rank) {
    return box->rank > rank && box_core_rank(box) <= rank + 1 &&
           memcmp(box->sizes + box->rank - rank, shape->sizes + shape->rank - rank,
                  rank * sizeof *box->sizes) == 0;
}

// Takes as the items the last `rank` dims of `shape`, if they move whole and that makes the plan
// cheaper. Its cost counts the ops: each piece is sliced, each that is no list of items is
// cast, and so is each such tile. A slice loses leading dims by an extract, which pieces share.
static void try_items(const Retiler *retiler, const TileGrid *pieces, const Box *shape,
                      uint32_t rank, RetilePlan *plan) {
    if (rank >= shape->rank || plan->grain % shape_count(shape->sizes + shape->rank - rank, rank))
        return;
    const int64_t *item = shape->sizes + shape->rank - rank;
    Box piece;
    Box tile;
    tiling_box(pieces, 0, &piece);
    tiling_box(retiler->retiling->result, 0, &tile);
    uint32_t used = plan->shuffles.used_pieces;
    uint32_t cost = plan->shuffles.shuffles.count + used;
    cost += is_list_of(&tile, shape, rank) ? 0 : retiler->shuffled_count;
    uint32_t dropped = piece.rank - rank - 1;
    if (!is_list_of(&piece, shape, rank))
        cost += used;
    else if (dropped && !box_spans(&piece, pieces->shape, dropped))
        cost += shape_count(pieces->shape, dropped);
    if (cost >= plan->cost)
        return;
    plan->cost = cost;
    plan->item_rank = rank;
    memcpy(plan->item, item, rank * sizeof *item);
}

// Shuffles take single elements, the rows of a tile, or the rows of a piece.
static void choose_items(const Retiler *retiler, const TileGrid *pieces, RetilePlan *plan) {
    Box shapes[2];
    tiling_box(retiler->retiling->result, 0, &shapes[0]);
    tiling_box(pieces, 0, &shapes[1]);
    plan->cost = UINT32_MAX;
    try_items(retiler, pieces, &shapes[0], 0, plan);
    for (uint32_t i = 0; i < LENGTH_OF(shapes); i++)
        try_items(retiler, pieces, &shapes[i], box_core_rank(&shapes[i]) - 1, plan);
}

// Plans the shuffles for the pieces that the sources now have. The cost is that for `favoured`.
static void plan_with_pieces(const Retiler *retiler, const TileGrid *favoured, RetilePlan *plan) {
    const Retiling *retiling = retiler->retiling;
    Arena *arena = retiler->arena;
    Lane *places = ARENA_NEW(arena, Lane, retiler->source_starts[retiling->source_count]);
    ARRAY(uint32_t) sizes = {0};
    for (uint32_t which = 0; which < retiling->source_count; which++) {
        const TileGrid *pieces = &retiling->sources[which].pieces;
        uint32_t *positions = ARENA_NEW(arena, uint32_t, shape_count(pieces->tile, pieces->rank));
        for (uint32_t piece = 0, count = (uint32_t)tiling_count(pieces); piece < count; piece++) {
            uint32_t size = list_tile(pieces, piece, positions);
            for (uint32_t lane = 0; lane < size; lane++)
                places[retiler->source_starts[which] + positions[lane]] = (Lane){sizes.count, lane};
            ARRAY_PUSH(arena, sizes, size);
        }
    }
    uint32_t slot_count = retiler->starts[retiler->tile_count];
    Lane *wanted = ARENA_NEW(arena, Lane, slot_count);
    for (uint32_t slot = 0; slot < slot_count; slot++)
        wanted[slot] = places[retiler->origins[slot]];
    ShuffleProblem problem = {sizes.items,     sizes.count,         wanted,
                              retiler->starts, retiler->tile_count, retiler->width};
    plan->grain = find_grain(&problem);
    plan->shuffles = plan_shuffles(arena, &problem);
    plan->piece_count = sizes.count;
    choose_items(retiler, favoured, plan);
}

typedef struct {
    const Retiler *retiler;
    TileGrid *pieces;
    int64_t best[MAX_RANK];
    uint32_t best_cost;
    uint32_t trials_left;
} PieceSearch;

static void try_pieces(PieceSearch *search) {
    const Retiler *retiler = search->retiler;
    // The pieces must hold all that is shuffled, so small ones can be ruled out by their number.
    uint32_t size = shape_count(search->pieces->tile, search->pieces->rank);
    uint32_t least = retiler->starts[retiler->tile_count] / size + retiler->shuffled_count;
    if (least >= search->best_cost)
        return;
    search->trials_left--;
    ArenaMark mark = arena_mark(retiler->arena);
    RetilePlan plan;
    plan_with_pieces(retiler, search->pieces, &plan);
    arena_release(retiler->arena, mark);
    if (plan.cost >= search->best_cost)
        return;
    search->best_cost = plan.cost;
    memcpy(search->best, search->pieces->tile, search->pieces->rank * sizeof *search->best);
}

// Tries sizes for the first `dims` dims of a piece, whose product is at most `room`. The longest
// runs come first. Only the largest size and those that divide the dim are worth a trial.
static void search_pieces(PieceSearch *search, uint32_t dims, int64_t room) {
    if (!dims) {
        // A piece that leaves half of a tile empty rarely wins.
        if (room < 3 || search->best_cost == UINT32_MAX)
            try_pieces(search);
        return;
    }
    int64_t whole = search->pieces->shape[dims - 1];
    int64_t most = whole < room ? whole : room;
    for (int64_t size = most; size > 0 && search->trials_left; size--) {
        if (size < most && whole % size)
            continue;
        search->pieces->tile[dims - 1] = size;
        search_pieces(search, dims - 1, room / size);
    }
}

static void choose_pieces(const Retiler *retiler, TileGrid *pieces) {
    uint32_t affordable = MAX_TRIED_ELEMENTS / shape_count(pieces->shape, pieces->rank) + 1;
    PieceSearch search = {.retiler = retiler,
                          .pieces = pieces,
                          .best_cost = UINT32_MAX,
                          .trials_left = affordable < MAX_TRIALS ? affordable : MAX_TRIALS};
    search_pieces(&search, pieces->rank, retiler->width);
    memcpy(pieces->tile, search.best, pieces->rank * sizeof *search.best);
}

RetilePlan plan_retiling(Arena *arena, Retiling *retiling) {
    const TileGrid *result = retiling->result;
    Retiler retiler = {.arena = arena,
                       .retiling = retiling,
                       .tile_count = (uint32_t)tiling_count(result),
                       .width = shape_count(result->tile, result->rank)};
    for (uint32_t which = 0; which < retiling->source_count; which++) {
        const TileGrid *pieces = &retiling->sources[which].pieces;
        retiler.source_starts[which + 1] =
            retiler.source_starts[which] + shape_count(pieces->shape, pieces->rank);
    }
    RetilePlan plan = {.slices = sort_tiles(&retiler)};
    if (!retiler.shuffled_count)
        return plan;
    for (uint32_t which = 0; which < retiling->source_count; which++)
        if (!retiling->sources[which].is_split)
            choose_pieces(&retiler, &retiling->sources[which].pieces);
    plan_with_pieces(&retiler, &retiling->sources[0].pieces, &plan);
    return plan;
}
