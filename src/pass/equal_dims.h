// --equal-dims: the user states that dynamic dims of a function's arguments are equal.
//
// The statement becomes a cf.assert at the start of the function. The size analysis learns from
// that as from any guard, and a call that breaks it stops instead of going wrong.
#ifndef PLEAT_PASS_EQUAL_DIMS_H
#define PLEAT_PASS_EQUAL_DIMS_H

#include "ir/op.h"

// Fails unless `dims` is NULL, for none, or lists at least two, as in "1:2,2:2" for dim 2 of
// arguments 1 and 2.
void check_equal_dims(Context *ctx, const char *dims);

// `name` is that of a function, or NULL for the one public one. Nested modules are left alone.
void assert_equal_dims(Context *ctx, Op *module, const char *text, const char *name);

#endif
