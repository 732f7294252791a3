// The affine dialect. ir/affine.h has its expressions and maps.
#ifndef PLEAT_DIALECT_AFFINE_H
#define PLEAT_DIALECT_AFFINE_H

#include "ir/affine.h"
#include "ir/builder.h"

// The properties of affine.for. The two maps' operands are its first two groups, and then come the
// inits.
enum { AFFINE_FOR_LOWER, AFFINE_FOR_UPPER, AFFINE_FOR_STEP, AFFINE_FOR_INITS = AFFINE_FOR_STEP };

// The properties of affine.parallel, which start like those of affine.for. A loop's bound is the
// extreme of one group of a map's results.
enum {
    AFFINE_PARALLEL_LOWER,
    AFFINE_PARALLEL_UPPER,
    AFFINE_PARALLEL_LOWER_GROUPS,
    AFFINE_PARALLEL_UPPER_GROUPS,
    AFFINE_PARALLEL_STEPS,
    AFFINE_PARALLEL_REDUCTIONS,
};

// The properties of affine.linearize_index. affine.delinearize_index has the first.
enum { AFFINE_BASIS, AFFINE_DISJOINT };

// The map of an affine.apply, min, max, load, store or prefetch, or the set of an affine.if. Its
// inputs are the op's last operands.
static inline const Attr *affine_op_map(const Op *op) {
    return op_props(op)[0];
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
