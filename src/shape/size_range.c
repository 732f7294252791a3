// How large sizes can be: from the ranges of their symbols, and from the shapes that they occur in.
//
// Ranges alone cannot show that batch * length fits in 64 bits, since either may be huge. A shape
// [batch, length, 64] of limited volume does.
#include "shape/size_algebra.h"

// A question looks at this many of a symbol's newest shapes, and this deeply into sums.
enum { MAX_SHAPES_PER_SYMBOL = 16, MAX_SUM_DEPTH = 2 };

// Takes the symbols of `dim` out of `left`, a set of positions in `symbols`. Returns false if the
// dim has another symbol that may be 0, and then the shape's limit does not count it.
static bool take_dim(const SizeAlgebra *algebra, Size dim, SymbolList symbols, DimSet *left) {
    SymbolList own = size_symbols(algebra, dim);
    DimSet rest = *left;
    for (uint32_t i = 0; i < own.count; i++) {
        uint32_t at = 0;
        while (at < symbols.count && (symbols.items[at] != own.items[i] || !has_dim(rest, at)))
            at++;
        if (at < symbols.count)
            rest &= ~dim_bit(at);
        else if (!symbol_facts(algebra, own.items[i])->is_nonzero)
            return false;
    }
    *left = rest;
    return true;
}

// The largest magnitude that a shape allows a product of symbols. Unless the product is 0, so that
// any bound holds, neither is a dim that is made of its symbols.
static Bound bound_by_shape(SizeAlgebra *algebra, const LimitedShape *shape, SymbolList symbols) {
    int64_t most = shape->limit;
    DimSet left = all_dims(symbols.count);
    for (uint32_t d = 0; d < shape->rank; d++) {
        Size dim = size_normal(algebra, shape->dims[d]);
        if (dim.factor > 0 && take_dim(algebra, dim, symbols, &left) && dim.factor > 1)
            most /= dim.factor;
    }
    return left ? UNBOUNDED : most;
}

static Range range_within(SizeAlgebra *algebra, Size size, uint32_t sum_depth);

static Range range_of_symbol(SizeAlgebra *algebra, Monomial symbol, uint32_t sum_depth) {
    TermList terms = size_terms(algebra, symbol);
    if (!terms.count || sum_depth == MAX_SUM_DEPTH)
        return symbol_facts(algebra, symbol)->range;
    Range sum = range_exactly(0);
    for (uint32_t i = 0; i < terms.count; i++)
        sum = range_add(sum, range_within(algebra, terms.items[i], sum_depth + 1));
    return range_meet(symbol_facts(algebra, symbol)->range, sum);
}

static Range range_within(SizeAlgebra *algebra, Size size, uint32_t sum_depth) {
    size = size_normal(algebra, size);
    SymbolList symbols = size_symbols(algebra, size);
    if (!symbols.count)
        return range_exactly(size.factor);
    Range product = range_of_symbol(algebra, symbols.items[0], sum_depth);
    for (uint32_t i = 1; i < symbols.count; i++)
        product = range_multiply(product, range_of_symbol(algebra, symbols.items[i], sum_depth));
    const ShapeLink *link = symbol_facts(algebra, symbols.items[symbols.count - 1])->shapes;
    for (uint32_t i = 0; symbols.count > 1 && link && i < MAX_SHAPES_PER_SYMBOL;
         i++, link = link->next) {
        Bound most = bound_by_shape(algebra, link->shape, symbols);
        product = range_meet(product, (Range){-most, most});
    }
    return range_multiply(product, range_exactly(size.factor));
}

Range size_range(SizeAlgebra *algebra, Size size) {
    return range_within(algebra, size, 0);
}

static void narrow_symbol(SizeAlgebra *algebra, Monomial symbol, Range range) {
    const Facts *known = symbol_facts(algebra, symbol);
    range = range_meet(known->range, range);
    if (known->is_nonzero && range.least == 0 && range.most > 0)
        range.least = 1;
    if (range_is_within(known->range, range))
        return;
    Facts *facts = change_facts(algebra, symbol);
    facts->range = range;
    facts->is_nonzero |= range_excludes_zero(range);
}

