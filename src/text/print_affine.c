// Affine expressions, maps and sets.
#include "ir/affine.h"
#include "text/writer.h"

typedef struct {
    Printer *printer;
    const Op *op; // Whose operands the variables are; NULL for d0 and s0.
    uint32_t first_dim, first_symbol;
} Affine;

static void print_variable(const Affine *affine, const AffineExpr *expr) {
    Printer *printer = affine->printer;
    uint32_t position = (uint32_t)expr->value;
    if (!affine->op) {
        print_text(printer, expr->kind == AFFINE_DIM ? "d" : "s");
        print_unsigned(printer, position);
    } else if (expr->kind == AFFINE_DIM) {
        print_value(printer, op_operand(affine->op, affine->first_dim + position));
    } else {
        print_text(printer, "symbol(");
        print_value(printer, op_operand(affine->op, affine->first_symbol + position));
        print_text(printer, ")");
    }
}

static void print_expr(const Affine *affine, const AffineExpr *expr);

// In parentheses, unless it is a leaf.
static void print_tight(const Affine *affine, const AffineExpr *expr) {
    if (expr->left)
        print_text(affine->printer, "(");
    print_expr(affine, expr);
    if (expr->left)
        print_text(affine->printer, ")");
}

// The constant that `expr` is, or is multiplied by last; 1 if there is none that can be negated.
static int64_t factor_of(const AffineExpr *expr) {
    const AffineExpr *factor = expr->kind == AFFINE_MUL ? expr->right : expr;
    return factor->kind == AFFINE_CONSTANT && factor->value != INT64_MIN ? factor->value : 1;
}

// A negative term prints as a subtraction.
static void print_term(const Affine *affine, const AffineExpr *term) {
    Printer *printer = affine->printer;
    int64_t factor = factor_of(term);
    print_text(printer, factor < 0 ? " - " : " + ");
    if (factor >= 0) {
        print_expr(affine, term);
    } else if (term->kind == AFFINE_CONSTANT) {
        print_integer(printer, -factor);
    } else if (factor == -1) {
        (term->left->kind == AFFINE_ADD ? print_tight : print_expr)(affine, term->left);
    } else {
        print_tight(affine, term->left);
        print_text(printer, " * ");
        print_integer(printer, -factor);
    }
}

static void print_expr(const Affine *affine, const AffineExpr *expr) {
    static const char *const operators[] = {[AFFINE_MUL] = " * ",
                                            [AFFINE_MOD] = " mod ",
                                            [AFFINE_FLOORDIV] = " floordiv ",
                                            [AFFINE_CEILDIV] = " ceildiv ",
                                            [AFFINE_IS_ZERO] = " == 0",
                                            [AFFINE_IS_NOT_NEGATIVE] = " >= 0"};
    if (expr->kind == AFFINE_CONSTANT && expr->value == INT64_MIN) {
        // A literal is read without its sign, and this one would not fit.
        print_text(affine->printer, "(-9223372036854775807 - 1)");
    } else if (expr->kind == AFFINE_CONSTANT) {
        print_integer(affine->printer, expr->value);
    } else if (!expr->left) {
        print_variable(affine, expr);
    } else if (expr->kind == AFFINE_ADD) {
        print_expr(affine, expr->left);
        print_term(affine, expr->right);
    } else if (factor_of(expr) == -1) {
        print_text(affine->printer, "-");
        print_tight(affine, expr->left);
    } else {
        (expr->right ? print_tight : print_expr)(affine, expr->left);
        print_text(affine->printer, operators[expr->kind]);
        if (expr->right)
            print_tight(affine, expr->right);
    }
}

static void print_results(const Affine *affine, const Attr *map) {
    for (uint32_t i = 0; i < map->count; i++) {
        print_comma(affine->printer, i);
        print_expr(affine, map->results[i]);
    }
}

static void print_variables(Printer *printer, const char *letter, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        print_comma(printer, i);
        print_text(printer, letter);
        print_unsigned(printer, i);
    }
}

static void print_declared(Printer *printer, const Attr *attr, const char *separator) {
    print_text(printer, "(");
    print_variables(printer, "d", attr->dim_count);
    print_text(printer, ")");
    if (attr->symbol_count) {
        print_text(printer, "[");
        print_variables(printer, "s", attr->symbol_count);
        print_text(printer, "]");
    }
    print_text(printer, separator);
    print_results(&(Affine){.printer = printer}, attr);
    print_text(printer, ")");
}

void print_bare_map(Printer *printer, const Attr *map) {
    print_declared(printer, map, " -> (");
}

void spell_integer_set(Printer *printer, const Attr *set) {
    print_declared(printer, set, " : (");
}

void print_affine_operands(Printer *printer, const Op *op, const Attr *map, uint32_t first) {
    print_results(&(Affine){printer, op, first, first + map->dim_count}, map);
}

void print_affine_expr_of_operands(Printer *printer, const Op *op, const AffineExpr *expr,
                                   uint32_t first_dim, uint32_t first_symbol) {
    print_expr(&(Affine){printer, op, first_dim, first_symbol}, expr);
}
