// The affine dialect. ir/affine.h has its expressions and maps.
#ifndef PLEAT_DIALECT_AFFINE_AFFINE_H
#define PLEAT_DIALECT_AFFINE_AFFINE_H

#include "dialect/ops.h"
#include "ir/affine.h"
#include "ir/builder.h"

// The groups of an affine.for's operands: those of its two maps, at AFFINE_FOR_LOWER and
// AFFINE_FOR_UPPER, and then the inits.
enum { AFFINE_FOR_INITS = AFFINE_FOR_UPPER + 1 };

// The map of an affine.apply, min, max, load, store or prefetch, or the set of an affine.if. Its
// inputs are the op's last operands.
static inline const Attr *affine_op_map(const Op *op) {
    return op_props(op)[AFFINE_OP_MAP];
}

static inline uint32_t map_input_count(const Attr *map) {
    return map->dim_count + map->symbol_count;
}

// Records how many operands the two maps of an affine.for take, and its count of results.
void affine_for_set_segments(Context *ctx, Op *op);

// The size of a group of bounds of an affine.parallel.
int32_t affine_group_size(const Attr *groups, uint32_t loop);

// What a value may stand for in the maps of affine loops, conditions and accesses.
typedef enum {
    AFFINE_ROLE_NONE,
    AFFINE_ROLE_DIM,     // It varies with the affine loops around it, in an affine way.
    AFFINE_ROLE_UNKNOWN, // It depends on an op of an unknown dialect, or is too costly to tell.
    AFFINE_ROLE_SYMBOL,  // It is the same throughout the function. It may be a dim too.
} AffineRole;

AffineRole affine_role(const Value *value);

// The map has one result. The operands are its dims and then its symbols, none of which has
// AFFINE_ROLE_DIM.
Value *build_affine_apply(Builder *builder, const Attr *map, Value *const *operands);

// The hooks of the rows.

extern const Directive affine_directives[];
// The attributes that hold the maps of a DMA op's memrefs, in order. The list ends with NULL.
const char *const *affine_dma_maps(unsigned kind);

bool affine_repeats_result_name(const Op *op);
void parse_affine_apply(Parser *parser, OpState *state);
void print_affine_apply(Printer *printer, const Op *op);
void parse_affine_for(Parser *parser, OpState *state);
void print_affine_for(Printer *printer, const Op *op);
void parse_affine_if(Parser *parser, OpState *state);
void print_affine_if(Printer *printer, const Op *op);
void parse_affine_parallel(Parser *parser, OpState *state);
void print_affine_parallel(Printer *printer, const Op *op);
void parse_affine_dma(Parser *parser, OpState *state);
void print_affine_dma(Printer *printer, const Op *op);

#endif
