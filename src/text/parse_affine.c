// Affine expressions, maps and sets.
#include "ir/affine.h"
#include "text/reader.h"

typedef struct {
    Str name;
    const AffineExpr *expr;
} Variable;

typedef struct {
    Parser *parser;
    ARRAY(Variable) variables;
    uint32_t dim_count, symbol_count;
    // Where the variables are values, which need no declaration, these take them.
    OperandList *dims, *symbols;
} Affine;

typedef ARRAY(const AffineExpr *) ExprList;

static const AffineExpr *find_variable(const Affine *affine, Str name) {
    FOR_EACH (variable, affine->variables)
        if (str_equal(variable->name, name))
            return variable->expr;
    return NULL;
}

static const AffineExpr *add_variable(Affine *affine, Str name, bool is_symbol) {
    Context *ctx = affine->parser->ctx;
    if (affine->variables.count == MAX_AFFINE_VARIABLES)
        fail_at(ctx, name.bytes, "a map has at most %d dims and symbols", MAX_AFFINE_VARIABLES);
    const AffineExpr *expr = is_symbol ? affine_symbol(ctx, affine->symbol_count++)
                                       : affine_dim(ctx, affine->dim_count++);
    LIST_PUSH(affine->parser, affine->variables, (Variable){name, expr});
    return expr;
}

static const AffineExpr *parse_value(Affine *affine, bool is_symbol) {
    Parser *parser = affine->parser;
    OperandList *operands = is_symbol ? affine->symbols : affine->dims;
    const char *at = parser->at;
    parse_operand(parser, operands);
    Str name = str_between(at, parser->token_end);
    const AffineExpr *known = find_variable(affine, name);
    operands->count -= known != NULL;
    return known ? known : add_variable(affine, name, is_symbol);
}

static const AffineExpr *parse_variable(Affine *affine) {
    Parser *parser = affine->parser;
    if (affine->dims && accept(parser, "symbol")) {
        expect(parser, "(");
        const AffineExpr *symbol = parse_value(affine, true);
        expect(parser, ")");
        return symbol;
    }
    if (affine->dims)
        return parse_value(affine, false);
    const AffineExpr *variable = find_variable(affine, peek_keyword(parser));
    if (!variable)
        fail_expected(parser, "a number or a declared dim or symbol");
    parse_keyword(parser);
    return variable;
}

static const AffineExpr *combine(Affine *affine, const char *at, AffineKind kind,
                                 const AffineExpr *left, const AffineExpr *right) {
    const AffineExpr *expr = checked_affine_binary(affine->parser->ctx, at, kind, left, right);
    count_reuse(reader_of(affine->parser), (Extent){.depth = expr->depth}, at);
    return expr;
}

static const AffineExpr *negated(Affine *affine, const AffineExpr *expr) {
    Parser *parser = affine->parser;
    return combine(affine, parser->at, AFFINE_MUL, expr, affine_constant(parser->ctx, -1));
}

static const AffineExpr *parse_sum(Affine *affine);

static const AffineExpr *parse_factor(Affine *affine) {
    Parser *parser = affine->parser;
    if (is_digit(parser->next))
        return affine_constant(parser->ctx, parse_integer(parser));
    if (parser->next != '-' && parser->next != '(')
        return parse_variable(affine);
    const AffineExpr *expr;
    enter_nesting(reader_of(parser));
    if (accept(parser, "-")) {
        expr = negated(affine, parse_factor(affine));
    } else {
        expect(parser, "(");
        expr = parse_sum(affine);
        expect(parser, ")");
    }
    leave_nesting(reader_of(parser));
    return expr;
}

static const AffineExpr *parse_product(Affine *affine) {
    Parser *parser = affine->parser;
    const AffineExpr *expr = parse_factor(affine);
    for (;;) {
        const char *at = parser->at;
        AffineKind kind = accept(parser, "*")          ? AFFINE_MUL
                          : accept(parser, "mod")      ? AFFINE_MOD
                          : accept(parser, "floordiv") ? AFFINE_FLOORDIV
                          : accept(parser, "ceildiv")  ? AFFINE_CEILDIV
                                                       : AFFINE_ADD;
        if (kind == AFFINE_ADD)
            return expr;
        expr = combine(affine, at, kind, expr, parse_factor(affine));
    }
}

