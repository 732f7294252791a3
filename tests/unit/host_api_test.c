// What a compiler needs to keep its own IR beside pleat's: borrowed constants, origins, handles,
// placeholders, parts of programs, and modules that end before their context.
#include "api_fixture.h"

#include <malloc.h>
#include <pleat/build.h>
#include <pleat/eval.h>

enum { ELEMENTS = 2048 };

// A part with @f() -> tensor<2x1024xf32>, and a builder in its body.
typedef struct {
    PleatContext *context;
    PleatBuilder builder;
    const PleatType *flat, *matrix;
    PleatBlock *body;
    float weights[ELEMENTS];
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = test_malloc(sizeof *f);
    for (int i = 0; i < ELEMENTS; i++)
        f->weights[i] = (float)i;
    f->context = pleat_context_create();
    PleatModule *module;
    assert_int_equal(pleat_module_create_part(f->context, &module), PLEAT_OK);
    PleatBuilder *b = &f->builder;
    *b = pleat_builder(module);
    f->flat = pleat_parse_type(b, "tensor<2048xf32>");
    f->matrix = pleat_parse_type(b, "tensor<2x1024xf32>");
    PleatNamedAttr properties[] = {
        {"sym_name", pleat_string_attr(b, "f")},
        {"function_type", pleat_parse_attr(b, "() -> tensor<2x1024xf32>")}};
    PleatOp *function = pleat_make_op(
        b, &(PleatOpSpec){"func.func", .properties = properties, .property_count = 2});
    f->body = pleat_make_block(b, pleat_op_region(function, 0), NULL, 0);
    return b->status;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    pleat_context_destroy(f->context);
    test_free(f);
    return 0;
}

static PleatOp *give_back(Fixture *f, PleatValue *value, void *handle) {
    return pleat_make_op(&f->builder, &(PleatOpSpec){"func.return", &value, 1, .handle = handle});
}

static PleatValue *expand(Fixture *f, PleatValue *flat) {
    PleatBuilder *b = &f->builder;
    PleatNamedAttr properties[] = {
        {"reassociation", pleat_parse_attr(b, "[[0, 1]]")},
        {"static_output_shape", pleat_parse_attr(b, "array<i64: 2, 1024>")}};
    PleatOpSpec spec = {"tensor.expand_shape", &flat, 1, &f->matrix, 1, properties,
                        .property_count = 2};
    return pleat_op_result(pleat_make_op(b, &spec), 0);
}

static PleatValue *produce(Fixture *f, const char *name, PleatNamedAttr property, void *handle) {
    PleatOpSpec spec = {name, NULL, 0, &f->flat, 1, &property, 1, .handle = handle};
    return pleat_op_result(pleat_make_op(&f->builder, &spec), 0);
}

// Returns the constant that a reshape of this one folds to.
static const PleatAttr *reshaped(Fixture *f, PleatBorrowed borrowed) {
    static int first_place, second_place, constant_handle, return_handle;
    PleatBuilder *b = &f->builder;
    b->origin = &first_place;
    PleatNamedAttr value = {"value", pleat_borrowed_attr(b, &borrowed)};
    PleatValue *flat = produce(f, "arith.constant", value, &constant_handle);
    b->origin = &second_place;
    give_back(f, expand(f, flat), &return_handle);
    assert_ptr_equal(pleat_op_unchanged(pleat_value_op(flat)), &constant_handle);
    assert_int_equal(pleat_finish(b), PLEAT_OK);
    assert_int_equal(pleat_apply_passes(b->module, "O"), PLEAT_OK);

    PleatOp *constant = pleat_block_first_op(f->body);
    assert_null(pleat_op_unchanged(constant));
    assert_ptr_equal(pleat_op_origin(f->context, constant), &second_place);
    assert_ptr_equal(pleat_op_unchanged(pleat_op_next(constant)), &return_handle);
    const PleatAttr *result = pleat_op_attribute(constant, "value");
    assert_ptr_equal(pleat_attr_info(result).type, f->matrix);
    assert_ptr_equal(pleat_attr_info(result).handle, borrowed.handle);
    return result;
}

static void a_borrowed_constant_is_not_copied(void **state) {
    Fixture *f = *state;
    const PleatAttr *constant =
        reshaped(f, (PleatBorrowed){f->flat, f, f->weights, .size = sizeof f->weights});
    f->weights[7] = -1;
    float element;
    assert_true(pleat_attr_elements(constant, 7, 1, &element));
    assert_true(element == -1);
}

