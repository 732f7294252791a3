// Arithmetic on one kind of vector. This text follows that of vectors.h, and ends its macros.

INLINE T(f) T(multiply_add_f)(T(f) a, T(f) b, T(f) c) {
#if defined(__clang__)
#pragma clang fp contract(fast)
    return a * b + c;
#elif X86 && BYTES == 64
    enum { CURRENT_ROUNDING = 4 };
    return JOIN(BUILTIN(vfmadd), 512_mask)(a, b, c, -1, CURRENT_ROUNDING);
#elif X86 && BYTES == 32
    return JOIN(BUILTIN(vfmadd), 256)(a, b, c);
#elif X86
    return BUILTIN(vfmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

INLINE T(f) T(fabs_f)(T(f) a) {
    return (T(f))((T(u))a << 1 >> 1);
}

// `name` passes a NaN on, and `name_number` prefers a number. Both hold that -0 is below +0.
#if X86 == 512
#define EXTREME(name, order, merge, control)                                                       \
    INLINE T(f) T(name##_number_f)(T(f) a, T(f) b) {                                               \
        __asm__("vrange" PACKED " $" #control ", %1, %0, %0" : "+v"(a) : "v"(b));                  \
        return a;                                                                                  \
    }                                                                                              \
    INLINE T(f) T(name##_f)(T(f) a, T(f) b) {                                                      \
        T(f) extreme = T(name##_number_f)(a, b);                                                   \
        unsigned short unordered;                                                                  \
        __asm__("vcmpunord" PACKED " %2, %3, %1; vadd" PACKED " %2, %3, %0%{%1%}"                  \
                : "+v"(extreme), "=&Yk"(unordered)                                                 \
                : "v"(a), "v"(b));                                                                 \
        return extreme;                                                                            \
    }
#else
#define EXTREME(name, order, merge, control)                                                       \
    INLINE T(f) T(name##_unless_f)(T(i) keeps_a, T(f) a, T(f) b) {                                 \
        T(f) tied = (T(f))((T(i))a merge(T(i)) b);                                                 \
        return T(select_f)(a == b, tied, T(select_f)(keeps_a | (a order b), a, b));                \
    }                                                                                              \
    INLINE T(f) T(name##_number_f)(T(f) a, T(f) b) {                                               \
        return T(name##_unless_f)(b != b, a, b);                                                   \
    }                                                                                              \
    INLINE T(f) T(name##_f)(T(f) a, T(f) b) {                                                      \
        return T(name##_unless_f)(a != a, a, b);                                                   \
    }
#endif
EXTREME(maximum, >, &, 5)
EXTREME(minimum, <, |, 4)
#undef EXTREME

// The bound is no NaN. Where the two are equal or unordered, these give `a`.
#if X86
#define CLAMP(name, order, instruction)                                                            \
    INLINE T(f) T(name##_f)(T(f) a, T(f) bound) {                                                  \
        __asm__(instruction PACKED " %0, %1, %0" : "+v"(a) : "v"(bound));                          \
        return a;                                                                                  \
    }
#else
#define CLAMP(name, order, instruction)                                                            \
    INLINE T(f) T(name##_f)(T(f) a, T(f) bound) {                                                  \
        return T(select_f)(a order bound, bound, a);                                               \
    }
#endif
CLAMP(at_least, <, "vmax")
CLAMP(at_most, >, "vmin")
#undef CLAMP

#define BY_LANE(name)                                                                              \
    INLINE T(f) T(name##_f)(T(f) a) {                                                              \
        EACH_LANE(LANES) a[lane] = name(a[lane]);                                                  \
        return a;                                                                                  \
    }

#if X86
#define INSTRUCTION(name, text)                                                                    \
    INLINE T(f) T(name##_f)(T(f) a) {                                                              \
        __asm__(text " %0, %0" : "+v"(a));                                                         \
        return a;                                                                                  \
    }
#else
#define INSTRUCTION(name, text) BY_LANE(name)
#endif
#if X86 == 512
#define ROUND "vrndscale" PACKED
#else
#define ROUND "vround" PACKED
#endif
INSTRUCTION(sqrt, "vsqrt" PACKED)
INSTRUCTION(nearbyint, ROUND " $8,")
INSTRUCTION(floor, ROUND " $9,")
INSTRUCTION(ceil, ROUND " $10,")
INSTRUCTION(trunc, ROUND " $11,")
#undef INSTRUCTION
#undef ROUND

INLINE T(f) T(copysign_f)(T(f) a, T(f) b) {
    return (T(f))((T(u))T(fabs_f)(a) | ((T(u))b ^ (T(u))T(fabs_f)(b)));
}

// Taking off the whole part is exact, and adding a half might not be.
INLINE T(f) T(round_f)(T(f) a) {
    T(f) whole = T(trunc_f)(a);
    T(f) away = whole + T(copysign_f)(SPLAT(T(f), (REAL)1), a);
    return T(select_f)(T(fabs_f)(a - whole) >= (REAL)0.5, away, whole);
}

INLINE T(f) T(fma_f)(T(f) a, T(f) b, T(f) c) {
#if X86
    __asm__("vfmadd231" PACKED " %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
#else
    EACH_LANE(LANES) c[lane] = fma(a[lane], b[lane], c[lane]);
#endif
    return c;
}

// The names of libmvec's functions spell the instruction set and the lanes.
#if !defined(__x86_64__) || !defined(__GLIBC__) || __GLIBC_MINOR__ < 35
#elif BYTES == 64 && X86
#define LIBMVEC "_ZGVeN"
#elif BYTES == 32 && X86
#define LIBMVEC "_ZGVdN"
#elif BYTES == 16
#define LIBMVEC "_ZGVbN"
#endif

#ifdef LIBMVEC
#define QUOTE(number) #number
#define SYMBOL(lanes, name) __asm__(LIBMVEC QUOTE(lanes) name LIBM_SUFFIX) __attribute__((const))
#define MATH(name) T(f) T(name##_f)(T(f)) SYMBOL(LANES, "v_" #name);
#define MATH2(name) T(f) T(name##_f)(T(f), T(f)) SYMBOL(LANES, "vv_" #name);
#else
#define MATH(name) BY_LANE(name)
#define MATH2(name)                                                                                \
    INLINE T(f) T(name##_f)(T(f) a, T(f) b) {                                                      \
        EACH_LANE(LANES) a[lane] = name(a[lane], b[lane]);                                         \
        return a;                                                                                  \
    }
#endif
MATH2(atan2)
MATH2(pow)
MATH(acos)
MATH(acosh)
MATH(asin)
MATH(asinh)
MATH(atan)
MATH(atanh)
MATH(cbrt)
MATH(cos)
MATH(cosh)
MATH(erfc)
MATH(exp2)
MATH(expm1)
MATH(log)
MATH(log10)
MATH(log1p)
MATH(log2)
MATH(sin)
MATH(sinh)
MATH(tan)
MATH(tanh)

#if BITS == 64
MATH(exp)
MATH(erf)
#else
// exp(x) = 2^n * exp(r), where x = n * log(2) + r. libmvec's is a call, which would spill a tile,
// and is ten times slower for the very negative numbers of a masked softmax.
INLINE T(f) T(exp_f)(T(f) x) {
    const f32 rounder = 0x1.8p23F; // Adding it leaves the nearest integer in the low bits.
    x = T(at_most_f)(T(at_least_f)(x, SPLAT(T(f), -104.0F)), SPLAT(T(f), 89.0F));
    T(f) shifted = T(multiply_add_f)(x, SPLAT(T(f), 0x1.715476p0F), SPLAT(T(f), rounder));
    T(f) whole = shifted - rounder;
    T(f) r = T(multiply_add_f)(whole, SPLAT(T(f), -0x1.62e4p-1F), x);
    r = T(multiply_add_f)(whole, SPLAT(T(f), -0x1.7f7d1cp-20F), r);
#define HORNER(sum, factorial) T(multiply_add_f)(sum, r, SPLAT(T(f), 1.0F / (factorial)))
    T(f) series = HORNER(HORNER(HORNER(SPLAT(T(f), 1.0F / 5040), 720), 120), 24);
    series = HORNER(HORNER(HORNER(HORNER(series, 6), 2), 1), 1);
    // An underflow would give the same zero, but takes Intel's processors over a hundred cycles.
    series = T(select_f)(x == -104.0F, SPLAT(T(f), 0.0F), series);
#if X86 == 512
    __asm__("vscalefps %1, %0, %0" : "+v"(series) : "v"(whole));
    return series;
#else
    T(i) n = (T(i))shifted - bits_i32(rounder);
    // 2^n comes in two factors, since it may itself be out of range.
    return series * (T(f))((T(u))((n >> 1) + 127) << 23) * (T(f))((T(u))(n - (n >> 1) + 127) << 23);
#endif
}

// Its coefficients start with that of the highest power.
INLINE T(f) T(polynomial_f)(T(f) x, const f32 *coefficients, int count) {
    T(f) sum = SPLAT(T(f), coefficients[0]);
#pragma GCC unroll 16
    for (int i = 1; i < count; i++)
        sum = T(multiply_add_f)(sum, x, SPLAT(T(f), coefficients[i]));
    return sum;
}

// erf(x) is x + x * p(x^2) near 0, and 1 - q(x - 2)^4 from there up to 4, where it rounds to 1. The
// polynomials are minimax fits, and the result is within two units in the last place.
INLINE T(f) T(erf_f)(T(f) x) {
    const f32 p[] = {-0x1.463b6p-11F, 0x1.4a07ccp-8F, -0x1.b6fdfap-6F,
                     0x1.ce21d6p-4F,  -0x1.81271p-2F, 0x1.06eba6p-3F};
    const f32 q[] = {0x1.6dbe5ep-17F, -0x1.5c1c7p-16F, -0x1.c0b776p-13F, 0x1.8cedb8p-11F,
                     0x1.999086p-10F, -0x1.90c406p-7F, 0x1.c3f83cp-8F,   0x1.960eb2p-4F,
                     -0x1.27cb68p-2F, 0x1.0bcc88p-2F};
    T(f) a = T(at_most_f)(T(fabs_f)(x), SPLAT(T(f), 4.0F));
    T(f) near = T(multiply_add_f)(a, T(polynomial_f)(a * a, p, 6), a);
    T(f) root = T(polynomial_f)(a - 2, q, 10);
    T(f) far = T(multiply_add_f)(-(root * root), root * root, SPLAT(T(f), 1.0F));
    return T(copysign_f)(T(select_f)(a < 0.875F, near, far), x);
}
#endif

#undef MATH
#undef MATH2
#undef LIBMVEC
#undef LIBM_SUFFIX
#undef PACKED
#undef BUILTIN
#undef X86
#undef BITS
#undef LANES
