// The writer's state, and what its files share.
#ifndef PLEAT_TEXT_WRITER_H
#define PLEAT_TEXT_WRITER_H

#include "ir/dense.h"
#include "ir/location.h"
#include "text/printer.h"
#include "text/records.h"
#include "text/text.h"

// What is known of a type or an attribute.
typedef struct {
    Str text;            // Its alias, or how it last printed; else empty.
    uint32_t definition; // Of its alias: the position, from 1.
    uint16_t depth; // How many levels lie between it and the deepest alias in it, from 1; or 0.
    uint8_t reach;  // How far it has been visited; see aliases.c.
} Memo;

typedef struct Definition Definition;
typedef struct Hint Hint;

// %number, %hint, %hint_number or %argnumber, and maybe #member.
typedef struct {
    const Hint *hint;
    uint32_t number;
    uint32_t member; // From 1, in a group of several results; else 0.
} PrintedName;

typedef struct {
    uint32_t value, argument, conflict;
} NameCounters;

typedef struct {
    Printer printer;
    Arena arena; // For all that is below.
    PrintOptions options;
    Sink sink;
    char *buffer;
    size_t flushes;
    bool is_scanning; // Looking for aliases: nothing is written.
    bool is_alone;    // One type or attribute, outside any module: remember nothing.
    bool is_excerpt;  // For a diagnostic, too: stop once the buffer is full.
    uint32_t indent;
    uint32_t spelling_levels; // The types and attributes that are being printed for the first time.
    const char *default_dialect;

    ARRAY(Memo) types, attrs; // By id.
    ARRAY(Definition) definitions;
    bool has_aliased_types; // Among those seen so far.
    HashSet kept_names;     // The aliases that opaque text mentions, which keep their names.
    ARRAY(const Resource *) resources;
    ARRAY(bool) is_resource_used;     // By the id of its name.
    ARRAY(uint32_t) distinct_numbers; // By id, from 1.
    uint32_t distinct_count;
    LineIndex lines;

    ARRAY(PrintedName) names; // By value id.
    HashSet hints;
    ARRAY(Hint *) hints_in_use;
    ARRAY(Region *) unnamed_regions;
    NameCounters counters;
} Writer;

static inline Writer *writer_of(Printer *printer) {
    return (Writer *)printer;
}

// The buffer: output.c.

void flush_output(Writer *writer);

enum { ROOM_LIMIT = 1024 };

// Makes room for `size` bytes, which is at most ROOM_LIMIT, at printer->at.
static inline char *make_room(Printer *printer, size_t size) {
    if (size >= (size_t)(printer->end - printer->at))
        flush_output(writer_of(printer));
    return printer->at;
}

static inline bool is_truncated(const Writer *writer) {
    return writer->is_excerpt && writer->flushes;
}

void print_unsigned(Printer *printer, uint64_t value);
// `?` if it is DYNAMIC.
void print_static_integer(Printer *printer, int64_t value);
// Bare if it is a keyword, else in quotes.
void print_key(Printer *printer, Str key);
void print_hex_bytes(Printer *printer, const void *bytes, size_t size);
void print_blob(Printer *printer, const Blob *blob);

// Types and attributes. These `spell_` functions use no alias for the thing itself.

typedef enum { TYPE_SHOWN, TYPE_UNLESS_DEFAULT, TYPE_HIDDEN } TypeDisplay;

void spell_type(Printer *printer, const Type *type);
void spell_attr(Printer *printer, const Attr *attr, TypeDisplay display);
// Leaves out `: i64` and `: f64`.
void print_attr_briefly(Printer *printer, const Attr *attr);
// `name = value`, as the item at this position of a list.
void print_entry(Printer *printer, NamedAttr entry, uint32_t position);
void print_opaque(Printer *printer, char sigil, Str text, const Attr *mentions);
// An integer or a float, from dense_element_size(type) bytes. Returns false if that took hex.
bool print_scalar(Printer *printer, const Type *type, const void *bytes);
// Any attribute of elements, without its type.
void spell_constant(Printer *printer, const Attr *attr);
// 1, 2
void print_array_items(Printer *printer, const Attr *array);
void spell_integer_set(Printer *printer, const Attr *set);
// What stands in loc(...).
void spell_location(Printer *printer, const Attr *location);
// ` loc(...)`
void print_loc(Printer *printer, Loc loc, bool is_of_op);

static inline void print_trailing_location(Printer *printer, Loc loc, bool is_of_op) {
    if (writer_of(printer)->options.debug_info)
        print_loc(printer, loc, is_of_op);
}

// Aliases: aliases.c.

static inline Memo *type_memo(Writer *writer, const Type *type) {
    return TABLE_AT(&writer->arena, writer->types, type->id);
}

static inline Memo *attr_memo(Writer *writer, const Attr *attr) {
    return TABLE_AT(&writer->arena, writer->attrs, attr->id);
}

// Finds and names the aliases of all that printing `op` will print.
void find_aliases(Writer *writer, const Op *op);
// What the printing functions do instead while that runs.
void scan_type(Writer *writer, const Type *type);
void scan_attr(Writer *writer, const Attr *attr, bool is_deferrable);
void scan_region(Writer *writer, const Region *region, unsigned style);
bool is_kept_name(const Writer *writer, const Attr *name);
// Those that only the locations of ops use are deferred to the end of the file.
void print_alias_definitions(Writer *writer, bool deferred);

// Names of values: names.c.

// Gives new ids to the values and blocks in `root`, and names to the values.
void name_values(Writer *writer, Op *root);
// What print_value() prints, in `arena`.
const char *spell_name(Arena *arena, const PrintedName *name);
// `%a, %b:2 = `, or nothing.
void print_result_names(Printer *printer, const Op *op);

// Ops: print_op.c.

// From its name to its location.
void print_op(Writer *writer, const Op *op);
// Whether a region of this style leaves out `op`, the last of its entry block.
bool is_hidden_terminator(const Op *op, unsigned style);
void use_resource(Writer *writer, const Resource *resource);

#endif
