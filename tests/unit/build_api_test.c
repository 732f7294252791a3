// Building and changing IR through the public API. tests/lit/api rebuilds ops of every dialect.
#include "api_fixture.h"

#include <pleat/build.h>

// A module with @f(%x: tensor<4x4xf32>, %s: f32) -> tensor<4x4xf32>, and a builder in its body.
typedef struct {
    PleatContext *context;
    PleatBuilder builder;
    const PleatType *f32, *matrix;
    PleatOp *function;
    PleatValue *x, *s;
} Fixture;

static PleatOp *make(PleatBuilder *b, const char *name, PleatValue *const *operands, size_t count,
                     const PleatType *type) {
    return pleat_make_op(
        b, &(PleatOpSpec){name, operands, count, &type, .result_count = type != NULL});
}

static PleatValue *unary(PleatBuilder *b, const char *name, PleatValue *input) {
    return pleat_op_result(make(b, name, &input, 1, pleat_value_type(input)), 0);
}

static PleatOp *matmul(Fixture *f, PleatValue *input) {
    return make(&f->builder, "linalg.matmul", (PleatValue *[]){input, input, input}, 3, f->matrix);
}

static PleatOp *give_back(Fixture *f, PleatValue *value) {
    return make(&f->builder, "func.return", &value, 1, NULL);
}

static void start_function(Fixture *f, PleatModule *module) {
    PleatBuilder *b = &f->builder;
    *b = pleat_builder(module);
    f->f32 = pleat_float_type(b, "f32");
    f->matrix = pleat_tensor_type(b, (int64_t[]){4, 4}, 2, f->f32);
    const PleatType *inputs[] = {f->matrix, f->f32};
    PleatNamedAttr properties[] = {
        {"sym_name", pleat_string_attr(b, "f")},
        {"function_type", pleat_type_attr(b, pleat_function_type(b, inputs, 2, inputs, 1))}};
    f->function = pleat_make_op(
        b, &(PleatOpSpec){"func.func", .properties = properties, .property_count = 2});
    PleatBlock *body = pleat_make_block(b, pleat_op_region(f->function, 0), inputs, 2);
    f->x = pleat_block_argument(body, 0);
    f->s = pleat_block_argument(body, 1);
}

static int set_up(void **state) {
    Fixture *f = *state = test_malloc(sizeof *f);
    f->context = pleat_context_create();
    PleatModule *module;
    assert_int_equal(pleat_module_create(f->context, &module), PLEAT_OK);
    start_function(f, module);
    return f->builder.status;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    allocations_left = -1;
    pleat_context_destroy(f->context);
    test_free(f);
    return 0;
}

static void assert_says(const Fixture *f, const char *words) {
    const char *message = pleat_error(f->context)->message;
    if (!strstr(message, words))
        fail_msg("expected '%s' in: %s", words, message);
}

// The last call failed with these words. Lets the builder go on.
static void assert_refused(Fixture *f, const char *words) {
    assert_says(f, words);
    assert_int_equal(f->builder.status, PLEAT_BAD_ARGUMENT);
    f->builder.status = PLEAT_OK;
}

static void assert_body(Fixture *f, const char *lines) {
    assert_int_equal(pleat_finish(&f->builder), PLEAT_OK);
    char expected[1024];
    snprintf(expected, sizeof expected,
             "module {\n  func.func @f(%%arg0: tensor<4x4xf32>, %%arg1: f32) -> tensor<4x4xf32> "
             "{\n%s  }\n}\n\n",
             lines);
    assert_prints(f->builder.module, expected);
}

static void a_named_op_gets_its_body_which_stays_as_it_is(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    PleatOp *product = matmul(f, f->x);
    give_back(f, pleat_op_result(product, 0));
    assert_int_equal(pleat_finish(b), PLEAT_OK);
    assert_int_equal(pleat_attr_info(pleat_op_attribute(product, "indexing_maps")).count, 3);
    PleatBlock *body = pleat_region_first_block(pleat_op_region(product, 0));
    PleatOp *multiply = pleat_block_first_op(body);
    assert_string_equal(pleat_op_name(multiply), "arith.mulf");

    pleat_set_operand(b, multiply, 0, f->s);
    assert_refused(f, "the op is in the body of 'linalg.matmul'");
    pleat_replace_uses(b, pleat_block_argument(body, 0), f->s);
    assert_refused(f, "the old value is in the body");
    pleat_erase_op(b, pleat_block_last_op(body));
    assert_refused(f, "the op is in the body");
    pleat_make_block(b, pleat_op_region(product, 0), NULL, 0);
    assert_refused(f, "the new block is in the body");
    pleat_set_attribute(b, product, "cast", pleat_enum_attr(b, "linalg.type_fn", "cast_unsigned"));
    assert_refused(f, "keeps the properties that it was made with");
    pleat_insert_before(b, multiply);
    unary(b, "math.exp", f->s);
    assert_refused(f, "the builder's block is in the body");
}

