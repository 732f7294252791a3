// Replacing calls with copies of the functions that they call. Both passes take a verified
// builtin.module, freshly numbered by ir_number(), and leave nested modules alone.
//
// A call stays if it or its callee has `no_inline`, if the callee is one through which a recursion
// passes or holds an op of an unknown dialect, or if the copy would be invalid where the call is.
// Growth and nesting are bounded; past the bounds, calls stay too.
#ifndef PLEAT_PASS_INLINE_H
#define PLEAT_PASS_INLINE_H

#include "ir/op.h"

// Inlines every call, and removes the private function definitions that nothing refers to.
void inline_calls(Context *ctx, Op *module);

// Inlines the calls of small private functions of one block, where neither has discardable
// attributes. Removes only functions that it inlined and that nothing refers to any more.
void inline_small_functions(Context *ctx, Op *module);

#endif
