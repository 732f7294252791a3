// A few symbols, seeded random sizes over them, and their values under each small assignment.
#ifndef PLEAT_TESTS_SIZE_CASES_H
#define PLEAT_TESTS_SIZE_CASES_H

#include "shape/size.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { SYMBOLS = 4, LARGEST_NUMBER = 6 };

typedef struct {
    Failure failure;
    Arena arena;
    SizeAlgebra *algebra;
    Size symbols[SYMBOLS];
    uint64_t random;
} World;

static inline int world_start(void **state) {
    World *world = test_calloc(1, sizeof *world);
    world->arena.failure = &world->failure;
    world->algebra = size_algebra_new(&world->arena);
    for (uint32_t i = 0; i < SYMBOLS; i++)
        world->symbols[i] = size_symbol(world->algebra);
    *state = world;
    return 0;
}

static inline int world_end(void **state) {
    arena_free(&((World *)*state)->arena);
    test_free(*state);
    return 0;
}

#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, world_start, world_end)

// Below `bound`, by Knuth's 64-bit linear congruential generator.
static inline uint32_t draw(World *world, uint32_t bound) {
    world->random = world->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(world->random >> 33) % bound;
}

static inline Size times(World *world, Size a, Size b) {
    Size product;
    assert_true(size_multiply(world->algebra, a, b, &product));
    return product;
}

static inline Size draw_size(World *world) {
    static const int64_t factors[] = {0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6};
    Size size = size_constant(factors[draw(world, sizeof factors / sizeof *factors)]);
    for (uint32_t degree = (draw(world, 6) + 2) / 3; degree; degree--)
        size = times(world, size, world->symbols[draw(world, SYMBOLS)]);
    return size;
}

// `size` has only the world's own symbols.
static inline int64_t evaluate(const World *world, Size size, const int64_t *numbers) {
    SymbolList symbols = size_symbols(world->algebra, size);
    int64_t value = size.factor;
    for (uint32_t i = 0; i < symbols.count; i++)
        value *= numbers[symbols.items[i] - world->symbols[0].symbols];
    return value;
}

// Counts up from all zeros. Returns false once it is back there.
static inline bool next_assignment(int64_t *numbers) {
    for (uint32_t i = 0; i < SYMBOLS; i++) {
        if (numbers[i]++ < LARGEST_NUMBER)
            return true;
        numbers[i] = 0;
    }
    return false;
}

#endif
