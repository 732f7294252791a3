#include "shape/size_print.h"

#include "shape/size_algebra.h"

#include <inttypes.h>

static SymbolName *name_of(SizePrinter *printer, Monomial symbol) {
    return TABLE_AT(printer->arena, printer->names, symbol);
}

static uint32_t meet_symbol(SizePrinter *printer, Monomial symbol) {
    SymbolName *name = name_of(printer, symbol);
    if (!name->number)
        name->number = ++printer->symbol_count;
    if (!name->is_listed)
        ARRAY_PUSH(printer->arena, printer->listed, symbol);
    name->is_listed = true;
    return name->number - 1;
}

const char *spell_size(SizePrinter *printer, Size size) {
    Arena *arena = printer->arena;
    if (size_is_static(size))
        return arena_printf(arena, "%" PRId64, size.factor);
    const char *text = size.factor == 1    ? ""
                       : size.factor == -1 ? "-"
                                           : arena_printf(arena, "%" PRId64 "*", size.factor);
    SymbolList symbols = size_symbols(printer->algebra, size);
    for (uint32_t i = 0; i < symbols.count; i++)
        text = arena_printf(arena, "%s%ss%u", text, i ? "*" : "",
                            meet_symbol(printer, symbols.items[i]));
    return text;
}

static const char *spell_list(SizePrinter *printer, TermList list) {
    const char *text = "";
    for (uint32_t i = 0; i < list.count; i++)
        text = arena_printf(printer->arena, "%s%s%s", text, i ? ", " : "",
                            spell_size(printer, list.items[i]));
    return text;
}

const char *spell_sizes(SizePrinter *printer, const Size *sizes, uint32_t count) {
    return arena_printf(printer->arena, "[%s]", spell_list(printer, (TermList){sizes, count}));
}

static const char *spell_bound(Arena *arena, Bound bound) {
    const Bound split = 1000000000000000000;
    const char *sign = bound < 0 ? "-" : "";
    Bound magnitude = bound < 0 ? -bound : bound;
    if (magnitude >= UNBOUNDED)
        return arena_printf(arena, "%sinf", sign);
    if (magnitude < split)
        return arena_printf(arena, "%" PRId64, (int64_t)bound);
    return arena_printf(arena, "%s%" PRId64 "%018" PRId64, sign, (int64_t)(magnitude / split),
                        (int64_t)(magnitude % split));
}

const char *spell_range(Arena *arena, Range range) {
    if (range_is_within(range_of_width(64), range))
        return "";
    return arena_printf(arena, " in [%s, %s]", spell_bound(arena, range.least),
                        spell_bound(arena, range.most));
}

// A constant is the first of the terms, and reads better as the last.
static const char *spell_sum(SizePrinter *printer, TermList terms) {
    uint32_t start = size_is_static(terms.items[0]);
    const char *text = spell_size(printer, terms.items[start % terms.count]);
    for (uint32_t i = 1; i < terms.count; i++) {
        const char *term = spell_size(printer, terms.items[(start + i) % terms.count]);
        bool subtracts = *term == '-';
        text = arena_printf(printer->arena, "%s %c %s", text, "+-"[subtracts], term + subtracts);
    }
    return text;
}

// What follows the symbol's name, such as " = s0 + 2"; empty for a free symbol.
static const char *spell_meaning(SizePrinter *printer, Monomial symbol) {
    const Facts *facts = symbol_facts(printer->algebra, symbol);
    if (facts->is_replaced)
        return arena_printf(printer->arena, " = %s", spell_size(printer, facts->replacement));
    Definition definition = size_definition(printer->algebra, symbol);
    if (definition.kind == SYMBOL_FREE)
        return "";
    if (definition.kind == SYMBOL_SUM)
        return arena_printf(printer->arena, " = %s", spell_sum(printer, definition.operands));
    const char *function =
        definition.kind == SYMBOL_QUOTIENT ? "exactdiv" : printer->functions[definition.function];
    return arena_printf(printer->arena, " = %s(%s)", function,
                        spell_list(printer, definition.operands));
}

static void explain_symbol(SizePrinter *printer, Monomial symbol, SizeLines *lines) {
    Arena *arena = printer->arena;
    const Facts *facts = symbol_facts(printer->algebra, symbol);
    const char *text = spell_meaning(printer, symbol);
    if (printer->shows_ranges && !facts->is_replaced) {
        Range range = size_range(printer->algebra, (Size){1, symbol});
        text = arena_printf(arena, "%s%s%s", text, spell_range(arena, range),
                            facts->is_nonzero && !range_excludes_zero(range) ? ", not 0" : "");
    }
    if (*text)
        ARRAY_PUSH(arena, *lines, arena_printf(arena, "s%u%s", meet_symbol(printer, symbol), text));
}

SizeLines spell_new_symbols(SizePrinter *printer) {
    SizeLines lines = {0};
    while (printer->explained < printer->listed.count)
        explain_symbol(printer, printer->listed.items[printer->explained++], &lines);
    return lines;
}

// Each symbol of a relation lists it, so the first one speaks for all.
static void spell_relations(SizePrinter *printer, Change change, SizeLines *lines) {
    const RelationLink *link = symbol_facts(printer->algebra, change.symbol)->relations;
    for (const SizeRelation *last = NULL; link && link != change.before.relations;
         last = link->relation, link = link->next) {
        SizeRelation sides = *link->relation;
        Size symbolic = size_is_static(sides.left) ? sides.right : sides.left;
        if (link->relation == last ||
            size_symbols(printer->algebra, symbolic).items[0] != change.symbol)
            continue;
        const char *left = spell_size(printer, sides.left);
        const char *right = spell_size(printer, sides.right);
        ARRAY_PUSH(printer->arena, *lines, arena_printf(printer->arena, "%s = %s", left, right));
    }
}

static bool tell_apart(const Facts *a, const Facts *b) {
    return a->is_replaced != b->is_replaced || a->is_nonzero != b->is_nonzero ||
           a->range.least != b->range.least || a->range.most != b->range.most;
}

SizeLines spell_learnt(SizePrinter *printer, SizeMark mark) {
    SizeLines lines = {0};
    ARRAY(Change) changed = {0};
    printer->report_count++;
    for (uint32_t i = mark.changes; i < printer->algebra->changes.count; i++) {
        Change change = printer->algebra->changes.items[i];
        SymbolName *name = name_of(printer, change.symbol);
        if (name->reported_in == printer->report_count)
            continue;
        name->reported_in = printer->report_count;
        if (name->is_listed &&
            tell_apart(&change.before, symbol_facts(printer->algebra, change.symbol)))
            ARRAY_PUSH(printer->arena, changed, change);
        spell_relations(printer, change, &lines);
    }
    FOR_EACH (change, changed)
        explain_symbol(printer, change->symbol, &lines);
    return lines;
}

void forget_explained(SizePrinter *printer, uint32_t count) {
    while (printer->listed.count > count) {
        Monomial symbol = ARRAY_POP(printer->listed);
        name_of(printer, symbol)->is_listed = false;
    }
    printer->explained = count;
}
