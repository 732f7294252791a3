// The table of the linalg dialect, and the verifiers of its ops that are not structured.
#include "dialect/ops.h"
#include "dialect/common/mixed.h"
#include "dialect/linalg/hooks.h"
#include "dialect/linalg/named.h"
#include "ir/verify.h"

#include <inttypes.h>

static const Type *input_type(const Op *op) {
    return op_operand(op, 0)->type;
}

static const Type *init_type(const Op *op) {
    return op_operand(op, 1)->type;
}

static void verify_softmax(Context *ctx, Op *op) {
    const Type *input = input_type(op);
    verify_inits(ctx, op, 1);
    verify_same_element(ctx, op, input, init_type(op));
    if (!type_is_ranked(input) || !shapes_are_compatible(input, init_type(op)))
        op_fail(ctx, op, "needs one ranked shape in %s and %s", type_text(ctx, input),
                type_text(ctx, init_type(op)));
    int64_t dim = op_props(op)[SOFTMAX_DIM]->integer;
    if (dim < 0 || dim >= input->rank)
        op_fail(ctx, op, "runs along dim %" PRId64 ", but the rank is %u", dim, input->rank);
}

// Checks that `type` can have `shape` at run time.
static void verify_shape(Context *ctx, const Op *op, const Type *type, const int64_t *shape) {
    const Type *expected = type_tensor(ctx, shape, type->rank, type->element, NULL);
    if (!shapes_are_compatible(type, expected))
        op_fail(ctx, op, "needs the shape of %s, not %s", type_text(ctx, expected),
                type_text(ctx, type));
}

// Packing.

// A packed tensor has the count of tiles along each plain dim, and then the sizes of a tile.
static void verify_tiling(Context *ctx, const Op *op, const Type *plain, const Type *packed,
                          uint32_t tile_group) {
    const Attr *order = op_props(op)[TILING_OUTER_ORDER];
    const Attr *dims = op_props(op)[TILING_DIMS];
    const Attr *tiles = op_props(op)[TILING_TILES];
    verify_dims(ctx, op, dims, plain->rank, "inner_dims_pos");
    if (order && order->count)
        verify_permutation(ctx, op, order, plain->rank, "outer_dims_perm");
    verify_mixed(ctx, op, tiles, tile_group, dims->count, "inner tiles");
    if (packed->rank != plain->rank + tiles->count)
        op_fail(ctx, op, "needs rank %u for the packed tensor, not %s", plain->rank + tiles->count,
                type_text(ctx, packed));
    int64_t counts[MAX_RANK];
    int64_t shape[MAX_RANK] = {0};
    memcpy(counts, plain->shape, plain->rank * sizeof *counts);
    for (uint32_t i = 0; i < tiles->count; i++) {
        int64_t tile = tiles->integers[i];
        if (tile == 0 || tile != packed->shape[plain->rank + i])
            op_fail(ctx, op, "needs inner tile %u to be as in %s, and not 0", i,
                    type_text(ctx, packed));
        int64_t *count = &counts[dims->integers[i]];
        if (*count != DYNAMIC)
            *count = tile == DYNAMIC ? DYNAMIC : *count / tile + (*count % tile != 0);
        shape[plain->rank + i] = tile;
    }
    for (uint32_t d = 0; d < plain->rank; d++)
        shape[d] = counts[outer_dim(op, d)];
    verify_shape(ctx, op, packed, shape);
}

static void verify_whole_tiles(Context *ctx, const Op *op) {
    const Type *plain = input_type(op);
    const Attr *dims = op_props(op)[TILING_DIMS];
    int64_t counts[MAX_RANK];
    for (uint32_t d = 0; d < plain->rank; d++)
        counts[outer_dim(op, d)] = init_type(op)->shape[d];
    for (uint32_t i = 0; i < dims->count; i++) {
        int64_t dim = dims->integers[i];
        int64_t tile = op_props(op)[TILING_TILES]->integers[i];
        int64_t factor = tile == DYNAMIC ? counts[dim] : tile;
        if (plain->shape[dim] > 0 && factor == 0)
            op_fail(ctx, op, "packs %" PRId64 " elements into 0 tiles", plain->shape[dim]);
        if (plain->shape[dim] != DYNAMIC && factor > 0 && plain->shape[dim] % factor)
            op_fail(ctx, op, "needs a `padding_value`, since %" PRId64 " does not divide %" PRId64,
                    factor, plain->shape[dim]);
    }
}

