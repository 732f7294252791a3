// The loops and maps that linalg ops imply.
#include "dialect/linalg/named.h"

#include "dialect/ops.h"
#include "ir/affine.h"
#include "ir/dense.h"

enum { MAX_NEST_OPERANDS = 5 };

static const NamedOp named_ops[] = {
#define NAMED(id, name, family, body, nest) {FAMILY_##family, BODY_##body, nest},
#include "dialect/linalg/named.def"
#undef NAMED
};

const NamedOp *named_op(unsigned kind) {
    unsigned position = kind - OP_LINALG_FILL; // The first row.
    return position < LENGTH_OF(named_ops) ? &named_ops[position] : NULL;
}

uint32_t named_window_count(const NamedOp *named) {
    uint32_t count = 0;
    for (const char *at = named->nest; *at; at++)
        count += *at == '(';
    return count;
}

// All that an implied nest depends on. Nests are asked for often and differ seldom, so the context
// keeps them.
typedef struct {
    const Attr *props[WINDOW_DILATIONS + 1]; // Of a window; else its list of dims, if any.
    uint64_t scalars; // Which operands of an op without a written nest have rank 0.
    uint32_t operand_count;
    uint16_t kind, rank;
} NestKey;

typedef struct {
    NestKey key;
    ImpliedNest nest;
} KnownNest;

static const AffineExpr *loop_named(Context *ctx, const char *nest, char letter) {
    return affine_dim(ctx, (uint32_t)(strchr(nest, letter) - nest));
}

// One loop of a window, times its stride or dilation.
static const AffineExpr *scaled(Context *ctx, const AffineExpr *loop, const Attr *factors,
                                uint32_t window) {
    int64_t factor = factors ? dense_element(ctx, factors, window)->integer : 1;
    return affine_binary(ctx, AFFINE_MUL, loop, affine_constant(ctx, factor));
}

static ImpliedNest written_nest(Context *ctx, const char *text, const NestKey *key) {
    ImpliedNest nest = {0};
    const char *at = text;
    for (; *at != ':'; at++, nest.loop_count++)
        nest.reductions |= *at >= 'A' && *at <= 'Z' ? dim_bit(nest.loop_count) : 0;
    const Attr *maps[MAX_NEST_OPERANDS] = {0};
    uint32_t map_count = 0;
    while (*at) {
        const AffineExpr *indices[MAX_RANK] = {0};
        uint32_t rank = 0;
        uint32_t window = 0;
        for (at += strlen(", "); *at && *at != ','; at++) {
            if (*at == '(') {
                const AffineExpr *start = loop_named(ctx, text, *++at);
                const AffineExpr *step = loop_named(ctx, text, *++at);
                start = scaled(ctx, start, key->props[WINDOW_STRIDES], window);
                step = scaled(ctx, step, key->props[WINDOW_DILATIONS], window++);
                indices[rank++] = affine_binary(ctx, AFFINE_ADD, start, step);
            } else if (*at != '-' && *at != ')') {
                indices[rank++] = loop_named(ctx, text, *at);
            }
        }
        maps[map_count++] = attr_map(ctx, nest.loop_count, 0, indices, rank);
    }
    nest.maps = attr_array(ctx, maps, map_count);
    return nest;
}

// The map that lists all loops but `omitted`, in order.
static const Attr *map_without(Context *ctx, uint32_t loop_count, DimSet omitted) {
    const AffineExpr *indices[MAX_RANK] = {0};
    uint32_t rank = 0;
    for (uint32_t loop = 0; loop < loop_count; loop++)
        if (!has_dim(omitted, loop))
            indices[rank++] = affine_dim(ctx, loop);
    return attr_map(ctx, loop_count, 0, indices, rank);
}

static const Attr *transposed_map(Context *ctx, const Attr *permutation) {
    const AffineExpr *indices[MAX_RANK] = {0};
    for (uint32_t d = 0; d < permutation->count; d++)
        indices[permutation->integers[d]] = affine_dim(ctx, d);
    return attr_map(ctx, permutation->count, 0, indices, permutation->count);
}

DimSet listed_dims(const Attr *list) {
    DimSet dims = 0;
    for (uint32_t i = 0; i < list->count; i++)
        dims |= dim_bit((uint32_t)list->integers[i]);
    return dims;
}

