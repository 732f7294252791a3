// What an op was when a builder made it, which lies in the op's prefix.
#ifndef PLEAT_API_ORIGINAL_H
#define PLEAT_API_ORIGINAL_H

#include "ir/op.h"

// The pointers that the prefix of such an op takes.
uint32_t original_length(const OpInfo *info, uint32_t result_count);

void record_original(Op *op, void *handle);

#endif
