// Deciding a kernel's checks of indices without running it.
#ifndef PLEAT_NATIVE_BOUNDS_H
#define PLEAT_NATIVE_BOUNDS_H

#include "native/kernel.h"

// Whether each index that no data goes into, such as (i + 3) mod 28, is sure to be in bounds.
bool computed_indices_fit(const Kernel *kernel, Arena *scratch);

#endif
