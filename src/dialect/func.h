// Functions and calls.
#ifndef PLEAT_DIALECT_FUNC_H
#define PLEAT_DIALECT_FUNC_H

#include "ir/builder.h"

// The positions of the properties of func.func and of func.call.
enum { FUNC_NAME, FUNC_TYPE, FUNC_VISIBILITY, FUNC_ARG_ATTRS, FUNC_RES_ATTRS, FUNC_NO_INLINE };
enum { CALL_CALLEE, CALL_ARG_ATTRS, CALL_RES_ATTRS, CALL_NO_INLINE };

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
