#include "text/decimal.h"

#include "text/words.h"

#include <math.h>
#include <stdlib.h>

// The eight digits of a value below 10^8, as the bytes of a word with the first digit lowest.
// Each step halves all the groups of digits at once; the multiplications divide by 100 and by 10.
static inline uint64_t eight_digits(uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

char *decimal_of_integer(uint64_t value, char *text) {
    const uint32_t group = 100000000;
    bool has_more = value >= group;
    if (has_more)
        text = decimal_of_integer(value / group, text);
    uint64_t digits = eight_digits((uint32_t)(has_more ? value % group : value));
    int zeros = has_more ? 0 : __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    digits = (digits | 0x0101010101010101 * '0') >> 8 * zeros;
    memcpy(text, &digits, sizeof digits);
    return text + sizeof digits - zeros;
}

static char *write_exponent(char *text, char letter, int64_t exponent, bool two_digits) {
    *text++ = letter;
    *text++ = exponent < 0 ? '-' : '+';
    if (two_digits && llabs(exponent) < 10)
        *text++ = '0';
    return decimal_of_integer((uint64_t)llabs(exponent), text);
}

// The digits beyond these can only break a tie between two doubles.
enum { DECISIVE_DIGITS = 768 };

// digits * 10^exponent. The digits have no leading zero, and room after them for an exponent.
static double scale_digits(char *digits, size_t count, int64_t exponent) {
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    enum { EXACT_DIGITS = 15 };
    // One operation on two exact doubles rounds correctly.
    if (count <= EXACT_DIGITS && llabs(exponent) < (int64_t)LENGTH_OF(exact_powers)) {
        int64_t whole = (int64_t)digits_value(digits, count);
        return exponent < 0 ? (double)whole / exact_powers[-exponent]
                            : (double)whole * exact_powers[exponent];
    }
    // Without a decimal point, the locale has no say.
    *write_exponent(digits + count, 'e', exponent, false) = '\0';
    return count ? strtod(digits, NULL) : 0;
}

static int64_t read_exponent(const char *at, const char *end) {
    bool is_negative = at < end && *at == '-';
    int64_t exponent = 0;
    for (; at < end; at++)
        if (*at >= '0' && exponent < INT32_MAX)
            exponent = exponent * 10 + (*at - '0');
    return is_negative ? -exponent : exponent;
}

double decimal_to_double(Str text) {
    char digits[DECISIVE_DIGITS + DECIMAL_SIZE];
    size_t count = 0;
    int64_t exponent = 0;
    bool in_fraction = false;
    const char *at = text.bytes;
    const char *end = at + text.length;
    for (; at < end && *at <= '9'; at++) {
        if (*at == '.') {
            in_fraction = true;
            continue;
        }
        exponent -= in_fraction;
        if (count <= DECISIVE_DIGITS) {
            digits[count] = *at;
            count += count || *at != '0';
        } else {
            exponent++;
            if (*at != '0')
                digits[DECISIVE_DIGITS] = '1';
        }
    }
    return scale_digits(digits, count, at < end ? exponent + read_exponent(at + 1, end) : exponent);
}

// Room for a double's significand times 5^1074, or times 2^971.
typedef struct {
    uint64_t words[42];
    uint32_t count;
} Big;

// Makes `big` significand * 5^fives * 2^twos.
static void big_product(Big *big, uint64_t significand, int fives, int twos) {
    static const uint64_t powers_of_five[] = {1,       5,        25,        125,       625,
                                              3125,    15625,    78125,     390625,    1953125,
                                              9765625, 48828125, 244140625, 1220703125};
    enum { HALF_STEP = LENGTH_OF(powers_of_five) - 1 };
    big->words[0] = significand;
    big->count = 1;
    while (fives > 0 || twos > 0) {
        uint64_t factor;
        if (fives > 0) {
            int step = fives < 2 * HALF_STEP ? fives : 2 * HALF_STEP;
            factor = powers_of_five[step / 2] * powers_of_five[step - step / 2];
            fives -= step;
        } else {
            int step = twos < 63 ? twos : 63;
            factor = (uint64_t)1 << step;
            twos -= step;
        }
        uint64_t carry = words_multiply_add(big->words, big->count, factor, 0);
        big->words[big->count] = carry;
        big->count += carry != 0;
    }
}

// The floor of significand * 5^fives * 2^twos, which is known to fit.
static DoubleWord scaled(uint64_t significand, int fives, int twos) {
    Big big;
    big_product(&big, significand, fives, twos);
    for (; fives < 0; fives++)
        words_divide(big.words, big.count, 5);
    uint32_t shift = twos < 0 ? (uint32_t)-twos : 0;
    uint64_t parts[3] = {0};
    for (uint32_t i = 0; i < LENGTH_OF(parts) && shift / 64 + i < big.count; i++)
        parts[i] = big.words[shift / 64 + i];
    DoubleWord low = ((DoubleWord)parts[1] << 64 | parts[0]) >> shift % 64;
    return low | (DoubleWord)parts[2] << 64 << (63 - shift % 64) << 1;
}

// significand * 2^twos, with an odd significand.
typedef struct {
    uint64_t significand;
    int twos;
    int bits; // The length of the integer that all of its decimal digits make.
} Binary;

// digits * 10^exponent, with no zero at either end.
typedef struct {
    char digits[DECIMAL_SIZE + INTEGER_SIZE];
    int count, exponent;
} Decimal;

static Binary binary_of(double value) {
    enum { DOUBLE_PRECISION = 53 };
    Binary binary;
    double fraction = frexp(fabs(value), &binary.twos);
    binary.significand = (uint64_t)(fraction * (double)((uint64_t)1 << DOUBLE_PRECISION));
    int zeros = __builtin_ctzll(binary.significand);
    binary.significand >>= zeros;
    binary.twos += zeros - DOUBLE_PRECISION;
    Big whole;
    big_product(&whole, binary.significand, -binary.twos, binary.twos);
    binary.bits = (int)words_bit_length(whole.words, whole.count);
    return binary;
}

// 59/196 is just under log10(2).
static int digits_in_bits(int bits) {
    return bits * 59 / 196;
}

static int bits_for_digits(int digits) {
    return (digits * 196 + 58) / 59;
}

// MLIR first drops as many digits as the number of bits says are spare, and only then rounds,
// half up. So its last digit is at times truncated: 1e-5 as an f32 is 9.99999974E-6, not ...75E-6.
static void round_to_digits(Binary binary, int precision, Decimal *decimal) {
    int spare_bits = binary.bits - bits_for_digits(precision);
    decimal->exponent = binary.twos < 0 ? binary.twos : 0;
    decimal->exponent += spare_bits > 0 ? digits_in_bits(spare_bits) : 0;
    DoubleWord whole =
        scaled(binary.significand, -decimal->exponent, binary.twos - decimal->exponent);
    int low_count = 0;
    char low_digits[INTEGER_SIZE];
    for (; whole > UINT64_MAX; whole /= 10)
        low_digits[low_count++] = (char)('0' + whole % 10);
    char *digits = decimal->digits;
    int all = (int)(decimal_of_integer((uint64_t)whole, digits) - digits);
    while (low_count)
        digits[all++] = low_digits[--low_count];

    int count = all < precision ? all : precision;
    bool rounds_up = count < all && digits[count] >= '5';
    while (count && digits[count - 1] == (rounds_up ? '9' : '0'))
        count--;
    decimal->exponent += all - count;
    if (!count)
        digits[count++] = '0';
    digits[count - 1] = (char)(digits[count - 1] + rounds_up);
    decimal->count = count;
}

static char *write_digits(char *text, const char *digits, int count) {
    memcpy(text, digits, (size_t)count);
    return text + count;
}

static char *write_zeros(char *text, int count) {
    for (; count > 0; count--)
        *text++ = '0';
    return text;
}

enum { SHORT_DIGITS = 6, MOST_LEADING_ZEROS = 3 };

// 1.500000e+00 if `is_short`, else 1.5E+0.
static char *write_scientific(char *text, const Decimal *decimal, bool is_short) {
    *text++ = decimal->digits[0];
    *text++ = '.';
    text = write_digits(text, decimal->digits + 1, decimal->count - 1);
    text = write_zeros(text, (is_short ? SHORT_DIGITS : 1) + 1 - decimal->count);
    return write_exponent(text, is_short ? 'e' : 'E', decimal->exponent + decimal->count - 1,
                          is_short);
}

// Returns NULL for a whole number that would have no decimal point.
static char *write_in_full(char *text, const Decimal *decimal, int precision) {
    int whole_digits = decimal->count + decimal->exponent;
    if (decimal->exponent >= 0) {
        bool is_plain = decimal->exponent <= MOST_LEADING_ZEROS && whole_digits <= precision;
        return is_plain ? NULL : write_scientific(text, decimal, false);
    }
    if (whole_digits <= -MOST_LEADING_ZEROS)
        return write_scientific(text, decimal, false);
    int before = whole_digits > 0 ? whole_digits : 0;
    text = before ? write_digits(text, decimal->digits, before) : write_zeros(text, 1);
    *text++ = '.';
    text = write_zeros(text, -whole_digits);
    return write_digits(text, decimal->digits + before, decimal->count - before);
}

// Six digits if they read back as the same value, else as many as the format can need.
static char *write_nonzero(char *text, FloatFormat format, double value) {
    Binary binary = binary_of(value);
    int precision = 2 + digits_in_bits((int)float_precision(format));
    bool is_wide = float_width(format) > 64;
    Decimal decimal;
    round_to_digits(binary, is_wide ? precision : SHORT_DIGITS, &decimal);
    if (decimal.count <= SHORT_DIGITS) {
        double again = scale_digits(decimal.digits, (size_t)decimal.count, decimal.exponent);
        if (is_wide || float_from_double(format, again) == float_from_double(format, fabs(value)))
            return write_scientific(text, &decimal, true);
    }
    round_to_digits(binary, precision, &decimal);
    return write_in_full(text, &decimal, precision);
}

size_t decimal_of_float(FloatFormat format, double value, char text[DECIMAL_SIZE]) {
    static const Decimal zero = {"0", 1, 0};
    text[0] = '-';
    char *start = text + (signbit(value) != 0);
    char *end =
        value == 0 ? write_scientific(start, &zero, true) : write_nonzero(start, format, value);
    return end ? (size_t)(end - text) : 0;
}
