#include "native/target.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum { AVX512, AVX2, PORTABLE };

// Measured on Zen 5, which starts two vector operations and two loads in a cycle.
static const Costs costs = {
    .operation = {0.5, 4, 8, 12},
    .rounding_to_half = 2,
    .convert_f16 = 1,
    .convert_bf16 = 0.25,
    .access = 0.5,
    .vector_load = 0.3,
    .scalar_load = 0.2,
    .lane = 1.5,
    .round = 1,
    .fold = 1.5,
    .tile = 12,
    .transposed_lane = 5,
    .call = 20,
    .block = 20,
    .partial_result = 1.5,
    .latency = 4,
    .latency_factor = 2,
    .look_ahead = 600,
    .copy = 12,
    .copy_share = 0.003,
    .first_cache_bytes = 32 << 10,
    .first_cache_ways = 10,
    .conflicting_stride = 2 << 10,
    .conflicting_lane = 8,
    .conflicting_scalar = 1,
    .near_bytes_per_cycle = 32,
    .far_bytes_per_cycle = 12,
    .near_exposed = 0.03,
    .far_exposed = 0.15,
    .covering_share = 0.8,
    .scatter_factor = 4,
    .streams = 8,
    .further_stream = 0.5,
    .far_load = 0.05,
    .far_store = 0.1,
    .unpanelled_share = 0.05,
    .handover = 12000,
};

static const Target targets[] = {
    [AVX512] = {"avx512", 64, 32, 832 << 10, "-march=x86-64-v4", &costs},
    [AVX2] = {"avx2", 32, 16, 384 << 10, "-march=x86-64-v3", &costs},
    [PORTABLE] = {"portable", 16, 16, 384 << 10, NULL, &costs},
};

#ifdef __x86_64__

// The leaves of CPUID, and the kinds of register that the system saves.
enum { LEAF_BASIC = 1, LEAF_STRUCTURED = 7, SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };
#define LEAF_EXTENDED 0x80000001U

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

static bool cpu_has(unsigned leaf, unsigned in_ebx, unsigned in_ecx) {
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid_count(leaf, 0, &eax, &ebx, &ecx, &edx) && has_all(ebx, in_ebx) &&
           has_all(ecx, in_ecx);
}

// Needs OSXSAVE.
static bool system_saves(unsigned registers) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return has_all(low, registers);
}

// A virtual machine may hide any one feature, and the compiler may use each that a level names.
static const Target *best_target(void) {
    unsigned level_2 = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B;
    unsigned level_3 = bit_AVX | bit_FMA | bit_F16C | bit_MOVBE | bit_XSAVE | bit_OSXSAVE;
    unsigned level_4 = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL;
    if (!cpu_has(LEAF_BASIC, 0, level_2 | level_3) || !system_saves(SAVES_YMM) ||
        !cpu_has(LEAF_EXTENDED, 0, bit_LAHF_LM | bit_LZCNT) ||
        !cpu_has(LEAF_STRUCTURED, bit_AVX2 | bit_BMI | bit_BMI2, 0))
        return &targets[PORTABLE];
    return &targets[cpu_has(LEAF_STRUCTURED, level_4, 0) && system_saves(SAVES_ZMM) ? AVX512
                                                                                    : AVX2];
}

bool target_multiplies_bytes(const Target *target) {
    return target == &targets[AVX512] && cpu_has(LEAF_STRUCTURED, 0, bit_AVX512VNNI);
}

bool target_multiplies_bf16(const Target *target) {
    unsigned eax, ebx, ecx, edx;
    return target_multiplies_bytes(target) &&
           __get_cpuid_count(LEAF_STRUCTURED, 1, &eax, &ebx, &ecx, &edx) && (eax & bit_AVX512BF16);
}

#else

bool target_multiplies_bytes(const Target *target) {
    (void)target;
    return false;
}

bool target_multiplies_bf16(const Target *target) {
    return target_multiplies_bytes(target);
}

static const Target *best_target(void) {
    return &targets[PORTABLE];
}

#endif

const Target *target_find(Context *ctx, const char *name) {
    if (!name)
        return best_target();
    for (size_t i = 0; i < LENGTH_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    fail_at(ctx, NULL, "unknown target '%s'; the targets are avx512, avx2 and portable", name);
}

bool target_runs_here(const Target *target) {
    return target >= best_target();
}
