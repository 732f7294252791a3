// What pleat/eval.h promises and the commands cannot show.
#include <pleat/eval.h>

#include <fenv.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char subtract[] =
    "func.func @f(%a: tensor<?xi16>, %b: tensor<?xi16>) -> tensor<?xi16> {\n"
    "  %r = arith.subi %a, %b : tensor<?xi16>\n"
    "  return %r : tensor<?xi16>\n"
    "}\n";

static int open_context(void **state) {
    *state = pleat_context_create();
    return *state == NULL;
}

static int close_context(void **state) {
    pleat_context_destroy(*state);
    return 0;
}

static PleatModule *read_text(PleatContext *context, const char *text) {
    PleatModule *module;
    assert_int_equal(pleat_read(context, text, strlen(text), NULL, &module), PLEAT_OK);
    return module;
}

static void undefined_inputs_stay_undefined(void **state) {
    const int64_t size = 3;
    const PleatArray inputs[] = {
        {"i16", 1, &size, (int16_t[]){5, 6, 7}, (uint8_t[]){0, PLEAT_POISON, 0}},
        {"i16", 1, &size, (int16_t[]){1, 1, 9}, NULL}};
    PleatOutputs outputs;
    assert_int_equal(pleat_run(read_text(*state, subtract), NULL, inputs, 2, &outputs), PLEAT_OK);
    assert_int_equal(outputs.count, 1);
    const PleatArray *result = &outputs.outputs[0].array;
    assert_string_equal(result->element, "i16");
    assert_int_equal(((const int16_t *)result->data)[2], -2);
    assert_memory_equal(result->undefined, inputs[0].undefined, size);
}

static void a_drawn_argument_fits_a_given_one(void **state) {
    const int64_t size = 13;
    const PleatArray inputs[] = {{0}, {"i16", 1, &size, (int16_t[13]){0}, NULL}};
    PleatOutputs outputs;
    assert_int_equal(pleat_run(read_text(*state, subtract), &(PleatRunOptions){.stand_ins = true},
                               inputs, 2, &outputs),
                     PLEAT_OK);
    assert_string_equal(outputs.shapes, "tensor<13xi16>, tensor<13xi16>");
}

static void an_input_is_never_written(void **state) {
    static const int32_t read_only[] = {1, 2, 3};
    PleatModule *module = read_text(*state, "func.func @set(%x: tensor<3xi32>) -> tensor<3xi32> {"
                                            "  %i = arith.constant 1 : index"
                                            "  %v = arith.constant 7 : i32"
                                            "  %y = tensor.insert %v into %x[%i] : tensor<3xi32>"
                                            "  return %y : tensor<3xi32>"
                                            "}");
    PleatArray input = {"i32", 1, (int64_t[]){3}, read_only, NULL};
    const PleatEngine engines[] = {PLEAT_REFERENCE_ENGINE, PLEAT_NATIVE_ENGINE};
    for (size_t i = 0; i < sizeof engines / sizeof *engines; i++) {
        PleatOutputs outputs;
        PleatRunOptions options = {.engine = engines[i]};
        assert_int_equal(pleat_run(module, &options, &input, 1, &outputs), PLEAT_OK);
        assert_memory_equal(outputs.outputs[0].array.data, ((int32_t[]){1, 7, 3}),
                            sizeof read_only);
    }
}

// A difference makes the checker run BEFORE under other modes.
static void a_check_restores_the_rounding_mode(void **state) {
    PleatModule *same = read_text(*state, "func.func @f(%x: f32) -> f32 { return %x : f32 }");
    PleatModule *negated = read_text(
        *state, "func.func @f(%x: f32) -> f32 { %y = arith.negf %x : f32 return %y : f32 }");
    PleatVerdict verdict;
    assert_int_equal(pleat_check(same, negated, NULL, &verdict), PLEAT_OK);
    assert_int_equal(verdict, PLEAT_DIFFERENT);
    assert_int_equal(fegetround(), FE_TONEAREST);
}

static void the_status_tells_whose_fault_it_is(void **state) {
    PleatModule *module = read_text(*state, subtract);
    PleatOutputs outputs;
    PleatRunOptions mismatched = {.shapes = "tensor<2xi16>, tensor<3xi16>"};
    assert_int_equal(pleat_run(module, &mismatched, NULL, 0, &outputs), PLEAT_ERROR);
    assert_int_equal(pleat_error(*state)->line, 2);
    PleatArray negative = {"i16", 1, (int64_t[]){-1}, "", NULL};
    assert_int_equal(pleat_run(module, NULL, &negative, 1, &outputs), PLEAT_BAD_ARGUMENT);

    PleatContext *other = pleat_context_create();
    PleatVerdict verdict;
    assert_int_equal(pleat_check(module, read_text(other, subtract), NULL, &verdict),
                     PLEAT_BAD_ARGUMENT);
    assert_int_equal(verdict, PLEAT_NO_VERDICT);
    pleat_context_destroy(other);
}

static bool allow_twice(void *calls, const char *function, size_t done, size_t total) {
    assert_string_equal(function, "spin");
    assert_true(done <= total);
    return ++*(int *)calls <= 2;
}

static void progress_can_cancel_a_run(void **state) {
    PleatModule *module = read_text(*state, "func.func @spin() { cf.br ^a ^a: cf.br ^a }");
    int calls = 0;
    PleatRunOptions options = {.progress = allow_twice, .user = &calls};
    PleatOutputs outputs;
    assert_int_equal(pleat_run(module, &options, NULL, 0, &outputs), PLEAT_ERROR);
    assert_int_equal(calls, 3);
    assert_non_null(strstr(pleat_error(*state)->message, "cancelled"));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_context, close_context)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(undefined_inputs_stay_undefined),    TEST(a_drawn_argument_fits_a_given_one),
        TEST(an_input_is_never_written),          TEST(a_check_restores_the_rounding_mode),
        TEST(the_status_tells_whose_fault_it_is), TEST(progress_can_cancel_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
