// The reader's state, and what its files share.
#ifndef PLEAT_TEXT_READER_H
#define PLEAT_TEXT_READER_H

#include "ir/dense.h"
#include "text/checks.h"
#include "text/parser.h"
#include "text/records.h"
#include "text/text.h"

// What some text amounts to once its aliases are written out.
typedef struct {
    uint32_t depth;
    size_t expansion; // The bytes that its aliases stand for.
} Extent;

// An alias, or a piece of text that has been read before.
typedef struct {
    Str text;
    union {
        const Attr *attr; // An alias of a type holds an ATTR_TYPE. NULL until it is defined.
        const Type *type;
    };
    Extent extent;
} KnownText;

typedef struct ForwardUse ForwardUse;
typedef struct RegionScope RegionScope;
typedef struct ValueName ValueName;

typedef struct {
    Parser parser;
    Arena arena; // For all that is below.
    Str text;

    uint32_t depth, deepest;
    size_t expansion;
    uint32_t remembered_levels; // The calls of parse_remembered() that are parsing.

    // Records by their text; see record_named().
    HashSet scalar_types, known_types, known_attrs, aliases, op_names, value_names, resources,
        distincts;
    ARRAY(uint32_t) last_lists; // By attribute id; see is_new_in_list().
    uint32_t list_count;
    bool defers_locations;

    ARRAY(ValueName *) numbered_values; // Names such as %12, by their number.
    ARRAY(ValueName *) visible_values;
    ARRAY(ForwardUse *) forward_uses;
    RegionScope *region;
    const char *default_dialect;
    const OpInfo *custom_op; // Whose custom form is being read or has just ended; else NULL.
    AttrList metadata;       // See Module.
} Reader;

static inline Reader *reader_of(Parser *parser) {
    return (Reader *)parser;
}

// Tokens: tokens.c.

static inline Str str_between(const char *start, const char *end) {
    return (Str){start, (size_t)(end - start)};
}

// The byte at `at`, or NUL at the end of the text.
static inline char byte_at(const Parser *parser, const char *at) {
    return at < parser->end ? *at : '\0';
}

// At most the first bytes of a name, so that a message about it stays short.
#define SHORT_ARGS(str) (int)((str).length < 80 ? (str).length : 80), (str).bytes

// The keyword that comes next, without reading it; empty if there is none.
static inline Str peek_keyword(const Parser *parser) {
    bool is_there = is_letter(parser->next) || parser->next == '_';
    return str_between(parser->at, is_there ? skip_name(parser->at, parser->end, '_') : parser->at);
}

// Where the name ends that starts at `at` with a sigil such as `%`.
static inline const char *sigil_name_end(const Parser *parser, const char *at) {
    return is_digit(byte_at(parser, at + 1)) ? skip_digits(at + 1, parser->end)
                                             : skip_name(at + 1, parser->end, '-');
}

// Reads a name that starts with this sigil, which the result includes.
Str parse_sigil_name(Parser *parser, char sigil, const char *what);
// Just past the string whose opening quote is at `at`.
const char *string_end(Parser *parser, const char *at);
// The bytes of a string: a slice of the text, or if it has escapes, a copy in the scratch arena.
Str parse_string_bytes(Parser *parser);
// A keyword or a string, as a string attribute.
const Attr *parse_key(Parser *parser, const char *what);

// What has been read before, and the limits on nesting and expansion: known.c.

// Whether `attr` is offered for the first time since start_list().
bool is_new_in_list(Reader *reader, const Attr *attr);

static inline void start_list(Reader *reader) {
    reader->list_count++;
}

_Noreturn void fail_too_deep(Reader *reader, const char *at);

static inline void enter_nesting(Reader *reader) {
    if (++reader->depth > reader->deepest) {
        reader->deepest = reader->depth;
        if (reader->depth > MAX_NESTING)
            fail_too_deep(reader, reader->parser.at);
    }
}

