// How a standalone file runs its launches: in OpenMP's threads, if the compiler has them.
#ifdef _OPENMP
#include <omp.h>
#endif

static void meet_in_openmp(void *unused) {
#ifdef _OPENMP
#pragma omp barrier
#endif
}

// Stops at the first fault.
static Fault run_launches(const Launch *launches, int count, const int64_t *registers,
                          int threads) {
    Common common = {.first.launch = count};
#ifdef _OPENMP
    if (threads > 1) {
        Claims claims[MOST_SLOTS] = {0};
        common.claims = threads <= MOST_SLOTS ? claims : 0;
#pragma omp parallel num_threads(threads)
        run_thread(launches, count, registers, omp_get_thread_num(), omp_get_num_threads(), &common,
                   meet_in_openmp, 0);
        return common.first;
    }
#endif
    run_thread(launches, count, registers, 0, 1, &common, meet_in_openmp, 0);
    return common.first;
}
