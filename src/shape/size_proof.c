// Proving products equal from relations such as a * b = 6 * q, when any symbol may be 0.
//
// x = y holds if it does wherever x is not 0, and wherever y is not. Where x is not 0, neither are
// its symbols, nor those on the far side of a relation whose near side is not 0. Any other symbol
// may be 0, so y must have none. The relations so reached divide freely, and x / y = 1 follows from
// them by Gaussian elimination on the exponents.
#include "shape/size_algebra.h"

#include <stdlib.h>

// A proof looks only at the relations nearest to the question, which bounds its time.
enum { MAX_RELATIONS = 24, MAX_RELATIONS_PER_SYMBOL = 8, MAX_SYMBOLS = 64 };

// A set of a proof's symbols, by position.
typedef uint64_t SymbolSet;

// States that factors[0] * (the symbols to these powers) = factors[1].
typedef struct {
    int64_t factors[2];
    SymbolSet sides[2]; // The symbols that each side had before any were cancelled.
    SymbolSet live;     // Those whose exponent is not 0.
    int16_t exponents[MAX_SYMBOLS];
} Equation;

typedef struct {
    Monomial symbols[MAX_SYMBOLS];
    uint32_t symbol_count;
    SymbolSet nonzero;
    const SizeRelation *relations[MAX_RELATIONS];
    Equation equations[MAX_RELATIONS];
    uint32_t count;
} Proof;

static bool add_to_exponent(Equation *equation, uint32_t symbol, int32_t amount) {
    int16_t *exponent = &equation->exponents[symbol];
    if (__builtin_add_overflow(*exponent, amount, exponent))
        return false;
    equation->live =
        *exponent ? equation->live | dim_bit(symbol) : equation->live & ~dim_bit(symbol);
    return true;
}

static bool add_side(const SizeAlgebra *algebra, Proof *proof, Equation *equation, int side,
                     Size size) {
    equation->factors[side] = size.factor;
    SymbolList symbols = size_symbols(algebra, size);
    for (uint32_t i = 0; i < symbols.count; i++) {
        uint32_t at = 0;
        while (at < proof->symbol_count && proof->symbols[at] != symbols.items[i])
            at++;
        if (at == MAX_SYMBOLS)
            return false;
        if (at == proof->symbol_count)
            proof->symbols[proof->symbol_count++] = symbols.items[i];
        if (symbol_facts(algebra, symbols.items[i])->is_nonzero)
            proof->nonzero |= dim_bit(at);
        equation->sides[side] |= dim_bit(at);
        add_to_exponent(equation, at, side ? -1 : 1);
    }
    return true;
}

static bool make_equation(const SizeAlgebra *algebra, Proof *proof, SizeRelation relation,
                          Equation *equation) {
    *equation = (Equation){0};
    return add_side(algebra, proof, equation, 0, relation.left) &&
           add_side(algebra, proof, equation, 1, relation.right);
}

static void add_relation(const SizeAlgebra *algebra, Proof *proof, const SizeRelation *relation) {
    for (uint32_t i = 0; i < proof->count; i++)
        if (proof->relations[i] == relation)
            return;
    if (proof->count < MAX_RELATIONS &&
        make_equation(algebra, proof, *relation, &proof->equations[proof->count]))
        proof->relations[proof->count++] = relation;
}

// Breadth first from the symbols of the question. A relation with a replaced symbol was learnt
// again in its new form.
static void gather_relations(const SizeAlgebra *algebra, Proof *proof) {
    for (uint32_t at = 0; at < proof->symbol_count && proof->count < MAX_RELATIONS; at++) {
        const RelationLink *link = symbol_facts(algebra, proof->symbols[at])->relations;
        for (uint32_t i = 0; link && i < MAX_RELATIONS_PER_SYMBOL; i++, link = link->next)
            if (size_is_reduced(algebra, link->relation->left) &&
                size_is_reduced(algebra, link->relation->right))
                add_relation(algebra, proof, link->relation);
    }
}

static bool is_nonzero(const Equation *equation, int side, SymbolSet nonzero) {
    return equation->factors[side] != 0 && !(equation->sides[side] & ~nonzero);
}

