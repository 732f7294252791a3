// Kernels as C.
#ifndef PLEAT_NATIVE_EMIT_EMIT_H
#define PLEAT_NATIVE_EMIT_EMIT_H

#include "native/emit/code.h"
#include "native/tile/tile.h"

// Adds the text of some kernels, after the parts of the runtime that they need.
void unit_to_c(Code *code, const Target *target, Str kernels);

// Adds a function definition from its parameter list on, as a KernelFunction.
//
// places[n] is the address of the n-th load or store, at its offset, and checks are numbered from 1
// in their order. The text is made of numbers and fixed words alone, and is the same for kernels
// that differ only in where their memory lies. `scratch` is not the code's arena.
void kernel_to_c(Code *code, const Kernel *kernel, const Tiling *tiling, const Target *target,
                 Arena *scratch);

#endif
