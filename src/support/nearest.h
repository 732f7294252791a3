// Finding the known name that a misspelt one was meant to be.
#ifndef PLEAT_SUPPORT_NEAREST_H
#define PLEAT_SUPPORT_NEAREST_H

#include "support/str.h"

// A search. Start it as `{.word = word}` and offer it each known name.
typedef struct {
    Str word;
    const char *name; // The first of the offered names that take the fewest edits, or NULL.
    size_t edits;     // Insertions, deletions and replacements of a byte, from `word` to `name`.
} Nearest;

// Only the first 64 bytes of each side count, so the time is bounded.
void nearest_offer(Nearest *nearest, const char *name);

#endif
