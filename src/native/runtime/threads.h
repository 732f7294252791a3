// How threads share launches. One team lasts through all of them, since a barrier costs less than
// half of what starting a team does. The library and standalone files each bring their own team.

typedef struct {
    Fault first;
    char is_locked;
} Faults;

// Each thread takes one run of the tasks. In a band, it takes one task through all the kernels
// before it starts the next.
static Fault run_share(const Launch *launches, int first, int end, const int64_t *registers,
                       int thread, int64_t threads) {
    Fault fault = {.thread = thread};
    int64_t tasks = registers[launches[first].tasks];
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
            if (!registers[launch->condition])
                continue;
            fault.check = launch->function(registers, launch->places, task, task + step, thread,
                                           &fault.culprit);
            if (fault.check)
                return fault;
        }
    }
    return fault;
}

static void keep_fault(Faults *faults, Fault fault) {
    Fault *kept = &faults->first;
    while (__atomic_test_and_set(&faults->is_locked, __ATOMIC_ACQUIRE))
        continue;
    if (!kept->check || fault.thread < kept->thread) {
        kept->check = fault.check;
        kept->culprit = fault.culprit;
        kept->thread = fault.thread;
        __atomic_store_n(&kept->launch, fault.launch, __ATOMIC_RELAXED);
    }
    __atomic_clear(&faults->is_locked, __ATOMIC_RELEASE);
}

// After a fault, the threads start no later launch, but still meet at each barrier.
static void run_thread(const Launch *launches, int count, const int64_t *registers, int thread,
                       int threads, Faults *faults, void (*barrier)(void *team), void *team) {
    int64_t last_tasks = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (launches[end++].is_joined)
            continue;
        int64_t tasks = registers[launches[first].tasks];
        if (!tasks || (end == first + 1 && !registers[launches[first].condition]))
            continue;
        if (threads > 1 && last_tasks && (last_tasks > 1 || tasks > 1))
            barrier(team);
        last_tasks = tasks;
        if (__atomic_load_n(&faults->first.launch, __ATOMIC_RELAXED) >= first) {
            Fault fault = run_share(launches, first, end, registers, thread, threads);
            if (!fault.check && !thread && end < count && is_cancelled(registers))
                fault = (Fault){first, CALL_CANCELLED, .thread = thread};
            if (fault.check)
                keep_fault(faults, fault);
        }
    }
}
