#include "ir/location.h"

const Attr *attr_location(Context *ctx, LocationKind kind, const Attr *const *items,
                          uint32_t count) {
    Attr attr = {.items = items, .count = count, .kind = ATTR_LOCATION, .variant = kind};
    return attr_intern(ctx, &attr, sizeof(const Attr *));
}

// The start is in the attribute itself. An end, which is rare, is a dense array as a second item.
const Attr *attr_file_location(Context *ctx, const Attr *file, FileRange range) {
    const Attr *items[] = {file, NULL};
    Attr attr = {.items = items, .count = 1, .kind = ATTR_LOCATION, .variant = LOCATION_FILE};
    attr.bits = (uint64_t)range.line << 32 | range.column;
    if (range.end_line != range.line || range.end_column != range.column)
        items[attr.count++] = attr_i64s(ctx, (int64_t[]){range.end_line, range.end_column}, 2);
    return attr_intern(ctx, &attr, sizeof(const Attr *));
}

FileRange location_range(const Attr *location) {
    uint32_t line = (uint32_t)(location->bits >> 32);
    uint32_t column = (uint32_t)location->bits;
    if (location->count == 1)
        return (FileRange){line, column, line, column};
    const int64_t *end = location->items[1]->integers;
    return (FileRange){line, column, (uint32_t)end[0], (uint32_t)end[1]};
}

const Attr *location_file(const Attr *location) {
    while (location->variant != LOCATION_FILE) {
        uint32_t first = location->variant == LOCATION_CALLSITE ? 0 : 1;
        if (first >= location->count)
            return NULL;
        location = location->items[first];
    }
    return location;
}

Source *source_of(const Context *ctx, const char *at) {
    for (uint32_t i = 0; at && i < ctx->sources.count; i++) {
        Source *source = &ctx->sources.items[i];
        if ((uintptr_t)at - (uintptr_t)source->text.bytes <= source->text.length)
            return source;
    }
    return NULL;
}

const void *origin_of(const Context *ctx, const char *at) {
    return source_of(ctx, at) ? NULL : at;
}

Position source_position(const Context *ctx, const char *at) {
    Position position = {.source = source_of(ctx, at)};
    if (!position.source)
        return position;
    position.line = (uint32_t)position.source->lines_before + 1;
    Str text = without_byte_order_mark(position.source->text);
    const char *end = text.bytes + text.length;
    const char *start = text.bytes;
    const char *newline;
    while ((newline = memchr(start, '\n', (size_t)(end - start))) && newline < at) {
        start = newline + 1;
        position.line++;
    }
    position.column = at > start ? (uint32_t)(at - start) + 1 : 1;
    position.line_text = (Str){start, (size_t)((newline ? newline : end) - start)};
    if (position.line_text.length && start[position.line_text.length - 1] == '\r')
        position.line_text.length--;
    return position;
}

static void index_lines(Context *ctx, Arena *arena, LineIndex *lines, const Source *source) {
    *lines = (LineIndex){.source = source, .file = attr_string(ctx, str_of(source->name))};
    Str text = without_byte_order_mark(source->text);
    const char *end = text.bytes + text.length;
    ARRAY_PUSH(arena, lines->starts, text.bytes);
    for (const char *at = text.bytes; (at = memchr(at, '\n', (size_t)(end - at)));)
        ARRAY_PUSH(arena, lines->starts, ++at);
}

const Attr *loc_attr(Context *ctx, Arena *arena, LineIndex *lines, Loc loc) {
    if (loc.attr)
        return loc.attr;
    const Source *source = source_of(ctx, loc.at);
    if (!source)
        return attr_intern(ctx, &(Attr){.kind = ATTR_LOCATION, .origin = loc.at}, 0);
    if (lines->source != source)
        index_lines(ctx, arena, lines, source);
    uint32_t index = 0;
    for (uint32_t count = lines->starts.count; count > 1; count -= count / 2)
        if (lines->starts.items[index + count / 2] <= loc.at)
            index += count / 2;
    uint32_t line = (uint32_t)source->lines_before + index + 1;
    uint32_t column = (uint32_t)(loc.at - lines->starts.items[index]) + 1;
    return attr_file_location(ctx, lines->file, (FileRange){line, column, line, column});
}

Str without_byte_order_mark(Str text) {
    Str mark = STR("\xEF\xBB\xBF");
    if (text.length >= mark.length && memcmp(text.bytes, mark.bytes, mark.length) == 0)
        return (Str){text.bytes + mark.length, text.length - mark.length};
    return text;
}