static void a_refused_op_leaves_nothing_behind(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    PleatValue *pair[] = {f->x, f->s};
    make(b, "arith.adf", pair, 2, f->matrix);
    assert_refused(f, "the nearest is 'arith.addf'");
    make(b, "arith.addf", pair, 1, f->matrix);
    assert_refused(f, "needs 2 operands, but has 1");
    make(b, "arith.addf", pair, 2, f->matrix);
    assert_refused(f, "but is f32");
    make(b, "arith.addf", (PleatValue *[]){f->x, NULL}, 2, f->matrix);
    assert_refused(f, "an operand is NULL");
    make(b, "arith.addf", NULL, 2, f->matrix);
    assert_refused(f, "the array of operands is NULL");
    make(b, "linalg.matmul", pair, 2, f->matrix);
    assert_refused(f, "needs 2 operands in `ins`");
    make(b, "linalg.generic", pair, 2, f->matrix);
    assert_refused(f, "needs 2 group_sizes that add up to its 2 operands: inputs, outputs");
    pleat_make_op(b, &(PleatOpSpec){"linalg.generic", pair, 2, .group_sizes = (size_t[]){1, 2},
                                    .group_count = 2});
    assert_refused(f, "needs 2 group_sizes");
    PleatNamedAttr flags = {"fast_math", pleat_unit_attr(b)};
    pleat_make_op(b,
                  &(PleatOpSpec){"math.exp", pair, 1, .properties = &flags, .property_count = 1});
    assert_refused(f, "has no property 'fast_math'; the nearest is 'fastmath'");

    assert_null(pleat_value_first_use(f->x));
    give_back(f, f->x);
    assert_body(f, "    return %arg0 : tensor<4x4xf32>\n");
}

static void a_builder_keeps_its_first_failure(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    assert_null(pleat_float_type(b, "f33"));
    assert_null(pleat_index_type(b));
    assert_null(give_back(f, unary(b, "math.exp", f->x)));
    assert_null(pleat_block_first_op(b->block));
    assert_int_equal(pleat_finish(b), PLEAT_BAD_ARGUMENT);
    assert_says(f, "there is no float type 'f33'");
}

static void nothing_sees_a_changed_module_until_it_is_valid(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    b->location = pleat_location_attr(b, "model.py", 12, 7);
    PleatOp *last = give_back(f, f->s);
    PleatModule *copy;
    assert_int_equal(pleat_apply_passes(b->module, "O"), PLEAT_ERROR);
    assert_int_equal(pleat_apply_passes(b->module, "legalize-reshapes"), PLEAT_ERROR);
    assert_int_equal(pleat_print(b->module, NULL, pleat_write_file, stdout), PLEAT_ERROR);
    assert_int_equal(pleat_clone(b->module, &copy), PLEAT_ERROR);
    assert_int_equal(pleat_finish(b), PLEAT_ERROR);
    const PleatError *error = pleat_error(f->context);
    assert_int_equal(error->line, 12);
    assert_ptr_equal(strstr(error->report, "model.py:12:7: error: 'func.return' op"),
                     error->report);
    assert_int_equal(pleat_op_position(f->context, last).column, 7);

    pleat_erase_op(b, last);
    last = give_back(f, f->x);
    assert_int_equal(pleat_finish(b), PLEAT_OK);
    pleat_set_operand(b, last, 0, unary(b, "math.exp", f->x)); // Which comes after the return.
    assert_int_equal(pleat_apply_passes(b->module, "cse"), PLEAT_ERROR);
}

static void a_built_collapse_that_is_no_view_can_be_legalized(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    const PleatType *padded = pleat_parse_type(b, "memref<4x4xf32, strided<[8, 1]>>");
    const PleatType *flat = pleat_parse_type(b, "memref<16xf32, strided<[1]>>");
    PleatValue *source = pleat_op_result(make(b, "memref.alloc", NULL, 0, padded), 0);
    PleatNamedAttr groups = {"reassociation", pleat_parse_attr(b, "[[0, 1]]")};
    pleat_make_op(b, &(PleatOpSpec){"memref.collapse_shape", &source, 1, &flat, 1,
                                    .attributes = &groups, .attribute_count = 1});
    give_back(f, f->x);
    assert_int_equal(pleat_finish(b), PLEAT_ERROR);
    assert_int_equal(pleat_apply_passes(b->module, "legalize-reshapes"), PLEAT_OK);
    assert_int_equal(pleat_verify(b->module), PLEAT_OK);
}

