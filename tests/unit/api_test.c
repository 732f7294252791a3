// The public API: statuses, ownership, running out of memory, and threads.
#include "api_fixture.h"

// Has a reshape that is dead, and another between two kernels. Takes a number and, twice, a size.
static const char function_format[] =
    "func.func @f%d(%%x: tensor<6x%dxf32>) -> tensor<2x3x?xf32> {\n"
    "  %%c1 = arith.constant 1 : index\n"
    "  %%any = tensor.cast %%x : tensor<6x%dxf32> to tensor<6x?xf32>\n"
    "  %%n = tensor.dim %%any, %%c1 : tensor<6x?xf32>\n"
    "  %%dead = tensor.collapse_shape %%any [[0, 1]] : tensor<6x?xf32> into tensor<?xf32>\n"
    "  %%a = linalg.exp ins(%%any : tensor<6x?xf32>) outs(%%any : tensor<6x?xf32>)"
    " -> tensor<6x?xf32>\n"
    "  %%b = tensor.expand_shape %%a [[0, 1], [2]] output_shape [2, 3, %%n]"
    " : tensor<6x?xf32> into tensor<2x3x?xf32>\n"
    "  %%c = linalg.tanh ins(%%b : tensor<2x3x?xf32>) outs(%%b : tensor<2x3x?xf32>)"
    " -> tensor<2x3x?xf32>\n"
    "  return %%c : tensor<2x3x?xf32>\n"
    "}\n";

// The caller frees these texts.
static char *make_program(int function_count) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (int i = 0; i < function_count; i++)
        fprintf(stream, function_format, i, i % 50 + 2, i % 50 + 2);
    fclose(stream);
    return text;
}

static PleatStatus optimize_text(PleatContext *context, const char *program, char **result) {
    *result = NULL;
    PleatModule *module;
    PleatStatus status = pleat_read(context, program, strlen(program), NULL, &module);
    if (status == PLEAT_OK)
        status = pleat_apply_passes(module, "O");
    return status == PLEAT_OK ? print_to_text(module, result) : status;
}

typedef struct {
    PleatContext *context;
    char *program;   // One function.
    char *optimized; // What -O makes of it.
    PleatModule *module;
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = test_malloc(sizeof *f);
    f->context = pleat_context_create();
    f->program = make_program(1);
    return optimize_text(f->context, f->program, &f->optimized) != PLEAT_OK ||
           pleat_read(f->context, f->program, strlen(f->program), NULL, &f->module) != PLEAT_OK;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    allocations_left = -1;
    pleat_context_destroy(f->context);
    free(f->program);
    free(f->optimized);
    test_free(f);
    return 0;
}

static void an_error_has_its_place_and_leaves_the_context_usable(void **state) {
    Fixture *f = *state;
    static const char text[] = "module {\n  ?\n}";
    PleatReadOptions options = {.name = "part.mlir", .lines_before = 10};
    PleatModule *module = f->module;
    assert_int_equal(pleat_read(f->context, text, strlen(text), &options, &module), PLEAT_ERROR);
    assert_null(module);

    const PleatError *error = pleat_error(f->context);
    assert_string_equal(error->file, "part.mlir");
    assert_int_equal(error->line, 12);
    assert_int_equal(error->column, 3);
    char report[256];
    snprintf(report, sizeof report, "part.mlir:12:3: error: %s\n  ?\n  ^\n", error->message);
    assert_string_equal(error->report, report);

    assert_int_equal(pleat_apply_passes(f->module, "O"), PLEAT_OK);
    assert_prints(f->module, f->optimized);
}

static void text_is_copied_and_needs_no_terminator(void **state) {
    Fixture *f = *state;
    char text[] = "module attributes {a.b = dense<\"0x0102\"> : tensor<2xi8>} {} and more";
    PleatModule *module;
    size_t size = strlen(text) - strlen(" and more");
    assert_int_equal(pleat_read(f->context, text, size, NULL, &module), PLEAT_OK);
    memset(text, '?', sizeof text);
    assert_prints(module, "module attributes {a.b = dense<[1, 2]> : tensor<2xi8>} {\n}\n\n");
}

