// A memref.collapse_shape that is no view, as only a program to be legalized can hold.
//
// It still has a meaning, against which the legal program can be checked: the same elements under
// other indices. A shadow copy stands for it, and is kept equal to its source.
#ifndef PLEAT_EVAL_SHADOW_H
#define PLEAT_EVAL_SHADOW_H

#include "eval/machine.h"

// The result of the op, which has these sizes.
View shadow_new(Machine *m, const Op *op, const int64_t *sizes);

// After an op: copies each side that was written to the other.
void sync_shadows(Machine *m);

#endif
