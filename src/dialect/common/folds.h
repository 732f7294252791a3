// The `fold` hooks of scalar ops, control flow and to_buffer. ir/op_table.h has their contract.
#ifndef PLEAT_DIALECT_COMMON_FOLDS_H
#define PLEAT_DIALECT_COMMON_FOLDS_H

#include "ir/builder.h"
#include "ir/keep.h"

// Computes a scalar op whose operands are all constants, unless that gives poison or is undefined.
bool fold_constant_operands(Builder *builder, Op *op);

// These try that first, and then the op's identities.
bool fold_binary(Builder *builder, Op *op);
bool fold_extended(Builder *builder, Op *op);
bool fold_negf(Builder *builder, Op *op);
bool fold_comparison(Builder *builder, Op *op);
bool fold_select(Builder *builder, Op *op);
bool fold_scalar_cast(Builder *builder, Op *op);

bool fold_scf_for(Builder *builder, Op *op);
bool fold_scf_if(Builder *builder, Op *op);
bool fold_scf_while(Builder *builder, Op *op);
bool fold_scf_index_switch(Builder *builder, Op *op);
bool fold_scf_execute_region(Builder *builder, Op *op);
bool fold_affine_for(Builder *builder, Op *op);
bool fold_affine_if(Builder *builder, Op *op);

// Of affine.apply, min and max.
bool fold_affine_apply(Builder *builder, Op *op);
// Of an affine load, store or prefetch.
bool fold_affine_access(Builder *builder, Op *op);
// Of the two maps of an affine.for or affine.parallel.
bool fold_affine_bounds(Builder *builder, Op *op);
// Of the set of an affine.if.
bool fold_affine_condition(Builder *builder, Op *op);
bool fold_affine_linearize(Builder *builder, Op *op);
bool fold_affine_delinearize(Builder *builder, Op *op);

bool fold_to_buffer(Builder *builder, Op *op);

// How a fold ends: with op_replace(), unless `value` is NULL. Returns whether it replaced the op.
static inline bool fold_to(Op *op, Value *value) {
    if (value)
        op_replace(op, value);
    return value != NULL;
}

// Or with one operand changed.
static inline bool fold_operand_to(Op *op, uint32_t position, Value *value) {
    op_set_operand(op, position, value);
    return true;
}

#endif
