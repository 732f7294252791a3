// Floats as decimal text, in both directions, whatever the locale.
#ifndef PLEAT_TEXT_DECIMAL_H
#define PLEAT_TEXT_DECIMAL_H

#include "ir/float.h"

// The double nearest to text such as 12.5e-3, which has no sign.
double decimal_to_double(Str text);

enum { DECIMAL_SIZE = 64 };

// Spells a finite value of this format as MLIR does, and returns the length. Returns 0 where MLIR
// would write the bits in hex instead.
size_t decimal_of_float(FloatFormat format, double value, char text[DECIMAL_SIZE]);

// The most digits that a 64-bit word has, and the most that always fit in one.
enum { INTEGER_SIZE = 20, WORD_DIGITS = 19 };

// The value of at most WORD_DIGITS digits.
static inline uint64_t digits_value(const char *digits, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value * 10 + (uint8_t)(digits[i] - '0');
    return value;
}

// Writes the digits of `value` at `text`, which has room for INTEGER_SIZE, and returns their end.
char *decimal_of_integer(uint64_t value, char *text);

#endif
