// A whole text: its encoding, its ops, its aliases and its metadata.
#include "ir/location.h"
#include "text/reader.h"

static bool starts_with(Str text, Str prefix) {
    return text.length >= prefix.length && memcmp(text.bytes, prefix.bytes, prefix.length) == 0;
}

static void check_encoding(Context *ctx, Str text) {
    if (starts_with(text, STR("ML\xEFR")))
        fail_at(ctx, text.bytes,
                "this is MLIR bytecode, not text; convert it with 'mlir-opt IN -o OUT.mlir', or "
                "run pleat as a plugin: " PLUGIN_COMMAND);
    bool is_half_zeros = text.length >= 2 && !text.bytes[0] != !text.bytes[1];
    bool has_mark = starts_with(text, STR("\xFF\xFE")) || starts_with(text, STR("\xFE\xFF"));
    if (has_mark || is_half_zeros)
        fail_at(ctx, text.bytes,
                "this text is in UTF-16, not UTF-8; convert it with 'iconv -f UTF-16%s -t UTF-8'",
                has_mark        ? ""
                : text.bytes[0] ? "LE"
                                : "BE");
}

// A blob starts with its alignment, in four bytes.
static void parse_blob(Reader *reader, const Attr *name) {
    Context *ctx = reader->parser.ctx;
    Resource *resource = resource_named(reader, name);
    Str digits = parse_hex_digits(&reader->parser);
    size_t header = 2 * sizeof resource->alignment;
    if (digits.length >= header)
        blob_read(checked_blob(ctx, (Str){digits.bytes, header}), 0, header / 2,
                  &resource->alignment);
    if (digits.length < header || (resource->alignment & (resource->alignment - 1)))
        fail_at(ctx, digits.bytes, "a blob starts with its alignment: a power of two, in 4 bytes");
    resource->blob = checked_blob(ctx, (Str){digits.bytes + header, digits.length - header});
}

static void parse_resource_group(Reader *reader, const Attr *section) {
    Parser *parser = &reader->parser;
    Str name = parse_keyword(parser);
    const Attr *group = attr_string(parser->ctx, name);
    bool is_builtin = str_is(attr_text(section), "dialect") && dialect_named(parser->ctx, name);
    if (is_builtin && !str_is(name, "builtin"))
        fail_at(parser->ctx, name.bytes, "the %s dialect has no resources", group->text);
    expect(parser, ":");
    FOR_LIST (parser, "{", "}") {
        const Attr *key = parse_key(parser, "the name of a resource");
        expect(parser, ":");
        if (is_builtin) {
            parse_blob(reader, key);
            continue;
        }
        if (parser->next != '"' && !next_is(parser, "true") && !next_is(parser, "false"))
            fail_expected(parser, "a string, 'true' or 'false'");
        const Attr *entry[] = {section, group, key, parse_attr(parser)};
        ARRAY_PUSH(&reader->arena, reader->metadata,
                   attr_array(parser->ctx, entry, LENGTH_OF(entry)));
    }
}

static void parse_metadata(Reader *reader) {
    Parser *parser = &reader->parser;
    FOR_LIST (parser, "{-#", "#-}") {
        bool is_external = accept(parser, "external_resources");
        if (!is_external && !accept(parser, "dialect_resources"))
            fail_expected(parser, "'dialect_resources' or 'external_resources'");
        const Attr *section =
            attr_string(parser->ctx, is_external ? STR("external") : STR("dialect"));
        expect(parser, ":");
        FOR_LIST (parser, "{", "}")
            parse_resource_group(reader, section);
    }
}

// The only op of `block` if that is a module; else a new module around the block.
static Op *module_of(Reader *reader, Block *block) {
    Context *ctx = reader->parser.ctx;
    const OpInfo *info = op_info_named(ctx, STR("builtin.module"));
    Op *only = block->first == block->last ? block->first : NULL;
    if (only && only->info == info) {
        op_detach(only);
        return only;
    }
    const Source *source = source_of(ctx, reader->text.bytes);
    Loc loc = {reader->text.bytes, NULL};
    if (source)
        loc.attr = attr_file_location(ctx, attr_string(ctx, str_of(source->name)), (FileRange){0});
    Op *module = op_new(ctx, info, loc, (OpCounts){.regions = 1});
    region_append(op_region(module, 0), block);
    return module;
}

typedef struct {
    Reader reader;
    Module module;
    const Type *type;
    const Attr *attr;
} Reading;

static void read_top_level(void *data) {
    Reading *reading = data;
    Reader *reader = &reading->reader;
    Parser *parser = &reader->parser;
    Context *ctx = parser->ctx;
    check_encoding(ctx, reader->text);
    Block *block = block_new(ctx, 0, (Loc){0});
    while (parser->next) {
        ArenaMark mark = arena_mark(&ctx->scratch);
        if (parser->next == '#' || parser->next == '!')
            parse_alias_definition(parser);
        else if (next_is(parser, "{-#"))
            parse_metadata(reader);
        else
            parse_op(reader, block);
        arena_release(&ctx->scratch, mark);
    }
    check_forward_uses(reader);
    reading->module.op = module_of(reader, block);
    if (reader->defers_locations)
        resolve_locations(ctx, reading->module.op);
    if (reader->metadata.count)
        reading->module.resources = attr_array(ctx, reader->metadata.items, reader->metadata.count);
}

static void read_one_type(void *data) {
    Reading *reading = data;
    reading->type = parse_type(&reading->reader.parser);
    if (reading->reader.parser.next)
        fail_expected(&reading->reader.parser, "the end of the type");
}

static void read_one_attr(void *data) {
    Reading *reading = data;
    reading->attr = parse_attr(&reading->reader.parser);
    if (reading->reader.parser.next)
        fail_expected(&reading->reader.parser, "the end of the attribute");
}

static Reading read_with(Context *ctx, Str text, void (*body)(void *)) {
    text = without_byte_order_mark(text.bytes ? text : STR(""));
    Reading reading = {.reader = {.parser = {.ctx = ctx, .end = text.bytes + text.length},
                                  .arena.failure = &ctx->failure,
                                  .text = text,
                                  .default_dialect = "builtin"}};
    parser_seek(&reading.reader.parser, text.bytes);
    ArenaMark mark = arena_mark(&ctx->scratch);
    bool succeeded = failure_catch(&ctx->failure, body, &reading);
    arena_release(&ctx->scratch, mark);
    arena_free(&reading.reader.arena);
    if (!succeeded)
        failure_propagate(&ctx->failure);
    return reading;
}

Module read_module(Context *ctx, Str text) {
    return read_with(ctx, text, read_top_level).module;
}

const Type *read_type(Context *ctx, Str text) {
    return read_with(ctx, text, read_one_type).type;
}

const Attr *read_attr(Context *ctx, Str text) {
    return read_with(ctx, text, read_one_attr).attr;
}
