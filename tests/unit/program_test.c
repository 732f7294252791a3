// Compiled programs: one compilation for all sizes, the caller's memory, errors, and threads.
#include <pleat/program.h>

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { DEPTH = 24, COLUMNS = 80, MOST_ROWS = 200 };

static atomic_size_t allocations;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
void *__real_malloc(size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size);

void *__wrap_malloc(size_t size) {
    allocations++;
    return __real_malloc(size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    allocations++;
    return __real_aligned_alloc(alignment, size);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

// The context is gone before the first call.
static PleatProgram *compile(const char *text, const char *shapes) {
    PleatContext *context = pleat_context_create();
    PleatModule *module;
    PleatProgram *program;
    assert_int_equal(
        pleat_read(context, text, strlen(text), &(PleatReadOptions){.name = "model.mlir"}, &module),
        PLEAT_OK);
    if (pleat_compile(module, &(PleatRunOptions){.shapes = shapes}, &program) != PLEAT_OK)
        fail_msg("%s", pleat_error(context)->report);
    pleat_context_destroy(context);
    return program;
}

// (x * w) * v, whose middle is a temporary.
static const char layers[] =
    "func.func @f(%x: tensor<?x24xf32>, %w: tensor<24x80xf32>, %v: tensor<?xf32>) -> tensor<?xf32> "
    "{\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %zero = arith.constant 0.0 : f32\n"
    "  %n = tensor.dim %x, %c0 : tensor<?x24xf32>\n"
    "  %e = tensor.empty(%n) : tensor<?x80xf32>\n"
    "  %z = linalg.fill ins(%zero : f32) outs(%e : tensor<?x80xf32>) -> tensor<?x80xf32>\n"
    "  %h = linalg.matmul ins(%x, %w : tensor<?x24xf32>, tensor<24x80xf32>)\n"
    "      outs(%z : tensor<?x80xf32>) -> tensor<?x80xf32>\n"
    "  %f = tensor.empty(%n) : tensor<?xf32>\n"
    "  %s = linalg.fill ins(%zero : f32) outs(%f : tensor<?xf32>) -> tensor<?xf32>\n"
    "  %r = linalg.matvec ins(%h, %v : tensor<?x80xf32>, tensor<?xf32>)\n"
    "      outs(%s : tensor<?xf32>) -> tensor<?xf32>\n"
    "  return %r : tensor<?xf32>\n"
    "}\n";

// Small whole numbers, whose sums are exact in any order.
static float x[MOST_ROWS * DEPTH], w[DEPTH * COLUMNS], v[COLUMNS];

static int set_up(void **state) {
    for (int i = 0; i < MOST_ROWS * DEPTH; i++)
        x[i] = (float)(i * 7 % 5 - 2);
    for (int i = 0; i < DEPTH * COLUMNS; i++)
        w[i] = (float)(i * 3 % 7 - 3);
    for (int i = 0; i < COLUMNS; i++)
        v[i] = (float)(i % 4);
    *state = compile(layers, NULL);
    return 0;
}

static int tear_down(void **state) {
    pleat_program_free(*state);
    return 0;
}

typedef struct {
    int64_t sizes[3][2], result_size;
    PleatArray inputs[3];
    PleatResult result;
    PleatCall call;
    float y[MOST_ROWS + 1];
} Layers;

static void prepare(Layers *l, int64_t rows) {
    *l = (Layers){.sizes = {{rows, DEPTH}, {DEPTH, COLUMNS}, {COLUMNS}}};
    l->inputs[0] = (PleatArray){"f32", 2, l->sizes[0], .data = x};
    l->inputs[1] = (PleatArray){"f32", 2, l->sizes[1], .data = w};
    l->inputs[2] = (PleatArray){"f32", 1, l->sizes[2], .data = v};
    l->result = (PleatResult){l->y, (size_t)rows * sizeof(float), &l->result_size};
    l->call = (PleatCall){l->inputs, 3, &l->result, .result_count = 1};
    l->y[rows] = -1;
}

static bool gives_the_product(PleatProgram *program, int64_t rows) {
    Layers l;
    prepare(&l, rows);
    bool is_right =
        pleat_call(program, &l.call) == PLEAT_OK && l.result_size == rows && l.y[rows] == -1;
    for (int64_t i = 0; i < rows; i++) {
        float sum = 0;
        for (int k = 0; k < DEPTH * COLUMNS; k++)
            sum += x[i * DEPTH + k / COLUMNS] * w[k] * v[k % COLUMNS];
        is_right &= l.y[i] == sum;
    }
    return is_right;
}

static void takes_every_size(void **state) {
    for (int64_t rows = 0; rows <= 40; rows++)
        assert_true(gives_the_product(*state, rows));
    const PleatSignature *signature = pleat_program_signature(*state);
    assert_int_equal(signature->input_count, 3);
    assert_string_equal(signature->results[0].element, "f32");
    assert_true(signature->results[0].sizes[0] == PLEAT_ANY_SIZE);
    assert_int_equal(signature->inputs[0].sizes[1], DEPTH);
}

static void allocates_nothing_in_a_steady_state(void **state) {
    assert_true(gives_the_product(*state, MOST_ROWS));
    size_t before = allocations;
    for (int64_t rows = 1; rows <= MOST_ROWS; rows += 13)
        assert_true(gives_the_product(*state, rows));
    assert_int_equal(allocations, before);
}

static void *call_often(void *program) {
    for (int64_t rows = 1; rows <= MOST_ROWS; rows += 3)
        if (!gives_the_product(program, rows))
            return program;
    return NULL;
}

static void serves_several_threads(void **state) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, call_often, *state), 0);
    for (int i = 0; i < 3; i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        assert_null(failed);
    }
}

