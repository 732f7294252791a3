// The library inside a host that forks, or that has set floats or its locale its own way.
#include <pleat/build.h>
#include <pleat/eval.h>

#include <fenv.h>
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

enum { SIDE = 1000, SECONDS_OF_A_HANG = 120 };

typedef enum { MODE_UPWARD, MODE_TOWARD_ZERO, MODE_TRAPS, MODE_FLUSHES, MODE_COUNT } Mode;

static void enter(Mode mode) {
    if (mode == MODE_UPWARD || mode == MODE_TOWARD_ZERO)
        fesetround(mode == MODE_UPWARD ? FE_UPWARD : FE_TOWARDZERO);
    if (mode == MODE_TRAPS)
        feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
#ifdef __x86_64__
    if (mode == MODE_FLUSHES)
        _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
}

typedef struct {
    int rounding, traps;
    unsigned controls;
    locale_t locale;
} Settings;

static Settings present_settings(void) {
    Settings settings = {fegetround(), fegetexcept(), 0, uselocale(NULL)};
#ifdef __x86_64__
    settings.controls = _mm_getcsr() & ~_MM_EXCEPT_MASK;
#endif
    return settings;
}

static void assert_settings(const Settings *wanted) {
    Settings settings = present_settings();
    assert_int_equal(settings.rounding, wanted->rounding);
    assert_int_equal(settings.traps, wanted->traps);
    assert_int_equal(settings.controls, wanted->controls);
    assert_ptr_equal(settings.locale, wanted->locale);
}

static PleatModule *read_text(PleatContext *context, const char *text) {
    PleatModule *module;
    assert_int_equal(pleat_read(context, text, strlen(text), NULL, &module), PLEAT_OK);
    return module;
}

typedef struct {
    Settings host;
    FILE *stream;
} Listener;

static bool write_as_host(void *user, const char *bytes, size_t size) {
    Listener *listener = user;
    assert_settings(&listener->host);
    return pleat_write_file(listener->stream, bytes, size);
}

static void folding_ignores_the_mode(void **state) {
    static const char text[] = "func.func @f() -> (f32, f64, f64, f32) {"
                               "  %tiny = arith.constant 1.0e-40 : f32"
                               "  %zero = arith.constant 0.0 : f32"
                               "  %one = arith.constant 1.0 : f64"
                               "  %three = arith.constant 3.0 : f64"
                               "  %tenth = arith.constant 0.1 : f64"
                               "  %twice = arith.addf %tiny, %tiny : f32"
                               "  %third = arith.divf %one, %three : f64"
                               "  %infinite = arith.divf %tiny, %zero : f32"
                               "  return %twice, %third, %tenth, %infinite : f32, f64, f64, f32 }";
    static const char *const numbers[] = {"1.999990e-40", "0.33333333333333331", "1.000000e-01",
                                          "0x7F800000"};
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        char *printed;
        size_t size;
        enter(mode);
        Listener listener = {present_settings(), open_memstream(&printed, &size)};
        PleatModule *module = read_text(*state, text);
        assert_int_equal(pleat_apply_passes(module, "canonicalize"), PLEAT_OK);
        assert_int_equal(pleat_print(module, NULL, write_as_host, &listener), PLEAT_OK);
        assert_int_equal(pleat_read(*state, "1.5", strlen("1.5"), NULL, &module), PLEAT_ERROR);
        assert_settings(&listener.host);
        fesetenv(FE_DFL_ENV);
        fclose(listener.stream);
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
            assert_non_null(strstr(printed, numbers[i]));
        free(printed);
    }
}

static void an_attribute_keeps_a_subnormal(void **state) {
    PleatModule *module;
    assert_int_equal(pleat_module_create(*state, &module), PLEAT_OK);
    PleatBuilder builder = pleat_builder(module);
    enter(MODE_FLUSHES);
    const PleatType *f32 = pleat_parse_type(&builder, "f32");
    double read = pleat_attr_info(pleat_float_attr(&builder, f32, -0x1p-140)).real;
    fesetenv(FE_DFL_ENV);
    assert_true(read == -0x1p-140);
}

