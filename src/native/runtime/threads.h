// A RunLaunches, with OpenMP's threads if the compiler has them. One team lasts through all the
// launches, since a barrier costs less than half of what starting a team does.
#ifdef _OPENMP
#include <omp.h>
#define OPENMP(directive) _Pragma(#directive)
#else
#define OPENMP(directive)
#endif

// Each thread takes one run of the tasks. In a band, it takes one task through all the kernels
// before it starts the next.
static Fault run_share(const Launch *launches, int first, int end, const uintptr_t *bases,
                       int thread, int64_t threads) {
    Fault fault = {.thread = thread};
    int64_t tasks = launches[first].tasks;
    int is_band = launches[first].is_joined;
    if (threads > tasks)
        threads = tasks;
    if (threads > MOST_SLOTS && is_band)
        threads = MOST_SLOTS;
    if (thread >= threads)
        return fault;
    int64_t task = threads > 1 ? tasks * thread / threads : 0;
    int64_t last = threads > 1 ? tasks * (thread + 1) / threads : tasks;
    for (int64_t step = is_band ? 1 : last - task; task < last; task += step) {
        for (fault.launch = first; fault.launch < end; fault.launch++) {
            const Launch *launch = &launches[fault.launch];
            fault.check =
                launch->function(bases, launch->places, task, task + step, thread, &fault.culprit);
            if (fault.check)
                return fault;
        }
    }
    return fault;
}

static void keep_fault(Fault *kept, Fault fault) {
    OPENMP(omp critical(pleat_fault))
    if (!kept->check || fault.thread < kept->thread) {
        kept->check = fault.check;
        kept->culprit = fault.culprit;
        kept->thread = fault.thread;
        __atomic_store_n(&kept->launch, fault.launch, __ATOMIC_RELAXED);
    }
}

// After a fault, the threads start no later launch, but still meet at each barrier.
static void run_thread(const Launch *launches, int count, const uintptr_t *bases, int thread,
                       int threads, Fault *kept) {
    for (int first = 0, end = 0; first < count; first = end) {
        while (launches[end++].is_joined)
            continue;
        if (__atomic_load_n(&kept->launch, __ATOMIC_RELAXED) >= first) {
            Fault fault = run_share(launches, first, end, bases, thread, threads);
            if (fault.check)
                keep_fault(kept, fault);
        }
        if (threads > 1 && end < count && (launches[first].tasks > 1 || launches[end].tasks > 1)) {
            OPENMP(omp barrier)
        }
    }
}

RUN_LINKAGE Fault run_launches(const Launch *launches, int count, const uintptr_t *bases,
                               int threads) {
    Fault fault = {.launch = count};
    (void)threads;
#ifdef _OPENMP
    if (threads > 1 && count && (count > 1 || launches->tasks > 1)) {
#pragma omp parallel num_threads(threads)
        run_thread(launches, count, bases, omp_get_thread_num(), omp_get_num_threads(), &fault);
        return fault;
    }
#endif
    run_thread(launches, count, bases, 0, 1, &fault);
    return fault;
}
