// Guards: the ops that may stop the program, such as a cf.assert, a call, or a loop that holds one.
//
// The planner uses all that it knows of sizes in all the ops that it plans together. If it knows
// that n = m, a kernel over m elements may come to write a tensor of n. So it must not know that
// from behind a guard: a run in which they differ has to stop at the guard, and not out of bounds
// before.
#ifndef PLEAT_PASS_FUSION_GUARDS_H
#define PLEAT_PASS_FUSION_GUARDS_H

#include "analysis/sizes/sizes.h"

typedef ARRAY(Op *) SegmentStarts;

// Divides a block, just entered in the size analysis, into segments that can each be planned as a
// whole. Returns the first op of each segment but the first, in order, in the scratch arena.
//
// A segment ends at a guard only if that, or what follows it, equates sizes from before. To make
// that rare, each cf.assert first moves up as far as it can, with what it tests.
SegmentStarts divide_at_guards(Context *ctx, Sizes *sizes, Block *block);

#endif
