// What makes a type or an attribute well formed, for the reader and for callers that build IR. The
// verifier relies on these. Each raises its error at `at`, which may be NULL.
#ifndef PLEAT_TEXT_CHECKS_H
#define PLEAT_TEXT_CHECKS_H

#include "ir/affine.h"

// `kind` is complex, vector, or a ranked tensor or memref; `keyword` is its name.
void check_element(Context *ctx, const char *at, TypeKind kind, Str keyword, const Type *element);

void check_layout(Context *ctx, const char *at, const Attr *layout, uint32_t rank);
void check_memory_space(Context *ctx, const char *at, const Attr *space);

// That a constant may hold numbers of this type.
void check_constant_width(Context *ctx, const char *at, const Type *number);

// attr_dictionary(), unless a name repeats.
const Attr *checked_dictionary(Context *ctx, const char *at, NamedAttr *entries, uint32_t count);

// affine_binary(), unless the result would not be affine.
const AffineExpr *checked_affine_binary(Context *ctx, const char *at, AffineKind kind,
                                        const AffineExpr *left, const AffineExpr *right);

// For an op that its dialect lacks. `name` is what was `written`, with the default dialect if it
// had none.
_Noreturn void fail_unknown_op(Context *ctx, const char *at, Str written, Str name);

#endif
