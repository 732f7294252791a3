// Affine expressions and maps. Expressions are interned, and simplified as they are built, to the
// same form as in MLIR. A map is an ATTR_AFFINE_MAP.
#ifndef PLEAT_IR_AFFINE_H
#define PLEAT_IR_AFFINE_H

#include "ir/attr.h"

typedef enum {
    AFFINE_CONSTANT,
    AFFINE_DIM,
    AFFINE_SYMBOL,
    AFFINE_ADD,
    AFFINE_MUL,
    AFFINE_MOD,
    AFFINE_FLOORDIV,
    AFFINE_CEILDIV,
    AFFINE_IS_ZERO, // The constraints of an integer set, on `left`.
    AFFINE_IS_NOT_NEGATIVE,
} AffineKind;

struct AffineExpr {
    const void *no_tail;
    uint32_t id;
    AffineKind kind;
    int64_t value; // The constant, or the position of the dim or symbol.
    const AffineExpr *left, *right;
    // These follow from the rest, and spare a walk of the tree.
    uint64_t divisor; // The largest number known to divide it; 0 for the constant 0.
    DimSet dims;
    uint32_t depth;
    uint32_t has_dims;
};

const AffineExpr *affine_constant(Context *ctx, int64_t value);
const AffineExpr *affine_dim(Context *ctx, uint32_t position);
const AffineExpr *affine_symbol(Context *ctx, uint32_t position);
const AffineExpr *affine_binary(Context *ctx, AffineKind kind, const AffineExpr *left,
                                const AffineExpr *right);

// `expr == 0` or `expr >= 0`. It only stands at the top of a set's result: the functions below take
// its `left`.
const AffineExpr *affine_constraint(Context *ctx, const AffineExpr *expr, bool is_equality);

// `expr` with each dim and symbol replaced. Either list may be NULL to keep those as they are.
const AffineExpr *affine_substitute(Context *ctx, const AffineExpr *expr,
                                    const AffineExpr *const *dims,
                                    const AffineExpr *const *symbols);

// The dims below MAX_RANK that occur in `expr`.
DimSet affine_used_dims(const AffineExpr *expr);

// Returns false if a product or a whole sum overflows, or where a divisor makes the value
// undefined.
bool affine_evaluate(const AffineExpr *expr, const int64_t *dims, const int64_t *symbols,
                     int64_t *value);

const Attr *attr_map(Context *ctx, uint32_t dim_count, uint32_t symbol_count,
                     const AffineExpr *const *results, uint32_t count);
const Attr *map_identity(Context *ctx, uint32_t dim_count);
bool map_is_identity(const Attr *map);

#endif
