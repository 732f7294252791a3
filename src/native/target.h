// The kinds of processor that kernels are tuned for.
#ifndef PLEAT_NATIVE_TARGET_H
#define PLEAT_NATIVE_TARGET_H

#include "ir/context.h"
#include "native/costs.h"

typedef struct {
    const char *name;
    uint32_t vector_bytes;
    uint32_t vector_registers;
    uint32_t cache_bytes; // Of the second cache, as far as a kernel can count on it.
    const char *flag;     // That lets the C compiler use the instructions, or NULL.
    const Costs *costs;
} Target;

// The target with this name, or for NULL the best that this processor has. Raises a failure if the
// name is unknown.
const Target *target_find(Context *ctx, const char *name);

// A further flag for the instructions on bytes, if this processor has them; else NULL.
const char *target_extension(const Target *target);

bool target_runs_here(const Target *target);

#endif
