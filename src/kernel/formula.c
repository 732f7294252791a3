#include "kernel/formula.h"

#include <inttypes.h>

// Of a number that is read from memory, and the most that any is taken to be.
enum { TYPICAL_LOADED = 16 };
#define MOST_TYPICAL ((int64_t)1 << 40)

Formulas formulas_new(Context *ctx, Arena *arena) {
    return (Formulas){ctx, arena, .algebra = size_algebra_new(arena)};
}

Size formula_unknown(Formulas *f, Range range, int64_t typical) {
    Size symbol = size_symbol(f->algebra);
    size_learn_range(f->algebra, symbol, range);
    *TABLE_AT(f->arena, f->typicals, symbol.symbols) = (Typical){typical, true};
    return symbol;
}

void require_fit(Formulas *f, bool fits) {
    f->has_overflowed = !fits;
    if (!fits)
        op_fail(f->ctx, f->op, "makes a size that overflows");
}

Size formula_add(Formulas *f, Size a, Size b) {
    require_fit(f, size_add(f->algebra, a, b, 1, &a));
    return a;
}

Size formula_subtract(Formulas *f, Size a, Size b) {
    require_fit(f, size_add(f->algebra, a, b, -1, &a));
    return a;
}

Size formula_multiply(Formulas *f, Size a, Size b) {
    require_fit(f, size_multiply(f->algebra, a, b, &a));
    return a;
}

Size formula_product(Formulas *f, const Size *sizes, uint32_t count) {
    Size product;
    require_fit(f, size_product(f->algebra, sizes, count, &product));
    return product;
}

// Functions

static Range range_of_function(HostOp op, Range a, Range b) {
    switch (op) {
    case HOST_DIVIDE:
    case HOST_DIVIDE_DOWN:
    case HOST_DIVIDE_UP:
        return range_divide(a, b, op == HOST_DIVIDE_UP);
    case HOST_LEAST:
        return range_minimum(a, b);
    case HOST_MOST:
        return range_maximum(a, b);
    case HOST_LESS:
    case HOST_EQUAL:
        return (Range){0, 1};
    case HOST_AND:
        return b.least >= 0 ? (Range){0, b.most} : RANGE_ANY;
    case HOST_EXTEND:
        return range_of_width((uint32_t)b.most);
    case HOST_LOAD:
        return range_of_width(8 * (uint32_t)b.most);
    default:
        return RANGE_ANY;
    }
}

static Size symbol_for(Formulas *f, HostOp op, Size a, Size b) {
    Size symbol = size_apply(f->algebra, op, a, b);
    Range range = range_of_function(op, size_range(f->algebra, a), size_range(f->algebra, b));
    bool may_wrap = !range_is_within(range, range_of_width(64));
    size_learn_range(f->algebra, symbol, may_wrap ? range_of_width(64) : range);
    return symbol;
}

static bool fits_width(const Formulas *f, Size a, uint32_t width) {
    return range_is_within(size_range(f->algebra, a), range_of_width(width));
}

// Where no operand is negative, all the ways to round toward 0 are one.
static Size divide(Formulas *f, HostOp op, Size a, Size b) {
    bool is_natural = formula_is_natural(f, a) && formula_is_natural(f, b);
    Size quotient;
    if ((is_natural || op != HOST_DIVIDE_UNSIGNED) && size_divide(f->algebra, a, b, &quotient) &&
        (is_natural || !size_is(b, -1)))
        return quotient;
    if (!is_natural || size_is(b, 0))
        return symbol_for(f, op, a, b);
    int64_t common = size_gcd(a.factor, b.factor);
    a.factor /= common;
    b.factor /= common;
    return symbol_for(f, op == HOST_DIVIDE_UP ? op : HOST_DIVIDE, a, b);
}

static Size choose_extreme(Formulas *f, HostOp op, Size a, Size b) {
    Order order = size_order(f->algebra, a, b);
    if (!(order & ORDER_GREATER))
        return op == HOST_LEAST ? a : b;
    if (!(order & ORDER_LESS))
        return op == HOST_LEAST ? b : a;
    return symbol_for(f, op, a, b);
}

static Size compare(Formulas *f, HostOp op, Size a, Size b) {
    Order order = size_equal(f->algebra, a, b) ? ORDER_EQUAL : size_order(f->algebra, a, b);
    Order wanted = op == HOST_LESS ? ORDER_LESS : ORDER_EQUAL;
    return order == wanted || !(order & wanted) ? size_constant(order == wanted)
                                                : symbol_for(f, op, a, b);
}

