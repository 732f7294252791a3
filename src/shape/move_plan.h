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
} MoveGoal;

// Returns false if no plan meets the goal. No plan casts a broadcast to a shape that its source
// could be broadcast to, since MLIR 22 folds those two to one broadcast, whatever the values are.
bool plan_moves(const Moves *moves, const MoveGoal *goal, MovePlan *plan);

#endif
