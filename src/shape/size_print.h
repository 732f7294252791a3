// Sizes as text. Symbols are called s0, s1 and so on as they are met, and each is explained once on
// a line of its own, so the text is linear in the number of symbols:
//
//     4*s1
//     s1 = s0 + 2
#ifndef PLEAT_SHAPE_SIZE_PRINT_H
#define PLEAT_SHAPE_SIZE_PRINT_H

#include "shape/size.h"
#include "support/array.h"

typedef struct {
    uint32_t number; // From 1; 0 until it is met.
    bool is_listed;
    uint32_t reported_in; // The last call of spell_learnt() that dealt with it.
} SymbolName;

typedef ARRAY(const char *) SizeLines;

// Start with the first four set. Without `shows_ranges`, printing leaves the algebra as it is.
typedef struct {
    SizeAlgebra *algebra;
    Arena *arena;                 // For all text.
    const char *const *functions; // The names of those given to size_apply().
    bool shows_ranges;
    ARRAY(SymbolName) names; // By symbol.
    ARRAY(Monomial) listed;  // The symbols that were met, of which the first `explained` are done.
    uint32_t explained, symbol_count, report_count;
} SizePrinter;

// Such as "4*s0*s1". The size is not brought into normal form.
const char *spell_size(SizePrinter *printer, Size size);

// Such as "[s0, 12]".
const char *spell_sizes(SizePrinter *printer, const Size *sizes, uint32_t count);

// Such as " in [0, inf]"; empty if it holds every number of 64 bits.
const char *spell_range(Arena *arena, Range range);

// A line for each symbol that was met since the last call, if there is something to say of it.
SizeLines spell_new_symbols(SizePrinter *printer);

// A line for each equality and range that was learnt since the mark, of the symbols explained.
SizeLines spell_learnt(SizePrinter *printer, SizeMark mark);

// Has all but the first `count` symbols explained anew when they are next met, under their names.
void forget_explained(SizePrinter *printer, uint32_t count);

#endif