static void expect(void *program, Layers *l, PleatStatus status, const char *message) {
    assert_int_equal(pleat_call(program, &l->call), status);
    assert_string_equal(l->call.message, message);
    prepare(l, 3);
}

static void names_what_does_not_fit(void **state) {
    Layers l;
    prepare(&l, 3);
    l.sizes[2][0] = 79;
    assert_int_equal(pleat_call(*state, &l.call), PLEAT_ERROR);
    assert_string_equal(l.call.file, "model.mlir");
    assert_int_equal(l.call.line, 11);
    expect(*state, &l, PLEAT_ERROR,
           "'linalg.matvec' op has loop d1 run to 80 in operand 0, but to 79 in operand 1");
    l.sizes[0][1] = 25;
    expect(*state, &l, PLEAT_BAD_ARGUMENT, "dim 1 of input 0 has size 25, not 24");
    l.sizes[0][0] = -1;
    expect(*state, &l, PLEAT_BAD_ARGUMENT, "input 0 has a negative size, or too many elements");
    l.inputs[1].element = "f64";
    expect(*state, &l, PLEAT_BAD_ARGUMENT, "input 1 has elements of f64, not of f32");
    l.inputs[2].data = NULL;
    expect(*state, &l, PLEAT_BAD_ARGUMENT, "the data of input 2 is NULL");
    l.result.data = v + 1;
    expect(*state, &l, PLEAT_BAD_ARGUMENT, "result 0 is written, and overlaps input 2");
    l.result.capacity = 8;
    assert_int_equal(pleat_call(*state, &l.call), PLEAT_BAD_ARGUMENT);
    assert_int_equal(l.result_size, 3);
    expect(*state, &l, PLEAT_BAD_ARGUMENT, "result 0 takes 12 bytes, but has room for 8");
    expect(*state, &l, PLEAT_OK, "");
}