static void verify_pack(Context *ctx, Op *op) {
    enum { PADDING = 2, TILES };
    verify_tiling(ctx, op, input_type(op), init_type(op), TILES);
    if (!op_operand_group(op, PADDING).count)
        verify_whole_tiles(ctx, op);
    else if (op_operand(op, PADDING)->type != input_type(op)->element)
        op_fail(ctx, op, "cannot pad %s with %s", type_text(ctx, input_type(op)),
                type_text(ctx, op_operand(op, PADDING)->type));
}

// A tile is not 0, and without padding it divides its dim. The dynamic ones are the last operands.
static bool refuses_tile(const Op *op, uint32_t operand, int64_t constant) {
    const Attr *tiles = op_props(op)[TILING_TILES];
    bool needs_whole = op->kind == OP_LINALG_PACK && !op_operand_group(op, 2).count;
    for (uint32_t i = tiles->count, position = op->operand_count; i-- > 0;) {
        if (tiles->integers[i] != DYNAMIC || --position != operand)
            continue;
        int64_t size =
            needs_whole ? input_type(op)->shape[op_props(op)[TILING_DIMS]->integers[i]] : DYNAMIC;
        return constant == 0 || (size != DYNAMIC && size % constant != 0);
    }
    return false;
}

static void verify_unpack(Context *ctx, Op *op) {
    verify_tiling(ctx, op, init_type(op), input_type(op), 2);
}

// Winograd's F(m, r) makes m outputs with a filter of r from a tile of m + r - 1 inputs. A dim of
// size 1 is not transformed.

typedef struct {
    int64_t m, r, tile;
} Winograd;

static const EnumCase winograd_cases[] = {{"F_2_3", 0}, {"F_4_3", 1}, {"F_2_5", 2}, {0}};
static const Winograd winograd_sizes[] = {{2, 3, 4}, {4, 3, 6}, {2, 5, 6}};

static Winograd verify_winograd(Context *ctx, const Op *op, uint32_t input_rank,
                                uint32_t init_rank) {
    verify_inits(ctx, op, 1);
    verify_same_element(ctx, op, input_type(op), init_type(op));
    if (input_type(op)->rank != input_rank || init_type(op)->rank != init_rank)
        op_fail(ctx, op, "needs operands of ranks %u and %u", input_rank, init_rank);
    return winograd_sizes[op_props(op)[WINOGRAD_TILE]->integer];
}

// (f, h, w, c) becomes (tile, tile, c, f).
static void verify_winograd_filter(Context *ctx, Op *op) {
    Winograd sizes = verify_winograd(ctx, op, 4, 4);
    const int64_t *filter = input_type(op)->shape;
    int64_t shape[] = {0, 0, filter[3], filter[0]};
    for (uint32_t d = 0; d < 2; d++) {
        if (filter[1 + d] != sizes.r && (filter[1 + d] != 1 || filter[2 - d] == 1))
            op_fail(ctx, op, "needs a height and a width of %" PRId64 ", or one of them 1, not %s",
                    sizes.r, type_text(ctx, input_type(op)));
        shape[d] = filter[1 + d] == 1 ? 1 : sizes.tile;
    }
    verify_shape(ctx, op, init_type(op), shape);
}

// (n, h, w, c) becomes (tile, tile, tiles down, tiles across, n, c).
static void verify_winograd_input(Context *ctx, Op *op) {
    Winograd sizes = verify_winograd(ctx, op, 4, 6);
    const int64_t *image = input_type(op)->shape;
    int64_t shape[] = {1, 1, image[1], image[2], image[0], image[3]};
    for (uint32_t d = 0; d < 2; d++) {
        int64_t size = image[1 + d];
        if (size != DYNAMIC && init_type(op)->shape[d] == 1)
            continue;
        shape[d] = sizes.tile;
        if (size != DYNAMIC)
            shape[2 + d] = size < sizes.r ? 0 : (size - sizes.r + 1) / sizes.m;
    }
    verify_shape(ctx, op, init_type(op), shape);
}