// tests/lit/api/locale.test runs this with a decimal comma.
static void numbers_keep_their_point(void **state) {
    PleatModule *module = read_text(*state, "func.func @f(%x: f32) -> f32 { return %x : f32 }");
    PleatOutputs outputs;
    assert_int_equal(pleat_run(module, &(PleatRunOptions){.shapes = "f32=2.5"}, NULL, 0, &outputs),
                     PLEAT_OK);
    char *printed;
    size_t size;
    Listener listener = {present_settings(), open_memstream(&printed, &size)};
    assert_int_equal(
        pleat_array_print(*state, &outputs.outputs[0].array, 1, write_as_host, &listener),
        PLEAT_OK);
    fclose(listener.stream);
    assert_string_equal(printed, "2.5\n");
    free(printed);
}

// Large enough for two threads. Returns whether each element has the bits of the default mode.
static bool divides_rightly(PleatContext *context, PleatEngine engine) {
    static const char text[] = "!t = tensor<1000x1000xf32>"
                               "func.func @f(%a: !t, %b: !t) -> !t {"
                               "  %r = arith.divf %a, %b : !t return %r : !t }";
    static const float dividends[] = {1, 25, 0x1p-126F, 1};
    static const float divisors[] = {3, 3, 4, 0};
    static const uint32_t quotients[] = {0x3EAAAAAB, 0x41055555, 0x00200000, 0x7F800000};
    static float a[SIDE * SIDE], b[SIDE * SIDE];
    enum { KINDS = sizeof quotients / sizeof *quotients };
    for (int i = 0; i < SIDE * SIDE; i += KINDS) {
        memcpy(a + i, dividends, sizeof dividends);
        memcpy(b + i, divisors, sizeof divisors);
    }
    const int64_t sizes[] = {SIDE, SIDE};
    const PleatArray inputs[] = {{"f32", 2, sizes, a, NULL}, {"f32", 2, sizes, b, NULL}};
    PleatRunOptions options = {.engine = engine, .native = {.threads = 2, .bench_seconds = 1e-9}};
    PleatOutputs outputs;
    if (pleat_run(read_text(context, text), &options, inputs, 2, &outputs) != PLEAT_OK)
        return false;
    const uint32_t *bits = outputs.outputs[0].array.data;
    bool is_right = engine == PLEAT_REFERENCE_ENGINE || outputs.timing->threads == 2;
    for (int i = 0; i < SIDE * SIDE; i++)
        is_right &= bits[i] == quotients[i % KINDS];
    return is_right;
}

static void running_ignores_the_mode(void **state) {
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        enter(mode);
        Settings host = present_settings();
        assert_true(divides_rightly(*state, PLEAT_REFERENCE_ENGINE));
        assert_true(divides_rightly(*state, PLEAT_NATIVE_ENGINE));
        assert_settings(&host);
        fesetenv(FE_DFL_ENV);
    }
}

static void a_forked_child_can_run(void **state) {
    assert_true(divides_rightly(*state, PLEAT_NATIVE_ENGINE));
    pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_OF_A_HANG);
        _exit(!divides_rightly(*state, PLEAT_NATIVE_ENGINE));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static int make_context(void **state) {
    *state = pleat_context_create();
    return !*state;
}

static int destroy_context(void **state) {
    pleat_context_destroy(*state);
    return 0;
}

int main(void) {
    setlocale(LC_ALL, ""); // NOLINT(concurrency-mt-unsafe): there is one thread.
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folding_ignores_the_mode),
        cmocka_unit_test(an_attribute_keeps_a_subnormal),
        cmocka_unit_test(numbers_keep_their_point),
        cmocka_unit_test(running_ignores_the_mode),
        cmocka_unit_test(a_forked_child_can_run),
    };
    return cmocka_run_group_tests(tests, make_context, destroy_context);
}
