// Locations: ATTR_LOCATION, and the lines and columns of source text.
#ifndef PLEAT_IR_LOCATION_H
#define PLEAT_IR_LOCATION_H

#include "ir/attr.h"

// The `variant` of an ATTR_LOCATION, and what its `items` are.
typedef enum {
    LOCATION_UNKNOWN,  // It may have an `origin`.
    LOCATION_FILE,     // The file's name; see location_range().
    LOCATION_NAME,     // The name, and the location that it names unless that is unknown.
    LOCATION_CALLSITE, // The callee, and the caller.
    LOCATION_FUSED,    // The metadata or NULL, and then the locations.
    LOCATION_DEFERRED, // Only while reading: an alias that is defined further on.
} LocationKind;

const Attr *attr_location(Context *ctx, LocationKind kind, const Attr *const *items,
                          uint32_t count);

typedef struct {
    uint32_t line, column, end_line, end_column;
} FileRange;

const Attr *attr_file_location(Context *ctx, const Attr *file, FileRange range);
FileRange location_range(const Attr *location);

// The LOCATION_FILE that `location` is, or else that its first part leads to; NULL if there is
// none.
const Attr *location_file(const Attr *location);

typedef struct {
    const Source *source;  // NULL if the byte is in none.
    uint32_t line, column; // From 1; the column counts bytes.
    Str line_text;         // Without its line ending.
} Position;

// Where `at` lies in ctx->sources, or just past the end of one. Allocates nothing, and takes time
// in proportion to the text before it.
Position source_position(const Context *ctx, const char *at);

// Its source alone, at once.
Source *source_of(const Context *ctx, const char *at);

// `at` if it lies in no source, and so is what a builder gave. Else NULL.
const void *origin_of(const Context *ctx, const char *at);

// Where the lines of the source that was last asked about start. It starts zeroed.
typedef struct {
    const Source *source;
    const Attr *file;
    ARRAY(const char *) starts;
} LineIndex;

// The attribute that `loc` has, or stands for. `lines` grows in `arena`.
const Attr *loc_attr(Context *ctx, Arena *arena, LineIndex *lines, Loc loc);

Str without_byte_order_mark(Str text);

#endif
