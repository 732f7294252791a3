// Building ops of the ub dialect.
#ifndef PLEAT_DIALECT_ARITH_UB_H
#define PLEAT_DIALECT_ARITH_UB_H

#include "ir/builder.h"

Value *build_poison(Builder *builder, const Type *type);

#endif
