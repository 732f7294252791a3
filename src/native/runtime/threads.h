// How threads share launches. One team lasts through all of them, since a barrier costs less than
// half of what starting a team does. The library and standalone files each bring their own team.

// Each thread has one run of the tasks as its share, and so meets the same data from launch to
// launch. The later half of a share is in pieces, which any thread may take: cores differ in speed,
// and a virtual one may be slowed at any time.
enum { LATER_PIECES = 4 };

// How many pieces of one share are taken. Launches use the two counts in turn, so that one can be
// cleared while the other is in use.
typedef struct {
    int taken[2];
    char rest_of_line[56];
} Claims;

// What the threads of one run have in common.
typedef struct {
    Fault first;
    Claims *claims; // One for each thread, all clear at the start. NULL if none helps another.
    char is_locked;
} Common;

// One kernel, or the kernels of a band.
typedef struct {
    const Launch *launches;
    int first, end;
    const int64_t *registers;
} Stage;

// In a band, each task goes through all the kernels before the next one starts.
static Fault run_tasks(const Stage *stage, int64_t task, int64_t last, int thread) {
    Fault fault = {0};
    int64_t step = stage->launches[stage->first].is_joined ? 1 : last - task;
    for (fault.task = task; fault.task < last; fault.task += step) {
        for (fault.launch = stage->first; fault.launch < stage->end; fault.launch++) {
            const Launch *launch = &stage->launches[fault.launch];
            if (!stage->registers[launch->condition])
                continue;
            fault.check = launch->function(stage->registers, launch->places, fault.task,
                                           fault.task + step, thread, &fault.culprit);
            if (fault.check)
                return fault;
        }
    }
    return fault;
}

// The tasks before the first fault all run, since a share's pieces are taken in their order.
static Fault run_share(const Stage *stage, int thread, int64_t threads, Claims *claims, int turn) {
    int64_t tasks = stage->registers[stage->launches[stage->first].tasks];
    if (threads > tasks)
        threads = tasks;
    if (threads > MOST_SLOTS && stage->launches[stage->first].is_joined)
        threads = MOST_SLOTS;
    if (thread >= threads)
        return (Fault){0};
    if (threads == 1)
        return run_tasks(stage, 0, tasks, thread);
    int64_t pieces = 2 * LATER_PIECES, all = pieces * threads, own = pieces * thread;
    int helps = claims && tasks >= 2 * threads;
    Fault fault = run_tasks(stage, tasks * own / all,
                            tasks * (own + (helps ? LATER_PIECES : pieces)) / all, thread);
    for (int64_t others = 0; helps && !fault.check && others < threads;) {
        int64_t owner = (thread + others) % threads;
        int taken = __atomic_fetch_add(&claims[owner].taken[turn], 1, __ATOMIC_RELAXED);
        int64_t piece = pieces * owner + LATER_PIECES + taken;
        if (taken < LATER_PIECES)
            fault = run_tasks(stage, tasks * piece / all, tasks * (piece + 1) / all, thread);
        else
            others++;
    }
    return fault;
}

static void keep_fault(Common *common, Fault fault) {
    Fault *kept = &common->first;
    while (__atomic_test_and_set(&common->is_locked, __ATOMIC_ACQUIRE))
        continue;
    if (!kept->check || fault.task < kept->task) {
        kept->check = fault.check;
        kept->culprit = fault.culprit;
        kept->task = fault.task;
        __atomic_store_n(&kept->launch, fault.launch, __ATOMIC_RELAXED);
    }
    __atomic_clear(&common->is_locked, __ATOMIC_RELEASE);
}

// After a fault, the threads start no later launch, but still meet at each barrier.
static void run_thread(const Launch *launches, int count, const int64_t *registers, int thread,
                       int threads, Common *common, void (*barrier)(void *team), void *team) {
    int64_t last_tasks = 0;
    int turn = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        while (launches[end++].is_joined)
            continue;
        int64_t tasks = registers[launches[first].tasks];
        if (!tasks || (end == first + 1 && !registers[launches[first].condition]))
            continue;
        if (threads > 1 && last_tasks && (last_tasks > 1 || tasks > 1))
            barrier(team);
        last_tasks = tasks;
        if (common->claims && tasks > 1) {
            common->claims[thread].taken[turn] = 0;
            turn = !turn;
        }
        if (__atomic_load_n(&common->first.launch, __ATOMIC_RELAXED) >= first) {
            Stage stage = {launches, first, end, registers};
            Fault fault = run_share(&stage, thread, threads, common->claims, turn);
            if (!fault.check && !thread && end < count && is_cancelled(registers))
                fault = (Fault){first, .check = CALL_CANCELLED};
            if (fault.check)
                keep_fault(common, fault);
        }
    }
}
