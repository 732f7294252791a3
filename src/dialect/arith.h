// Constants and integer arithmetic, as rewrites need them.
#ifndef PLEAT_DIALECT_ARITH_H
#define PLEAT_DIALECT_ARITH_H

#include "ir/builder.h"

// The attribute of the constant op that defines `value`, or NULL.
static inline const Attr *value_constant(const Value *value) {
    const Op *op = value_op(value);
    return op && op_has(op, TRAIT_CONSTANT) ? op_props(op)[0] : NULL;
}

// Whether `value` is a constant integer or index of at most 64 bits.
bool value_integer(const Value *value, int64_t *integer);

// An arith.constant of a typed attribute.
Value *build_constant(Builder *builder, const Attr *value);
Value *build_index_constant(Builder *builder, int64_t value);
// The value itself, or a new constant.
Value *build_mixed(Builder *builder, Mixed index);
// An op such as OP_ARITH_MULI, whose result has the type of its two operands.
Value *build_binary(Builder *builder, unsigned kind, Value *left, Value *right);

#endif
