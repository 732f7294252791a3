// What the files that lift the ops on vectors share. A vector is a view, as a tensor is.
#ifndef PLEAT_KERNEL_LIFT_VECTOR_H
#define PLEAT_KERNEL_LIFT_VECTOR_H

#include "kernel/lift/body.h"

// Binds the op's first result, which may be a scalar if the view has rank 0.
void set_vector_result(Lifter *l, const Op *op, const Strided *view);

// The view with the sizes of a vector type, whose last dims are its own or stretch them.
Strided broadcast_to_type(Lifter *l, const Strided *view, const Type *type);

// Returns false if the op stands in no vector.mask.
bool find_outer_mask(Lifter *l, const Op *op, Strided *mask);

#endif
