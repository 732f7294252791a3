// Poison: a value that means nothing, and that any value may replace.
#ifndef PLEAT_DIALECT_UB_H
#define PLEAT_DIALECT_UB_H

#include "ir/builder.h"

// Whether all of `value` is the result of a ub.poison.
bool value_is_poison(const Value *value);

Value *build_poison(Builder *builder, const Type *type);

#endif
