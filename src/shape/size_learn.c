// Learning facts about symbols, and forgetting them.
#include "shape/size_algebra.h"

// When a symbol is replaced, this many of its newest relations carry over to the replacement.
enum { MAX_INHERITED_RELATIONS = 16 };

Facts *change_facts(SizeAlgebra *algebra, Monomial symbol) {
    Facts *facts = &algebra->products.items[symbol]->facts;
    ARRAY_PUSH(algebra->arena, algebra->changes, (Change){symbol, *facts});
    return facts;
}

SizeMark size_mark(const SizeAlgebra *algebra) {
    return (SizeMark){algebra->changes.count, algebra->products.count};
}

bool size_has_equated(const SizeAlgebra *algebra, SizeMark mark) {
    for (uint32_t i = mark.changes; i < algebra->changes.count; i++) {
        const Change *change = &algebra->changes.items[i];
        const Facts *then = &change->before;
        const Facts *now = symbol_facts(algebra, change->symbol);
        // A factor that is not 0 cancels in its relations.
        if ((uint32_t)change->symbol < mark.products &&
            (now->is_replaced != then->is_replaced || now->relations != then->relations ||
             (now->relations && now->is_nonzero != then->is_nonzero)))
            return true;
    }
    return false;
}

void size_forget(SizeAlgebra *algebra, SizeMark mark) {
    while (algebra->changes.count > mark.changes) {
        Change change = ARRAY_POP(algebra->changes);
        algebra->products.items[change.symbol]->facts = change.before;
    }
    algebra->replaced.count = 0;
}

Monomial size_take_replaced(SizeAlgebra *algebra) {
    return algebra->replaced.count ? ARRAY_POP(algebra->replaced) : NO_SYMBOLS;
}

static bool is_symbol(const SizeAlgebra *algebra, Size size) {
    return size.factor == 1 && size_symbols(algebra, size).count == 1;
}

static bool occurs_in(const SizeAlgebra *algebra, Monomial symbol, Size size) {
    SymbolList symbols = size_symbols(algebra, size);
    for (uint32_t i = 0; i < symbols.count; i++)
        if (symbols.items[i] == symbol)
            return true;
    return false;
}

static void replace(SizeAlgebra *algebra, Monomial symbol, Size replacement) {
    Facts *facts = change_facts(algebra, symbol);
    facts->is_replaced = true;
    facts->replacement = replacement;
    ARRAY_PUSH(algebra->arena, algebra->replaced, symbol);
    inherit_bounds(algebra, facts);
    if (is_symbol(algebra, replacement))
        change_facts(algebra, replacement.symbols)->absorbed += facts->absorbed + 1;
    const RelationLink *link = facts->relations;
    for (uint32_t i = 0; link && i < MAX_INHERITED_RELATIONS; i++, link = link->next)
        ARRAY_PUSH(algebra->arena, algebra->pending, *link->relation);
}

// Which of two equal symbols stands for both. A sum stays, so that later sums can take it apart.
// Otherwise the one with more behind it does, which keeps chains of replacements logarithmic.
static bool outranks(const SizeAlgebra *algebra, Monomial a, Monomial b) {
    bool a_is_sum = size_terms(algebra, a).count != 0;
    if (a_is_sum != (size_terms(algebra, b).count != 0))
        return a_is_sum;
    uint32_t behind_a = symbol_facts(algebra, a)->absorbed;
    uint32_t behind_b = symbol_facts(algebra, b)->absorbed;
    return behind_a != behind_b ? behind_a > behind_b : a < b;
}

static void link_relation(SizeAlgebra *algebra, const SizeRelation *relation, Size side) {
    SymbolList symbols = size_symbols(algebra, side);
    for (uint32_t i = 0; i < symbols.count; i++) {
        Facts *facts = change_facts(algebra, symbols.items[i]);
        if (facts->relations && facts->relations->relation == relation)
            continue;
        RelationLink link = {relation, facts->relations};
        facts->relations = ARENA_COPY(algebra->arena, &link, 1);
    }
}

