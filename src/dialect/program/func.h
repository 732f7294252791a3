// Functions and calls.
#ifndef PLEAT_DIALECT_PROGRAM_FUNC_H
#define PLEAT_DIALECT_PROGRAM_FUNC_H

#include "dialect/ops.h"
#include "ir/builder.h"

static inline const Type *function_type(const Op *function) {
    return op_props(function)[FUNC_TYPE]->type;
}

// A public func.func. Its body is one block with the arguments of `type` and no ops yet.
Op *build_function(Builder *builder, Str name, const Type *type);

Op *build_return(Builder *builder, Value *const *values, uint32_t count);

// Checks an op whose first five properties are those of func.func.
void verify_function(Context *ctx, Op *op);

// Checks that a terminator gives the results of the function that holds it.
void verify_return(Context *ctx, Op *op);

// Fails unless each name in `dictionary`, which may be NULL, starts with that of a dialect.
void verify_dialect_attrs(Context *ctx, const Op *op, const Attr *dictionary, const char *what);

#endif
