// Prints the GFLOP/s of one core on f32 multiply-adds that touch no memory. bench/peak.py builds
// it.
#include <stdio.h>
#include <time.h>

#ifdef __AVX512F__
enum { VECTOR_BYTES = 64 };
#else
enum { VECTOR_BYTES = 32 };
#endif

enum { CHAINS = 12, ROUNDS = 100000, TRIES = 300 };

typedef float Vector __attribute__((vector_size(VECTOR_BYTES)));

static volatile Vector source, sink;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double time_chains(void) {
    Vector factor = source;
    Vector sums[CHAINS];
#pragma GCC unroll 12
    for (int chain = 0; chain < CHAINS; chain++)
        sums[chain] = source;
    double start = now();
    for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
        for (int chain = 0; chain < CHAINS; chain++)
            sums[chain] = sums[chain] * factor + factor;
    }
#pragma GCC unroll 12
    for (int chain = 0; chain < CHAINS; chain++)
        sink = sums[chain];
    return now() - start;
}

int main(void) {
    double best = time_chains();
    for (int try = 1; try < TRIES; try++) {
        double seconds = time_chains();
        best = seconds < best ? seconds : best;
    }
    printf("%.1f\n", 2.0 * VECTOR_BYTES / sizeof(float) * CHAINS * ROUNDS / best / 1e9);
    return 0;
}
