// Types and attributes as text, for diagnostics.
#ifndef PLEAT_IR_DESCRIBE_H
#define PLEAT_IR_DESCRIBE_H

#include "ir/attr.h"

// The text is in the scratch arena, and ends in "..." if it would be long. The printer implements
// these: they are the one thing that the verifier needs from it.
const char *type_text(Context *ctx, const Type *type);
const char *attr_to_text(Context *ctx, const Attr *attr);

#endif
