// The same box of elements in another shape of their tensor.
//
// Two dims merge if the box takes all of the minor one, or one index of the major one. A dim splits
// into rows if the box takes whole rows, or lies within one:
//
//     [8 * i] [8] of 48   is   [2 * i, 0] [2, 4] of 12x4
//                         and  [8 * i / 24, 8 * i % 24] [1, 8] of 2x24
#ifndef PLEAT_PASS_RESLICE_H
#define PLEAT_PASS_RESLICE_H

#include "analysis/sizes/sizes.h"
#include "dialect/common/mixed.h"
#include "shape/reshape_plan.h"

// Sets `result` to the box in shape `to` that holds the elements of `slice`, a box in shape `from`,
// in the same order. Returns false if the sizes do not show that there is one. Either way it may
// build index arithmetic, which may stay unused.
bool reslice(Sizes *sizes, Builder *builder, const Slice *slice, SizeShape from, SizeShape to,
             Slice *result);

#endif
