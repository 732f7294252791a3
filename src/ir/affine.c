#include "ir/affine.h"

_Static_assert(offsetof(AffineExpr, kind) == INTERN_KEY_START, "it starts like an InternHeader");

static const AffineExpr *unique(Context *ctx, AffineExpr expr) {
    return intern(&ctx->arena, &ctx->affine_exprs, &expr, sizeof expr, 0, TAIL_BORROWED);
}

static uint64_t magnitude(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

const AffineExpr *affine_constant(Context *ctx, int64_t value) {
    return unique(
        ctx, (AffineExpr){.kind = AFFINE_CONSTANT, .value = value, .divisor = magnitude(value)});
}

const AffineExpr *affine_dim(Context *ctx, uint32_t position) {
    return unique(ctx, (AffineExpr){.kind = AFFINE_DIM,
                                    .value = position,
                                    .divisor = 1,
                                    .dims = position < MAX_RANK ? dim_bit(position) : 0,
                                    .has_dims = true});
}

const AffineExpr *affine_symbol(Context *ctx, uint32_t position) {
    return unique(ctx, (AffineExpr){.kind = AFFINE_SYMBOL, .value = position, .divisor = 1});
}

const AffineExpr *affine_constraint(Context *ctx, const AffineExpr *expr, bool is_equality) {
    AffineKind kind = is_equality ? AFFINE_IS_ZERO : AFFINE_IS_NOT_NEGATIVE;
    return unique(ctx, (AffineExpr){.kind = kind, .left = expr});
}

static bool is_constant(const AffineExpr *expr) {
    return expr->kind == AFFINE_CONSTANT;
}

// Whether `expr` is a `kind` whose right side is a constant.
static bool has_constant(const AffineExpr *expr, AffineKind kind) {
    return expr->kind == kind && is_constant(expr->right);
}

// `factor` is not 0.
static bool is_multiple(const AffineExpr *expr, int64_t factor) {
    return expr->divisor % magnitude(factor) == 0;
}

static uint64_t known_divisor(AffineKind kind, const AffineExpr *left, const AffineExpr *right) {
    uint64_t a = left->divisor;
    uint64_t b = right->divisor;
    if (kind == AFFINE_MUL)
        return __builtin_mul_overflow(a, b, &b) ? a : b;
    if (kind == AFFINE_FLOORDIV || kind == AFFINE_CEILDIV)
        return is_constant(right) && b && a % b == 0 ? a / b : 1;
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static const AffineExpr *node(Context *ctx, AffineKind kind, const AffineExpr *left,
                              const AffineExpr *right) {
    uint32_t depth = left->depth > right->depth ? left->depth : right->depth;
    return unique(ctx, (AffineExpr){.kind = kind,
                                    .left = left,
                                    .right = right,
                                    .divisor = known_divisor(kind, left, right),
                                    .dims = left->dims | right->dims,
                                    .depth = depth + 1,
                                    .has_dims = left->has_dims | right->has_dims});
}

static bool apply(AffineKind kind, int64_t a, int64_t b, int64_t *value) {
    if (kind == AFFINE_ADD)
        return !__builtin_add_overflow(a, b, value);
    if (kind == AFFINE_MUL)
        return !__builtin_mul_overflow(a, b, value);
    if (b == 0 || (b < 0 && kind == AFFINE_MOD) || (a == INT64_MIN && b == -1))
        return false;
    int64_t rest = a % b;
    if (kind == AFFINE_MOD)
        *value = rest < 0 ? rest + b : rest;
    else if (kind == AFFINE_FLOORDIV)
        *value = a / b - (rest && (rest < 0) != (b < 0));
    else
        *value = a / b + (rest && (rest < 0) == (b < 0));
    return true;
}

// Each simplify_ function returns NULL if it knows no simpler form.

// Constants gather on the right of a sum or a product:
// (x + 2) + 3 = x + 5, and (x + 2) + y = (x + y) + 2.
static const AffineExpr *simplify_chain(Context *ctx, AffineKind kind, const AffineExpr *left,
                                        const AffineExpr *right) {
    if (!has_constant(left, kind))
        return NULL;
    if (!is_constant(right))
        return affine_binary(ctx, kind, affine_binary(ctx, kind, left->left, right), left->right);
    int64_t value;
    if (!apply(kind, left->right->value, right->value, &value))
        return NULL;
    return affine_binary(ctx, kind, left->left, affine_constant(ctx, value));
}

// x * 2 + x * 3 = x * 5
static const AffineExpr *simplify_like_terms(Context *ctx, const AffineExpr *left,
                                             const AffineExpr *right) {
    const AffineExpr *terms[] = {left, right};
    int64_t factors[] = {1, 1};
    for (int i = 0; i < 2; i++) {
        if (has_constant(terms[i], AFFINE_MUL)) {
            factors[i] = terms[i]->right->value;
            terms[i] = terms[i]->left;
        }
    }
    int64_t sum;
    if (terms[0] != terms[1] || !apply(AFFINE_ADD, factors[0], factors[1], &sum))
        return NULL;
    return affine_binary(ctx, AFFINE_MUL, terms[0], affine_constant(ctx, sum));
}

static const AffineExpr *simplify_add(Context *ctx, const AffineExpr *left,
                                      const AffineExpr *right);

// x - (x floordiv q) * q = x mod q, also where x is the last term of a sum.
static const AffineExpr *simplify_remainder(Context *ctx, const AffineExpr *left,
                                            const AffineExpr *right) {
    if (right->kind != AFFINE_MUL)
        return NULL;
    const AffineExpr *scaled = right->left;
    bool by_constant = is_constant(right->right);
    if (by_constant && right->right->value == -1 && scaled->kind == AFFINE_MUL) {
        const AffineExpr *quotient = scaled->left;
        bool matches = quotient->kind == AFFINE_FLOORDIV && quotient->left == left &&
                       quotient->right == scaled->right;
        return matches ? affine_binary(ctx, AFFINE_MOD, left, scaled->right) : NULL;
    }
    if (scaled->kind != AFFINE_FLOORDIV)
        return NULL;
    if (by_constant && scaled->left == left && is_constant(scaled->right) &&
        scaled->right->value > 0 && -scaled->right->value == right->right->value)
        return affine_binary(ctx, AFFINE_MOD, left, scaled->right);
    const AffineExpr *last =
        left->kind == AFFINE_ADD ? simplify_add(ctx, left->right, right) : NULL;
    return last ? affine_binary(ctx, AFFINE_ADD, left->left, last) : NULL;
}

static const AffineExpr *simplify_add(Context *ctx, const AffineExpr *left,
                                      const AffineExpr *right) {
    if (is_constant(left) || (!left->has_dims && right->has_dims))
        return affine_binary(ctx, AFFINE_ADD, right, left);
    if (is_constant(right) && right->value == 0)
        return left;
    const AffineExpr *simpler = simplify_like_terms(ctx, left, right);
    if (!simpler)
        simpler = simplify_chain(ctx, AFFINE_ADD, left, right);
    return simpler ? simpler : simplify_remainder(ctx, left, right);
}

static const AffineExpr *simplify_mul(Context *ctx, const AffineExpr *left,
                                      const AffineExpr *right) {
    if (left->has_dims && right->has_dims)
        return NULL;
    if (right->has_dims || is_constant(left))
        return affine_binary(ctx, AFFINE_MUL, right, left);
    if (is_constant(right) && (right->value == 0 || right->value == 1))
        return right->value ? left : right;
    return simplify_chain(ctx, AFFINE_MUL, left, right);
}

// (x * 6) floordiv 3 = x * 2, and (x * 6 + y) floordiv 3 = x * 2 + y floordiv 3.
static const AffineExpr *simplify_div(Context *ctx, AffineKind kind, const AffineExpr *left,
                                      const AffineExpr *right) {
    if (!is_constant(right) || right->value == 0)
        return NULL;
    if (right->value == 1)
        return left;
    int64_t factor;
    if (has_constant(left, AFFINE_MUL) && is_multiple(left->right, right->value) &&
        apply(kind, left->right->value, right->value, &factor))
        return affine_binary(ctx, AFFINE_MUL, left->left, affine_constant(ctx, factor));
    if (kind == AFFINE_FLOORDIV && left->kind == AFFINE_ADD &&
        (is_multiple(left->left, right->value) || is_multiple(left->right, right->value))) {
        const AffineExpr *first = affine_binary(ctx, kind, left->left, right);
        return affine_binary(ctx, AFFINE_ADD, first, affine_binary(ctx, kind, left->right, right));
    }
    return NULL;
}

// (x * 6 + y) mod 3 = y mod 3, and (x mod 6) mod 3 = x mod 3.
static const AffineExpr *simplify_mod(Context *ctx, const AffineExpr *left,
                                      const AffineExpr *right) {
    if (!is_constant(right) || right->value < 1)
        return NULL;
    if (is_multiple(left, right->value))
        return affine_constant(ctx, 0);
    if (left->kind == AFFINE_ADD && is_multiple(left->left, right->value))
        return affine_binary(ctx, AFFINE_MOD, left->right, right);
    bool reduces =
        left->kind == AFFINE_ADD || (has_constant(left, AFFINE_MOD) && left->right->value >= 1);
    if (reduces && is_multiple(left->right, right->value))
        return affine_binary(ctx, AFFINE_MOD, left->left, right);
    return NULL;
}

// Two variables commute into the order d0, d1, ..., s0, s1, ...
static bool is_out_of_order(const AffineExpr *left, const AffineExpr *right) {
    if (left->left || right->left || is_constant(left) || is_constant(right))
        return false;
    return left->kind == right->kind ? left->value > right->value : left->kind > right->kind;
}

const AffineExpr *affine_binary(Context *ctx, AffineKind kind, const AffineExpr *left,
                                const AffineExpr *right) {
    int64_t value;
    if (is_constant(left) && is_constant(right))
        return apply(kind, left->value, right->value, &value) ? affine_constant(ctx, value)
                                                              : node(ctx, kind, left, right);
    const AffineExpr *simpler = kind == AFFINE_ADD   ? simplify_add(ctx, left, right)
                                : kind == AFFINE_MUL ? simplify_mul(ctx, left, right)
                                : kind == AFFINE_MOD ? simplify_mod(ctx, left, right)
                                                     : simplify_div(ctx, kind, left, right);
    if (simpler)
        return simpler;
    if ((kind == AFFINE_ADD || kind == AFFINE_MUL) && is_out_of_order(left, right))
        return node(ctx, kind, right, left);
    return node(ctx, kind, left, right);
}

const AffineExpr *affine_substitute(Context *ctx, const AffineExpr *expr,
                                    const AffineExpr *const *dims,
                                    const AffineExpr *const *symbols) {
    if (expr->kind == AFFINE_DIM && dims)
        return dims[expr->value];
    if (expr->kind == AFFINE_SYMBOL && symbols)
        return symbols[expr->value];
    if (!expr->left)
        return expr;
    const AffineExpr *left = affine_substitute(ctx, expr->left, dims, symbols);
    const AffineExpr *right = affine_substitute(ctx, expr->right, dims, symbols);
    if (left == expr->left && right == expr->right)
        return expr;
    return affine_binary(ctx, expr->kind, left, right);
}

DimSet affine_used_dims(const AffineExpr *expr) {
    return expr->dims;
}

// Lowered code wraps, so a sum is right in any order of its terms as long as the total fits.
static bool evaluate_terms(const AffineExpr *expr, const int64_t *dims, const int64_t *symbols,
                           __int128 *value) {
    if (!expr->left) {
        *value = expr->kind == AFFINE_DIM      ? dims[expr->value]
                 : expr->kind == AFFINE_SYMBOL ? symbols[expr->value]
                                               : expr->value;
        return true;
    }
    if (expr->kind == AFFINE_ADD) {
        __int128 other;
        return evaluate_terms(expr->left, dims, symbols, value) &&
               evaluate_terms(expr->right, dims, symbols, &other) &&
               !__builtin_add_overflow(*value, other, value);
    }
    int64_t left;
    int64_t right;
    if (!affine_evaluate(expr->left, dims, symbols, &left) ||
        !affine_evaluate(expr->right, dims, symbols, &right) ||
        !apply(expr->kind, left, right, &left))
        return false;
    *value = left;
    return true;
}

bool affine_evaluate(const AffineExpr *expr, const int64_t *dims, const int64_t *symbols,
                     int64_t *value) {
    __int128 total;
    return evaluate_terms(expr, dims, symbols, &total) && !__builtin_add_overflow(total, 0, value);
}

const Attr *attr_map(Context *ctx, uint32_t dim_count, uint32_t symbol_count,
                     const AffineExpr *const *results, uint32_t count) {
    Attr attr = {.results = results,
                 .count = count,
                 .kind = ATTR_AFFINE_MAP,
                 .dim_count = dim_count,
                 .symbol_count = symbol_count};
    return attr_intern(ctx, &attr, sizeof(const AffineExpr *));
}

const Attr *map_identity(Context *ctx, uint32_t dim_count) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    const AffineExpr **results = ARENA_NEW(&ctx->scratch, const AffineExpr *, dim_count);
    for (uint32_t d = 0; d < dim_count; d++)
        results[d] = affine_dim(ctx, d);
    const Attr *map = attr_map(ctx, dim_count, 0, results, dim_count);
    arena_release(&ctx->scratch, mark);
    return map;
}

bool map_is_identity(const Attr *map) {
    if (map->count != map->dim_count)
        return false;
    for (uint32_t d = 0; d < map->count; d++)
        if (map->results[d]->kind != AFFINE_DIM || map->results[d]->value != d)
            return false;
    return true;
}
