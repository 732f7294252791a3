// Checking the sizes of a function before its optimised copy runs in its place.
//
// -O may assume that a program is well defined, so it can turn one whose sizes contradict each
// other into one that quietly gives some result. A rehearsal traces the original for the call's
// sizes, and computes no array. It has one of three outcomes:
//
// - An op traps, with the reference engine's error.
// - All sizes agree, and the optimised copy runs.
// - Only running can tell: a size depends on data, or a kernel's checks cannot be forecast.
//   Then the original runs.
#ifndef PLEAT_NATIVE_REHEARSAL_H
#define PLEAT_NATIVE_REHEARSAL_H

#include "eval/engine.h"

// An engine, in `arena`, that takes calls of the original of `optimised` and passes them to `next`.
// With `trusts_arguments`, sizes may follow from the values of scalars and short lists among them.
Engine *rehearsing_engine(Context *ctx, Arena *arena, Engine *next, Op *optimised,
                          bool trusts_arguments);

#endif
