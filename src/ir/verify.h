// The verifier. What it accepts, passes and the printer may rely on.
#ifndef PLEAT_IR_VERIFY_H
#define PLEAT_IR_VERIFY_H

#include "ir/describe.h"
#include "ir/op.h"

// Checks `root`, an isolated op, and all inside it: each op against its row and its hooks,
// terminators, dominance, isolation and symbols. Raises an error at the first fault; if there is
// none, runs the `respell` hooks. Renumbers the IR.
void ir_verify(Context *ctx, Op *root);

// The part of that which holds one registered op against its row.
void verify_row(Context *ctx, const Op *op);

// Gives each entry of `dictionary`, which may be NULL, to the dialect whose prefix it has. They are
// the attributes of `op` itself, or of an argument of that function.
typedef enum { ON_OP, ON_ARGUMENT } AttrPlace;
void verify_discardable_attrs(Context *ctx, const Op *op, const Attr *dictionary, AttrPlace place);

// Whether two types could have one shape at run time: neither is shaped, or both are and no rank
// or static size differs.
bool shapes_are_compatible(const Type *a, const Type *b);

// The type of an attribute that has one, else NULL.
const Type *attr_value_type(const Attr *attr);

#endif
