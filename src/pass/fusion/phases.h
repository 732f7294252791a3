// The phases of planning a block, in the order in which they run. See docs/architecture.md.
#ifndef PLEAT_PASS_FUSION_PHASES_H
#define PLEAT_PASS_FUSION_PHASES_H

#include "pass/fusion/graph.h"

// Pictures the ops from `first` up to `end`, or with NULL to the end of their block. The size
// analysis has visited them.
Graph *lift_segment(Planner *planner, Op *first, Op *end);

// Moves transposes, broadcasts, copies and uniform tensors into the maps and bodies of their users.
void absorb_views(Graph *graph);

// Joins kernels wherever that repeats no work.
void merge_kernels(Graph *graph);

// Cancels packs and unpacks across kernels, and moves unpacks into the maps of their users. Returns
// whether kernels may have become neighbours.
bool fuse_packings(Graph *graph);

// Decides which cuts each node has, and splits its loops there.
void place_cuts(Graph *graph);

// Decides where tensors have unit dims, which gives accesses their shapes.
void place_units(Graph *graph);

// Writes the planned ops into the block and, unless they are no better, makes it use them. What is
// left unused is dead code for the caller to remove. Returns whether the block uses them.
bool emit_plan(Graph *graph);

#endif