// Doubles a tensor's length until its first element, which grows by one each time, reaches a bound.
static const char growing[] =
    "func.func @f(%x: tensor<?xi32>, %bound: i32) -> tensor<?xi32> {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %one = arith.constant 1 : i32\n"
    "  %r = scf.while (%a = %x) : (tensor<?xi32>) -> tensor<?xi32> {\n"
    "    %first = tensor.extract %a[%c0] : tensor<?xi32>\n"
    "    %less = arith.cmpi slt, %first, %bound : i32\n"
    "    scf.condition(%less) %a : tensor<?xi32>\n"
    "  } do {\n"
    "  ^bb0(%b: tensor<?xi32>):\n"
    "    %n = tensor.dim %b, %c0 : tensor<?xi32>\n"
    "    %ones = tensor.splat %one[%n] : tensor<?xi32>\n"
    "    %more = arith.addi %b, %ones : tensor<?xi32>\n"
    "    %both = tensor.concat dim(0) %more, %b : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>\n"
    "    scf.yield %both : tensor<?xi32>\n"
    "  }\n"
    "  return %r : tensor<?xi32>\n"
    "}\n";

static void *allocate(void *user, size_t position, size_t size) {
    (void)position;
    *(size_t *)user = size;
    return malloc(size);
}

static void asks_for_memory_whose_size_depends_on_data(void **state) {
    (void)state;
    PleatProgram *program = compile(growing, NULL);
    PleatArray inputs[] = {{"i32", 1, (int64_t[]){1}, .data = (int32_t[]){5}},
                           {"i32", 0, .data = (int32_t[]){7}}};
    int64_t length = 0;
    size_t asked = 0;
    PleatResult result = {.sizes = &length};
    PleatCall call = {inputs, 2, &result, 1, allocate, .user = &asked};
    assert_int_equal(pleat_call(program, &call), PLEAT_OK);
    assert_int_equal(length, 4);
    assert_int_equal(asked, 4 * sizeof(int32_t));
    assert_memory_equal(result.data, ((int32_t[]){7, 6, 6, 5}), asked);
    free(result.data);
    pleat_program_free(program);
}

static void takes_only_what_shapes_fix(void **state) {
    (void)state;
    PleatProgram *program = compile(layers, "0: tensor<3x24xf32>");
    assert_true(gives_the_product(program, 3));
    assert_false(gives_the_product(program, 4));
    assert_int_equal(pleat_program_signature(program)->results[0].sizes[0], 3);
    pleat_program_free(program);
}

static void assert_refused(const char *text, const char *cause, uint32_t line) {
    PleatContext *context = pleat_context_create();
    PleatModule *module;
    PleatProgram *program;
    assert_int_equal(
        pleat_read(context, text, strlen(text), &(PleatReadOptions){.name = "model.mlir"}, &module),
        PLEAT_OK);
    assert_int_equal(pleat_compile(module, NULL, &program), PLEAT_ERROR);
    assert_null(program);
    assert_non_null(strstr(pleat_error(context)->message, cause));
    assert_int_equal(pleat_error(context)->line, line);
    pleat_context_destroy(context);
}

static void refuses_what_needs_pleat_run(void **state) {
    (void)state;
    assert_refused("func.func @f(%x: f32) {\n  vector.print %x : f32\n  return\n}\n",
                   "neither print", 2);
    assert_refused(
        "ml_program.global private mutable @g(dense<0.0> : tensor<2xf32>) : tensor<?xf32>\n"
        "func.func @f(%x: tensor<?xf32>) {\n"
        "  ml_program.global_store @g = %x : tensor<?xf32>\n"
        "  return\n"
        "}\n",
        "cannot change the sizes of a global", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_every_size),
        cmocka_unit_test(allocates_nothing_in_a_steady_state),
        cmocka_unit_test(serves_several_threads),
        cmocka_unit_test(names_what_does_not_fit),
        cmocka_unit_test(asks_for_memory_whose_size_depends_on_data),
        cmocka_unit_test(takes_only_what_shapes_fix),
        cmocka_unit_test(refuses_what_needs_pleat_run),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