static inline void leave_nesting(Reader *reader) {
    reader->depth--;
}

// What is read between these two calls has the extent that the second returns.
Extent start_measuring(Reader *reader);
Extent finish_measuring(Reader *reader, Extent started);
// Counts the use at `at` of something that is not read again.
void count_reuse(Reader *reader, Extent extent, const char *at);

// What `parse` returns, which it does once for each distinct text up to the bracket `close`.
const void *parse_remembered(Parser *parser, HashSet *known, char close,
                             const void *(*parse)(Parser *));

// Numbers: parse_number.c.

typedef struct {
    const char *at;
    Str digits; // Without the sign and the `0x`.
    bool is_negative, is_hex, is_float;
} NumberToken;

void parse_number(Parser *parser, NumberToken *number);
// Writes the number as an element of a constant, of dense_element_size(type) bytes.
void number_to_bytes(Parser *parser, const NumberToken *number, const Type *type, void *bytes);
// The same, of the number, `true` or `false` that comes next.
void parse_scalar(Parser *parser, const Type *type, void *bytes);

// Types and attributes.

bool next_is_type(const Parser *parser);
// Any but DYNAMIC.
int64_t parse_static_integer(Parser *parser);
// The digits of "0x...", which checked_blob() then vets.
Str parse_hex_digits(Parser *parser);
const Blob *checked_blob(Context *ctx, Str digits);
// What stands between the angle brackets of array<...>.
const Attr *parse_dense_array(Parser *parser);
// [1, 2], as a dense array.
const Attr *parse_bare_array(Parser *parser, const Type *element);
// <...> of a constant, which `: type` follows unless `type` is given.
const Attr *parse_dense(Parser *parser, const Type *type);
const Attr *parse_sparse(Parser *parser, const Type *type);
const Attr *parse_dense_resource(Parser *parser, const Type *type);
Resource *resource_named(Reader *reader, const Attr *name);
// What stands between the angle brackets of affine_set<...>.
const Attr *parse_integer_set(Parser *parser);
// What starts with `!` or `#`: an alias, or something of a dialect's.
const Type *parse_dialect_type(Parser *parser);
const Attr *parse_dialect_attr(Parser *parser, const Type *type);
void parse_alias_definition(Parser *parser);
// The attribute of an enum, as a format writes it.
const Attr *parse_enum_body(Parser *parser, const EnumDef *def);

// What stands in loc(...).
const Attr *parse_location(Parser *parser);
// An optional loc(...), which may be an alias that is not yet defined; else NULL.
const Attr *parse_trailing_location(Parser *parser);
// Puts in place of such aliases what they turned out to be.
void resolve_locations(Context *ctx, Op *op);

// Text that is not for pleat, and its remedies: unknown_op.c.

#define PLUGIN_COMMAND "mlir-opt --load-pass-plugin=libpleat-mlir.so -p 'builtin.module(pleat)'"

// For an op in the custom syntax of a dialect that pleat does not know.
_Noreturn void fail_foreign_syntax(Context *ctx, const char *at, Str name);
// For a syntax error at `at`. Raises a failure if a newer MLIR explains it, and else returns.
void refuse_newer_syntax(Reader *reader, const char *at);

// Ops: parse_op.c and parse_region.c.

void parse_op(Reader *reader, Block *block);
// Makes a name stand for these values until the region ends.
void define_values(Reader *reader, Str text, Value *values, uint32_t count);
// What follows the colon in parse_argument().
void parse_argument_tail(Parser *parser, ParsedArgument *argument, bool with_attrs);
// Like parse_region(), but adds nothing.
Region *parse_exact_region(Parser *parser, OpState *state, const ArgumentList *arguments);
// The operand's value, which must have this type unless that is NULL.
Value *resolve_operand(Reader *reader, Operand operand, const Type *type);
void check_forward_uses(const Reader *reader);

#endif
