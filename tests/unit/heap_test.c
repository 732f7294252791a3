// The limit on the memory of a run.
#include "array/heap.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void take_a_block(void *heap) {
    heap_alloc(heap, CACHE_LINE);
}

// The weights of a model lie in one heap and the values of its run in another.
static void a_partner_counts_towards_the_limit(void **state) {
    (void)state;
    Failure failure = {0};
    Heap weights = {0};
    Heap run = {.arena.failure = &failure, .partner = &weights};
    assert_true(failure_catch(&failure, take_a_block, &run));
    heap_clear(&run);
    weights.size = (size_t)16 << 30;
    assert_false(failure_catch(&failure, take_a_block, &run));
    assert_non_null(strstr(failure.message, "the values need more than the limit"));
    arena_free(&run.arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_partner_counts_towards_the_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
