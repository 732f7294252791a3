#include "native/target.h"

enum { AVX512, AVX2, PORTABLE };

static const Target targets[] = {
    [AVX512] = {"avx512", 64, 32, 832 << 10, "-march=x86-64-v4"},
    [AVX2] = {"avx2", 32, 16, 384 << 10, "-march=x86-64-v3"},
    [PORTABLE] = {"portable", 16, 16, 384 << 10, NULL},
};

static const Target *best_target(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        return &targets[AVX512];
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        return &targets[AVX2];
#endif
    return &targets[PORTABLE];
}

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
