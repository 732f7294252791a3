// Kernels as C.
#ifndef PLEAT_NATIVE_EMIT_EMIT_H
#define PLEAT_NATIVE_EMIT_EMIT_H

#include "native/emit/code.h"
#include "native/tile/tile.h"
#include "shape/reshape_plan.h"

// Adds the text of some kernels, after the parts of the runtime that they need.
void unit_to_c(Code *code, const Target *target, Str kernels);

// Adds a function definition from its parameter list on, as a KernelFunction.
//
// places[n] is the address of the n-th load or store, at its offset. The places after those hold
// the numbers that this returns, which are in the code's arena. The text is made of numbers and
// fixed words alone, and is the same for kernels that differ only in their places. `scratch` is not
// the code's arena.
SizeShape kernel_to_c(Code *code, const Kernel *kernel, const Tiling *tiling, const Target *target,
                      Arena *scratch);

#endif
