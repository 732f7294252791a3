// Finding the op that a symbol reference names.
#ifndef PLEAT_IR_SYMBOLS_H
#define PLEAT_IR_SYMBOLS_H

#include "ir/op.h"

// An index of the symbol tables that were searched so far, valid until one of them changes.
// Start with {.arena = ...}; it grows there on any lookup.
struct Symbols {
    Arena *arena;
    HashSet entries;
};

// The string that `op` defines as a symbol, or NULL.
const Attr *symbol_name(const Op *op);

// Whether the symbol's visibility is public, as it is by default.
bool symbol_is_public(const Op *op);

// The op that `reference`, an ATTR_SYMBOL or a string, names in the nearest symbol table that is or
// holds `from`; NULL if there is none.
Op *symbol_lookup(Symbols *symbols, const Op *from, const Attr *reference);

// The first op in the regions of `table` that defines this name, or NULL.
Op *symbol_in_table(Symbols *symbols, const Op *table, const Attr *name);

#endif
