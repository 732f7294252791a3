// Compiling the kernels of a catalogue.
#ifndef PLEAT_NATIVE_JIT_LOAD_H
#define PLEAT_NATIVE_JIT_LOAD_H

#include "native/emit/catalogue.h"
#include "native/jit/compiler.h"

// Gives each listing that has no function one, which lasts until the compiler is closed.
void load_kernels(Compiler *compiler, const Catalogue *catalogue);

#endif
