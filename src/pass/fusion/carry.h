// Moving reshapes across the edges of loops and branches, where the planner cannot see past.
//
// A loop may carry its value in any shape, if reshapes around the loop and its body make up for it:
//
//     for (x = a) { yield f(x) }   is   back(for (y = over(a)) { yield over(f(back(y))) })
//
// and likewise a branch. Two of the four then cancel against reshapes that were there. A
// tensor that a loop touches only through slices changes shape as tiles.h says. Both functions take
// a simplified function, freshly numbered, and return whether they changed it.
#ifndef PLEAT_PASS_FUSION_CARRY_H
#define PLEAT_PASS_FUSION_CARRY_H

#include "pass/fusion/graph.h"

// Moves the reshapes around a loop or after a branch inside, where they may dissolve.
bool push_reshapes_in(Context *ctx, Op *function, Aim aim);

// Moves out those that stand at the edges of a body, and those of values from outside it.
bool pull_reshapes_out(Context *ctx, Op *function, Aim aim);

#endif
