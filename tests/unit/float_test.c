// Float formats, and numbers as decimal text, against brute force and the C library.
#include "support/hash.h"
#include "text/decimal.h"

#include <cmocka.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 20000 };

static uint64_t sample(uint64_t index) {
    return hash_word(hash_word(1, index), index);
}

static void check_text_reads_back(FloatFormat format, uint64_t bits) {
    double value = float_to_double(format, bits);
    char text[DECIMAL_SIZE];
    size_t length = isfinite(value) ? decimal_of_float(format, value, text) : 0;
    if (!length)
        return;
    bool is_negative = text[0] == '-';
    double again = decimal_to_double((Str){text + is_negative, length - is_negative});
    assert_int_equal(float_from_double(format, is_negative ? -again : again), bits);
}

static void every_narrow_value_survives_doubles_and_text(void **state) {
    (void)state;
    for (FloatFormat format = 0; format <= FLOAT_F16; format++) {
        for (uint64_t bits = 0; bits < 1U << float_width(format); bits++) {
            double value = float_to_double(format, bits);
            if (isnan(value))
                assert_true(isnan(float_to_double(format, float_from_double(format, value))));
            else
                assert_int_equal(float_from_double(format, value), bits);
            check_text_reads_back(format, bits);
        }
    }
}

static void rounding_is_to_nearest_and_ties_to_even(void **state) {
    (void)state;
    for (FloatFormat format = 0; format <= FLOAT_F16; format++) {
        for (uint64_t bits = 0; bits + 1 < 1U << (float_width(format) - 1); bits++) {
            double middle = (float_to_double(format, bits) + float_to_double(format, bits + 1)) / 2;
            // A format without a fraction has no even neighbour to prefer.
            if (!isfinite(middle) || float_precision(format) == 1)
                continue;
            assert_int_equal(float_from_double(format, nextafter(middle, 0)), bits);
            assert_int_equal(float_from_double(format, middle), bits + bits % 2);
            assert_int_equal(float_from_double(format, nextafter(middle, INFINITY)), bits + 1);
        }
    }
}

static void wide_values_survive_text_and_widening(void **state) {
    (void)state;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        check_text_reads_back(FLOAT_F32, (uint32_t)sample(i));
        check_text_reads_back(FLOAT_F64, sample(i));
        double value = float_to_double(FLOAT_F64, sample(i));
        for (FloatFormat format = FLOAT_F80; format <= FLOAT_F128; format++) {
            uint64_t words[2];
            double again;
            float_widen(format, value, words);
            assert_int_equal(float_narrow(format, words, &again), isfinite(value));
            assert_true(again == value || !isfinite(value));
            words[0] |= 1;
            assert_false(float_narrow(format, words, &again));
        }
    }
}

static void decimals_read_as_in_the_c_library(void **state) {
    (void)state;
    char text[2000];
    for (uint64_t i = 0; i < SAMPLES; i++) {
        double value = ldexp((double)sample(i), (int)(i % 200) - 150);
        (void)snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", (int)(i % 23) + 1, value);
        assert_true(decimal_to_double(str_of(text)) == strtod(text, NULL));
    }
    // 2^53 + 1 is a tie, which a digit far behind it breaks.
    (void)snprintf(text, sizeof text, "9007199254740993.%01500d", 0);
    assert_true(decimal_to_double(str_of(text)) == 9007199254740992.0);
    (void)snprintf(text, sizeof text, "9007199254740993.%01500d", 1);
    assert_true(decimal_to_double(str_of(text)) == 9007199254740994.0);
}

static void check_integer(uint64_t value) {
    char text[INTEGER_SIZE + 1];
    char expected[INTEGER_SIZE + 1];
    *decimal_of_integer(value, text) = '\0';
    (void)snprintf(expected, sizeof expected, "%" PRIu64, value);
    assert_string_equal(text, expected);
}

static void integers_print_as_in_the_c_library(void **state) {
    (void)state;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        check_integer(i);
        check_integer(sample(i) >> i % 64);
    }
    for (uint64_t power = 10; power <= UINT64_MAX / 10; power *= 10) {
        check_integer(10 * power - 1);
        check_integer(10 * power);
    }
    check_integer(UINT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_narrow_value_survives_doubles_and_text),
        cmocka_unit_test(rounding_is_to_nearest_and_ties_to_even),
        cmocka_unit_test(wide_values_survive_text_and_widening),
        cmocka_unit_test(decimals_read_as_in_the_c_library),
        cmocka_unit_test(integers_print_as_in_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
