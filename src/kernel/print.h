// Kernels and host code for people to read, and what must hold of every kernel.
#ifndef PLEAT_KERNEL_PRINT_H
#define PLEAT_KERNEL_PRINT_H

#include "kernel/lift.h"

// `position` is that of the first instruction that comes after the segment's own host code.
const char *segment_text(Arena *arena, const Segment *segment, uint32_t position);

const char *host_text(const HostCode *host);

// Asserts the invariants of kernel.h. It does nothing in a release build.
void kernel_verify(const Kernel *kernel);

#endif