static bool drop_negations(void *builder, PleatOp *op) {
    if (strcmp(pleat_op_name(op), "arith.negf") == 0) {
        pleat_replace_uses(builder, pleat_op_result(op, 0), pleat_op_operand(op, 0));
        pleat_erase_op(builder, op);
    }
    return strcmp(pleat_op_name(op), "math.exp") != 0;
}

static void ops_are_replaced_moved_and_erased(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    PleatValue *exp = unary(b, "math.exp", unary(b, "arith.negf", unary(b, "arith.negf", f->x)));
    PleatValue *negated = unary(b, "arith.negf", exp);
    PleatOp *last = give_back(f, negated);
    assert_false(pleat_walk(pleat_module_op(b->module), drop_negations, b));

    PleatOp *tanh = pleat_value_op(unary(b, "math.tanh", negated));
    pleat_insert_before(b, last);
    pleat_move_op(b, tanh);
    pleat_replace_uses(b, negated, pleat_op_result(tanh, 0));
    pleat_set_attribute(b, tanh, "fastmath", pleat_enum_attr(b, "arith.fastmath", "nnan"));
    pleat_set_attribute(b, tanh, "kept", pleat_unit_attr(b));
    pleat_set_attribute(b, tanh, "dropped", pleat_unit_attr(b));
    pleat_set_attribute(b, tanh, "dropped", NULL);
    assert_body(f, "    %0 = math.exp %arg0 : tensor<4x4xf32>\n"
                   "    %1 = arith.negf %0 : tensor<4x4xf32>\n"
                   "    %2 = math.tanh %1 fastmath<nnan> {kept} : tensor<4x4xf32>\n"
                   "    return %2 : tensor<4x4xf32>\n");
    assert_ptr_equal(pleat_op_previous(last), tanh);
    assert_ptr_equal(pleat_region_op(pleat_block_region(pleat_op_block(tanh))), f->function);
    assert_int_equal(pleat_value_position(f->s), 1);

    pleat_erase_op(b, pleat_value_op(exp));
    assert_refused(f, "cannot be erased while 'arith.negf' uses result #0");
    pleat_replace_uses(b, exp, f->s);
    assert_refused(f, "a value of type f32 cannot replace one of type tensor<4x4xf32>");
    pleat_set_operand(b, tanh, 1, exp);
    assert_refused(f, "has no operand #1");
    pleat_move_op(b, f->function);
    assert_refused(f, "cannot be moved into itself");
    pleat_erase_op(b, pleat_module_op(b->module));
    assert_refused(f, "not inside the builder's module");
}

static void erased_and_foreign_handles_are_refused(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    PleatValue *erased = unary(b, "math.exp", f->x);
    pleat_erase_op(b, pleat_value_op(erased));
    unary(b, "math.exp", erased);
    assert_refused(f, "an operand is NULL, erased, or not inside");
    pleat_erase_op(b, pleat_value_op(erased));
    assert_refused(f, "the op is NULL, erased, or not inside");

    Fixture *other;
    set_up((void **)&other);
    make(b, "math.exp", &other->s, 1, f->f32);
    assert_refused(f, "not inside the builder's module");
    make(b, "math.exp", &f->s, 1, other->f32);
    assert_refused(f, "a type is of another context");
    assert_int_equal(pleat_type_print(f->context, other->f32, pleat_write_file, stdout),
                     PLEAT_BAD_ARGUMENT);
    tear_down((void **)&other);
}

