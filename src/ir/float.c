#include "ir/float.h"

#include <float.h>
#include <math.h>

// What a format does with its largest exponent.
typedef enum {
    SPECIALS_IEEE,         // Infinities and NaNs.
    SPECIALS_NAN_ALL_ONES, // No infinity; NaN has every exponent and fraction bit set.
    SPECIALS_NAN_FOR_MINUS_ZERO,
    SPECIALS_NONE,
} Specials;

typedef struct {
    const char *name;
    uint8_t width, exponent_bits, fraction_bits;
    int16_t bias;
    Specials specials;
} Layout;

static const Layout layouts[FLOAT_FORMAT_COUNT] = {
    [FLOAT_F4E2M1FN] = {"f4E2M1FN", 4, 2, 1, 1, SPECIALS_NONE},
    [FLOAT_F6E2M3FN] = {"f6E2M3FN", 6, 2, 3, 1, SPECIALS_NONE},
    [FLOAT_F6E3M2FN] = {"f6E3M2FN", 6, 3, 2, 3, SPECIALS_NONE},
    [FLOAT_F8E3M4] = {"f8E3M4", 8, 3, 4, 3, SPECIALS_IEEE},
    [FLOAT_F8E4M3] = {"f8E4M3", 8, 4, 3, 7, SPECIALS_IEEE},
    [FLOAT_F8E4M3B11FNUZ] = {"f8E4M3B11FNUZ", 8, 4, 3, 11, SPECIALS_NAN_FOR_MINUS_ZERO},
    [FLOAT_F8E4M3FN] = {"f8E4M3FN", 8, 4, 3, 7, SPECIALS_NAN_ALL_ONES},
    [FLOAT_F8E4M3FNUZ] = {"f8E4M3FNUZ", 8, 4, 3, 8, SPECIALS_NAN_FOR_MINUS_ZERO},
    [FLOAT_F8E5M2] = {"f8E5M2", 8, 5, 2, 15, SPECIALS_IEEE},
    [FLOAT_F8E5M2FNUZ] = {"f8E5M2FNUZ", 8, 5, 2, 16, SPECIALS_NAN_FOR_MINUS_ZERO},
    [FLOAT_F8E8M0FNU] = {"f8E8M0FNU", 8, 8, 0, 127, SPECIALS_NAN_ALL_ONES},
    [FLOAT_BF16] = {"bf16", 16, 8, 7, 127, SPECIALS_IEEE},
    [FLOAT_F16] = {"f16", 16, 5, 10, 15, SPECIALS_IEEE},
    [FLOAT_TF32] = {"tf32", 19, 8, 10, 127, SPECIALS_IEEE},
    [FLOAT_F32] = {"f32", 32, 8, 23, 127, SPECIALS_IEEE},
    [FLOAT_F64] = {"f64", 64, 11, 52, 1023, SPECIALS_IEEE},
    [FLOAT_F80] = {"f80", 80, 15, 63, 16383, SPECIALS_IEEE},
    [FLOAT_F128] = {"f128", 128, 15, 112, 16383, SPECIALS_IEEE},
};

const char *float_name(FloatFormat format) {
    return layouts[format].name;
}

uint32_t float_width(FloatFormat format) {
    return layouts[format].width;
}

uint32_t float_precision(FloatFormat format) {
    return layouts[format].fraction_bits + 1U;
}

static uint64_t ones(unsigned count) {
    return ((uint64_t)1 << count) - 1;
}

enum { DOUBLE_FRACTION_BITS = DBL_MANT_DIG - 1, DOUBLE_BIAS = DBL_MAX_EXP - 1 };

