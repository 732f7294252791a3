// Running the planner on a function.
#ifndef PLEAT_PASS_FUSION_PLAN_H
#define PLEAT_PASS_FUSION_PLAN_H

#include "pass/fusion/graph.h"

// That of -O, or of --fewest-reshapes.
Strategy full_strategy(Aim aim);

// A planner for one function, which is freshly numbered.
Planner planner_new(Context *ctx, Op *function, Strategy strategy);

#endif
