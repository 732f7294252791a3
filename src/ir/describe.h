// Types and attributes as text, for diagnostics.
#ifndef PLEAT_IR_DESCRIBE_H
#define PLEAT_IR_DESCRIBE_H

#include "ir/attr.h"

// The text is in the scratch arena, and ends in "..." if it would be long.
static inline const char *type_text(Context *ctx, const Type *type) {
    return ctx->describe ? ctx->describe(ctx, type, NULL) : "a type";
}

static inline const char *attr_to_text(Context *ctx, const Attr *attr) {
    return ctx->describe ? ctx->describe(ctx, NULL, attr) : "an attribute";
}

#endif
