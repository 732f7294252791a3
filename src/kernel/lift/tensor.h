// What other dialects share with the ops on tensors.
#ifndef PLEAT_KERNEL_LIFT_TENSOR_H
#define PLEAT_KERNEL_LIFT_TENSOR_H

#include "kernel/lift/lifter.h"

// Copies `part` into the box that an op which inserts a slice names in `whole`.
void write_slice(Lifter *l, const Op *op, const Strided *whole, const Strided *part);

// Each serves the op of that name, and those of other dialects that mean the same.
void lift_empty(Lifter *l, const Op *op);
void lift_reshape(Lifter *l, const Op *op);
void lift_rank(Lifter *l, const Op *op);
void lift_from_elements(Lifter *l, const Op *op);

#endif