// Divides both sides by all that they share and that is not 0.
static void cancel(SizeAlgebra *algebra, Size *a, Size *b) {
    int64_t common = size_gcd(a->factor, b->factor);
    a->factor /= common;
    b->factor /= common;
    SymbolList symbols = size_symbols(algebra, *a);
    for (uint32_t i = 0; i < symbols.count; i++) {
        Size symbol = {1, symbols.items[i]};
        if (symbol_facts(algebra, symbol.symbols)->is_nonzero &&
            size_divide(algebra, *b, symbol, b))
            size_divide(algebra, *a, symbol, a);
    }
}

// A product of numbers that are not negative is 1 only if each is.
static bool learn_all_ones(SizeAlgebra *algebra, Size product) {
    SymbolList symbols = size_symbols(algebra, product);
    for (uint32_t i = 0; i < symbols.count; i++)
        if (symbol_facts(algebra, symbols.items[i])->range.least < 0)
            return false;
    for (uint32_t i = 0; i < symbols.count; i++)
        ARRAY_PUSH(algebra->arena, algebra->pending,
                   (SizeRelation){{1, symbols.items[i]}, size_constant(1)});
    return true;
}

// Learns a = b by replacing symbols, if it can. The sides share no constant factor, and `a` has a
// symbol.
static bool solve(SizeAlgebra *algebra, Size a, Size b) {
    if (is_symbol(algebra, b) &&
        (!is_symbol(algebra, a) || outranks(algebra, a.symbols, b.symbols)))
        return solve(algebra, b, a);
    if (is_symbol(algebra, a) && !occurs_in(algebra, a.symbols, b)) {
        replace(algebra, a.symbols, b);
        return true;
    }
    if (size_is(b, 1))
        return learn_all_ones(algebra, a);
    if (size_symbols(algebra, a).count != 1 || size_symbols(algebra, b).count != 1)
        return false;
    if (a.symbols == b.symbols) { // 2 * n = 3 * n holds only at 0.
        replace(algebra, a.symbols, size_constant(0));
        return true;
    }
    Monomial part = size_symbol(algebra).symbols; // 2 * m = 3 * n makes them 3 * p and 2 * p.
    Size operands[] = {{1, a.symbols}, size_constant(b.factor)};
    algebra->products.items[part]->function = SYMBOL_QUOTIENT;
    algebra->products.items[part]->operands =
        (TermList){ARENA_COPY(algebra->arena, operands, 2), 2};
    replace(algebra, a.symbols, (Size){b.factor, part});
    replace(algebra, b.symbols, (Size){a.factor, part});
    return true;
}

static bool learn_one(SizeAlgebra *algebra, Size a, Size b) {
    a = size_normal(algebra, a);
    b = size_normal(algebra, b);
    if (a.factor < 0 || b.factor < 0 || !size_is_reduced(algebra, a) ||
        !size_is_reduced(algebra, b) || size_same(a, b))
        return true;
    if (!(size_order(algebra, a, b) & ORDER_EQUAL))
        return false;
    cancel(algebra, &a, &b);
    if (size_is_static(a) && size_is_static(b))
        return size_same(a, b);
    if (size_is_static(a))
        return learn_one(algebra, b, a);
    if (size_is_static(b) && a.factor != 1) // As in 2 * n = 3.
        return false;
    if (solve(algebra, a, b) || size_equal(algebra, a, b))
        return true;
    const SizeRelation *relation = ARENA_COPY(algebra->arena, (&(SizeRelation){a, b}), 1);
    link_relation(algebra, relation, a);
    link_relation(algebra, relation, b);
    return true;
}

bool size_learn_equal(SizeAlgebra *algebra, Size a, Size b) {
    bool can_hold = learn_one(algebra, a, b);
    while (algebra->pending.count) {
        SizeRelation next = ARRAY_POP(algebra->pending);
        can_hold &= learn_one(algebra, next.left, next.right);
    }
    return can_hold;
}