// Under AddressSanitizer, this shows that the reader stays within the text.
static void every_prefix_of_a_program_is_refused(void **state) {
    Fixture *f = *state;
    // A prefix that ends before the body may be a declaration.
    for (size_t size = strcspn(f->program, "{") + 1; size < strlen(f->program) - 1; size++) {
        PleatModule *module;
        assert_int_equal(pleat_read(f->context, f->program, size, NULL, &module), PLEAT_ERROR);
        assert_non_null(pleat_error(f->context)->file);
    }
}

static void a_clone_is_independent(void **state) {
    Fixture *f = *state;
    char *before;
    assert_int_equal(print_to_text(f->module, &before), PLEAT_OK);
    PleatModule *copy;
    assert_int_equal(pleat_clone(f->module, &copy), PLEAT_OK);
    assert_int_equal(pleat_apply_passes(copy, "O"), PLEAT_OK);
    assert_int_equal(pleat_verify(copy), PLEAT_OK);
    assert_prints(copy, f->optimized);
    assert_prints(f->module, before);
    free(before);
}

static void a_pipeline_takes_all_of_a_text_or_none(void **state) {
    Fixture *f = *state;
    PleatContext *other = pleat_context_create();
    PleatPipeline *pipeline;
    assert_int_equal(pleat_pipeline_create(other, &pipeline), PLEAT_OK);
    assert_int_equal(pleat_pipeline_add(pipeline, "cse", NULL), PLEAT_OK);
    assert_int_equal(pleat_pipeline_add(pipeline, "cse", "a=1"), PLEAT_BAD_ARGUMENT);
    assert_int_equal(pleat_pipeline_parse(pipeline, "O,cs"), PLEAT_BAD_ARGUMENT);
    assert_string_equal(pleat_error(other)->report,
                        "error: unknown pass 'cs'; the nearest is 'cse'\n");
    assert_null(pleat_error(other)->file);
    assert_int_equal(pleat_pipeline_length(pipeline), 1);
    assert_string_equal(pleat_pipeline_pass(pipeline, 0), "cse");

    assert_int_equal(pleat_apply_step(f->module, pipeline, 1), PLEAT_BAD_ARGUMENT);
    assert_int_equal(pleat_count(f->module).reshapes, 2);
    assert_int_equal(pleat_apply(f->module, pipeline), PLEAT_OK);
    assert_int_equal(pleat_count(f->module).reshapes, 1);
    pleat_context_destroy(other);
}

static void every_listed_pass_runs_and_keeps_the_module_valid(void **state) {
    Fixture *f = *state;
    for (size_t i = 0; i < pleat_pass_count(); i++) {
        PleatModule *copy;
        assert_int_equal(pleat_clone(f->module, &copy), PLEAT_OK);
        assert_int_equal(pleat_apply_passes(copy, pleat_pass(i).name), PLEAT_OK);
        assert_int_equal(pleat_verify(copy), PLEAT_OK);
    }
}

static bool refuse(void *calls, const char *bytes, size_t size) {
    (void)bytes, (void)size;
    ++*(int *)calls;
    return false;
}

static void printing_stops_at_the_first_failed_write(void **state) {
    Fixture *f = *state;
    char *program = make_program(1000);
    PleatModule *module;
    assert_int_equal(pleat_read(f->context, program, strlen(program), NULL, &module), PLEAT_OK);
    free(program);
    int calls = 0;
    assert_int_equal(pleat_print(module, NULL, refuse, &calls), PLEAT_WRITE_FAILED);
    assert_int_equal(calls, 1);
}