void size_learn_nonzero(SizeAlgebra *algebra, Size size) {
    SymbolList symbols = size_symbols(algebra, size_normal(algebra, size));
    for (uint32_t i = 0; i < symbols.count; i++) {
        if (!symbol_facts(algebra, symbols.items[i])->is_nonzero) {
            change_facts(algebra, symbols.items[i])->is_nonzero = true;
            narrow_symbol(algebra, symbols.items[i], RANGE_ANY);
        }
    }
}

void size_learn_range(SizeAlgebra *algebra, Size size, Range range) {
    size = size_normal(algebra, size);
    if (range_excludes_zero(range))
        size_learn_nonzero(algebra, size);
    if (size_symbols(algebra, size).count != 1)
        return;
    if (size.factor < 0) {
        size.factor = -size.factor;
        range = (Range){-range.most, -range.least};
    }
    narrow_symbol(algebra, size.symbols,
                  size.factor == 1 ? range
                                   : range_divide(range, range_exactly(size.factor), false));
}

// Whether one shape tells all that another does.
static bool implies(const LimitedShape *known, const LimitedShape *shape) {
    bool same = known->rank == shape->rank && known->limit <= shape->limit;
    for (uint32_t d = 0; same && d < shape->rank; d++)
        same = size_same(known->dims[d], shape->dims[d]);
    return same;
}

static bool is_implied(const SizeAlgebra *algebra, const LimitedShape *shape) {
    SymbolList symbols = size_symbols(algebra, shape->dims[shape->rank - 1]);
    const ShapeLink *link = symbol_facts(algebra, symbols.items[symbols.count - 1])->shapes;
    for (uint32_t i = 0; link && i < MAX_SHAPES_PER_SYMBOL; i++, link = link->next)
        if (implies(link->shape, shape))
            return true;
    return false;
}

static void link_shape(SizeAlgebra *algebra, const LimitedShape *shape, Monomial symbol) {
    Facts *facts = change_facts(algebra, symbol);
    if (!facts->shapes || facts->shapes->shape != shape)
        facts->shapes = ARENA_COPY(algebra->arena, (&(ShapeLink){shape, facts->shapes}), 1);
    Bound most = bound_by_shape(algebra, shape, (SymbolList){&symbol, 1});
    narrow_symbol(algebra, symbol, (Range){-most, most});
}

void size_learn_limited(SizeAlgebra *algebra, const Size *sizes, uint32_t rank, int64_t limit) {
    Size dims[MAX_RANK]; // The dynamic ones, in the order of their symbols.
    LimitedShape shape = {dims, 0, limit};
    for (uint32_t d = 0; d < rank; d++) {
        Size dim = size_normal(algebra, sizes[d]);
        if (size_is_static(dim)) {
            shape.limit /= dim.factor > 0 ? dim.factor : 1;
            continue;
        }
        uint32_t at = shape.rank++;
        for (; at && dims[at - 1].symbols > dim.symbols; at--)
            dims[at] = dims[at - 1];
        dims[at] = dim;
    }
    if (!shape.rank || is_implied(algebra, &shape))
        return;
    shape.dims = ARENA_COPY(algebra->arena, dims, shape.rank);
    const LimitedShape *kept = ARENA_COPY(algebra->arena, &shape, 1);
    for (uint32_t d = 0; d < shape.rank; d++) {
        SymbolList symbols = size_symbols(algebra, dims[d]);
        for (uint32_t i = 0; i < symbols.count; i++)
            link_shape(algebra, kept, symbols.items[i]);
    }
}

void inherit_bounds(SizeAlgebra *algebra, const Facts *replaced) {
    if (replaced->is_nonzero)
        size_learn_nonzero(algebra, replaced->replacement);
    size_learn_range(algebra, replaced->replacement, replaced->range);
    const ShapeLink *link = replaced->shapes;
    for (uint32_t i = 0; link && i < MAX_SHAPES_PER_SYMBOL; i++, link = link->next)
        size_learn_limited(algebra, link->shape->dims, link->shape->rank, link->shape->limit);
}
