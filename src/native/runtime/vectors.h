// Vectors of LANES elements of BITS bits. This text is repeated for each kind of vector.
//
// T(f) is the type f32x16, and T(load_f) the function load_f32x16. A parameter `n` counts the lanes
// in use: the others touch no memory. The x86 paths are assembly because <immintrin.h> takes longer
// to read than most kernels take to compile.
#define T(name) JOIN(JOIN(name, BITS), JOIN(x, LANES))
#define BYTES (BITS / 8 * LANES)
#define REAL JOIN(f, BITS)
#define STORED JOIN(stored_f, BITS)
#define INTEGER JOIN(i, BITS)

#if defined(__AVX512VL__) && defined(__AVX512DQ__) && defined(__AVX512BW__) && BYTES >= 16
#define X86 512
#elif defined(__AVX2__) && defined(__FMA__) && defined(__F16C__) && (BYTES == 16 || BYTES == 32)
#define X86 256
#else
#define X86 0
#endif

#if BITS == 32
#define PACKED "ps"
#define BUILTIN(name) __builtin_ia32_##name##ps
#define LIBM_SUFFIX "f"
#else
#define PACKED "pd"
#define BUILTIN(name) __builtin_ia32_##name##pd
#define LIBM_SUFFIX ""
#endif

typedef REAL T(f) __attribute__((vector_size(BYTES)));
typedef INTEGER T(i) __attribute__((vector_size(BYTES)));
typedef JOIN(u, BITS) T(u) __attribute__((vector_size(BYTES)));
typedef T(f) T(stored_f) __attribute__((aligned(1), may_alias));
typedef T(i) T(stored_i) __attribute__((aligned(1), may_alias));

#define EACH_LANE(n) for (int lane = 0; lane < (n); lane++)
#define MASK(n) "Yk"((unsigned short)((1U << (n)) - 1))

// Lanes.

INLINE T(i) T(lanes_i)(void) {
    return (T(i)){JOIN(LIST, LANES)(PICK_STEP, 1)};
}

INLINE T(i) T(select_i)(T(i) mask, T(i) a, T(i) b) {
    return (a & mask) | (b & ~mask);
}

INLINE T(f) T(select_f)(T(i) mask, T(f) a, T(f) b) {
    return (T(f))T(select_i)(mask, (T(i))a, (T(i))b);
}

// Memory. A mask costs less than a branch, so with masks only a constant `n` takes the plain way.

#define IS_WHOLE(n) ((X86 != 512 || __builtin_constant_p(n)) && (n) == LANES)

INLINE T(f) T(load_f)(const void *from, int n) {
    const T(stored_f) *memory = from;
    if (IS_WHOLE(n))
        return *memory;
    T(f) vector = {0};
#if X86 == 512
    __asm__("vmovu" PACKED " %1, %0%{%2%}%{z%}" : "=v"(vector) : "m"(*memory), MASK(n));
#elif X86
    __asm__("vmaskmov" PACKED " %1, %2, %0" : "=x"(vector) : "m"(*memory), "x"(T(lanes_i)() < n));
#else
    EACH_LANE(n) vector[lane] = ((const STORED *)from)[lane];
#endif
    return vector;
}

INLINE void T(store_f)(void *to, T(f) vector, int n) {
    T(stored_f) *memory = to;
    if (IS_WHOLE(n)) {
        *memory = vector;
        return;
    }
#if X86 == 512
    __asm__("vmovu" PACKED " %1, %0%{%2%}" : "+m"(*memory) : "v"(vector), MASK(n));
#else
    EACH_LANE(n)((STORED *)to)[lane] = vector[lane];
#endif
}

INLINE T(i) T(load_i)(const void *from, int n) {
    return (T(i))T(load_f)(from, n);
}

INLINE void T(store_i)(void *to, T(i) vector, int n) {
    T(store_f)(to, (T(f))vector, n);
}

// Every other element. The second load starts one early, so that it ends on the last one.
INLINE T(f) T(load_even_f)(const void *from, int n) {
    T(f) low = T(load_f)(from, lanes_in_use(2 * n - 1, LANES));
    T(f) high = T(load_f)((const STORED *)from + LANES - 1, lanes_in_use(2 * n - LANES, LANES));
    return SHUFFLE(LANES, low, high, PICK_EVEN, LANES / 2);
}

