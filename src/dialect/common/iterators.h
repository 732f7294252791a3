// The `indexing_maps` and `iterator_types` of linalg.generic and vector.contract. The iterators are
// an array of enums, which the custom form writes as strings in a dictionary.
#ifndef PLEAT_DIALECT_COMMON_ITERATORS_H
#define PLEAT_DIALECT_COMMON_ITERATORS_H

#include "dialect/ops.h"
#include "text/parser.h"
#include "text/printer.h"

// The cases of each dialect's enum.
extern const EnumCase iterator_cases[];

const Attr *attr_iterators(Context *ctx, const EnumDef *def, uint32_t count, DimSet reductions);

// Of a verified array of at most MAX_RANK iterators.
static inline DimSet iterator_reductions(const Attr *iterators) {
    DimSet reductions = 0;
    for (uint32_t i = 0; i < iterators->count; i++)
        reductions |= (DimSet)iterators->items[i]->integer << i;
    return reductions;
}

// {indexing_maps = [...], iterator_types = ["parallel", ...], ...}, or an alias of that.
void parse_loop_dictionary(Parser *parser, OpState *state, const EnumDef *def);

// indexing_maps = [...], iterator_types = ["parallel", ...]
void print_loop_entries(Printer *printer, const Op *op);

// Checks that the op has at most MAX_RANK loops, and returns how many.
uint32_t verify_loop_count(Context *ctx, const Op *op);

// Checks that the op has an indexing map for each operand.
void verify_map_count(Context *ctx, const Op *op);

// Finds the loops that a map lists. Returns false if it is no projected permutation.
bool map_listed_dims(const Attr *map, DimSet *dims);

#endif