static void malformed_types_are_refused(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    const int64_t *one = (int64_t[]){1};
    const PleatAttr *unit = pleat_unit_attr(b);
    const struct {
        PleatTypeInfo info;
        const char *words;
    } cases[] = {
        {{PLEAT_TYPE_INTEGER, .width = 1 << 24}, "at most 16777215 bits"},
        {{PLEAT_TYPE_TENSOR, .rank = 65, .element = f->f32}, "a rank of 65"},
        {{PLEAT_TYPE_TENSOR, .rank = 1, .sizes = (int64_t[]){-1}, .element = f->f32},
         "PLEAT_DYNAMIC"},
        {{PLEAT_TYPE_TENSOR, .element = f->matrix}, "a tensor cannot have elements"},
        {{PLEAT_TYPE_COMPLEX, .element = NULL}, "a type is NULL"},
        {{PLEAT_TYPE_VECTOR, .rank = 1, .sizes = (int64_t[]){0}, .element = f->f32}, "positive"},
        {{PLEAT_TYPE_VECTOR, .rank = 1, .sizes = one, .scalable = 2, .element = f->f32},
         "dim 1 is scalable"},
        {{PLEAT_TYPE_MEMREF, .element = f->f32, .layout = unit}, "is no layout"},
        {{PLEAT_TYPE_MEMREF, .element = f->f32, .layout = pleat_strided_attr(b, one, 1, 0)},
         "for rank 1"},
        {{PLEAT_TYPE_MEMREF, .element = f->f32, .space = unit}, "is no memory space"},
        {{.kind = PLEAT_TYPE_TUPLE}, "pleat_parse_type()"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(pleat_make_type(b, &cases[i].info));
        assert_refused(f, cases[i].words);
    }
}

static void malformed_attributes_are_refused(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    pleat_integer_attr(b, f->f32, 1);
    assert_refused(f, "1 is no value of type f32");
    pleat_integers_attr(b, 32, (int64_t[]){(int64_t)1 << 32}, 1);
    assert_refused(f, "4294967296 is no value of type i32");
    pleat_float_attr(b, pleat_index_type(b), 1);
    assert_refused(f, "not index");
    pleat_dense_attr(b, f->matrix, (float[]){1, 2}, 2 * sizeof(float));
    assert_refused(f, "8 bytes are neither one element");
    pleat_enum_attr(b, "linalg.iterator_type", "paralel");
    assert_refused(f, "the nearest is 'parallel'");
    PleatNamedAttr entry = {"a", pleat_unit_attr(b)};
    pleat_dictionary_attr(b, (PleatNamedAttr[]){entry, entry}, 2);
    assert_refused(f, "is given twice");
    const PleatExpr *d1 = pleat_make_expr(b, &(PleatExprInfo){PLEAT_EXPR_DIM, .value = 1});
    pleat_make_expr(b, &(PleatExprInfo){PLEAT_EXPR_MUL, .left = d1, .right = d1});
    assert_refused(f, "a product of dims is not affine");
    pleat_map_attr(b, 1, 0, &d1, 1);
    assert_refused(f, "a result uses d1");
    pleat_parse_attr(b, "[1,");
    assert_refused(f, "expected");
    b->location = entry.value;
    give_back(f, f->x);
    assert_refused(f, "which is no location");
}

static void an_integer_is_taken_exactly_if_its_text_is(void **state) {
    PleatBuilder *b = &((Fixture *)*state)->builder;
    const char *const types[] = {"i1", "si1", "ui1", "i3", "si3", "ui3", "i65", "ui65", "index"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const PleatType *type = pleat_parse_type(b, types[i]);
        for (int value = -9; value <= 9; value++) {
            char text[32];
            snprintf(text, sizeof text, "%d : %s", value, types[i]);
            const PleatAttr *read = pleat_parse_attr(b, text);
            b->status = PLEAT_OK;
            assert_ptr_equal(pleat_integer_attr(b, type, value), read);
            b->status = PLEAT_OK;
        }
    }
}

static void a_constant_gives_back_its_elements(void **state) {
    PleatBuilder *b = &((Fixture *)*state)->builder;
    const PleatType *type = pleat_tensor_type(b, (int64_t[]){3}, 1, pleat_integer_type(b, 4));
    const PleatAttr *dense = pleat_dense_attr(b, type, (int8_t[]){1, -1, 7}, 3);
    assert_ptr_equal(dense, pleat_parse_attr(b, "dense<[1, -1, 7]> : tensor<3xi4>"));
    uint8_t bytes[2];
    assert_true(pleat_attr_elements(dense, 1, 2, bytes));
    assert_memory_equal(bytes, ((uint8_t[]){15, 7}), 2);
    assert_false(pleat_attr_elements(dense, 2, 2, bytes));
    assert_false(
        pleat_attr_elements(pleat_parse_attr(b, "dense_resource<w> : tensor<2xi8>"), 0, 2, bytes));
}

static void nesting_has_the_limit_of_the_text(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    int depth = 0;
    for (const PleatAttr *nest = pleat_unit_attr(b); (nest = pleat_array_attr(b, &nest, 1));)
        depth++;
    assert_int_equal(depth, 1000);
    assert_refused(f, "more than 1000 deep");

    PleatOpSpec holder = {"test.holder", .region_count = 1};
    PleatOp *spare = pleat_make_op(b, &holder);
    pleat_make_block(b, pleat_op_region(spare, 0), NULL, 0);
    pleat_insert_before(b, spare);
    for (depth = 2; pleat_make_block(b, pleat_op_region(pleat_make_op(b, &holder), 0), NULL, 0);)
        depth++;
    assert_int_equal(depth, 1000);
    assert_refused(f, "more than 1000 deep");
    pleat_move_op(b, spare);
    assert_refused(f, "more than 1000 deep");
}

// Builds a chain of kernels after `padding` bytes of the context are taken, and optimises it.
static PleatStatus build_and_print(PleatContext *context, size_t padding, char **text) {
    static const int64_t zeros[1 << 13];
    Fixture f = {.context = context};
    PleatModule *module;
    *text = NULL;
    PleatStatus status = pleat_module_create(context, &module);
    if (status != PLEAT_OK)
        return status;
    f.builder = pleat_builder(module);
    pleat_strided_attr(&f.builder, zeros, padding / sizeof *zeros, 0);
    if (f.builder.status != PLEAT_OK)
        return f.builder.status;
    start_function(&f, module);
    PleatValue *y = unary(&f.builder, "math.tanh", unary(&f.builder, "math.exp", f.x));
    give_back(&f, pleat_op_result(matmul(&f, y), 0));
    status = pleat_finish(&f.builder);
    if (status == PLEAT_OK)
        status = pleat_apply_passes(module, "O");
    return status == PLEAT_OK ? print_to_text(module, text) : status;
}

// The caller frees it. NULL on failure.
static char *built_text(void) {
    PleatContext *context = pleat_context_create();
    char *text;
    build_and_print(context, 0, &text);
    pleat_context_destroy(context);
    return text;
}

// An arena calls malloc() seldom. The padding moves those calls to many places in the library.
static void memory_may_run_out_while_building(void **state) {
    (void)state;
    char *expected = built_text();
    assert_non_null(strstr(expected, "linalg.matmul"));
    int failures = 0;
    for (size_t padding = 0; padding < 64 << 10; padding += 72) {
        PleatContext *context = pleat_context_create();
        char *text;
        allocations_left = 1;
        PleatStatus status = build_and_print(context, padding, &text);
        allocations_left = -1;
        if (status != PLEAT_OK) {
            assert_int_equal(status, PLEAT_OUT_OF_MEMORY);
            failures++;
            free(text);
            assert_int_equal(build_and_print(context, 0, &text), PLEAT_OK);
        }
        assert_string_equal(text, expected);
        free(text);
        pleat_context_destroy(context);
    }
    assert_true(failures > 100);
    free(expected);
}

static void building_goes_on_once_there_is_memory_again(void **state) {
    Fixture *f = *state;
    PleatValue *y = f->x;
    size_t products = 0;
    for (int round = 0; round < 4; round++) {
        allocations_left = 0;
        for (PleatOp *op; (op = matmul(f, y)); products++)
            y = pleat_op_result(op, 0);
        allocations_left = -1;
        assert_int_equal(f->builder.status, PLEAT_OUT_OF_MEMORY);
        assert_null(pleat_value_first_use(y));
        f->builder.status = PLEAT_OK;
        y = pleat_op_result(matmul(f, y), 0);
        products++;
    }
    give_back(f, y);
    assert_int_equal(pleat_finish(&f->builder), PLEAT_OK);
    assert_int_equal(pleat_count(f->builder.module).kernels, products);
}

// Returns `expected` if all went well. cmocka's assertions work only on the main thread.
static void *build_repeatedly(void *expected) {
    bool same = true;
    for (int i = 0; same && i < 50; i++) {
        char *text = built_text();
        same = text && strcmp(text, expected) == 0;
        free(text);
    }
    return same ? expected : NULL;
}

static void separate_contexts_build_on_separate_threads(void **state) {
    (void)state;
    char *expected = built_text();
    assert_all_threads_succeed(build_repeatedly, expected);
    free(expected);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_named_op_gets_its_body_which_stays_as_it_is),
        TEST(a_refused_op_leaves_nothing_behind),
        TEST(a_builder_keeps_its_first_failure),
        TEST(nothing_sees_a_changed_module_until_it_is_valid),
        TEST(a_built_collapse_that_is_no_view_can_be_legalized),
        TEST(ops_are_replaced_moved_and_erased),
        TEST(erased_and_foreign_handles_are_refused),
        TEST(malformed_types_are_refused),
        TEST(malformed_attributes_are_refused),
        TEST(an_integer_is_taken_exactly_if_its_text_is),
        TEST(a_constant_gives_back_its_elements),
        TEST(nesting_has_the_limit_of_the_text),
        TEST(memory_may_run_out_while_building),
        TEST(building_goes_on_once_there_is_memory_again),
        TEST(separate_contexts_build_on_separate_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
