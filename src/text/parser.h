// What a syntax hook reads with.
//
// The parser always stands at the start of a token. A `parse_` function reads what it names or
// raises an error; `accept` and `parse_optional_` functions read nothing if it is not there. Lists
// grow in the scratch arena, which is released after each op.
#ifndef PLEAT_TEXT_PARSER_H
#define PLEAT_TEXT_PARSER_H

#include "ir/builder.h"
#include "support/scan.h"

// The part of the reader's state that hooks see.
struct Parser {
    Context *ctx;
    const char *at, *end;
    const char *token_end; // Of the last token that was read.
    char next;             // The byte at `at`, or NUL at the end.
};

// A use of a value. If it comes before the definition, `value` stands in and may have no type yet.
typedef struct {
    Value *value;
    const char *at;
} Operand;

// An argument of a region's entry block, or of a function that has no body.
typedef struct {
    Str name; // With its `%`; empty if it has none.
    const Type *type;
    const Attr *attrs; // A dictionary, or NULL.
    Loc loc;
} ParsedArgument;

typedef ARRAY(Operand) OperandList;
typedef ARRAY(const Type *) TypeList;
typedef ARRAY(const Attr *) AttrList;
typedef ARRAY(ParsedArgument) ArgumentList;
typedef ARRAY(int64_t) IntegerList;

// The op being read, by the groups and properties of its row. A group whose types are left empty
// gets them from the row, or failing that, operands keep those of their values. The segment sizes
// and the properties' defaults are filled in afterwards.
struct OpState {
    const OpInfo *info;
    Loc loc;
    OperandList operands[MAX_GROUPS];
    TypeList operand_types[MAX_GROUPS], result_types[MAX_GROUPS];
    const Attr *props[MAX_PROPS];
    ARRAY(NamedAttr) attrs;  // The discardable ones.
    ARRAY(Region *) regions; // Those missing at the end are empty.
    ARRAY(Block *) successors;
};

#define LIST_PUSH(parser, list, ...) ARRAY_PUSH(&(parser)->ctx->scratch, list, __VA_ARGS__)

// Tokens.

// Raises "expected `what`, found ..." at the next token.
_Noreturn void fail_expected(Parser *parser, const char *what);

_Noreturn void fail_expected_token(Parser *parser, Str token);

void parser_skip_space(Parser *parser, const char *at);

// False for all that parser_skip_space() may skip.
static inline bool starts_token(char byte) {
    return byte > ' ' && byte != '/';
}

// Moves to the first token at or after `at`.
ALWAYS_INLINE void parser_seek(Parser *parser, const char *at) {
    parser->token_end = at;
    bool has_two = parser->end - at >= 2;
    if (has_two && starts_token(at[0])) {
        parser->at = at;
        parser->next = at[0];
    } else if (has_two && at[0] == ' ' && starts_token(at[1])) {
        parser->at = at + 1;
        parser->next = at[1];
    } else {
        parser_skip_space(parser, at);
    }
}

// A token is punctuation such as "->", or a whole keyword.
ALWAYS_INLINE bool next_is_token(const Parser *parser, Str token) {
    if (parser->next != token.bytes[0])
        return false;
    size_t left = (size_t)(parser->end - parser->at);
    if (token.length > 1 &&
        (left < token.length || memcmp(parser->at, token.bytes, token.length) != 0))
        return false;
    return !is_keyword_byte(token.bytes[0]) || left == token.length ||
           !is_keyword_byte(parser->at[token.length]);
}

ALWAYS_INLINE bool accept_token(Parser *parser, Str token) {
    if (!next_is_token(parser, token))
        return false;
    parser_seek(parser, parser->at + token.length);
    return true;
}

ALWAYS_INLINE void expect_token(Parser *parser, Str token) {
    if (!accept_token(parser, token))
        fail_expected_token(parser, token);
}

ALWAYS_INLINE bool next_is(const Parser *parser, const char *token) {
    return next_is_token(parser, str_of(token));
}

ALWAYS_INLINE bool accept(Parser *parser, const char *token) {
    return accept_token(parser, str_of(token));
}

