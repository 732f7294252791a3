// The hooks that vector.def names from outside ops.c, and the checks that they share.
#ifndef PLEAT_DIALECT_VECTOR_HOOKS_H
#define PLEAT_DIALECT_VECTOR_HOOKS_H

#include "dialect/common/iterators.h"
#include "dialect/vector/vector.h"

extern const EnumDef vector_iterator_enum, combining_kind_enum;

// ops.c. `what` names the value, as in "a result".
void verify_vector_type(Context *ctx, const Op *op, const char *what, const Type *type,
                        const Type *expected);
void verify_has_dims(Context *ctx, const Op *op, const Type *vector);

// memory.c
void parse_transfer(Parser *parser, OpState *state);
void print_transfer(Printer *printer, const Op *op);
void verify_transfer(Context *ctx, Op *op);
void verify_load(Context *ctx, Op *op);
void verify_store(Context *ctx, Op *op);
void verify_masked_access(Context *ctx, Op *op);
void verify_indexed_access(Context *ctx, Op *op);
void verify_type_cast(Context *ctx, Op *op);

// arithmetic.c
void parse_contract(Parser *parser, OpState *state);
void print_contract(Printer *printer, const Op *op);
void parse_outer_attrs(Parser *parser, OpState *state, const uint8_t *fields);
void print_outer_attrs(Printer *printer, const Op *op, const uint8_t *fields);
void infer_outerproduct(Parser *parser, OpState *state);
void verify_contract(Context *ctx, Op *op);
void verify_outerproduct(Context *ctx, Op *op);
void verify_reduction(Context *ctx, Op *op);
void verify_multi_reduction(Context *ctx, Op *op);
void verify_scan(Context *ctx, Op *op);

// mask.c
void parse_mask(Parser *parser, OpState *state);
void print_mask(Printer *printer, const Op *op);
void verify_mask(Context *ctx, Op *op);
void verify_constant_mask(Context *ctx, Op *op);
void verify_create_mask(Context *ctx, Op *op);

// fold.c. An extract or an insert may also be one of a strided slice.
bool fold_shape_cast(Builder *builder, Op *op);
bool fold_move_of_uniform(Builder *builder, Op *op);
bool fold_vector_extract(Builder *builder, Op *op);
bool fold_vector_insert(Builder *builder, Op *op);
bool fold_from_elements(Builder *builder, Op *op);
bool fold_to_elements(Builder *builder, Op *op);

// vector_fold_elementwise.c
bool fold_casts_around_elementwise(Builder *builder, Op *cast);

#endif
