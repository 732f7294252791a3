// Simplifying an affine expression, and printing and reading it, keep its values.
#include "ir/affine.h"
#include "text_fixture.h"

#include <math.h>

enum { SIDE = 13, POINTS = SIDE * SIDE };

// An expression of two dims and a symbol, and what it is at each point by its definition.
typedef struct {
    const AffineExpr *expr;
    int64_t values[POINTS];
} Sample;

static const int64_t symbol = 3;

static int64_t coordinate(int point, uint32_t dim) {
    return (dim ? point / SIDE : point % SIDE) - SIDE / 2;
}

static uint32_t pick(uint64_t *seed, uint32_t count) {
    *seed = hash_word(*seed, count);
    return (uint32_t)(*seed % count);
}

// A divisor is positive, and neither it nor a factor is a dim.
static Sample make_leaf(Context *ctx, uint64_t *seed, AffineKind parent) {
    static const int64_t constants[] = {1, 2, 4, 6, 0, -1, -2, -4};
    uint32_t choice = pick(seed, parent == AFFINE_ADD ? 8 : 4);
    int64_t constant = constants[pick(seed, parent > AFFINE_MUL ? 4 : LENGTH_OF(constants))];
    Sample leaf = {.expr = choice >= 4 ? affine_dim(ctx, choice % 2)
                           : choice    ? affine_constant(ctx, constant)
                                       : affine_symbol(ctx, 0)};
    for (int i = 0; i < POINTS; i++)
        leaf.values[i] = choice >= 4 ? coordinate(i, choice % 2) : choice ? constant : symbol;
    return leaf;
}

static int64_t apply(AffineKind kind, int64_t a, int64_t b) {
    if (kind == AFFINE_ADD || kind == AFFINE_MUL)
        return kind == AFFINE_ADD ? a + b : a * b;
    int64_t quotient = (int64_t)(kind == AFFINE_CEILDIV ? ceil : floor)((double)a / (double)b);
    return kind == AFFINE_MOD ? a - quotient * b : quotient;
}

static Sample make_sample(Context *ctx, uint64_t *seed, int depth) {
    if (!depth)
        return make_leaf(ctx, seed, AFFINE_ADD);
    AffineKind kind = pick(seed, 3) ? AFFINE_ADD + pick(seed, 5) : AFFINE_ADD;
    Sample left = make_sample(ctx, seed, depth - 1);
    Sample right = kind == AFFINE_ADD ? make_sample(ctx, seed, (int)pick(seed, (uint32_t)depth))
                                      : make_leaf(ctx, seed, kind);
    bool swaps = kind <= AFFINE_MUL && pick(seed, 2);
    left.expr =
        affine_binary(ctx, kind, swaps ? right.expr : left.expr, swaps ? left.expr : right.expr);
    for (int i = 0; i < POINTS; i++)
        left.values[i] = apply(kind, left.values[i], right.values[i]);
    return left;
}

static void check_values(const Sample *sample, const AffineExpr *expr) {
    for (int i = 0; i < POINTS; i++) {
        int64_t value;
        assert_true(affine_evaluate(expr, (int64_t[]){coordinate(i, 0), coordinate(i, 1)}, &symbol,
                                    &value));
        assert_int_equal(value, sample->values[i]);
    }
}

static void simplifying_and_reprinting_keep_every_value(void **state) {
    Context *ctx = *state;
    uint64_t seed = 1;
    for (int round = 0; round < 10000; round++) {
        Sample sample = make_sample(ctx, &seed, 1 + round % 4);
        check_values(&sample, sample.expr);
        const char *text = attr_to_text(ctx, attr_map(ctx, 2, 1, &sample.expr, 1));
        check_values(&sample, read_attr(ctx, str_of(text))->results[0]);
    }
}

static void an_undefined_value_is_reported(void **state) {
    const Attr *map =
        read_attr(*state, STR("affine_map<(i)[n] -> (i floordiv n, i mod n, i * n)>"));
    int64_t value;
    for (uint32_t i = 0; i < map->count; i++)
        assert_false(
            affine_evaluate(map->results[i], &(int64_t){INT64_MIN}, &(int64_t){-1}, &value));
    assert_false(affine_evaluate(map->results[0], &(int64_t){1}, &(int64_t){0}, &value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(simplifying_and_reprinting_keep_every_value),
        TEST(an_undefined_value_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