// Optimises in a new context that has first copied `padding` bytes, with only `allowed` further
// allocations. If those are too few, the same context must manage once memory is back.
static bool runs_out(const char *program, const char *expected, size_t padding, long allowed) {
    PleatContext *context = pleat_context_create();
    char *spaces = memset(malloc(padding + 1), ' ', padding);
    PleatModule *empty;
    assert_int_equal(pleat_read(context, spaces, padding, NULL, &empty), PLEAT_OK);
    free(spaces);

    char *result;
    allocations_left = allowed;
    PleatStatus status = optimize_text(context, program, &result);
    allocations_left = -1;
    if (status != PLEAT_OK) {
        assert_int_equal(status, PLEAT_OUT_OF_MEMORY);
        assert_string_equal(pleat_error(context)->message, "out of memory");
        free(result);
        assert_int_equal(optimize_text(context, program, &result), PLEAT_OK);
    }
    assert_string_equal(result, expected);
    free(result);
    pleat_context_destroy(context);
    return status != PLEAT_OK;
}

// An arena calls malloc() seldom. The padding moves those calls to many places in the library.
static void memory_may_run_out_anywhere(void **state) {
    Fixture *f = *state;
    int failures = 0;
    for (size_t padding = 0; padding < 64 << 10; padding += 136)
        for (long allowed = 0; runs_out(f->program, f->optimized, padding, allowed); allowed++)
            failures++;
    assert_true(failures > 100);

    allocations_left = 0;
    assert_null(pleat_context_create());
    allocations_left = 1;
    assert_null(pleat_context_create());
}

static void a_module_is_refused_after_a_pass_failed_on_it(void **state) {
    Fixture *f = *state;
    PleatModule *copy;
    PleatPipeline *pipeline;
    assert_int_equal(pleat_clone(f->module, &copy), PLEAT_OK);
    assert_int_equal(pleat_pipeline_create(f->context, &pipeline), PLEAT_OK);
    assert_int_equal(pleat_pipeline_add(pipeline, "linalg-generalize-named-ops", NULL), PLEAT_OK);

    allocations_left = 0;
    for (PleatPipeline *filler = pipeline; filler;) // Uses up the memory that the context holds.
        pleat_pipeline_create(f->context, &filler);
    assert_int_equal(pleat_apply(copy, pipeline), PLEAT_OUT_OF_MEMORY);
    allocations_left = -1;

    assert_int_equal(pleat_apply(copy, pipeline), PLEAT_BAD_ARGUMENT);
    assert_int_equal(pleat_print(copy, NULL, refuse, &(int){0}), PLEAT_BAD_ARGUMENT);
    assert_int_equal(pleat_clone(copy, &copy), PLEAT_BAD_ARGUMENT);
    assert_int_equal(pleat_apply(f->module, pipeline), PLEAT_OK);
}

// Returns the fixture if all went well. cmocka's assertions work only on the main thread.
static void *optimize_repeatedly(void *fixture) {
    const Fixture *f = fixture;
    bool same = true;
    for (int i = 0; same && i < 50; i++) {
        PleatContext *context = pleat_context_create();
        char *result;
        same = optimize_text(context, f->program, &result) == PLEAT_OK &&
               strcmp(result, f->optimized) == 0;
        free(result);
        pleat_context_destroy(context);
    }
    return same ? fixture : NULL;
}

static void separate_contexts_serve_separate_threads(void **state) {
    assert_all_threads_succeed(optimize_repeatedly, *state);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_error_has_its_place_and_leaves_the_context_usable),
        TEST(text_is_copied_and_needs_no_terminator),
        TEST(every_prefix_of_a_program_is_refused),
        TEST(a_clone_is_independent),
        TEST(a_pipeline_takes_all_of_a_text_or_none),
        TEST(every_listed_pass_runs_and_keeps_the_module_valid),
        TEST(printing_stops_at_the_first_failed_write),
        TEST(memory_may_run_out_anywhere),
        TEST(a_module_is_refused_after_a_pass_failed_on_it),
        TEST(separate_contexts_serve_separate_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
