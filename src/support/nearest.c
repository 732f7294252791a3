#include "support/nearest.h"

enum { LONGEST_COMPARED = 64 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Levenshtein's distance. row[j] is the distance from the bytes of `a` so far to j bytes of `b`.
static size_t edit_distance(Str a, Str b) {
    size_t width = least(b.length, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; i < least(a.length, LONGEST_COMPARED); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t replaced = diagonal + (a.bytes[i] != b.bytes[j - 1]);
            diagonal = row[j];
            row[j] = least(replaced, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

void nearest_offer(Nearest *nearest, const char *name) {
    size_t edits = edit_distance(nearest->word, str_of(name));
    if (!nearest->name || edits < nearest->edits) {
        nearest->name = name;
        nearest->edits = edits;
    }
}
