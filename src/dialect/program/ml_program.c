// The table of the ml_program dialect, and its hooks.
#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "ir/describe.h"
#include "ir/symbols.h"
#include "text/parser.h"
#include "text/printer.h"

#include <ctype.h>

static void parse_visibility(Parser *parser, OpState *state, const uint8_t *fields) {
    if (!next_is(parser, "public") && !next_is(parser, "private") && !next_is(parser, "nested"))
        fail_expected(parser, "'public', 'private' or 'nested'");
    state->props[fields[0]] = attr_string(parser->ctx, parse_keyword(parser));
}

static void print_visibility(Printer *printer, const Op *op, const uint8_t *fields) {
    const Attr *visibility = op_props(op)[fields[0]];
    print_str(printer, visibility ? attr_text(visibility) : STR("public"));
}

static void verify_global(Context *ctx, Op *op) {
    if (!op_props(op)[ML_GLOBAL_MUTABLE] && !op_props(op)[ML_GLOBAL_VALUE])
        op_fail(ctx, op, "needs an initial value, or `mutable`");
}

// A name that is no plain word, or that the printer might make itself, gives way to a number.
static void name_after_global(Printer *printer, const Op *op) {
    const Attr *path = op_props(op)[REFERENCED_SYMBOL];
    Str name = attr_text(path->items[path->count - 1]);
    size_t stem = name.length;
    while (stem && isdigit((unsigned char)name.bytes[stem - 1]))
        stem--;
    bool is_plain = stem && !isdigit((unsigned char)name.bytes[0]);
    for (size_t i = 0; i < stem; i++)
        is_plain &= is_keyword_byte(name.bytes[i]);
    if (is_plain && stem < name.length)
        is_plain = name.bytes[stem - 1] != '_' && !str_is((Str){name.bytes, stem}, "arg");
    name_value(printer, op_result(op, 0), is_plain ? name : (Str){0});
}

// A global may stand in any symbol table around the access.
static const Op *accessed_global(Context *ctx, const Op *op, Symbols *symbols) {
    for (const Op *scope = op_parent(op); scope; scope = op_parent(scope)) {
        if (!op_has(scope, TRAIT_SYMBOL_TABLE))
            continue;
        const Op *global = symbol_lookup(symbols, scope, op_props(op)[REFERENCED_SYMBOL]);
        if (global && global->kind == OP_ML_PROGRAM_GLOBAL)
            return global;
    }
    op_fail(ctx, op, "refers to %s, which is no ml_program.global",
            attr_to_text(ctx, op_props(op)[REFERENCED_SYMBOL]));
}

static void verify_access(Context *ctx, Op *op, Symbols *symbols) {
    const Attr **global = op_props(accessed_global(ctx, op, symbols));
    bool stores =
        op->kind == OP_ML_PROGRAM_GLOBAL_STORE || op->kind == OP_ML_PROGRAM_GLOBAL_STORE_GRAPH;
    const Type *type = stores ? op_operand_type(op, 0) : op_result_type(op, 0);
    if (type != global[ML_GLOBAL_TYPE]->type)
        op_fail(ctx, op, "accesses a global of type %s as %s",
                type_text(ctx, global[ML_GLOBAL_TYPE]->type), type_text(ctx, type));
    if (stores && !global[ML_GLOBAL_MUTABLE])
        op_fail(ctx, op, "writes a global that is not `mutable`");
    if (op->kind == OP_ML_PROGRAM_GLOBAL_LOAD_CONST && global[ML_GLOBAL_MUTABLE])
        op_fail(ctx, op, "reads a `mutable` global; use ml_program.global_load");
}

static const Type *token_type(Context *ctx) {
    return type_opaque(ctx, STR("ml_program.token"), NULL);
}

static void infer_token(Parser *parser, OpState *state) {
    LIST_PUSH(parser, state->result_types[0], token_type(parser->ctx));
}

static void verify_tokens(Context *ctx, Op *op) {
    const Type *type = op->results[op->result_count - 1].type;
    if (type != token_type(ctx))
        op_fail(ctx, op, "needs tokens of type !ml_program.token, not %s", type_text(ctx, type));
}

// ordering(%a, %b -> !ml_program.token), with () for no tokens.
static void parse_ordering(Parser *parser, OpState *state, const uint8_t *fields) {
    expect(parser, "ordering");
    expect(parser, "(");
    if (accept(parser, "("))
        expect(parser, ")");
    else
        parse_operands(parser, &state->operands[fields[0]]);
    expect(parser, "->");
    parse_types(parser, &state->result_types[fields[1]]);
    expect(parser, ")");
}

static void print_ordering(Printer *printer, const Op *op, const uint8_t *fields) {
    Span tokens = op_operand_group(op, fields[0]);
    print_text(printer, tokens.count ? "ordering(" : "ordering(()");
    print_operands(printer, op, tokens);
    print_text(printer, " -> ");
    print_type(printer, op->results[fields[1]].type);
    print_text(printer, ")");
}

static const OpDef ops[] = {
#include "dialect/program/ml_program.def"
};

static const Directive directives[] = {
    {"global_visibility", parse_visibility, print_visibility},
    {"ordering", parse_ordering, print_ordering},
    {0},
};

const Dialect ml_program_dialect = {.name = "ml_program",
                                    .ops = ops,
                                    .op_count = LENGTH_OF(ops),
                                    .directives = directives,
                                    .opaque = "!token, #extern"};