// For an exponent that a normal double has. Unlike ldexp(), it needs no call.
static double power_of_two(int exponent) {
    return float_to_double(FLOAT_F64, (uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS);
}

// Also the sign bit's value. f8E8M0FNU has no such bit, nor a zero or subnormal numbers.
static uint64_t magnitude_count(const Layout *layout) {
    return (uint64_t)1 << (layout->exponent_bits + layout->fraction_bits);
}

static uint64_t infinity_bits(const Layout *layout) {
    return ones(layout->exponent_bits) << layout->fraction_bits;
}

static uint64_t largest_bits(const Layout *layout) {
    if (layout->specials == SPECIALS_IEEE)
        return infinity_bits(layout) - 1;
    return magnitude_count(layout) - 1 - (layout->specials == SPECIALS_NAN_ALL_ONES);
}

// The processor would widen a subnormal or a NaN as the host's mode says: to zero, or with a trap.
static double widen_single(uint32_t bits) {
    enum { FRACTION_BITS = 23, ALL_EXPONENT = 0xFF, MORE_FRACTION_BITS = 29 };
    uint32_t exponent = bits >> FRACTION_BITS & ALL_EXPONENT;
    uint64_t fraction = bits & ones(FRACTION_BITS);
    if (!fraction || (exponent && exponent != ALL_EXPONENT)) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    double magnitude = (double)(int32_t)fraction * 0x1p-149;
    if (exponent) {
        uint64_t quiet_nan = 0x7FF8000000000000U | fraction << MORE_FRACTION_BITS;
        memcpy(&magnitude, &quiet_nan, sizeof magnitude);
    }
    return bits >> 31 ? -magnitude : magnitude;
}

double float_to_double(FloatFormat format, uint64_t bits) {
    if (format == FLOAT_F64) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (format == FLOAT_F32)
        return widen_single((uint32_t)bits);
    const Layout *layout = &layouts[format];
    uint64_t magnitude = bits & (magnitude_count(layout) - 1);
    double sign = bits & magnitude_count(layout) ? -1 : 1;
    if (magnitude > largest_bits(layout)) {
        bool is_infinite = layout->specials == SPECIALS_IEEE && magnitude == infinity_bits(layout);
        return copysign(is_infinite ? INFINITY : NAN, sign);
    }
    if (layout->specials == SPECIALS_NAN_FOR_MINUS_ZERO && bits == magnitude_count(layout))
        return NAN;
    int exponent = (int)(magnitude >> layout->fraction_bits);
    uint64_t significand = magnitude & ones(layout->fraction_bits);
    if (exponent || format == FLOAT_F8E8M0FNU)
        significand += (uint64_t)1 << layout->fraction_bits;
    else
        exponent = 1;
    return sign * (double)significand *
           power_of_two(exponent - layout->bias - layout->fraction_bits);
}

// The nearest magnitude, or one past the largest if it overflows. `value` is finite and positive.
// Each step is exact, so the processor's rounding mode does not matter.
static uint64_t round_magnitude(FloatFormat format, double value) {
    const Layout *layout = &layouts[format];
    int least_exponent = (format != FLOAT_F8E8M0FNU) - layout->bias;
    int exponent = (int)(float_from_double(FLOAT_F64, value) >> DOUBLE_FRACTION_BITS) - DOUBLE_BIAS;
    if (exponent > FLT_MAX_EXP)
        return UINT64_MAX;
    exponent = exponent > least_exponent ? exponent : least_exponent;
    double scaled = value * power_of_two(layout->fraction_bits - exponent);
    int64_t significand = (int64_t)scaled;
    double rest = scaled - (double)significand;
    significand += rest > 0.5 || (rest == 0.5 && significand % 2);
    // A significand that rounds up to the next power of two carries into the exponent.
    int64_t bits = (exponent + layout->bias - 1) * ((int64_t)1 << layout->fraction_bits);
    return bits + significand < 0 ? 0 : (uint64_t)(bits + significand);
}

static uint64_t out_of_range(const Layout *layout, bool is_nan) {
    switch (layout->specials) {
    case SPECIALS_IEEE:
        return infinity_bits(layout) | (uint64_t)is_nan << (layout->fraction_bits - 1);
    case SPECIALS_NAN_ALL_ONES:
        return magnitude_count(layout) - 1;
    case SPECIALS_NAN_FOR_MINUS_ZERO:
        return magnitude_count(layout);
    case SPECIALS_NONE:
        break;
    }
    return is_nan ? 0 : largest_bits(layout);
}

uint64_t float_from_double(FloatFormat format, double value) {
    if (format == FLOAT_F64) {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    if (format == FLOAT_F32) {
        uint32_t bits;
        memcpy(&bits, &(float){(float)value}, sizeof bits);
        return bits;
    }
    const Layout *layout = &layouts[format];
    if (format == FLOAT_F8E8M0FNU && value < 0)
        return out_of_range(layout, true);
    uint64_t magnitude = isfinite(value) && value != 0 ? round_magnitude(format, fabs(value)) : 0;
    if (!isfinite(value) || magnitude > largest_bits(layout))
        magnitude = out_of_range(layout, isnan(value));
    bool has_sign =
        format != FLOAT_F8E8M0FNU && (magnitude || layout->specials != SPECIALS_NAN_FOR_MINUS_ZERO);
    return has_sign && signbit(value) ? magnitude | magnitude_count(layout) : magnitude;
}

// Both wide formats have a sign and 15 bits of exponent at the top. f80 stores the leading one of
// its significand, and f128 does not.
enum { WIDE_EXPONENTS = 1 << 15, F128_HEAD_SHIFT = 48, F128_LEAD_SHIFT = 15 };

void float_widen(FloatFormat format, double value, uint64_t words[2]) {
    uint64_t lead = (uint64_t)1 << 63;
    uint64_t head = signbit(value) ? WIDE_EXPONENTS : 0;
    uint64_t significand = 0;
    if (!isfinite(value)) {
        head |= WIDE_EXPONENTS - 1;
        significand = isnan(value) ? lead | lead >> 1 : lead;
    } else if (value != 0) {
        head |= (uint64_t)(ilogb(value) + layouts[format].bias);
        significand = (uint64_t)ldexp(fabs(value), 63 - ilogb(value));
    }
    words[0] = significand;
    words[1] = head;
    if (format == FLOAT_F128) {
        words[0] = significand << (64 - F128_LEAD_SHIFT);
        words[1] = head << F128_HEAD_SHIFT | (significand & ~lead) >> F128_LEAD_SHIFT;
    }
}

bool float_narrow(FloatFormat format, const uint64_t words[2], double *value) {
    uint64_t significand = words[0];
    uint64_t head = words[1];
    if (format == FLOAT_F128) {
        head >>= F128_HEAD_SHIFT;
        significand =
            (uint64_t)1 << 63 | words[1] << F128_LEAD_SHIFT | words[0] >> (64 - F128_LEAD_SHIFT);
    }
    int exponent = (int)(head % WIDE_EXPONENTS) - layouts[format].bias;
    *value = copysign(ldexp((double)significand, exponent - 63), head & WIDE_EXPONENTS ? -1 : 1);
    uint64_t again[2];
    float_widen(format, *value, again);
    return isfinite(*value) && again[0] == words[0] && again[1] == words[1];
}
