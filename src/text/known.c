// Looking things up by their text. A program spells the same few types and attributes over and
// over, so each spelling is parsed once.
#include "text/reader.h"

// Text is scanned once more for each level at which it is looked up, which these bound.
enum { LONGEST_REMEMBERED = 1024, MOST_LEVELS_REMEMBERED = 4 };

bool is_new_in_list(Reader *reader, const Attr *attr) {
    uint32_t *last_list = TABLE_AT(&reader->arena, reader->last_lists, attr->id);
    bool is_new = *last_list != reader->list_count;
    *last_list = reader->list_count;
    return is_new;
}

void fail_too_deep(Reader *reader, const char *at) {
    fail_at(reader->parser.ctx, at, "this is nested more than %d levels deep, which is the limit",
            MAX_NESTING);
}

Extent start_measuring(Reader *reader) {
    Extent started = {reader->deepest, reader->expansion};
    reader->deepest = reader->depth;
    return started;
}

Extent finish_measuring(Reader *reader, Extent started) {
    Extent extent = {reader->deepest - reader->depth, reader->expansion - started.expansion};
    if (reader->deepest < started.depth)
        reader->deepest = started.depth;
    return extent;
}

void count_reuse(Reader *reader, Extent extent, const char *at) {
    if (reader->deepest < reader->depth + extent.depth) {
        reader->deepest = reader->depth + extent.depth;
        if (reader->deepest > MAX_NESTING)
            fail_too_deep(reader, at);
    }
    reader->expansion += extent.expansion;
    size_t limit = MAX_EXPANSION + MAX_EXPANSION_PER_BYTE * reader->text.length;
    if (reader->expansion > limit)
        fail_at(reader->parser.ctx, at,
                "the aliases used up to here stand for more than %zu MiB of text, which is the "
                "limit for an input of this size",
                limit >> 20);
}

// The text up to the `close` that matches the first opening bracket of its kind, or an empty one.
// A string can mislead this, which costs only the shortcut.
static Str bracketed(Str text, char close) {
    char open = close == ')' ? '(' : (char)(close - ('>' - '<'));
    int depth = 0;
    for (size_t i = 1; i <= text.length; i++) {
        char byte = text.bytes[i - 1];
        depth += byte == open;
        if (byte == close && !(i > 1 && text.bytes[i - 2] == '-') && --depth <= 0)
            return (Str){text.bytes, i};
    }
    return (Str){text.bytes, 0};
}

const void *parse_remembered(Parser *parser, HashSet *known, char close,
                             const void *(*parse)(Parser *)) {
    Reader *reader = reader_of(parser);
    if (reader->remembered_levels == MOST_LEVELS_REMEMBERED)
        return parse(parser);
    Str ahead = str_between(parser->at, parser->end);
    if (ahead.length > LONGEST_REMEMBERED)
        ahead.length = LONGEST_REMEMBERED;
    // Most often nothing nests, and the first closing bracket is the one.
    const char *first_close = memchr(ahead.bytes, close, ahead.length);
    if (!first_close)
        return parse(parser);
    Str text = str_between(ahead.bytes, first_close + 1);
    KnownText *found = find_record(known, text);
    if (!found) {
        text = bracketed(ahead, close);
        found = find_record(known, text);
    }
    if (found) {
        count_reuse(reader, found->extent, parser->at);
        parser_seek(parser, text.bytes + text.length);
        return found->attr;
    }
    Extent started = start_measuring(reader);
    reader->remembered_levels++;
    const void *result = parse(parser);
    reader->remembered_levels--;
    Extent extent = finish_measuring(reader, started);
    if (parser->token_end == text.bytes + text.length) {
        found = record_named(&reader->arena, known, text, sizeof *found);
        found->attr = result;
        found->extent = extent;
    }
    return result;
}
