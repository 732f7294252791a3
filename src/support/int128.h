// Arithmetic in 128 bits that not every toolchain has.
#ifndef PLEAT_SUPPORT_INT128_H
#define PLEAT_SUPPORT_INT128_H

#include <stdbool.h>

// __builtin_mul_overflow(), for which clang on Arm would call __muloti4, which libgcc lacks.
static inline bool product_overflows_128(__int128 a, __int128 b, __int128 *product) {
    bool is_negative = (a < 0) != (b < 0);
    unsigned __int128 x = a < 0 ? -(unsigned __int128)a : (unsigned __int128)a;
    unsigned __int128 y = b < 0 ? -(unsigned __int128)b : (unsigned __int128)b;
    unsigned __int128 magnitude;
    bool overflows = __builtin_mul_overflow(x, y, &magnitude);
    *product = (__int128)(is_negative ? -magnitude : magnitude);
    return overflows || magnitude > ((unsigned __int128)1 << 127) - !is_negative;
}

#endif
