// Permuting the data of a constant, against reading each element by its indices.
#include "ir/dense.h"
#include "text_fixture.h"

enum { RANK = 3 };

// They are below, at and above the size of a block, and include 1.
static const int64_t shapes[][RANK] = {{2, 3, 4}, {33, 1, 70}, {1, 32, 5}, {65, 3, 1}};
static const int64_t orders[][RANK] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                       {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

static void check_order(Context *ctx, const Attr *source, const int64_t *from) {
    const int64_t *shape = source->type->shape;
    const Attr *permuted = dense_permuted(ctx, source, from);
    int64_t strides[RANK] = {shape[1] * shape[2], shape[2], 1};
    size_t position = 0;
    for (int64_t i = 0; i < shape[from[0]]; i++) {
        for (int64_t j = 0; j < shape[from[1]]; j++) {
            for (int64_t k = 0; k < shape[from[2]]; k++) {
                int64_t origin = i * strides[from[0]] + j * strides[from[1]] + k * strides[from[2]];
                assert_ptr_equal(dense_element(ctx, permuted, position++),
                                 dense_element(ctx, source, (size_t)origin));
            }
        }
    }
    for (uint32_t d = 0; d < RANK; d++)
        assert_int_equal(permuted->type->shape[d], shape[from[d]]);
}

static void moves_every_element(void **state) {
    Context *ctx = *state;
    for (uint32_t width = 8; width <= 64; width *= 2) {
        for (size_t s = 0; s < LENGTH_OF(shapes); s++) {
            const Type *type =
                type_tensor(ctx, shapes[s], RANK, type_integer(ctx, width, SIGNLESS), NULL);
            size_t size = (size_t)(shapes[s][0] * shapes[s][1] * shapes[s][2]) * width / 8;
            uint8_t *bytes = arena_alloc(&ctx->arena, size);
            for (size_t i = 0; i < size; i++)
                bytes[i] = (uint8_t)(i % 251);
            for (size_t o = 0; o < LENGTH_OF(orders); o++)
                check_order(ctx, attr_dense(ctx, type, bytes, size), orders[o]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(moves_every_element)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
