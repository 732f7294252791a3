// The distinct kernels among some steps, by their text.
#ifndef PLEAT_NATIVE_EMIT_CATALOGUE_H
#define PLEAT_NATIVE_EMIT_CATALOGUE_H

#include "native/plan/plan.h"
#include "native/runtime.h"
#include "support/hash.h"

typedef struct {
    Str text; // As kernel_to_c() writes it.
    uint32_t number;
    KernelFunction *function; // NULL until it is compiled.
} Listing;

// Start with {.arena = ...}.
typedef struct {
    Arena *arena;
    HashSet by_text;
    ARRAY(Listing *) listings; // By number.
} Catalogue;

// The listing of each step of the plan, in the plan's arena.
Listing **catalogue_steps(Catalogue *catalogue, const Plan *plan);

#endif
