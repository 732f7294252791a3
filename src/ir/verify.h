// The verifier. What it accepts, passes and the printer may rely on.
#ifndef PLEAT_IR_VERIFY_H
#define PLEAT_IR_VERIFY_H

#include "ir/describe.h"
#include "ir/op.h"

// Checks `root` and all inside it: each op against its row and its hooks, terminators, dominance,
// isolation and symbols. Raises an error at the first fault. Renumbers the IR.
void ir_verify(Context *ctx, Op *root);

// Whether two types could have one shape at run time: neither is shaped, or both are and no rank
// or static size differs.
bool shapes_are_compatible(const Type *a, const Type *b);

// The type of an attribute that has one, else NULL.
const Type *attr_value_type(const Attr *attr);

#endif