static const AffineExpr *parse_sum(Affine *affine) {
    Parser *parser = affine->parser;
    const AffineExpr *expr = parse_product(affine);
    while (parser->next == '+' || parser->next == '-') {
        const char *at = parser->at;
        parser_seek(parser, at + 1);
        const AffineExpr *term = parse_product(affine);
        expr = combine(affine, at, AFFINE_ADD, expr, *at == '-' ? negated(affine, term) : term);
    }
    return expr;
}

static void declare_variables(Affine *affine, const char *open, const char *close) {
    FOR_LIST (affine->parser, open, close) {
        Str name = parse_keyword(affine->parser);
        if (find_variable(affine, name))
            fail_at(affine->parser->ctx, name.bytes, "'%.*s' is declared twice", SHORT_ARGS(name));
        add_variable(affine, name, *open == '[');
    }
}

static Affine parse_declarations(Parser *parser) {
    Affine affine = {.parser = parser};
    declare_variables(&affine, "(", ")");
    if (parser->next == '[')
        declare_variables(&affine, "[", "]");
    return affine;
}

static const Attr *parse_results(Affine *affine, const char *open, const char *close) {
    ExprList results = {0};
    FOR_LIST (affine->parser, open, close) {
        const AffineExpr *result = parse_sum(affine);
        LIST_PUSH(affine->parser, results, result);
    }
    return attr_map(affine->parser->ctx, affine->dim_count, affine->symbol_count, results.items,
                    results.count);
}

const Attr *parse_bare_map(Parser *parser) {
    Affine affine = parse_declarations(parser);
    expect(parser, "->");
    return parse_results(&affine, "(", ")");
}

static const AffineExpr *parse_constraint(Affine *affine) {
    Parser *parser = affine->parser;
    const AffineExpr *left = parse_sum(affine);
    const char *at = parser->at;
    char relation = parser->next;
    if (!accept(parser, ">") && !accept(parser, "<") && !accept(parser, "="))
        fail_expected(parser, "'>=', '<=' or '=='");
    expect(parser, "=");
    const AffineExpr *right = parse_sum(affine);
    const AffineExpr *difference = combine(affine, at, AFFINE_ADD, relation == '<' ? right : left,
                                           negated(affine, relation == '<' ? left : right));
    return affine_constraint(parser->ctx, difference, relation == '=');
}

const Attr *parse_integer_set(Parser *parser) {
    Context *ctx = parser->ctx;
    Affine affine = parse_declarations(parser);
    expect(parser, ":");
    ExprList constraints = {0};
    FOR_LIST (parser, "(", ")") {
        const AffineExpr *constraint = parse_constraint(&affine);
        LIST_PUSH(parser, constraints, constraint);
    }
    if (!constraints.count)
        LIST_PUSH(parser, constraints, affine_constraint(ctx, affine_constant(ctx, 0), true));
    Attr set = {.results = constraints.items,
                .count = constraints.count,
                .kind = ATTR_INTEGER_SET,
                .dim_count = affine.dim_count,
                .symbol_count = affine.symbol_count};
    return attr_intern(ctx, &set, sizeof(const AffineExpr *));
}

const Attr *parse_affine_operands(Parser *parser, const char *open, const char *close,
                                  OperandList *operands) {
    OperandList symbols = {0};
    Affine affine = {.parser = parser, .dims = operands, .symbols = &symbols};
    const Attr *map = parse_results(&affine, open, close);
    FOR_EACH (symbol, symbols)
        LIST_PUSH(parser, *operands, *symbol);
    return map;
}

const AffineExpr *parse_affine_expr_of_operands(Parser *parser, OperandList *dims,
                                                OperandList *symbols) {
    return parse_sum(&(Affine){.parser = parser, .dims = dims, .symbols = symbols});
}
