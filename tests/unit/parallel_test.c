// Tasks in threads: each op once, one interned record for all, and the first failure.
#include "ir/parallel.h"

#include <cmocka.h>

enum { ROOTS = 64, OPS_IN_EACH = 500, THREADS = 4 };

static const OpInfo plain_info;

typedef struct {
    Context ctx;
    Op *roots[ROOTS]; // The one at position i has i results.
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = test_malloc(sizeof *f);
    context_init(&f->ctx);
    f->ctx.thread_limit = THREADS;
    for (uint32_t i = 0; i < ROOTS; i++) {
        f->roots[i] =
            op_new(&f->ctx, &plain_info, (Loc){0}, (OpCounts){.results = i, .regions = 1});
        Block *body = block_new(&f->ctx, 0, (Loc){0});
        region_append(op_region(f->roots[i], 0), body);
        for (int j = 0; j < OPS_IN_EACH; j++)
            op_insert(body, NULL, op_new(&f->ctx, &plain_info, (Loc){0}, (OpCounts){0}));
    }
    return 0;
}

static int tear_down(void **state) {
    context_free(&((Fixture *)*state)->ctx);
    test_free(*state);
    return 0;
}

// Gives each op an attribute that holds its id, and appends an op that says if a worker made it.
static void label(Context *ctx, Op *root, const void *main_context) {
    FOR_OPS (op, op_body(root))
        op->attrs = attr_index(ctx, op->id);
    Op *last = op_new(ctx, &plain_info, (Loc){0}, (OpCounts){0});
    last->attrs = attr_bool(ctx, ctx != main_context);
    op_insert(op_body(root), NULL, last);
}

static void assert_labelled(Fixture *f, uint32_t count, bool by_workers) {
    for_each_isolated(&f->ctx, f->roots, count, label, &f->ctx);
    for (uint32_t i = 0; i < count; i++) {
        const Op *op = op_body(f->roots[i])->first;
        for (int id = 1; id <= OPS_IN_EACH; id++, op = op->next)
            assert_ptr_equal(op->attrs, attr_index(&f->ctx, id));
        assert_ptr_equal(op->attrs, attr_bool(&f->ctx, by_workers));
        assert_null(op->next);
    }
}

static void workers_intern_into_the_one_context(void **state) {
    assert_labelled(*state, ROOTS, true);
}

static void little_work_takes_no_threads(void **state) {
    assert_labelled(*state, 3, false);
}

static void a_limit_of_one_takes_no_threads(void **state) {
    ((Fixture *)*state)->ctx.thread_limit = 1;
    assert_labelled(*state, ROOTS, false);
}

static void fail_from_the_tenth(Context *ctx, Op *root, const void *data) {
    label(ctx, root, data);
    if (root->result_count >= 10)
        fail_at(ctx, NULL, "root %u", root->result_count);
}

static void run_failing(void *fixture) {
    Fixture *f = fixture;
    for_each_isolated(&f->ctx, f->roots, ROOTS, fail_from_the_tenth, NULL);
}

static void the_first_failure_is_the_one_raised(void **state) {
    Fixture *f = *state;
    for (int round = 0; round < 20; round++) {
        assert_false(failure_catch(&f->ctx.failure, run_failing, f));
        assert_string_equal(f->ctx.failure.message, "root 10");
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(workers_intern_into_the_one_context),
        TEST(little_work_takes_no_threads),
        TEST(a_limit_of_one_takes_no_threads),
        TEST(the_first_failure_is_the_one_raised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
