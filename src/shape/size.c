// Products of symbols, and their normal form.
#include "shape/size_algebra.h"

// Bounds the work, and the recursion, of one normal form.
enum { MAX_REPLACEMENTS = 8 * MAX_DEGREE };

static Product *add_product(SizeAlgebra *algebra) {
    Product *product = ARENA_NEW(algebra->arena, Product, 1);
    product->id = (Monomial)algebra->products.count;
    ARRAY_PUSH(algebra->arena, algebra->products, product);
    return product;
}

SizeAlgebra *size_algebra_new(Arena *arena) {
    SizeAlgebra *algebra = ARENA_NEW(arena, SizeAlgebra, 1);
    algebra->arena = arena;
    add_product(algebra); // NO_SYMBOLS
    return algebra;
}

Size size_symbol(SizeAlgebra *algebra) {
    Product *symbol = add_product(algebra);
    symbol->symbols = (SymbolList){&symbol->id, 1};
    symbol->facts.range = range_of_width(64);
    return (Size){1, symbol->id};
}

SymbolList size_symbols(const SizeAlgebra *algebra, Size size) {
    return algebra->products.items[size.symbols]->symbols;
}

static bool has_symbols(const void *item, const void *key) {
    const SymbolList *a = &((const Product *)item)->symbols;
    const SymbolList *b = key;
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof *a->items) == 0;
}

Monomial intern_product(SizeAlgebra *algebra, const Monomial *symbols, uint32_t count) {
    if (count < 2)
        return count ? symbols[0] : NO_SYMBOLS;
    SymbolList key = {symbols, count};
    uint64_t hash = hash_bytes(symbols, count * sizeof *symbols, 0);
    Product *product = hash_set_find(&algebra->by_symbols, hash, has_symbols, &key);
    if (!product) {
        product = add_product(algebra);
        product->symbols = (SymbolList){ARENA_COPY(algebra->arena, symbols, count), count};
        hash_set_add(algebra->arena, &algebra->by_symbols, hash, product);
    }
    return product->id;
}

// A product being put together.
typedef struct {
    int64_t factor;
    uint32_t count, replacements;
    Monomial symbols[MAX_DEGREE];
} Factors;

static void start_factors(Factors *factors) {
    factors->factor = 1;
    factors->count = factors->replacements = 0;
}

static bool add_constant(Factors *factors, int64_t constant) {
    return !__builtin_mul_overflow(factors->factor, constant, &factors->factor) &&
           factors->factor != DYNAMIC;
}

static bool add_symbol(Factors *factors, Monomial symbol) {
    if (factors->count == MAX_DEGREE)
        return false;
    uint32_t at = factors->count++;
    for (; at && factors->symbols[at - 1] > symbol; at--)
        factors->symbols[at] = factors->symbols[at - 1];
    factors->symbols[at] = symbol;
    return true;
}

// Multiplies by the normal form of `size`.
static bool add_size(const SizeAlgebra *algebra, Factors *factors, Size size) {
    bool fits = add_constant(factors, size.factor);
    SymbolList symbols = size_symbols(algebra, size);
    for (uint32_t i = 0; fits && i < symbols.count; i++) {
        const Facts *facts = symbol_facts(algebra, symbols.items[i]);
        fits = facts->is_replaced ? factors->replacements++ < MAX_REPLACEMENTS &&
                                        add_size(algebra, factors, facts->replacement)
                                  : add_symbol(factors, symbols.items[i]);
    }
    return fits;
}

bool size_product(SizeAlgebra *algebra, const Size *sizes, uint32_t count, Size *product) {
    Factors factors;
    start_factors(&factors);
    bool fits = true;
    for (uint32_t i = 0; i < count; i++) {
        if (size_is(sizes[i], 0)) {
            *product = sizes[i];
            return true;
        }
        fits = fits && (size_is_static(sizes[i]) ? add_constant(&factors, sizes[i].factor)
                                                 : add_size(algebra, &factors, sizes[i]));
    }
    if (fits)
        *product = (Size){factors.factor, intern_product(algebra, factors.symbols,
                                                         factors.factor ? factors.count : 0)};
    return fits;
}

bool size_multiply(SizeAlgebra *algebra, Size a, Size b, Size *product) {
    return size_product(algebra, (Size[]){a, b}, 2, product);
}

bool size_is_reduced(const SizeAlgebra *algebra, Size size) {
    SymbolList symbols = size_symbols(algebra, size);
    for (uint32_t i = 0; i < symbols.count; i++)
        if (symbol_facts(algebra, symbols.items[i])->is_replaced)
            return false;
    return true;
}

Size size_normal(SizeAlgebra *algebra, Size size) {
    if (size_is_static(size))
        return size;
    Size normal;
    return size_is_reduced(algebra, size) || !size_product(algebra, &size, 1, &normal) ? size
                                                                                       : normal;
}

bool size_divide(SizeAlgebra *algebra, Size a, Size b, Size *quotient) {
    if (b.factor == 0 || a.factor % b.factor != 0)
        return false;
    SymbolList dividend = size_symbols(algebra, a);
    SymbolList divisor = size_symbols(algebra, b);
    Monomial rest[MAX_DEGREE];
    uint32_t count = 0;
    uint32_t matched = 0;
    for (uint32_t i = 0; i < dividend.count; i++) {
        if (matched < divisor.count && divisor.items[matched] == dividend.items[i])
            matched++;
        else
            rest[count++] = dividend.items[i];
    }
    if (matched < divisor.count && a.factor != 0)
        return false;
    *quotient = (Size){a.factor / b.factor, intern_product(algebra, rest, count)};
    return true;
}

int64_t size_gcd(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}
