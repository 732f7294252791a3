// The `fold` hooks of the tensor dialect. Folds of dims, casts and reshapes need size analysis, and
// stand in pass/simplify/size_folds.c.
#ifndef PLEAT_DIALECT_TENSOR_FOLD_H
#define PLEAT_DIALECT_TENSOR_FOLD_H

#include "ir/builder.h"

bool fold_tensor_bitcast(Builder *builder, Op *op);
bool fold_tensor_concat(Builder *builder, Op *op);
bool fold_tensor_extract(Builder *builder, Op *op);
bool fold_tensor_extract_slice(Builder *builder, Op *op);
bool fold_tensor_from_elements(Builder *builder, Op *op);
bool fold_tensor_insert_slice(Builder *builder, Op *op);
bool fold_tensor_pad(Builder *builder, Op *op);
bool fold_tensor_rank(Builder *builder, Op *op);
bool fold_tensor_splat(Builder *builder, Op *op);

#endif
