// The types that kernels compute in, and helpers on them.
//
// A value lives in an f32, f64, i32 or i64. A narrower float is rounded to its format after each
// operation, and a narrower integer is kept sign-extended, so that `true` is -1 as in a vector
// mask.
#include <tgmath.h>

#ifdef __FAST_MATH__
#error "these kernels count on IEEE arithmetic; compile them without -ffast-math"
#endif

// A product and a sum round once only where a kernel says so. The rest are passes that find nothing
// in kernels, and take a fifth of GCC's time.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off", "no-tree-bit-ccp", "no-tree-pta", "no-tree-dse", "no-dse", \
                     "no-ipa-modref", "no-ipa-pure-const", "no-ipa-reference", "no-tree-sink",     \
                     "no-tree-slsr", "no-tree-reassoc")
#endif

typedef float f32;
typedef double f64;
typedef int32_t i32;
typedef int64_t i64;
typedef uint32_t u32;
typedef uint64_t u64;

// The same bytes of the workspace hold elements of one type after another.
typedef f32 __attribute__((may_alias)) stored_f32;
typedef f64 __attribute__((may_alias)) stored_f64;
typedef int8_t __attribute__((may_alias)) stored_i8;
typedef int16_t __attribute__((may_alias)) stored_i16;
typedef i32 __attribute__((may_alias)) stored_i32;
typedef i64 __attribute__((may_alias)) stored_i64;

#define INLINE static inline __attribute__((always_inline, unused))

#define ADDRESS(number) (registers[places[number].base] + places[number].offset)

INLINE i64 least(i64 a, i64 b) {
    return a < b ? a : b;
}

// How many lanes of a vector hold one of the elements that are `left`.
INLINE int lanes_in_use(i64 left, int lanes) {
    return left < 0 ? 0 : (int)least(left, lanes);
}

// Into the second cache.
INLINE void prefetch(uintptr_t address) {
    __builtin_prefetch((const void *)address, 0, 2);
}

// A walk takes one piece of each of some rows in turn, and then the pieces `advance` bytes further.
INLINE u64 offset_of_piece(u64 number, u64 rows, u64 row_stride, u64 advance) {
    return number % rows * row_stride + number / rows * advance;
}

// The same from the last offset, since a division would take ports from the arithmetic.
INLINE u64 offset_of_next_piece(u64 offset, u64 rows, u64 row_stride, u64 advance) {
    u64 last_row = (rows - 1) * row_stride;
    return offset + (offset < last_row ? row_stride : advance - last_row);
}

INLINE f32 bits_f32(i32 bits) {
    return (union {
               i32 bits;
               f32 value;
           }){bits}
        .value;
}

INLINE f64 bits_f64(i64 bits) {
    return (union {
               i64 bits;
               f64 value;
           }){bits}
        .value;
}

INLINE i32 bits_i32(f32 value) {
    return (union {
               f32 value;
               i32 bits;
           }){value}
        .bits;
}

INLINE i64 bits_i64(f64 value) {
    return (union {
               f64 value;
               i64 bits;
           }){value}
        .bits;
}

// Rounds to odd, so that rounding the result to a narrower format is like rounding `value` to it.
INLINE f32 round_to_odd(f64 value) {
    f32 nearest = (f32)value;
    if (nearest == value || isnan(value))
        return nearest;
    return bits_f32((bits_i32(nearest) - (fabs(nearest) > fabs(value))) | 1);
}

// With one rounding where that is as fast.
#ifdef __FP_FAST_FMA
#define MULTIPLY_ADD(a, b, c) fma(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

INLINE i32 multiply_pairs(i32 a, i32 b) {
    return (int16_t)a * (int16_t)b + (a >> 16) * (b >> 16);
}

INLINE f32 multiply_add_pairs(f32 a, f32 b, f32 c) {
    u32 x = (u32)bits_i32(a), y = (u32)bits_i32(b);
    c = MULTIPLY_ADD(bits_f32((i32)(x << 16)), bits_f32((i32)(y << 16)), c);
    return MULTIPLY_ADD(bits_f32((i32)(x & 0xffff0000)), bits_f32((i32)(y & 0xffff0000)), c);
}

INLINE i32 multiply_bytes(i32 a, i32 b) {
    i32 sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += (uint8_t)(a >> shift) * (int8_t)(b >> shift);
    return sum;
}

// What the meanings of the scalar ops refer to.

INLINE int is_below(f64 a, f64 b) {
    return a < b || (a == b && signbit(a));
}

INLINE u64 integer_power(i64 base, i64 exponent) {
    if (exponent < 0)
        return base == 1 || base == -1 ? (exponent % 2 ? (u64)base : 1) : 0;
    u64 power = 1;
    for (u64 square = (u64)base; exponent; exponent /= 2, square *= square)
        power *= exponent % 2 ? square : 1;
    return power;
}

// LIST<n>(f, x) is f(0, x), f(1, x) and so on: the lanes that a shuffle picks.
#define LIST2(f, x) f(0, x), f(1, x)
#define LIST4(f, x) LIST2(f, x), f(2, x), f(3, x)
#define LIST8(f, x) LIST4(f, x), f(4, x), f(5, x), f(6, x), f(7, x)
#define LIST16(f, x)                                                                               \
    LIST8(f, x), f(8, x), f(9, x), f(10, x), f(11, x), f(12, x), f(13, x), f(14, x), f(15, x)

#define UNROLLED _Pragma("GCC unroll 16")
#define ROW_AHEAD 256

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define SHUFFLE(lanes, a, b, pick, x) __builtin_shufflevector(a, b, JOIN(LIST, lanes)(pick, x))

#define STRIDED(lane, from) from[(lane)*stride]
#define STRIDED_IN_USE(lane, from) ((lane) < n ? STRIDED(lane, from) : 0)

#define PICK_STEP(lane, step) ((lane) * (step))
#define PICK_SECOND(lane, first) (2 * (lane) + (first))
#define PICK_ZIPPED(lane, first) ((first) + (lane) / 2 + (lane) % 2 * LANES)
#define PICK_UPPER(lane, lanes) ((lane) + (lanes) / 2)
#define PICK_EVEN(lane, half) (2 * (lane) + ((lane) >= (half)))

// The even or the odd lanes of `a`, and then those of `b`.
#define EVEN(lanes, a, b) SHUFFLE(lanes, a, b, PICK_SECOND, 0)
#define ODD(lanes, a, b) SHUFFLE(lanes, a, b, PICK_SECOND, 1)
#define CONVERT(vector, type) __builtin_convertvector(vector, type)

// Tiles are mostly these two, which as macros spare the compiler a third of its time.
#define SPLAT(type, value) ((value) - (type){0})
#define WHOLE(type, element) (*(const stored_##type *)&(element))
