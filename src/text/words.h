// Unsigned integers of many 64-bit words, least significant first, for decimal text.
#ifndef PLEAT_TEXT_WORDS_H
#define PLEAT_TEXT_WORDS_H

#include <stdint.h>

__extension__ typedef unsigned __int128 DoubleWord;

// words = words * factor + addend. Returns the word that does not fit.
static inline uint64_t words_multiply_add(uint64_t *words, uint32_t count, uint64_t factor,
                                          uint64_t addend) {
    for (uint32_t i = 0; i < count; i++) {
        DoubleWord product = (DoubleWord)words[i] * factor + addend;
        words[i] = (uint64_t)product;
        addend = (uint64_t)(product >> 64);
    }
    return addend;
}

// Divides in place, and returns the remainder.
static inline uint64_t words_divide(uint64_t *words, uint32_t count, uint64_t divisor) {
    uint64_t rest = 0;
    while (count--) {
        DoubleWord dividend = (DoubleWord)rest << 64 | words[count];
        words[count] = (uint64_t)(dividend / divisor);
        rest = (uint64_t)(dividend % divisor);
    }
    return rest;
}

// The number of bits up to the highest that is set.
static inline uint32_t words_bit_length(const uint64_t *words, uint32_t count) {
    while (count && !words[count - 1])
        count--;
    return count ? count * 64 - (uint32_t)__builtin_clzll(words[count - 1]) : 0;
}

// Negates modulo 2 to the power of `width`, which is not 0 and gives the number of words.
static inline void words_negate(uint64_t *words, uint32_t width) {
    uint32_t count = (width + 63) / 64;
    for (uint32_t i = 0; i < count; i++)
        words[i] = ~words[i];
    words_multiply_add(words, count, 1, 1);
    words[count - 1] &= UINT64_MAX >> (count * 64 - width);
}

#endif
