// What a function is, and the one walk that finds them.
#ifndef PLEAT_IR_FUNCTIONS_H
#define PLEAT_IR_FUNCTIONS_H

#include "ir/op.h"

// Whether passes run on it: it has one region of ordinary code, which uses no value from outside.
// It may be of any dialect.
static inline bool op_is_function(const Op *op) {
    return op_has(op, TRAIT_ISOLATED) && !op_has(op, TRAIT_GRAPH) && op->region_count == 1 &&
           op_body(op);
}

// Whether its blocks are planned like those of a function: it is a loop, a branch, or an op of
// another dialect that may be entered.
static inline bool op_holds_code(const Op *op) {
    return op_has(op, op->kind ? TRAIT_CONTROL_FLOW : TRAIT_OPEN_REGIONS);
}

// The symbol that it defines, or else its op's name.
const char *function_name(const Op *function);

// What lies in an op, at any depth, but not within another function or module.
typedef struct {
    OpList functions, modules;
    OpList closed; // The outermost ops of other dialects whose regions no pass enters.
} Units;

// Appends to `units` in the order of the text, in the scratch arena.
void find_units(Context *ctx, const Op *owner, Units *units);

#endif
