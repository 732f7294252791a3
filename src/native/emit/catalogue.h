// The distinct kernels of some programs, by their text.
#ifndef PLEAT_NATIVE_EMIT_CATALOGUE_H
#define PLEAT_NATIVE_EMIT_CATALOGUE_H

#include "native/runtime.h"
#include "support/array.h"
#include "support/hash.h"
#include "support/str.h"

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

// The one with this text, which is added unless it is known.
Listing *catalogue_find(Catalogue *catalogue, Str text);

#endif