Size formula_apply(Formulas *f, HostOp op, Size a, Size b) {
    a = formula_normal(f, a);
    b = formula_normal(f, b);
    Size exact;
    if (size_is_static(a) && size_is_static(b) && op != HOST_LOAD &&
        host_compute(op, a.factor, b.factor) != DYNAMIC)
        return size_constant(host_compute(op, a.factor, b.factor));
    switch (op) {
    case HOST_WRAPPING_ADD:
        return size_add(f->algebra, a, b, 1, &exact) && fits_width(f, exact, 64)
                   ? exact
                   : symbol_for(f, op, a, b);
    case HOST_WRAPPING_MULTIPLY:
        return size_multiply(f->algebra, a, b, &exact) && fits_width(f, exact, 64)
                   ? exact
                   : symbol_for(f, op, a, b);
    case HOST_DIVIDE:
    case HOST_DIVIDE_DOWN:
    case HOST_DIVIDE_UP:
    case HOST_DIVIDE_UNSIGNED:
        return divide(f, op, a, b);
    case HOST_LEAST:
    case HOST_MOST:
        return choose_extreme(f, op, a, b);
    case HOST_LESS:
    case HOST_EQUAL:
        return compare(f, op, a, b);
    case HOST_EXTEND:
        return b.factor == 64 || fits_width(f, a, (uint32_t)b.factor) ? a : symbol_for(f, op, a, b);
    default:
        return symbol_for(f, op, a, b);
    }
}

Size formula_select(Formulas *f, Size condition, Size if_true, Size if_false) {
    if (size_is_static(condition) || size_same(if_true, if_false))
        return condition.factor ? if_true : if_false;
    Size chosen = formula_apply(
        f, HOST_WRAPPING_ADD, formula_apply(f, HOST_WRAPPING_MULTIPLY, condition, if_true),
        formula_apply(f, HOST_WRAPPING_MULTIPLY, formula_not(f, condition), if_false));
    if (!size_is_static(chosen))
        size_learn_range(
            f->algebra, chosen,
            range_join(size_range(f->algebra, if_true), size_range(f->algebra, if_false)));
    return chosen;
}

Size formula_any_zero(Formulas *f, const Size *sizes, uint32_t count) {
    Size any = size_constant(0);
    for (uint32_t i = 0; i < count; i++) {
        Size size = formula_normal(f, sizes[i]);
        SymbolList symbols = size_symbols(f->algebra, size);
        if (size.factor == 0)
            return size_constant(1);
        for (uint32_t k = 0; k < symbols.count; k++) {
            Size is_zero = compare(f, HOST_EQUAL, (Size){1, symbols.items[k]}, size_constant(0));
            any = size_same(any, is_zero) ? any : formula_apply(f, HOST_MOST, any, is_zero);
        }
    }
    return any;
}

// The negation of a condition is the sum 1 - condition.
static bool is_negation(Formulas *f, Size condition, Size *negated) {
    TermList terms = size_terms(f->algebra, condition.symbols);
    if (condition.factor != 1 || terms.count != 2 || !size_is(terms.items[0], 1))
        return false;
    *negated = (Size){-terms.items[1].factor, terms.items[1].symbols};
    return true;
}

void formula_assume(Formulas *f, Size condition, bool holds) {
    Size negated;
    if (is_negation(f, condition, &negated)) {
        formula_assume(f, negated, !holds);
        return;
    }
    Definition meaning = size_definition(f->algebra, condition.symbols);
    if (condition.factor != 1 || meaning.kind != SYMBOL_APPLIED)
        return;
    Size a = formula_normal(f, meaning.operands.items[0]);
    Size b = formula_normal(f, meaning.operands.items[1]);
    if (meaning.function == HOST_EQUAL && holds) {
        size_learn_equal(f->algebra, a, b);
    } else if (meaning.function == HOST_LESS) {
        Order order = holds ? ORDER_LESS : ORDER_GREATER | ORDER_EQUAL;
        Order mirrored = holds ? ORDER_GREATER : ORDER_LESS | ORDER_EQUAL;
        size_learn_range(f->algebra, a, range_where(order, size_range(f->algebra, b)));
        size_learn_range(f->algebra, b, range_where(mirrored, size_range(f->algebra, a)));
    } else if (meaning.function == HOST_LEAST && holds && size_range(f->algebra, a).most == 1 &&
               size_range(f->algebra, b).most == 1) {
        formula_assume(f, a, true);
        formula_assume(f, b, true);
    }
    size_learn_equal(f->algebra, condition, size_constant(holds));
}

