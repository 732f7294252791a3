// The fewest casts, broadcasts and transposes that do what some others do.
#ifndef PLEAT_SHAPE_MOVE_PLAN_H
#define PLEAT_SHAPE_MOVE_PLAN_H

#include "shape/moves.h"

typedef enum { MOVE_CAST, MOVE_BROADCAST, MOVE_TRANSPOSE } MoveKind;

typedef struct {
    MoveKind kind;
    VectorShape shape;             // Of its result.
    int64_t permutation[MAX_RANK]; // Of a transpose.
} Move;

// A cast to the loops, a transpose, a broadcast and a cast carry out any map.
enum { MAX_MOVES = 4 };

typedef struct {
    uint32_t count;
    Move moves[MAX_MOVES];
} MovePlan;

typedef struct {
    const VectorShape *from, *to;
    uint32_t max_moves;
    bool scales_only_last; // No shape on the way may have a scalable dim elsewhere.
    // MLIR 22 lowers the transpose of such a vector only if the next op takes it apart. So a plan
    // ends in one only if the moves did.
    bool ends_in_transpose;
} MoveGoal;

// Whether MLIR 22 changes the values of a broadcast from `from` to `spread` that is cast to `to`.
// It makes the two one broadcast wherever the types allow, though 3x1 to 3x2 gives aabbcc, and 3x1
// to 2x3x1 gives abcabc.
bool cast_of_broadcast_is_misfolded(const VectorShape *from, const VectorShape *spread,
                                    const VectorShape *to);

// Returns false if no plan meets the goal. No plan has such a pair.
bool plan_moves(const Moves *moves, const MoveGoal *goal, MovePlan *plan);

#endif
