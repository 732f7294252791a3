// The hooks that linalg.def names.
#ifndef PLEAT_DIALECT_LINALG_HOOKS_H
#define PLEAT_DIALECT_LINALG_HOOKS_H

#include "dialect/linalg/named.h"

// The dim of the plain tensor that stands at this position in the packed one.
static inline uint32_t outer_dim(const Op *op, uint32_t position) {
    const Attr *order = op_props(op)[TILING_OUTER_ORDER];
    return order && order->count ? (uint32_t)order->integers[position] : position;
}

// syntax.c.
void parse_generic(Parser *parser, OpState *state);
void parse_named(Parser *parser, OpState *state);
void parse_with_combiner(Parser *parser, OpState *state);
void parse_reduce(Parser *parser, OpState *state);
void parse_operands_and_dims(Parser *parser, OpState *state);
void parse_linalg_yield(Parser *parser, OpState *state);
void print_generic(Printer *printer, const Op *op);
void print_named(Printer *printer, const Op *op);
void print_with_combiner(Printer *printer, const Op *op);
void print_operands_and_dims(Printer *printer, const Op *op);
void print_linalg_yield(Printer *printer, const Op *op);
void name_generic_arguments(Printer *printer, const Region *region);
void name_combiner_arguments(Printer *printer, const Region *region);

// verify.c
void verify_generic(Context *ctx, Op *op);
void verify_named(Context *ctx, Op *op);
void verify_exact_shapes(Context *ctx, Op *op);
void verify_reduce(Context *ctx, Op *op);
void verify_transpose(Context *ctx, Op *op);
void verify_broadcast(Context *ctx, Op *op);
void verify_in_structured(Context *ctx, Op *op);

// fold.c
bool fold_generic(Builder *builder, Op *op);
bool fold_named(Builder *builder, Op *op);
bool fold_transpose(Builder *builder, Op *op);
bool fold_broadcast(Builder *builder, Op *op);
bool fold_tiling(Builder *builder, Op *op);
bool fold_linalg_index(Builder *builder, Op *op);

// Checks that the operands from `first_init` on are ranked, and that each tensor among them has a
// result of its type.
void verify_inits(Context *ctx, const Op *op, uint32_t first_init);

#endif
