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

// Whether this processor adds the dot products of four bytes to the target, and those of two bf16.
// Asking it takes microseconds in a virtual machine.
bool target_multiplies_bytes(const Target *target);
bool target_multiplies_bf16(const Target *target);

bool target_runs_here(const Target *target);

#endif
