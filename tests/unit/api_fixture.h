// For tests of the public API: allocations that fail on demand, and modules as text.
#ifndef PLEAT_TESTS_API_FIXTURE_H
#define PLEAT_TESTS_API_FIXTURE_H

#include <pleat/pleat.h>

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// While this is not negative, it counts down the allocations that still succeed.
static atomic_long allocations_left = -1;

static bool may_allocate(void) {
    long left = allocations_left;
    if (left > 0)
        allocations_left = left - 1;
    return left != 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size);

void *__wrap_malloc(size_t size) {
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return may_allocate() ? __real_aligned_alloc(alignment, size) : NULL;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

static inline PleatStatus print_to_text(PleatModule *module, char **text) {
    size_t size;
    FILE *stream = open_memstream(text, &size);
    PleatStatus status = pleat_print(module, NULL, pleat_write_file, stream);
    fclose(stream);
    return status;
}

static inline void assert_prints(PleatModule *module, const char *expected) {
    char *text;
    assert_int_equal(print_to_text(module, &text), PLEAT_OK);
    assert_string_equal(text, expected);
    free(text);
}

// Runs `work` in several threads at once. It returns NULL if it fails.
static inline void assert_all_threads_succeed(void *(*work)(void *), void *data) {
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, data), 0);
    for (int i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

#endif
