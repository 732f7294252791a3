// Choosing tiles and taking remarks through the public API.
#include <pleat/vector.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char program[] = "func.func @f(%x: vector<24xf32>) -> vector<4x6xf32> {\n"
                              "  %a = vector.shape_cast %x : vector<24xf32> to vector<4x6xf32>\n"
                              "  %b = arith.negf %a : vector<4x6xf32>\n"
                              "  %c = math.absf %b {keep} : vector<4x6xf32>\n"
                              "  return %c : vector<4x6xf32>\n"
                              "}\n";

static PleatModule *read_text(PleatContext *context, const char *text) {
    PleatModule *module;
    assert_int_equal(pleat_read(context, text, strlen(text), NULL, &module), PLEAT_OK);
    return module;
}

static size_t count_printed(PleatModule *module, const char *wanted) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_int_equal(pleat_print(module, NULL, pleat_write_file, stream), PLEAT_OK);
    fclose(stream);
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, wanted)); at++)
        count++;
    free(text);
    return count;
}

// Gives negf whole rows, as many as `user` says.
static bool choose_rows(void *user, const PleatOp *op, const int64_t *shape, size_t rank,
                        int64_t *tile) {
    assert_int_equal(rank, 2);
    assert_memory_equal(shape, ((int64_t[]){4, 6}), rank * sizeof *shape);
    assert_memory_equal(tile, ((int64_t[]){2, 2}), rank * sizeof *tile);
    if (strcmp(pleat_op_name(op), "arith.negf") == 0) {
        tile[0] = *(const int64_t *)user;
        tile[1] = INT64_MAX;
    }
    return !pleat_op_has_attribute(op, "keep");
}

static void each_op_gets_its_tile(void **state) {
    (void)state;
    PleatContext *context = pleat_context_create();
    PleatModule *module = read_text(context, program);
    pleat_set_tile_chooser(context, choose_rows, &(int64_t){1});
    assert_int_equal(pleat_apply_passes(module, "vector-unroll{shape=2x2}"), PLEAT_OK);
    assert_int_equal(count_printed(module, "to vector<2x2xf32>"), 6);
    assert_int_equal(count_printed(module, "arith.negf"), 4);
    assert_int_equal(count_printed(module, "{keep} : vector<4x6xf32>"), 1);

    pleat_set_tile_chooser(context, NULL, NULL);
    assert_int_equal(pleat_apply_passes(module, "vector-unroll{shape=2x2}"), PLEAT_OK);
    assert_int_equal(count_printed(module, "math.absf"), 6);
    pleat_context_destroy(context);
}

static void an_empty_tile_is_an_error(void **state) {
    (void)state;
    PleatContext *context = pleat_context_create();
    PleatModule *module = read_text(context, program);
    pleat_set_tile_chooser(context, choose_rows, &(int64_t){0});
    assert_int_equal(pleat_apply_passes(module, "vector-unroll{shape=2x2}"), PLEAT_ERROR);
    assert_int_equal(pleat_error(context)->line, 3);
    assert_non_null(strstr(pleat_error(context)->message, "a tile of size 0 in dim 0"));
    pleat_context_destroy(context);
}

// Enough to start threads.
enum { FUNCTIONS = 5000, LINES_EACH = 4, MOST_REMARKS = 100 };

static void take_remark(void *user, const PleatError *remark) {
    size_t *count = user;
    if (*count < MOST_REMARKS)
        assert_int_equal(remark->line, *count * LINES_EACH + 2);
    else
        assert_string_equal(remark->report, "remark: and 4900 more\n");
    ++*count;
}

static void remarks_come_in_order_from_threads(void **state) {
    (void)state;
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (int i = 0; i < FUNCTIONS; i++)
        fprintf(stream,
                "func.func @f%d(%%x: vector<[8]xf32>) {\n"
                "  %%a = arith.negf %%x : vector<[8]xf32>\n  return\n}\n",
                i);
    fclose(stream);
    PleatContext *context = pleat_context_create();
    PleatModule *module = read_text(context, text);
    size_t count = 0;
    pleat_set_threads(context, 3);
    pleat_set_remark_handler(context, take_remark, &count);
    assert_int_equal(pleat_apply_passes(module, "vector-unroll{shape=2},cse"), PLEAT_OK);
    assert_int_equal(count, MOST_REMARKS + 1);
    pleat_context_destroy(context);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_op_gets_its_tile),
        cmocka_unit_test(an_empty_tile_is_an_error),
        cmocka_unit_test(remarks_come_in_order_from_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
