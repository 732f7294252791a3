// The options of the vector passes, as a user writes them.
#ifndef PLEAT_PASS_VECTOR_OPTIONS_H
#define PLEAT_PASS_VECTOR_OPTIONS_H

#include "ir/context.h"
#include "shape/shape.h"

typedef struct {
    int64_t tile[MAX_RANK];
    uint32_t tile_rank; // 0 for tiles of one register.
    int64_t bits;       // Of a register.
    int64_t max_ops;    // That a pass may make in one function.
} UnrollOptions;

// Each text is NULL for the default. Raises a failure if one is malformed.
UnrollOptions parse_unroll_options(Context *ctx, const char *shape, const char *bits,
                                   const char *max_ops);

#endif
