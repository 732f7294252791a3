// Integer and float literals.
#include "ir/describe.h"
#include "text/decimal.h"
#include "text/reader.h"
#include "text/words.h"

// What follows the point of a float.
static const char *skip_fraction(const Parser *parser, const char *at) {
    at = skip_digits(at, parser->end);
    if (byte_at(parser, at) != 'e' && byte_at(parser, at) != 'E')
        return at;
    const char *exponent = at + 1;
    exponent += byte_at(parser, exponent) == '-' || byte_at(parser, exponent) == '+';
    return is_digit(byte_at(parser, exponent)) ? skip_digits(exponent, parser->end) : at;
}

void parse_number(Parser *parser, NumberToken *number) {
    number->at = parser->at;
    number->is_negative = accept(parser, "-");
    if (!is_digit(parser->next))
        fail_expected(parser, "a number");
    const char *start = parser->at;
    const char *end = skip_digits(start, parser->end);
    number->is_float = byte_at(parser, end) == '.';
    number->is_hex = byte_at(parser, end) == 'x' && end == start + 1 && *start == '0' &&
                     is_hex_digit(byte_at(parser, end + 1));
    if (number->is_float) {
        end = skip_fraction(parser, end + 1);
    } else if (number->is_hex) {
        start = ++end;
        while (is_hex_digit(byte_at(parser, end)))
            end++;
    }
    number->digits = str_between(start, end);
    parser_seek(parser, end);
}

// Reads the magnitude into `count` words. Returns false if it does not fit.
static bool read_magnitude(const NumberToken *number, uint64_t *words, uint32_t count) {
    uint32_t used = 1;
    size_t i = 0;
    if (!number->is_hex)
        i = number->digits.length < WORD_DIGITS ? number->digits.length : WORD_DIGITS;
    words[0] = digits_value(number->digits.bytes, i);
    for (; i < number->digits.length; i++) {
        uint64_t carry = words_multiply_add(words, used, number->is_hex ? 16 : 10,
                                            hex_digit_value(number->digits.bytes[i]));
        if (carry && used == count)
            return false;
        if (carry)
            words[used++] = carry;
    }
    while (used < count)
        words[used++] = 0;
    return true;
}

int64_t parse_integer(Parser *parser) {
    const char *start = parser->at;
    const char *end = skip_digits(start, parser->end);
    if (end > start && end - start < WORD_DIGITS && !is_keyword_byte(byte_at(parser, end))) {
        parser_seek(parser, end);
        return (int64_t)digits_value(start, (size_t)(end - start));
    }
    if (!is_digit(parser->next) && parser->next != '-')
        fail_expected(parser, "an integer");
    NumberToken number;
    parse_number(parser, &number);
    uint64_t magnitude;
    if (number.is_float || !read_magnitude(&number, &magnitude, 1) ||
        magnitude > (uint64_t)INT64_MAX + number.is_negative)
        fail_at(parser->ctx, number.at, "expected an integer that fits in 64 bits with its sign");
    return (int64_t)(number.is_negative ? -magnitude : magnitude);
}

static _Noreturn void fail_number(Parser *parser, const NumberToken *number, const Type *type,
                                  const char *reason) {
    Str text = str_between(number->at, number->digits.bytes + number->digits.length);
    fail_at(parser->ctx, number->at, "%.*s is no value of type %s%s", SHORT_ARGS(text),
            type_text(parser->ctx, type), reason);
}

// An integer, or the bits of a float.
static void integer_to_bytes(Parser *parser, const NumberToken *number, const Type *type,
                             void *bytes) {
    uint32_t width = type->width;
    if (width > 64)
        check_constant_width(parser->ctx, number->at, type);
    uint64_t words[MAX_CONSTANT_WIDTH / 64];
    uint32_t count = width > 64 ? (width + 63) / 64 : 1;
    bool fits = read_magnitude(number, words, count);
    uint32_t length = fits ? words_bit_length(words, count) : UINT32_MAX;
    Signedness signedness = type->kind == TYPE_INTEGER ? type->signedness
                            : type->kind == TYPE_INDEX ? SIGNED
                                                       : UNSIGNED;
    fits = length <= width;
    if (fits && length && number->is_negative) {
        words_negate(words, width);
        fits = signedness != UNSIGNED && words_bit_length(words, count) == width;
    } else if (length == width && width && signedness == SIGNED) {
        fits = false;
    }
    if (!fits)
        fail_number(parser, number, type, ": it is out of range");
    memcpy(bytes, words, dense_element_size(type));
}

static void float_to_bytes(const NumberToken *number, const Type *type, void *bytes) {
    double value = decimal_to_double(number->digits);
    value = number->is_negative ? -value : value;
    uint64_t words[2];
    if (type->width > 64)
        float_widen(type->format, value, words);
    else
        words[0] = float_from_double(type->format, value);
    memcpy(bytes, words, dense_element_size(type));
}

void number_to_bytes(Parser *parser, const NumberToken *number, const Type *type, void *bytes) {
    if (type->kind == TYPE_FLOAT && number->is_float)
        float_to_bytes(number, type, bytes);
    else if (type->kind == TYPE_FLOAT && (!number->is_hex || number->is_negative))
        fail_number(parser, number, type, "; write it with a point, or give its bits in hex");
    else if (number->is_float || type->kind < TYPE_INDEX || type->kind > TYPE_FLOAT)
        fail_number(parser, number, type, "");
    else
        integer_to_bytes(parser, number, type, bytes);
}

void parse_scalar(Parser *parser, const Type *type, void *bytes) {
    if (type->width == 1 && (next_is(parser, "true") || next_is(parser, "false"))) {
        *(uint8_t *)bytes = parse_keyword(parser).bytes[0] == 't';
        return;
    }
    NumberToken number;
    parse_number(parser, &number);
    number_to_bytes(parser, &number, type, bytes);
}