// Typical values

static int64_t clamped(double value) {
    return value > (double)MOST_TYPICAL    ? MOST_TYPICAL
           : value < -(double)MOST_TYPICAL ? -MOST_TYPICAL
                                           : (int64_t)value;
}

static int64_t work_out_typical(Formulas *f, Monomial monomial) {
    Definition meaning = size_definition(f->algebra, monomial);
    const Size *operands = meaning.operands.items;
    if (meaning.kind == SYMBOL_QUOTIENT || meaning.kind == SYMBOL_APPLIED) {
        HostOp op = meaning.kind == SYMBOL_QUOTIENT ? HOST_DIVIDE_UP : (HostOp)meaning.function;
        return op == HOST_LOAD ? TYPICAL_LOADED
                               : clamped((double)host_compute(op, formula_typical(f, operands[0]),
                                                              formula_typical(f, operands[1])));
    }
    double value = meaning.kind != SYMBOL_SUM;
    for (uint32_t i = 0; i < meaning.operands.count; i++)
        value += (double)formula_typical(f, operands[i]);
    SymbolList symbols = size_symbols(f->algebra, (Size){1, monomial});
    for (uint32_t i = 0; i < symbols.count && symbols.count > 1; i++)
        value *= (double)typical_of_symbols(f, (Size){1, symbols.items[i]});
    return clamped(value);
}

// A symbol is never taken to be 0, which would hide the stride or the loop that it stands in.
int64_t typical_of_symbols(Formulas *f, Size a) {
    if (!TABLE_AT(f->arena, f->typicals, a.symbols)->is_set) {
        int64_t value = work_out_typical(f, a.symbols);
        f->typicals.items[a.symbols] = (Typical){value ? value : 1, true};
    }
    return clamped((double)a.factor * (double)f->typicals.items[a.symbols].value);
}

// Text

const char *host_op_name(HostOp op) {
    static const char *const names[] = {
        "add",     "mul",         "wrapadd",  "wrapmul", "div", "floordiv", "ceildiv", "divu",
        "min",     "max",         "less",     "equal",   "and", "xor",      "extend",  "load",
        "require", "jump_unless", "allocate", "free",    "run", "call",     "end"};
    _Static_assert(LENGTH_OF(names) == HOST_END + 1, "one name for each op");
    return names[op];
}

static const char *nested_text(const Formulas *f, Size a, uint32_t depth);

static const char *symbol_text(const Formulas *f, Monomial symbol, uint32_t depth) {
    enum { MAX_DEPTH = 4 };
    Definition meaning = size_definition(f->algebra, symbol);
    if (meaning.kind == SYMBOL_FREE || depth == MAX_DEPTH)
        return arena_printf(f->arena, "s%d", (int)symbol);
    bool is_sum = meaning.kind == SYMBOL_SUM;
    HostOp op = meaning.kind == SYMBOL_APPLIED ? (HostOp)meaning.function : HOST_DIVIDE;
    const char *text = is_sum ? "" : host_op_name(op);
    for (uint32_t i = 0; i < meaning.operands.count; i++)
        text = arena_printf(f->arena, "%s%s%s", text,
                            !i       ? "("
                            : is_sum ? " + "
                                     : ", ",
                            nested_text(f, meaning.operands.items[i], depth + 1));
    return arena_printf(f->arena, "%s)", text);
}

static const char *nested_text(const Formulas *f, Size a, uint32_t depth) {
    SymbolList symbols = size_symbols(f->algebra, a);
    const char *text =
        a.factor == 1 && symbols.count ? NULL : arena_printf(f->arena, "%" PRId64, a.factor);
    for (uint32_t i = 0; i < symbols.count; i++) {
        const char *name = symbol_text(f, symbols.items[i], depth);
        text = text ? arena_printf(f->arena, "%s*%s", text, name) : name;
    }
    return text;
}

const char *formula_text(const Formulas *f, Size a) {
    return nested_text(f, a, 0);
}
