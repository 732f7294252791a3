// Arenas, arrays, hash sets, interning, failures and nearest names.
#include "support/array.h"
#include "support/int128.h"
#include "support/intern.h"
#include "support/nearest.h"

#include <cmocka.h>

typedef struct {
    Failure failure;
    Arena arena;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    fixture->arena.failure = &fixture->failure;
    return 0;
}

static int tear_down(void **state) {
    arena_free(&((Fixture *)*state)->arena);
    test_free(*state);
    return 0;
}

static Arena *arena_of(void **state) {
    return &((Fixture *)*state)->arena;
}

static void allocations_are_aligned_and_disjoint(void **state) {
    enum { COUNT = 400 };
    unsigned char *blocks[COUNT];
    for (size_t i = 0; i < COUNT; i++) { // Their sizes run from 0 to more than a first chunk.
        blocks[i] = memset(arena_alloc(arena_of(state), i * i), (unsigned char)i, i * i);
        assert_int_equal((uintptr_t)blocks[i] % ARENA_ALIGNMENT, 0);
    }
    for (size_t i = 1; i < COUNT; i++) {
        assert_int_equal(blocks[i][0], (unsigned char)i);
        assert_int_equal(blocks[i][i * i - 1], (unsigned char)i);
    }
}

static void release_keeps_older_memory_and_reuses_newer(void **state) {
    enum { LARGE = 1 << 20 };
    Arena *arena = arena_of(state);
    const char *kept = arena_printf(arena, "%s %d", "kept", 1);
    ArenaMark mark = arena_mark(arena);
    void *small = arena_alloc(arena, 1);
    void *large = memset(arena_alloc(arena, LARGE), 1, LARGE);
    arena_release(arena, mark);

    assert_ptr_equal(arena_alloc(arena, 1), small);
    const char *zeroed = ARENA_NEW(arena, char, LARGE);
    assert_ptr_equal(zeroed, large);
    assert_null(memchr(zeroed, 1, LARGE));
    assert_string_equal(kept, "kept 1");
}

static void adopted_memory_outlives_its_first_arena(void **state) {
    Arena *arena = arena_of(state);
    Arena other = {.failure = arena->failure};
    const char *own = arena_printf(arena, "own");
    const char *adopted = arena_printf(&other, "adopted");
    arena_adopt(arena, &other);
    assert_null(other.chunks);
    arena_free(&other);
    assert_string_equal(arena_printf(arena, "later"), "later");
    assert_string_equal(own, "own");
    assert_string_equal(adopted, "adopted");
}

static void allocate_too_much(void *arena) {
    arena_alloc(arena, SIZE_MAX - 1);
}

static void overflow_the_size(void *arena) {
    arena_zeroed(arena, SIZE_MAX / 2 + 2, 2);
}

static void impossible_sizes_are_out_of_memory(void **state) {
    Arena *arena = arena_of(state);
    const char *before = arena_printf(arena, "before");
    assert_false(failure_catch(arena->failure, allocate_too_much, arena));
    assert_true(arena->failure->out_of_memory);
    assert_false(failure_catch(arena->failure, overflow_the_size, arena));
    assert_string_equal(arena->failure->message, "out of memory");
    assert_string_equal(before, "before");
}

static void arrays_keep_their_items_as_they_grow(void **state) {
    ARRAY(int) numbers = {0};
    for (int i = 0; i < 1000; i++)
        ARRAY_PUSH(arena_of(state), numbers, i);
    int expected = 0;
    FOR_EACH (number, numbers)
        assert_int_equal(*number, expected++);
    assert_int_equal(expected, 1000);
    assert_int_equal(ARRAY_POP(numbers), 999);
    assert_int_equal(ARRAY_LAST(numbers), 998);
}

static void tables_read_as_zero_where_nothing_was_stored(void **state) {
    Arena *arena = arena_of(state);
    ArenaMark mark = arena_mark(arena);
    memset(arena_alloc(arena, 10000), 1, 10000);
    arena_release(arena, mark);

    ARRAY(uint32_t) table = {0};
    *TABLE_AT(arena, table, 3U) = 3;
    *TABLE_AT(arena, table, 500U) = 500;
    for (uint32_t id = 0; id < 600; id++)
        assert_int_equal(*TABLE_AT(arena, table, id), id == 3 || id == 500 ? id : 0);
}

static bool is_same(const void *item, const void *key) {
    return item == key;
}

// Few hashes, on both sides of the table's end, make long runs that wrap around.
static uint64_t crowded_hash(size_t item) {
    return (uint64_t)(item % 11) - 5;
}

static void a_set_holds_what_was_added_and_not_removed(void **state) {
    bool present[64] = {0};
    HashSet set = {0};
    hash_set_remove(&set, 0, present);
    for (uint64_t step = 1; step < 3000; step++) {
        size_t item = hash_word(0, step) % LENGTH_OF(present);
        if (present[item])
            hash_set_remove(&set, crowded_hash(item), &present[item]);
        else
            hash_set_add(arena_of(state), &set, crowded_hash(item), &present[item]);
        present[item] = !present[item];

        uint32_t count = 0;
        for (size_t i = 0; i < LENGTH_OF(present); i++) {
            void *found = hash_set_find(&set, crowded_hash(i), is_same, &present[i]);
            assert_ptr_equal(found, present[i] ? &present[i] : NULL);
            count += present[i];
        }
        assert_int_equal(set.count, count);
    }
}