static void a_resource_keeps_its_handle_without_data(void **state) {
    Fixture *f = *state;
    const PleatAttr *constant = reshaped(f, (PleatBorrowed){f->flat, f, .name = "w"});
    assert_string_equal(pleat_attr_info(constant).name, "w");
    assert_false(pleat_attr_elements(constant, 0, 1, f->weights));
}

static void an_edit_in_place_is_a_change(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    PleatOp *call = pleat_value_op(
        produce(f, "func.call", (PleatNamedAttr){"callee", pleat_symbol_attr(b, "g")}, f));
    PleatOp *twin = pleat_make_op(
        b, &(PleatOpSpec){.result_types = &f->flat, .result_count = 1, .like = call, .handle = b});
    assert_ptr_equal(pleat_op_attribute(twin, "callee"), pleat_symbol_attr(b, "g"));
    pleat_set_attribute(b, call, "callee", pleat_symbol_attr(b, "h"));
    assert_null(pleat_op_unchanged(call));
    assert_ptr_equal(pleat_op_unchanged(twin), b);
}

static void a_part_may_lack_symbols_but_does_not_run(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    PleatNamedAttr callee = {"callee", pleat_symbol_attr(b, "elsewhere")};
    give_back(f, expand(f, produce(f, "func.call", callee, NULL)), NULL);
    assert_int_equal(pleat_finish(b), PLEAT_OK);
    assert_int_equal(pleat_apply_passes(b->module, "inline,O"), PLEAT_OK);
    assert_int_equal(pleat_run(b->module, NULL, NULL, 0, &(PleatOutputs){0}), PLEAT_BAD_ARGUMENT);
}

static void a_placeholder_must_be_replaced(void **state) {
    Fixture *f = *state;
    PleatBuilder *b = &f->builder;
    PleatValue *placeholder = pleat_make_placeholder(b, f->matrix);
    b->origin = f;
    PleatOp *end = give_back(f, placeholder, NULL);
    assert_int_equal(pleat_finish(b), PLEAT_ERROR);
    assert_ptr_equal(pleat_error(f->context)->origin, f);
    pleat_insert_before(b, end);
    PleatOp *empty =
        pleat_make_op(b, &(PleatOpSpec){"tensor.empty", NULL, 0, &f->matrix, .result_count = 1});
    pleat_replace_uses(b, placeholder, pleat_op_result(empty, 0));
    assert_int_equal(pleat_finish(b), PLEAT_OK);
}

static const char text[] = "func.func @f(%x: f32) -> f32 {\n"
                           "  %unused = \"my.op\"(%x) : (f32) -> f32\n"
                           "  return %x : f32\n"
                           "}\n";

static PleatOpTraits make_pure(void *name, const char *met, PleatOpTraits usual) {
    return strcmp(met, name) == 0 ? PLEAT_OP_PURE : usual;
}

static void a_clone_outlives_its_original(void **state) {
    Fixture *f = *state;
    PleatModule *module, *clone;
    pleat_set_trait_chooser(f->context, make_pure, "my.op");
    assert_int_equal(pleat_read(f->context, text, strlen(text), NULL, &module), PLEAT_OK);
    assert_int_equal(pleat_clone(module, &clone), PLEAT_OK);
    pleat_module_destroy(module);
    assert_int_equal(pleat_apply_passes(clone, "cse"), PLEAT_OK);
    PleatOp *function =
        pleat_block_first_op(pleat_region_first_block(pleat_op_region(pleat_module_op(clone), 0)));
    PleatOp *first = pleat_block_first_op(pleat_region_first_block(pleat_op_region(function, 0)));
    assert_int_equal(pleat_op_position(f->context, first).line, 3);
}

static size_t bytes_in_use(void) {
#ifdef __GLIBC__
    return (size_t)mallinfo2().uordblks; // NOLINT(concurrency-mt-unsafe)
#else
    return 0;
#endif
}

static void destroyed_modules_leave_nothing(void **state) {
    Fixture *f = *state;
    size_t early = 0;
    for (int i = 0; i < 3000; i++) {
        PleatModule *module;
        assert_int_equal(pleat_read(f->context, text, strlen(text), NULL, &module), PLEAT_OK);
        assert_int_equal(pleat_apply_passes(module, "O"), PLEAT_OK);
        pleat_module_destroy(module);
        early = i == 10 ? bytes_in_use() : early;
    }
    assert_in_range(bytes_in_use(), 0, early + (16 << 10));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_borrowed_constant_is_not_copied), TEST(a_resource_keeps_its_handle_without_data),
        TEST(an_edit_in_place_is_a_change),      TEST(a_part_may_lack_symbols_but_does_not_run),
        TEST(a_placeholder_must_be_replaced),    TEST(a_clone_outlives_its_original),
        TEST(destroyed_modules_leave_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
