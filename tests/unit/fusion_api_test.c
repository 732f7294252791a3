// The fusion filter, and explaining through the API.
#include <pleat/fusion.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

static const char program[] =
    "func.func @f(%x: tensor<12xf32>) -> tensor<12xf32> {\n"
    "  %a = tensor.empty() : tensor<12xf32>\n"
    "  %b = tensor.empty() : tensor<3x4xf32>\n"
    "  %p = linalg.exp ins(%x : tensor<12xf32>) outs(%a : tensor<12xf32>) -> tensor<12xf32>\n"
    "  %e = tensor.expand_shape %p [[0, 1]] output_shape [3, 4]\n"
    "      : tensor<12xf32> into tensor<3x4xf32>\n"
    "  %q = linalg.tanh ins(%e : tensor<3x4xf32>) outs(%b : tensor<3x4xf32>)\n"
    "      -> tensor<3x4xf32>\n"
    "  %r = tensor.collapse_shape %q [[0, 1]] : tensor<3x4xf32> into tensor<12xf32>\n"
    "  return %r : tensor<12xf32>\n"
    "}\n";

static PleatModule *read_program(PleatContext *context) {
    PleatModule *module;
    assert_int_equal(pleat_read(context, program, strlen(program), NULL, &module), PLEAT_OK);
    return module;
}

static PleatCounts optimize_with(PleatFusionFilter *filter) {
    PleatContext *context = pleat_context_create();
    PleatModule *module = read_program(context);
    pleat_set_fusion_filter(context, filter, context);
    assert_int_equal(pleat_apply_passes(module, "O"), PLEAT_OK);
    PleatCounts counts = pleat_count(module);
    pleat_context_destroy(context);
    return counts;
}

static bool forbids_exp_into_line_7(void *context, const PleatOp *op, const PleatOp *into) {
    return !into || strcmp(pleat_op_name(op), "linalg.exp") != 0 ||
           pleat_op_position(context, into).line != 7;
}

static bool pins_tanh(void *unused, const PleatOp *op, const PleatOp *into) {
    (void)unused;
    return into || strcmp(pleat_op_name(op), "linalg.tanh") != 0;
}

static void without_a_filter_all_fuses(void **unused) {
    (void)unused;
    PleatCounts counts = optimize_with(NULL);
    assert_int_equal(counts.kernels, 1);
    assert_int_equal(counts.reshapes, 0);
}

static void a_forbidden_fusion_still_lets_reshapes_pass(void **unused) {
    (void)unused;
    PleatCounts counts = optimize_with(forbids_exp_into_line_7);
    assert_int_equal(counts.kernels, 2);
    assert_int_equal(counts.reshapes, 0);
}

static void a_pinned_op_keeps_its_shapes(void **unused) {
    (void)unused;
    PleatCounts counts = optimize_with(pins_tanh);
    assert_int_equal(counts.kernels, 2);
    assert_int_equal(counts.reshapes, 2);
}

static bool finds_the_pin(void *found, const char *bytes, size_t size) {
    static const char wanted[] = "2  pinned on request";
    *(bool *)found |= memmem(bytes, size, wanted, strlen(wanted)) != NULL;
    return true;
}

static bool refuses(void *unused, const char *bytes, size_t size) {
    (void)unused;
    return !bytes && !size;
}

static void explaining_names_the_filter_and_reports_a_failed_write(void **unused) {
    (void)unused;
    PleatContext *context = pleat_context_create();
    PleatModule *module = read_program(context);
    pleat_set_fusion_filter(context, pins_tanh, NULL);
    bool found = false;
    assert_int_equal(pleat_explain(module, PLEAT_EXPLAIN_TEXT, finds_the_pin, &found), PLEAT_OK);
    assert_true(found);
    assert_int_equal(pleat_explain(module, PLEAT_EXPLAIN_DOT, refuses, NULL), PLEAT_WRITE_FAILED);
    pleat_context_destroy(context);
}

static bool counts_bytes(void *count, const char *bytes, size_t size) {
    *(size_t *)count += size;
    return bytes;
}

static void the_log_can_be_turned_off_and_a_failed_write_is_reported(void **unused) {
    (void)unused;
    PleatContext *context = pleat_context_create();
    size_t count = 0;
    assert_int_equal(pleat_set_fusion_log(context, counts_bytes, &count), PLEAT_OK);
    assert_int_equal(pleat_apply_passes(read_program(context), "O"), PLEAT_OK);
    assert_true(count > 0);
    count = 0;
    assert_int_equal(pleat_set_fusion_log(context, NULL, NULL), PLEAT_OK);
    assert_int_equal(pleat_apply_passes(read_program(context), "O"), PLEAT_OK);
    assert_int_equal(count, 0);
    assert_int_equal(pleat_set_fusion_log(context, refuses, NULL), PLEAT_OK);
    assert_int_equal(pleat_apply_passes(read_program(context), "O"), PLEAT_ERROR);
    assert_int_equal(pleat_print_sizes(read_program(context), refuses, NULL), PLEAT_WRITE_FAILED);
    pleat_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_filter_all_fuses),
        cmocka_unit_test(a_forbidden_fusion_still_lets_reshapes_pass),
        cmocka_unit_test(a_pinned_op_keeps_its_shapes),
        cmocka_unit_test(the_log_can_be_turned_off_and_a_failed_write_is_reported),
        cmocka_unit_test(explaining_names_the_filter_and_reports_a_failed_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
