// The records behind shape/size.h, shared by the files that implement it.
#ifndef PLEAT_SHAPE_SIZE_ALGEBRA_H
#define PLEAT_SHAPE_SIZE_ALGEBRA_H

#include "shape/size.h"
#include "support/array.h"
#include "support/hash.h"

// An equality that replaces no symbol, with its sides in normal form as of when it was learnt.
typedef struct {
    Size left, right;
} SizeRelation;

typedef struct RelationLink {
    const SizeRelation *relation;
    const struct RelationLink *next;
} RelationLink;

// What size_learn_limited() was told, with the static sizes divided out of the limit.
typedef struct {
    const Size *dims;
    uint32_t rank;
    int64_t limit;
} LimitedShape;

typedef struct ShapeLink {
    const LimitedShape *shape;
    const struct ShapeLink *next;
} ShapeLink;

// What has been learnt about a symbol.
typedef struct {
    Size replacement;
    const RelationLink *relations; // Those that it occurs in, newest first.
    const ShapeLink *shapes;       // Likewise.
    Range range;
    uint32_t absorbed; // How many symbols it stands for besides itself.
    bool is_replaced, is_nonzero;
} Facts;

typedef struct {
    Monomial id;
    SymbolList symbols;
    Facts facts;       // Of a symbol.
    uint32_t function; // The kind of its Definition, plus the function of that.
    TermList operands;
} Product;

typedef struct {
    Monomial symbol;
    Facts before;
} Change;

struct SizeAlgebra {
    Arena *arena;
    ARRAY(Product *) products; // By Monomial.
    HashSet by_symbols, by_operands;
    ARRAY(Change) changes;
    ARRAY(SizeRelation) pending; // Equalities still to be learnt.
    ARRAY(Monomial) replaced;
};

static inline const Facts *symbol_facts(const SizeAlgebra *algebra, Monomial symbol) {
    return &algebra->products.items[symbol]->facts;
}

// The facts of a symbol, for a change that size_forget() can undo.
Facts *change_facts(SizeAlgebra *algebra, Monomial symbol);

// Learns of its replacement all that bounded a symbol.
void inherit_bounds(SizeAlgebra *algebra, const Facts *replaced);

// The product of symbols that are in rising order.
Monomial intern_product(SizeAlgebra *algebra, const Monomial *symbols, uint32_t count);

// Whether no symbol of the size is replaced. It is false of a normal form only where working that
// out overflowed.
bool size_is_reduced(const SizeAlgebra *algebra, Size size);

#endif
