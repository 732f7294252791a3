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
            prefetch((uintptr_t)row + ROW_AHEAD);                                                  \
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

INLINE T(i) T(multiply_bytes_i)(T(i) a, T(i) b) {
#if X86 == 512 && defined(__AVX512VNNI__)
    T(i) sums = {0};
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
#else
    typedef int16_t SignedPairs __attribute__((vector_size(BYTES)));
    typedef uint16_t UnsignedPairs __attribute__((vector_size(BYTES)));
    return T(multiply_pairs_i)(a & 0x00ff00ff, (T(i))((SignedPairs)((UnsignedPairs)b << 8) >> 8)) +
           T(multiply_pairs_i)((T(i))((UnsignedPairs)a >> 8), (T(i))((SignedPairs)b >> 8));
#endif
}

// Floats of 16 bits, which are the low half of each lane.

INLINE T(f) T(from_bf16_f)(T(i) bits) {
    return (T(f))((T(u))bits << 16);
}

INLINE T(f) T(multiply_add_pairs_f)(T(f) a, T(f) b, T(f) c) {
#if X86 == 512 && defined(__AVX512BF16__) && BYTES == 64 && __GNUC__ == 12
    // With the assembly, it would keep two copies of each sum.
    typedef short Bfloats __attribute__((vector_size(BYTES)));
    return __builtin_ia32_dpbf16ps_v16sf(c, (Bfloats)a, (Bfloats)b);
#elif X86 == 512 && defined(__AVX512BF16__)
    __asm__("vdpbf16ps %2, %1, %0" : "+v"(c) : "v"(a), "v"(b));
    return c;
#else
    c += T(from_bf16_f)((T(i))a) * T(from_bf16_f)((T(i))b);
    return c + (T(f))((T(u))a & 0xffff0000) * (T(f))((T(u))b & 0xffff0000);
#endif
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