// (tile, tile, tiles down, tiles across, n, f) becomes (n, h, w, f).
static void verify_winograd_output(Context *ctx, Op *op) {
    Winograd sizes = verify_winograd(ctx, op, 6, 4);
    const int64_t *tiles = input_type(op)->shape;
    int64_t shape[] = {tiles[4], DYNAMIC, DYNAMIC, tiles[5]};
    for (uint32_t d = 0; d < 2; d++) {
        if (tiles[d] == DYNAMIC || tiles[2 + d] == DYNAMIC)
            continue;
        if ((tiles[d] != 1 && tiles[d] != sizes.tile) ||
            __builtin_mul_overflow(tiles[d] == 1 ? 1 : sizes.m, tiles[2 + d], &shape[1 + d]))
            op_fail(ctx, op, "needs tiles of size %" PRId64 " or 1, not those of %s", sizes.tile,
                    type_text(ctx, input_type(op)));
    }
    verify_shape(ctx, op, init_type(op), shape);
}

static const OpDef ops[] = {
#include "dialect/linalg/linalg.def"
};

static const EnumCase cast_cases[] = {
    {"cast_signed", CAST_SIGNED}, {"cast_unsigned", CAST_UNSIGNED}, {0}};

static const EnumCase elementwise_cases[] = {
    {"exp", BODY_EXP},
    {"log", BODY_LOG},
    {"abs", BODY_ABS},
    {"ceil", BODY_CEIL},
    {"floor", BODY_FLOOR},
    {"negf", BODY_NEGF},
    {"reciprocal", BODY_RECIPROCAL},
    {"round", BODY_ROUND},
    {"sqrt", BODY_SQRT},
    {"rsqrt", BODY_RSQRT},
    {"square", BODY_SQUARE},
    {"tanh", BODY_TANH},
    {"erf", BODY_ERF},
    {"add", BODY_ADD},
    {"sub", BODY_SUB},
    {"mul", BODY_MUL},
    {"div", BODY_DIV},
    {"div_unsigned", BODY_DIV_UNSIGNED},
    {"max_signed", BODY_MAX},
    {"min_signed", BODY_MIN},
    {"max_unsigned", BODY_MAX_UNSIGNED},
    {"min_unsigned", BODY_MIN_UNSIGNED},
    {"powf", BODY_POWF},
    {"select", BODY_SELECT},
    {0},
};

const EnumDef linalg_iterator_enum = {
    .name = "linalg_iterator", .mnemonic = "linalg.iterator_type", .cases = iterator_cases};
const EnumDef linalg_cast_enum = {
    .name = "linalg_cast", .mnemonic = "linalg.type_fn", .cases = cast_cases};
const EnumDef elementwise_kind_enum = {
    .name = "elementwise_kind", .mnemonic = "linalg.elementwise_kind", .cases = elementwise_cases};
static const EnumDef winograd_enum = {
    .name = "winograd_tile", .width = 32, .cases = winograd_cases};

static const EnumDef *const enums[] = {&linalg_iterator_enum, &linalg_cast_enum,
                                       &elementwise_kind_enum, &winograd_enum, NULL};

static void verify_op_attr(Context *ctx, const Op *op, NamedAttr attr) {
    if (!str_equal(attr_text(attr.name), MEMOIZED_MAPS))
        op_fail(ctx, op, "has the attribute %s, which linalg does not define; use another prefix",
                attr_to_text(ctx, attr.name));
}

const Dialect linalg_dialect = {.name = "linalg",
                                .ops = ops,
                                .op_count = LENGTH_OF(ops),
                                .enums = enums,
                                .opaque = "#unary_fn, #binary_fn, #ternary_fn",
                                .verify_op_attr = verify_op_attr};