// Grows `nonzero` by what follows from it. Returns false if it contradicts the relations.
static bool spread_nonzero(const Proof *proof, SymbolSet *nonzero) {
    SymbolSet before;
    do {
        before = *nonzero;
        for (uint32_t i = 0; i < proof->count; i++) {
            const Equation *equation = &proof->equations[i];
            if (!is_nonzero(equation, 0, *nonzero) && !is_nonzero(equation, 1, *nonzero))
                continue;
            if (!equation->factors[0] || !equation->factors[1])
                return false;
            *nonzero |= equation->sides[0] | equation->sides[1];
        }
    } while (*nonzero != before);
    return true;
}

// Multiplies `target` by the power of `by` that comes nearest to cancelling a symbol.
static bool eliminate(Equation *target, const Equation *by, uint32_t symbol) {
    int32_t power = -target->exponents[symbol] / by->exponents[symbol];
    if (abs(power) > MAX_DEGREE)
        return false;
    for (SymbolSet rest = by->live; rest; rest &= rest - 1) {
        uint32_t at = (uint32_t)__builtin_ctzll(rest);
        if (!add_to_exponent(target, at, power * by->exponents[at]))
            return false;
    }
    for (int32_t i = 0; i < abs(power); i++) {
        int64_t *factors = target->factors;
        if (__builtin_mul_overflow(factors[0], by->factors[power < 0], &factors[0]) ||
            __builtin_mul_overflow(factors[1], by->factors[power > 0], &factors[1]))
            return false;
        int64_t common = size_gcd(factors[0], factors[1]);
        factors[0] /= common;
        factors[1] /= common;
    }
    return true;
}

// The live symbol with the least exponent. Among those it takes the last, which is the farthest
// from the question and so the least shared.
static uint32_t find_pivot(const Equation *equation) {
    uint32_t pivot = (uint32_t)__builtin_ctzll(equation->live);
    for (SymbolSet rest = equation->live; rest; rest &= rest - 1) {
        uint32_t at = (uint32_t)__builtin_ctzll(rest);
        if (abs(equation->exponents[at]) <= abs(equation->exponents[pivot]))
            pivot = at;
    }
    return pivot;
}

// Whether the last equation follows from those before it, none of whose symbols is 0.
static bool last_follows(Equation *equations, uint32_t last) {
    for (uint32_t i = 0; i < last; i++) {
        const Equation *by = &equations[i];
        if (!by->live && by->factors[0] != by->factors[1])
            return true; // So some symbol is 0 after all.
        uint32_t pivot = by->live ? find_pivot(by) : 0;
        for (uint32_t later = i + 1; by->live && later <= last; later++)
            if (has_dim(equations[later].live, pivot) && !eliminate(&equations[later], by, pivot))
                return false;
    }
    return !equations[last].live && equations[last].factors[0] == equations[last].factors[1];
}

static bool holds_where_nonzero(const Proof *proof, const Equation *goal, int side) {
    SymbolSet nonzero = proof->nonzero | goal->sides[side];
    if (goal->factors[side] == 0 || !spread_nonzero(proof, &nonzero))
        return true;
    if (!is_nonzero(goal, !side, nonzero))
        return false;
    Equation equations[MAX_RELATIONS + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < proof->count; i++)
        if (is_nonzero(&proof->equations[i], 0, nonzero))
            equations[count++] = proof->equations[i];
    equations[count] = *goal;
    return last_follows(equations, count);
}

static bool has_relations(const SizeAlgebra *algebra, Size size) {
    SymbolList symbols = size_symbols(algebra, size);
    for (uint32_t i = 0; i < symbols.count; i++)
        if (symbol_facts(algebra, symbols.items[i])->relations)
            return true;
    return false;
}

bool size_equal(SizeAlgebra *algebra, Size a, Size b) {
    if (size_same(a, b) || (size_is_static(a) && size_is_static(b)))
        return size_same(a, b);
    a = size_normal(algebra, a);
    b = size_normal(algebra, b);
    if (size_same(a, b))
        return true;
    if (a.factor < 0 || b.factor < 0 || (!has_relations(algebra, a) && !has_relations(algebra, b)))
        return false;
    Proof proof;
    proof.symbol_count = proof.count = 0;
    proof.nonzero = 0;
    Equation goal;
    if (!make_equation(algebra, &proof, (SizeRelation){a, b}, &goal))
        return false;
    gather_relations(algebra, &proof);
    return holds_where_nonzero(&proof, &goal, 0) && holds_where_nonzero(&proof, &goal, 1);
}
