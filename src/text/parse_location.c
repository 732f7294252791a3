// Locations.
#include "ir/describe.h"
#include "ir/location.h"
#include "text/reader.h"

static uint32_t parse_coordinate(Parser *parser) {
    const char *at = parser->at;
    int64_t value = parse_integer(parser);
    if (value < 0 || value > UINT32_MAX)
        fail_at(parser->ctx, at, "a line or column lies between 0 and %u", UINT32_MAX);
    return (uint32_t)value;
}

// line, line:column, line:column to :column, or line:column to line:column
static const Attr *parse_file_range(Parser *parser, const Attr *file) {
    FileRange range = {.line = parse_coordinate(parser)};
    range.column = accept(parser, ":") ? parse_coordinate(parser) : 0;
    range.end_line = range.line;
    range.end_column = range.column;
    if (accept(parser, "to")) {
        if (parser->next != ':')
            range.end_line = parse_coordinate(parser);
        expect(parser, ":");
        range.end_column = parse_coordinate(parser);
    }
    return attr_file_location(parser->ctx, file, range);
}

static const Attr *parse_named(Parser *parser) {
    const Attr *items[] = {parse_string(parser), NULL};
    if (accept(parser, ":"))
        return parse_file_range(parser, items[0]);
    if (accept(parser, "(")) {
        items[1] = parse_location(parser);
        expect(parser, ")");
    }
    bool has_child = items[1] && items[1]->variant != LOCATION_UNKNOWN;
    return attr_location(parser->ctx, LOCATION_NAME, items, has_child ? 2 : 1);
}

static const Attr *parse_callsite(Parser *parser) {
    const Attr *items[2];
    expect(parser, "(");
    items[0] = parse_location(parser);
    expect(parser, "at");
    items[1] = parse_location(parser);
    expect(parser, ")");
    return attr_location(parser->ctx, LOCATION_CALLSITE, items, 2);
}

static void fuse(Reader *reader, AttrList *items, const Attr *location) {
    if (location->variant != LOCATION_UNKNOWN && is_new_in_list(reader, location))
        LIST_PUSH(&reader->parser, *items, location);
}

// As in MLIR, unknown and repeated parts go, and parts with the same metadata are flattened.
static const Attr *parse_fused(Parser *parser) {
    Reader *reader = reader_of(parser);
    const Attr *metadata = NULL;
    if (accept(parser, "<")) {
        metadata = parse_attr(parser);
        expect(parser, ">");
    }
    AttrList parts = {0};
    FOR_LIST (parser, "[", "]") {
        const Attr *part = parse_location(parser);
        LIST_PUSH(parser, parts, part);
    }
    AttrList items = {0};
    LIST_PUSH(parser, items, metadata);
    start_list(reader);
    FOR_EACH (part, parts) {
        bool is_flattened = (*part)->variant == LOCATION_FUSED && (*part)->items[0] == metadata;
        for (uint32_t i = 1; is_flattened && i < (*part)->count; i++)
            fuse(reader, &items, (*part)->items[i]);
        if (!is_flattened)
            fuse(reader, &items, *part);
    }
    if (items.count == 1)
        LIST_PUSH(parser, items, attr_location(parser->ctx, LOCATION_UNKNOWN, NULL, 0));
    if (items.count == 2 && !metadata)
        return items.items[1];
    return attr_location(parser->ctx, LOCATION_FUSED, items.items, items.count);
}

static const Attr *checked_location(Context *ctx, const char *at, const Attr *attr) {
    if (attr->kind != ATTR_LOCATION)
        fail_at(ctx, at, "expected a location, found %s", attr_to_text(ctx, attr));
    return attr;
}

const Attr *parse_location(Parser *parser) {
    const char *at = parser->at;
    if (parser->next == '#')
        return checked_location(parser->ctx, at, parse_attr(parser));
    const Attr *location;
    enter_nesting(reader_of(parser));
    if (parser->next == '"')
        location = parse_named(parser);
    else if (accept(parser, "callsite"))
        location = parse_callsite(parser);
    else if (accept(parser, "fused"))
        location = parse_fused(parser);
    else if (accept(parser, "unknown"))
        location = attr_location(parser->ctx, LOCATION_UNKNOWN, NULL, 0);
    else
        fail_expected(parser, "a location");
    leave_nesting(reader_of(parser));
    return location;
}

// Stands for an alias until the whole text is read.
typedef struct {
    Attr attr; // Its `text` is the use.
    const KnownText *alias;
} Deferred;

static const Attr *defer_alias(Reader *reader) {
    Str name = parse_sigil_name(&reader->parser, '#', "an alias");
    const KnownText *alias = record_named(&reader->arena, &reader->aliases, name, sizeof *alias);
    if (alias->attr)
        return checked_location(reader->parser.ctx, name.bytes, alias->attr);
    Deferred *deferred = arena_alloc(&reader->arena, sizeof *deferred);
    *deferred = (Deferred){{.text = name.bytes, .variant = LOCATION_DEFERRED}, alias};
    reader->defers_locations = true;
    return &deferred->attr;
}

const Attr *parse_trailing_location(Parser *parser) {
    if (!accept(parser, "loc"))
        return NULL;
    Reader *reader = reader_of(parser);
    expect(parser, "(");
    // Locations print as aliases again, so their uses do not add up.
    size_t expansion = reader->expansion;
    const Attr *location = parser->next == '#' ? defer_alias(reader) : parse_location(parser);
    reader->expansion = expansion;
    expect(parser, ")");
    return location;
}

static void resolve(Context *ctx, Loc *loc) {
    if (!loc->attr || loc->attr->variant != LOCATION_DEFERRED)
        return;
    const KnownText *alias = ((const Deferred *)loc->attr)->alias;
    if (!alias->attr)
        fail_at(ctx, loc->attr->text, "the location alias '%.*s' is never defined",
                SHORT_ARGS(alias->text));
    loc->attr = checked_location(ctx, loc->attr->text, alias->attr);
}

void resolve_locations(Context *ctx, Op *op) {
    resolve(ctx, &op->loc);
    for (uint32_t r = 0; r < op->region_count; r++) {
        FOR_BLOCKS (block, op_region(op, r)) {
            for (uint32_t i = 0; i < block->arg_count; i++)
                resolve(ctx, &block->arg_locs[i]);
            FOR_OPS (inner, block)
                resolve_locations(ctx, inner);
        }
    }
}