typedef struct {
    const char *text;
    uint32_t id, length;
} Word;

static const Word *word(Arena *arena, Interner *words, const char *text, TailOwnership ownership) {
    Word key = {text, 0, (uint32_t)strlen(text)};
    return intern(arena, words, &key, sizeof key, key.length, ownership);
}

static void equal_records_are_one_and_ids_are_dense(void **state) {
    Arena *arena = arena_of(state);
    Interner words = {0};
    const Word *first[300];
    for (uint32_t i = 0; i < LENGTH_OF(first); i++) {
        first[i] = word(arena, &words, arena_printf(arena, "%u", i), TAIL_COPIED);
        assert_int_equal(first[i]->id, i);
    }
    for (uint32_t i = 0; i < LENGTH_OF(first); i++)
        assert_ptr_equal(word(arena, &words, arena_printf(arena, "%u", i), TAIL_COPIED), first[i]);
}

static void tails_are_copied_or_borrowed(void **state) {
    Interner words = {0};
    char text[] = "abc";
    const Word *copied = word(arena_of(state), &words, text, TAIL_COPIED);
    text[0] = 'x';
    assert_string_equal(copied->text, "abc");
    assert_ptr_equal(word(arena_of(state), &words, text, TAIL_BORROWED)->text, text);
}

static PRINTF_LIKE(2, 3) void raise_error(Failure *failure, const char *format, ...) {
    va_list args;
    va_start(args, format);
    failure_raise(failure, NULL, format, args);
}

static void raise_inner(void *failure) {
    raise_error(failure, "inner");
}

static void catch_and_raise_again(void *data) {
    Failure *failure = data;
    assert_false(failure_catch(failure, raise_inner, failure));
    raise_error(failure, "outer, after %s", failure->message);
}

static void raise_long(void *failure) {
    raise_error(failure, "%*d", 2 * FAILURE_MESSAGE_SIZE, 0);
}

static void failures_nest_and_long_messages_are_truncated(void **state) {
    Failure *failure = arena_of(state)->failure;
    assert_false(failure_catch(failure, catch_and_raise_again, failure));
    assert_string_equal(failure->message, "outer, after inner");
    assert_null(failure->handler);
    assert_false(failure_catch(failure, raise_long, failure));
    assert_string_equal(failure->message + FAILURE_MESSAGE_SIZE - sizeof " ...", " ...");
}

static void the_nearest_name_takes_the_fewest_edits(void **state) {
    (void)state;
    static const struct {
        const char *word, *name;
        size_t edits;
    } cases[] = {{"cse", "cse", 0},        {"cs", "cse", 1},
                 {"inlinee", "inline", 1}, {"canonicalise", "canonicalize", 1},
                 {"nlien", "inline", 3},   {"", "cse", 3}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        Nearest nearest = {.word = str_of(cases[i].word)};
        nearest_offer(&nearest, "canonicalize");
        nearest_offer(&nearest, "inline");
        nearest_offer(&nearest, "cse");
        assert_string_equal(nearest.name, cases[i].name);
        assert_int_equal(nearest.edits, cases[i].edits);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

static void products_overflow_just_past_128_bits(void **state) {
    (void)state;
    __int128 half = (__int128)1 << 126;
    __int128 least = -half - half;
    __int128 product;
    for (int a = -3; a <= 3; a++) {
        for (int b = -3; b <= 3; b++) {
            assert_false(product_overflows_128(a, b, &product));
            assert_true(product == (__int128)a * b);
        }
        assert_int_equal(product_overflows_128(half, a, &product), a < -2 || a > 1);
        assert_int_equal(product_overflows_128(a, -half, &product), a < -1 || a > 2);
        assert_int_equal(product_overflows_128(least, a, &product), a < 0 || a > 1);
    }
    assert_true(product_overflows_128(half, half, &product));
    assert_false(product_overflows_128(half, -2, &product));
    assert_true(product == least);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(allocations_are_aligned_and_disjoint),
        TEST(release_keeps_older_memory_and_reuses_newer),
        TEST(products_overflow_just_past_128_bits),
        TEST(adopted_memory_outlives_its_first_arena),
        TEST(impossible_sizes_are_out_of_memory),
        TEST(arrays_keep_their_items_as_they_grow),
        TEST(tables_read_as_zero_where_nothing_was_stored),
        TEST(a_set_holds_what_was_added_and_not_removed),
        TEST(equal_records_are_one_and_ids_are_dense),
        TEST(tails_are_copied_or_borrowed),
        TEST(failures_nest_and_long_messages_are_truncated),
        TEST(the_nearest_name_takes_the_fewest_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
