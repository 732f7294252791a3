// A whole text: its aliases, its ops and its metadata. Also excerpts, for diagnostics.
#include "text/writer.h"

// Small enough to stay in the cache, and large enough to make few calls to the sink.
enum { BUFFER_SIZE = 64 << 10 };

// The levels of `{-# section_resources: { group: { name: value } } #-}`.
enum { SECTION, GROUP, ENTRY };

typedef struct {
    Writer writer;
    Module module;
    const Attr *open[ENTRY]; // The section and the group that were started last.
} Writing;

static void close_level(Printer *printer) {
    print_indent(printer, -1);
    print_newline(printer);
    print_text(printer, "}");
}

// Prints all up to the value of the entry at this path.
static void start_entry(Writing *writing, const Attr *const path[ENTRY + 1]) {
    Printer *printer = &writing->writer.printer;
    int level = SECTION;
    while (level < ENTRY && writing->open[level] == path[level])
        level++;
    if (writing->open[SECTION]) {
        for (int open = ENTRY; open > level; open--)
            close_level(printer);
        print_text(printer, ",");
    } else {
        print_text(printer, "\n{-#");
        print_indent(printer, 1);
    }
    for (; level < ENTRY; level++) {
        print_newline(printer);
        print_key(printer, attr_text(path[level]));
        print_text(printer, level == SECTION ? "_resources: {" : ": {");
        print_indent(printer, 1);
        writing->open[level] = path[level];
    }
    print_newline(printer);
    print_key(printer, attr_text(path[ENTRY]));
    print_text(printer, ": ");
}

static void print_metadata(Writing *writing) {
    Printer *printer = &writing->writer.printer;
    const Attr *path[] = {attr_string(printer->ctx, STR("dialect")),
                          attr_string(printer->ctx, STR("builtin")), NULL};
    FOR_EACH (resource, writing->writer.resources) {
        path[ENTRY] = (*resource)->name;
        start_entry(writing, path);
        print_text(printer, "\"0x");
        print_hex_bytes(printer, &(*resource)->alignment, sizeof(*resource)->alignment);
        print_blob(printer, (*resource)->blob);
        print_text(printer, "\"");
    }
    const Attr *entries = writing->module.resources;
    for (uint32_t i = 0; entries && i < entries->count; i++) {
        start_entry(writing, entries->items[i]->items);
        print_attr(printer, entries->items[i]->items[ENTRY + 1]);
    }
    if (writing->open[SECTION]) {
        close_level(printer);
        close_level(printer);
        print_text(printer, "\n#-}\n");
    }
}

static void write_all(void *data) {
    Writing *writing = data;
    Writer *writer = &writing->writer;
    Printer *printer = &writer->printer;
    Context *ctx = printer->ctx;
    printer->at = writer->buffer = arena_alloc(&writer->arena, BUFFER_SIZE);
    printer->end = printer->at + BUFFER_SIZE;
    ARRAY_RESERVE(&writer->arena, writer->types, ctx->types.records.count);
    ARRAY_RESERVE(&writer->arena, writer->attrs, ctx->attrs.records.count);
    name_values(writer, writing->module.op);
    if (writer->options.local_scope) {
        print_op(writer, writing->module.op);
    } else {
        find_aliases(writer, writing->module.op);
        print_alias_definitions(writer, false);
        print_op(writer, writing->module.op);
        print_text(printer, "\n");
        print_alias_definitions(writer, true);
        print_metadata(writing);
    }
    print_text(printer, "\n");
    flush_output(writer);
}

void write_module(Context *ctx, Module module, const PrintOptions *options, Sink sink) {
    Writing writing = {.writer = {.printer.ctx = ctx,
                                  .arena.failure = &ctx->failure,
                                  .options = *options,
                                  .sink = sink,
                                  .default_dialect = "builtin"},
                       .module = module};
    bool succeeded = failure_catch(&ctx->failure, write_all, &writing);
    arena_free(&writing.writer.arena);
    if (!succeeded)
        failure_propagate(&ctx->failure);
}

typedef struct {
    Writer writer;
    Op *module;
    const char **names;
} Naming;

static void name_all(void *data) {
    Naming *naming = data;
    Writer *writer = &naming->writer;
    Context *ctx = writer->printer.ctx;
    name_values(writer, naming->module);
    naming->names = ARENA_NEW(&ctx->scratch, const char *, writer->names.count);
    for (uint32_t id = 0; id < writer->names.count; id++)
        naming->names[id] = spell_name(&ctx->scratch, &writer->names.items[id]);
}

const char **printed_value_names(Context *ctx, Op *module) {
    Naming naming = {{.printer.ctx = ctx, .arena.failure = &ctx->failure}, module, NULL};
    bool succeeded = failure_catch(&ctx->failure, name_all, &naming);
    arena_free(&naming.writer.arena);
    if (!succeeded)
        failure_propagate(&ctx->failure);
    return naming.names;
}

void sink_printf(Context *ctx, Sink sink, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&ctx->scratch, format, args);
    va_end(args);
    sink.write(sink.data, text, strlen(text));
}

static void write_one(Writer *writer, const Type *type, const Attr *attr) {
    if (type)
        print_type(&writer->printer, type);
    else
        print_attr(&writer->printer, attr);
    flush_output(writer);
}

void write_alone(Context *ctx, const Type *type, const Attr *attr, Sink sink) {
    char buffer[2 * ROOM_LIMIT];
    Writer writer = {.printer = {ctx, buffer, buffer + sizeof buffer},
                     .sink = sink,
                     .buffer = buffer,
                     .is_alone = true};
    write_one(&writer, type, attr);
}

enum { LONGEST_EXCERPT = 200, MOST_EXCERPT_ELEMENTS = 16 };

typedef struct {
    char text[LONGEST_EXCERPT + sizeof "..."];
    size_t length;
} Excerpt;

static void write_excerpt(void *data, const char *bytes, size_t size) {
    Excerpt *excerpt = data;
    size_t room = LONGEST_EXCERPT - excerpt->length;
    memcpy(excerpt->text + excerpt->length, bytes, size < room ? size : room);
    excerpt->length += size < room ? size : room;
    if (size > room)
        memcpy(excerpt->text + LONGEST_EXCERPT, "...", sizeof "...");
}

const char *excerpt_of(Context *ctx, const Type *type, const Attr *attr) {
    Excerpt *excerpt = ARENA_NEW(&ctx->scratch, Excerpt, 1);
    char buffer[2 * ROOM_LIMIT];
    Writer writer = {.printer = {ctx, buffer, buffer + sizeof buffer},
                     .options = {.elide_elements = true, .element_limit = MOST_EXCERPT_ELEMENTS},
                     .sink = {write_excerpt, excerpt},
                     .buffer = buffer,
                     .is_alone = true,
                     .is_excerpt = true};
    write_one(&writer, type, attr);
    return excerpt->text;
}