ALWAYS_INLINE void expect(Parser *parser, const char *token) {
    expect_token(parser, str_of(token));
}

// Runs its body for each item of a list between brackets, split by commas and maybe empty.
#define FOR_LIST(parser, open, close)                                                              \
    for (bool more = (expect(parser, open), !accept(parser, close)); more;                         \
         more = accept(parser, ",") || (expect(parser, close), false))

Str parse_keyword(Parser *parser);
int64_t parse_integer(Parser *parser);
// "text", as a string attribute.
const Attr *parse_string(Parser *parser);
// @name, as a string attribute.
const Attr *parse_symbol_name(Parser *parser);

// Types and attributes.

const Type *parse_type(Parser *parser);
// One or more, split by commas.
void parse_types(Parser *parser, TypeList *types);
// Any number, in parentheses.
void parse_parenthesized_types(Parser *parser, TypeList *types);
// What follows an arrow: one type, or any number in parentheses.
void parse_result_types(Parser *parser, TypeList *types);
// (inputs) -> results
void parse_signature(Parser *parser, TypeList *inputs, TypeList *results);
const Type *parse_function_type(Parser *parser);

const Attr *parse_attr(Parser *parser);
// A number or a constant that is written without `: type`.
const Attr *parse_attr_of_type(Parser *parser, const Type *type);
const Attr *parse_dictionary(Parser *parser);
// (i) -> (i), without affine_map<>.
const Attr *parse_bare_map(Parser *parser);
// [1, 2], as a dense array of i64.
const Attr *parse_i64s(Parser *parser);
// A bare case, or flags split by commas.
int64_t parse_enum(Parser *parser, const EnumDef *def);
// A property, as a format's `$name` writes it.
void parse_prop(Parser *parser, OpState *state, uint32_t prop);

// Sets the property of this name if the row has one, else adds a discardable attribute.
void state_set_attr(Parser *parser, OpState *state, const Attr *name, const Attr *value);
// An optional {...}, whose entries go to state_set_attr().
void parse_attrs(Parser *parser, OpState *state);
// An optional `attributes {...}`.
void parse_attrs_with_keyword(Parser *parser, OpState *state);

// Operands. Each of these appends to `operands`.

void parse_operand(Parser *parser, OperandList *operands);
// Any number, split by commas. Stops before a comma that no operand follows.
void parse_operands(Parser *parser, OperandList *operands);
// `%a, %b : f32, f32`, or nothing.
void parse_typed_operands(Parser *parser, OperandList *operands, TypeList *types);
// [4, %n] between these brackets. Returns a dense array of i64 that is DYNAMIC for each operand.
const Attr *parse_mixed(Parser *parser, const char *open, const char *close, OperandList *operands);
// [%i + 1, symbol(%n)] between these brackets. Returns the map; appends its dims, then its symbols.
const Attr *parse_affine_operands(Parser *parser, const char *open, const char *close,
                                  OperandList *operands);
// One such expression, whose dims and symbols are numbered from 0.
const AffineExpr *parse_affine_expr_of_operands(Parser *parser, OperandList *dims,
                                                OperandList *symbols);

// Regions and successors.

// %name and an optional loc(...); the caller sets the type.
ParsedArgument parse_argument_name(Parser *parser);
// %name: type, then an optional {...} if `with_attrs`, and an optional loc(...).
ParsedArgument parse_argument(Parser *parser, bool with_attrs);

// Appends an empty region to the op, for a body that the text implies or omits.
Region *state_add_region(Parser *parser, OpState *state);
// Appends a region, {...}, whose entry block has `arguments`; with none or NULL it may declare its
// own. Adds the row's terminator, and the block that the row asks for, where they are missing.
Region *parse_region(Parser *parser, OpState *state, const ArgumentList *arguments);
void parse_successor(Parser *parser, OpState *state);

// All that follows the name of an op like func.func. Its row has the properties sym_name,
// function_type, sym_visibility, arg_attrs and res_attrs, and one region.
void parse_function(Parser *parser, OpState *state);

#endif