// Lanes that are set one by one pass through memory, and the load after that stalls.
#define LOAD_STRIDED(suffix, vector, element)                                                      \
    INLINE T(vector) T(load_strided##suffix)(const element *from, i64 stride, int n) {             \
        if (n == LANES)                                                                            \
            return (T(vector)){JOIN(LIST, LANES)(STRIDED, from)};                                  \
        return (T(vector)){JOIN(LIST, LANES)(STRIDED_IN_USE, from)};                               \
    }
LOAD_STRIDED(_f, f, STORED)
LOAD_STRIDED(_i, i, JOIN(stored_i, BITS))

// Element (row, column) of `from` becomes element (column, row) of `to`. Zipping each row of the
// upper half with one of the lower rotates the bits of an element's position by one.
#define TRANSPOSE(suffix, vector, element)                                                         \
    static __attribute__((unused, noinline)) void T(transpose##suffix)(                            \
        void *to, i64 to_stride, const void *from, i64 from_stride, int rows, int columns) {       \
        T(vector) block[LANES], zipped[LANES];                                                     \
        UNROLLED EACH_LANE(LANES) {                                                                \
            const element *row = (const element *)from + least(lane, rows - 1) * from_stride;      \
            block[lane] = T(load##suffix)(row, columns);                                           \
            prefetch((uintptr_t)row + ROW_AHEAD, 0, 1, 0, 0);                                      \
        }                                                                                          \
        UNROLLED for (int done = 1; done < LANES; done *= 2) {                                     \
            UNROLLED EACH_LANE(LANES / 2) {                                                        \
                T(vector) upper = block[lane], lower = block[LANES / 2 + lane];                    \
                zipped[2 * lane] = SHUFFLE(LANES, upper, lower, PICK_ZIPPED, 0);                   \
                zipped[2 * lane + 1] = SHUFFLE(LANES, upper, lower, PICK_ZIPPED, LANES / 2);       \
            }                                                                                      \
            UNROLLED EACH_LANE(LANES) block[lane] = zipped[lane];                                  \
        }                                                                                          \
        UNROLLED EACH_LANE(LANES) if (lane < columns)                                              \
            T(store##suffix)((element *)to + lane * to_stride, block[lane], rows);                 \
    }
TRANSPOSE(_f, f, STORED)
TRANSPOSE(_i, i, STORED)

#if BITS == 32
// Integers of 8 and 16 bits in memory.
#if X86 == 512
#define NARROW(bits, widen, narrow)                                                                \
    typedef char T(memory##bits##_)[bits / 8 * LANES];                                             \
    INLINE T(i) T(load##bits##_i)(const void *from, int n) {                                       \
        T(i) vector;                                                                               \
        __asm__(widen " %1, %0%{%2%}%{z%}"                                                         \
                : "=v"(vector)                                                                     \
                : "m"(*(const T(memory##bits##_) *)from), MASK(n));                                \
        return vector;                                                                             \
    }                                                                                              \
    INLINE void T(store##bits##_i)(void *to, T(i) vector, int n) {                                 \
        __asm__(narrow " %1, %0%{%2%}" : "+m"(*(T(memory##bits##_) *)to) : "v"(vector), MASK(n));  \
    }
#else
#define NARROW(bits, widen, narrow)                                                                \
    INLINE T(i) T(load##bits##_i)(const void *from, int n) {                                       \
        const stored_i##bits *elements = from;                                                     \
        if (n == LANES)                                                                            \
            return (T(i)){JOIN(LIST, LANES)(ELEMENT, elements)};                                   \
        T(i) vector = {0};                                                                         \
        EACH_LANE(n) vector[lane] = elements[lane];                                                \
        return vector;                                                                             \
    }                                                                                              \
    INLINE void T(store##bits##_i)(void *to, T(i) vector, int n) {                                 \
        EACH_LANE(n)((stored_i##bits *)to)[lane] = (stored_i##bits)vector[lane];                   \
    }
#endif
#define ELEMENT(lane, elements) elements[lane]
NARROW(8, "vpmovsxbd", "vpmovdb")
NARROW(16, "vpmovsxwd", "vpmovdw")
#undef NARROW
LOAD_STRIDED(8_i, i, stored_i8)
LOAD_STRIDED(16_i, i, stored_i16)
TRANSPOSE(8_i, i, stored_i8)
TRANSPOSE(16_i, i, stored_i16)

INLINE T(i) T(multiply_pairs_i)(T(i) a, T(i) b) {
#if X86
    T(i) sums;
    __asm__("vpmaddwd %2, %1, %0" : "=v"(sums) : "v"(a), "v"(b));
    return sums;
#else
    return ((T(i))((T(u))a << 16) >> 16) * ((T(i))((T(u))b << 16) >> 16) + (a >> 16) * (b >> 16);
#endif
}

// Floats of 16 bits, which are the low half of each lane.

INLINE T(f) T(from_bf16_f)(T(i) bits) {
    return (T(f))((T(u))bits << 16);
}

INLINE T(f) T(round_bf16_f)(T(f) value) {
    T(u) bits = (T(u))value;
    T(u) rounded = bits + 0x7FFF + ((bits >> 16) & 1);
    return (T(f))(T(select_i)(value == value, (T(i))rounded, (T(i))bits | 0x400000) & -0x10000);
}

// The value is already one of the format.
INLINE T(i) T(to_bf16_f)(T(f) value) {
    return (T(i))value >> 16;
}

#if X86
typedef int16_t T(halves) __attribute__((vector_size(BYTES > 16 ? BYTES / 2 : 16)));

INLINE T(f) T(widen_halves)(T(halves) halves) {
    T(f) value;
    __asm__("vcvtph2ps %1, %0" : "=v"(value) : "v"(halves));
    return value;
}

INLINE T(halves) T(narrow_to_halves)(T(f) value) {
    T(halves) halves;
    __asm__("vcvtps2ph $0, %1, %0" : "=v"(halves) : "v"(value));
    return halves;
}

INLINE T(f) T(from_f16_f)(T(i) bits) {
    T(halves) halves;
#if X86 == 512
    __asm__("vpmovdw %1, %0" : "=v"(halves) : "v"(bits));
#else
    bits = (T(i))((T(u))bits << 16) >> 16;
    __asm__("vpackssdw %x2, %x1, %0"
            : "=x"(halves)
            : "x"(bits), "x"(SHUFFLE(LANES, bits, bits, PICK_UPPER, LANES)));
#endif
    return T(widen_halves)(halves);
}

INLINE T(i) T(to_f16_f)(T(f) value) {
    T(i) bits;
    __asm__("vpmovsxwd %1, %0" : "=v"(bits) : "v"(T(narrow_to_halves)(value)));
    return bits;
}

INLINE T(f) T(round_f16_f)(T(f) value) {
    return T(widen_halves)(T(narrow_to_halves)(value));
}
#else
// Moving the fields into place gives the value times 2^-112, even if it is subnormal.
INLINE T(f) T(from_f16_f)(T(i) bits) {
    T(i) magnitude = (T(i))((T(f))((bits & 0x7FFF) << 13) * 0x1p112F);
    T(i) special = ((bits & 0x7C00) == 0x7C00) & 0x7F800000;
    return (T(f))(magnitude | special | (T(i))((T(u))(bits & 0x8000) << 16));
}

// Adding 0.5 rounds a value that becomes subnormal to a multiple of 2^-24, in the low bits.
INLINE T(i) T(to_f16_f)(T(f) value) {
    T(i) bits = (T(i))value & INT32_MAX;
    T(f) magnitude = (T(f))bits;
    T(i) normal = (bits - (112 << 23) + 0xFFF + ((bits >> 13) & 1)) >> 13;
    T(i) subnormal = (T(i))(magnitude + 0.5F) - bits_i32(0.5F);
    T(i) finite = T(select_i)(magnitude < 0x1p-14F, subnormal, normal);
    T(i) special = 0x7C00 | ((value != value) & 0x200);
    return T(select_i)(magnitude < 0x1p16F, finite, special) | (((T(i))value >> 31) & -0x8000);
}

INLINE T(f) T(round_f16_f)(T(f) value) {
    return T(from_f16_f)(T(to_f16_f)(value));
}
#endif
#endif

// Arithmetic.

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
MATH(erf)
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
#if X86 == 512
    __asm__("vscalefps %1, %0, %0" : "+v"(series) : "v"(whole));
    return series;
#else
    T(i) n = (T(i))shifted - bits_i32(rounder);
    // 2^n comes in two factors, since it may itself be out of range.
    return series * (T(f))((T(u))((n >> 1) + 127) << 23) * (T(f))((T(u))(n - (n >> 1) + 127) << 23);
#endif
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
