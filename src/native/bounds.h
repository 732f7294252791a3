// Deciding, without running a kernel, those of its checks that no data goes into: that a loop stays
// within a memref, say, or (i + 3) mod 28 within a tensor.
#ifndef PLEAT_NATIVE_BOUNDS_H
#define PLEAT_NATIVE_BOUNDS_H

#include "kernel/kernel.h"

typedef struct {
    bool is_sure;       // Otherwise finding out would take too long, or take data.
    const Node *failed; // NULL if all hold.
    int64_t culprit;    // The value that it refused.
} Forecast;

// `*work` counts the nodes that were evaluated for all kernels of a call, and has a limit.
Forecast forecast_checks(const Kernel *kernel, int64_t *work, Arena *scratch);

#endif