// A nest with a loop for each dim of the op's widest operand.
static ImpliedNest dim_nest(Context *ctx, const NestKey *key) {
    ImpliedNest nest = {.loop_count = key->rank};
    ArenaMark mark = arena_mark(&ctx->scratch);
    const Attr **maps = ARENA_NEW(&ctx->scratch, const Attr *, key->operand_count);
    if (key->kind == OP_LINALG_REDUCE)
        nest.reductions = listed_dims(key->props[LINALG_DIMS]);
    for (uint32_t i = 0; i < key->operand_count; i++) {
        DimSet omitted = i >= key->operand_count / 2 ? nest.reductions : 0;
        if (i < MAX_NEST_OPERANDS && has_dim(key->scalars, i))
            omitted = all_dims(key->rank);
        maps[i] = map_without(ctx, key->rank, omitted);
    }
    if (key->kind == OP_LINALG_TRANSPOSE)
        maps[0] = transposed_map(ctx, key->props[LINALG_DIMS]);
    if (key->kind == OP_LINALG_BROADCAST)
        maps[0] = map_without(ctx, key->rank, listed_dims(key->props[LINALG_DIMS]));
    nest.maps = attr_array(ctx, maps, key->operand_count);
    arena_release(&ctx->scratch, mark);
    return nest;
}

static bool has_key(const void *known, const void *key) {
    return memcmp(known, key, sizeof(NestKey)) == 0;
}

static const ImpliedNest *nest_of_key(Context *ctx, const NestKey *key) {
    uint64_t hash = hash_pointer(hash_word(key->kind, key->scalars), key->props[WINDOW_STRIDES]);
    hash = hash_word(hash_pointer(hash, key->props[WINDOW_DILATIONS]),
                     key->operand_count * MAX_RANK + key->rank);
    KnownNest *known = hash_set_find(&ctx->linalg_nests, hash, has_key, key);
    if (!known) {
        const NamedOp *named = named_op(key->kind);
        known = ARENA_NEW(&ctx->arena, KnownNest, 1);
        known->key = *key;
        known->nest =
            named && *named->nest ? written_nest(ctx, named->nest, key) : dim_nest(ctx, key);
        hash_set_add(&ctx->arena, &ctx->linalg_nests, hash, known);
    }
    return &known->nest;
}

const ImpliedNest *default_nest(Context *ctx, unsigned kind) {
    return nest_of_key(ctx, &(NestKey){.kind = (uint16_t)kind});
}

const ImpliedNest *implied_nest(Context *ctx, const Op *op) {
    const NamedOp *named = named_op(op->kind);
    NestKey key = {.kind = op->kind};
    if (named && *named->nest) {
        if (named->family == FAMILY_WINDOWED)
            memcpy(key.props, op_props(op), sizeof key.props);
        return nest_of_key(ctx, &key);
    }
    uint32_t widest = op->kind == OP_LINALG_REDUCE ? 0 : op->operand_count - 1;
    key.rank = (uint16_t)linalg_rank(op_operand_type(op, widest));
    key.operand_count = op->operand_count;
    if (!named && op->kind != OP_LINALG_MAP)
        key.props[LINALG_DIMS] = op_props(op)[LINALG_DIMS];
    if (named && named->family != FAMILY_ELEMENTWISE)
        for (uint32_t i = 0; i < op->operand_count; i++)
            key.scalars |= linalg_rank(op_operand_type(op, i)) ? 0 : dim_bit(i);
    return nest_of_key(ctx, &key);
}

// An input of a matmul may swap its last two loops. Or it may leave some out, to be broadcast, if
// what remains has the innermost reduction and is in the usual order.
static bool matmul_takes_input(const Attr *map, const Attr *usual) {
    DimSet dims;
    DimSet usual_dims;
    if (!map_listed_dims(map, &dims) || !map_listed_dims(usual, &usual_dims) ||
        (dims & ~usual_dims) || !has_dim(dims, usual->dim_count - 1))
        return false;
    if (dims == usual_dims)
        return map->count == 2 || map->results[0] == usual->results[0];
    uint32_t matched = 0;
    for (uint32_t i = 0; i < usual->count && matched < map->count; i++)
        matched += usual->results[i] == map->results[matched];
    return matched == map->count;
}

bool contraction_takes_maps(Context *ctx, unsigned kind, const Attr *const *maps) {
    const Attr *const *usual = default_nest(ctx, kind)->maps->items;
    if (maps[0] == usual[0] && maps[1] == usual[1] && maps[2] == usual[2])
        return true;
    DimSet init_dims;
    bool takes_init =
        kind == OP_LINALG_MATMUL ? map_listed_dims(maps[2], &init_dims) : maps[2] == usual[2];
    return named_op(kind)->family == FAMILY_MATMUL && takes_init &&
           matmul_takes_input(maps[0], usual[0]) && matmul_takes_input(maps[1], usual[1]);
}
