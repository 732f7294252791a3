// Sizes that are no products: sums and other functions, as interned symbols. And their order.
#include "shape/size_algebra.h"

// A sum with more terms keeps its two halves as they are.
enum { MAX_TERMS = 8 };

static bool has_operands(const void *item, const void *key) {
    const Product *a = item;
    const Product *b = key;
    bool same = a->function == b->function && a->operands.count == b->operands.count;
    for (uint32_t i = 0; same && i < a->operands.count; i++)
        same = size_same(a->operands.items[i], b->operands.items[i]);
    return same;
}

static Monomial intern_symbol(SizeAlgebra *algebra, uint32_t function, const Size *operands,
                              uint32_t count) {
    uint64_t hash = function;
    for (uint32_t i = 0; i < count; i++)
        hash = hash_word(hash_word(hash, (uint64_t)operands[i].factor), operands[i].symbols);
    Product key = {.function = function, .operands = {operands, count}};
    Product *symbol = hash_set_find(&algebra->by_operands, hash, has_operands, &key);
    if (!symbol) {
        Monomial id = size_symbol(algebra).symbols;
        symbol = algebra->products.items[id];
        symbol->function = function;
        symbol->facts.range = RANGE_ANY;
        symbol->operands = (TermList){ARENA_COPY(algebra->arena, operands, count), count};
        hash_set_add(algebra->arena, &algebra->by_operands, hash, symbol);
    }
    return symbol->id;
}

Size size_apply(SizeAlgebra *algebra, uint32_t function, Size a, Size b) {
    Monomial symbol = intern_symbol(algebra, SYMBOL_APPLIED + function, (Size[]){a, b}, 2);
    return size_normal(algebra, (Size){1, symbol});
}

TermList size_terms(const SizeAlgebra *algebra, Monomial symbol) {
    const Product *product = algebra->products.items[symbol];
    return product->function == SYMBOL_SUM ? product->operands : (TermList){0};
}

Definition size_definition(const SizeAlgebra *algebra, Monomial symbol) {
    const Product *product = algebra->products.items[symbol];
    uint32_t kind = product->function < SYMBOL_APPLIED ? product->function : SYMBOL_APPLIED;
    return (Definition){kind, product->function - kind, product->operands};
}

// Unlike terms that are not 0, in the order of their symbols.
typedef struct {
    Size terms[2 * MAX_TERMS];
    uint32_t count;
} Sum;

static bool add_term(SizeAlgebra *algebra, Sum *sum, Size term, int64_t scale) {
    if (!size_multiply(algebra, term, size_constant(scale), &term))
        return false;
    uint32_t at = 0;
    while (at < sum->count && sum->terms[at].symbols < term.symbols)
        at++;
    Size *place = &sum->terms[at];
    if (at < sum->count && place->symbols == term.symbols) {
        if (__builtin_add_overflow(term.factor, place->factor, &term.factor))
            return false;
        memmove(place, place + 1, (--sum->count - at) * sizeof *place);
    }
    if (term.factor) {
        memmove(place + 1, place, (sum->count++ - at) * sizeof *place);
        *place = term;
    }
    return term.factor != DYNAMIC;
}

// Adds the terms of a size that is a multiple of a sum, and any other size as it is.
static bool add_terms(SizeAlgebra *algebra, Sum *sum, Size size, int64_t scale) {
    TermList terms = size_terms(algebra, size.symbols);
    if (!terms.count)
        return add_term(algebra, sum, size, scale);
    bool fits = !__builtin_mul_overflow(scale, size.factor, &scale);
    for (uint32_t i = 0; fits && i < terms.count; i++)
        fits = add_term(algebra, sum, terms.items[i], scale);
    return fits;
}

static bool add_halves(SizeAlgebra *algebra, Sum *sum, Size a, Size b, int64_t scale) {
    sum->count = 0;
    return add_term(algebra, sum, a, 1) && add_term(algebra, sum, b, scale);
}

static bool add_flattened(SizeAlgebra *algebra, Sum *sum, Size a, Size b, int64_t scale) {
    sum->count = 0;
    return add_terms(algebra, sum, size_normal(algebra, a), 1) &&
           add_terms(algebra, sum, size_normal(algebra, b), scale) && sum->count <= MAX_TERMS;
}

bool size_add(SizeAlgebra *algebra, Size a, Size b, int64_t scale, Size *result) {
    Sum sum;
    if (!add_flattened(algebra, &sum, a, b, scale) && !add_halves(algebra, &sum, a, b, scale))
        return false;
    if (sum.count < 2) {
        *result = sum.count ? sum.terms[0] : size_constant(0);
        return true;
    }
    int64_t common = 0; // 2 * n + 2 is twice n + 1.
    for (uint32_t i = 0; i < sum.count; i++)
        common = size_gcd(common, sum.terms[i].factor);
    for (uint32_t i = 0; i < sum.count; i++)
        sum.terms[i].factor /= common;
    *result = size_normal(algebra,
                          (Size){common, intern_symbol(algebra, SYMBOL_SUM, sum.terms, sum.count)});
    return true;
}

static bool is_nonzero(const SizeAlgebra *algebra, Size term) {
    SymbolList symbols = size_symbols(algebra, term);
    for (uint32_t i = 0; i < symbols.count; i++)
        if (!symbol_facts(algebra, symbols.items[i])->is_nonzero)
            return false;
    return true;
}

static Order sign_of_sum(SizeAlgebra *algebra, const Sum *sum) {
    Range range = range_exactly(0);
    for (uint32_t i = 0; i < sum->count; i++)
        range = range_add(range, size_range(algebra, sum->terms[i]));
    Order order = range_order(range, range_exactly(0));
    return sum->count == 1 && is_nonzero(algebra, sum->terms[0]) ? order & ~ORDER_EQUAL : order;
}

Order size_order(SizeAlgebra *algebra, Size a, Size b) {
    Order order = ORDER_ANY;
    Sum difference;
    if (add_halves(algebra, &difference, a, b, -1))
        order &= sign_of_sum(algebra, &difference);
    if (add_flattened(algebra, &difference, a, b, -1))
        order &= sign_of_sum(algebra, &difference);
    return order;
}
