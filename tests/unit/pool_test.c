// The pool of standalone files against a map of its cache lines, on seeded runs.
#include "kernel/instructions.h"
#include "support/hash.h"

#include "native/runtime.h"
#include "native/runtime/host.h"

#include "native/runtime/pool.h"

#include <cmocka.h>

enum { OWNERS = 15, LINES = 1 << 16, LARGEST = 700, ITERATIONS = 3000, BASE = 4096 };

static int host_launch(Host *host, int first, int end, int is_shared) {
    (void)host, (void)first, (void)end, (void)is_shared;
    return CALL_REFUSED;
}

static int host_call(Host *host, int callout) {
    (void)host, (void)callout;
    return CALL_REFUSED;
}

static int lowest_gap(const bool *is_taken, int length) {
    int start = 0;
    for (int at = 0; at < start + length; at++)
        start = is_taken[at] ? at + 1 : start;
    return start;
}

// With tables that are too small a block may lie higher than the lowest gap, but on no other.
static void churn(size_t most) {
    static bool is_taken[LINES];
    memset(is_taken, 0, sizeof is_taken);
    PoolRange tables[POOL_TABLE_FACTOR * (OWNERS + 1)];
    Pool pool = pool_start(tables, most, BASE, (int64_t)LINES * POOL_ALIGNMENT);
    int64_t registers[OWNERS + 1] = {0};
    int lengths[OWNERS + 1] = {0};
    uint64_t state = most;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        state = hash_word(state, 1);
        int owner = 1 + (int)(state % OWNERS);
        bool frees = (state >> 16) % 3 == 0;
        registers[0] = (int64_t)(state >> 32) % LARGEST;
        if (registers[owner])
            memset(is_taken + (registers[owner] - BASE) / POOL_ALIGNMENT, 0, lengths[owner]);
        Instruction code[] = {{frees ? HOST_FREE : HOST_ALLOCATE, owner, 0, 0}, {.op = HOST_END}};
        assert_int_equal(run_host(&(Host){code, registers, 0, &pool}), CALL_DONE);
        if (frees)
            continue;
        int length = lengths[owner] = (int)(registers[0] - 1) / POOL_ALIGNMENT + 1;
        int line = (int)(registers[owner] - BASE) / POOL_ALIGNMENT;
        assert_int_equal(registers[owner] % POOL_ALIGNMENT, 0);
        assert_true((int64_t)(line + length) * POOL_ALIGNMENT <= pool.peak);
        if (most > OWNERS)
            assert_int_equal(line, lowest_gap(is_taken, length));
        assert_null(memchr(is_taken + line, true, length));
        memset(is_taken + line, true, length);
    }
}

static void takes_the_lowest_gap(void **unused) {
    (void)unused;
    churn(OWNERS + 1);
}

static void keeps_blocks_apart_when_its_tables_are_full(void **unused) {
    (void)unused;
    for (size_t most = 1; most < OWNERS; most *= 2)
        churn(most);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_the_lowest_gap),
        cmocka_unit_test(keeps_blocks_apart_when_its_tables_are_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
