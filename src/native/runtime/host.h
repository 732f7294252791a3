// Running host code. The library and standalone files each define the functions that it declares.

// With less work to share, in cycles, moving the data between cores takes longer than threads save.
enum { TEAM_CYCLES = 150000 };

// How a call ends. A positive number is one more than that of the requirement that failed.
enum {
    CALL_DONE = 0,
    CALL_OVERFLOWED = -1,
    CALL_OUT_OF_MEMORY = -2,
    CALL_OUT_OF_STEPS = -3,
    CALL_REFUSED = -4
};

// A loop takes a step for each of its instructions, and kernels one for so many cycles.
enum { CYCLES_IN_A_STEP = 1024 };

typedef struct {
    const Instruction *code;
    int64_t *registers;
    uint64_t steps_left;
    void *user;
} Host;

// An address that is aligned to 64 bytes, or 0.
static int64_t host_allocate(Host *host, int64_t size);

// Does nothing unless the address is one of those.
static void host_free(Host *host, int64_t address);

// These return how the call ends, or 0 if it goes on.
static int host_launch(Host *host, int first, int end, int is_shared);
static int host_call(Host *host, int callout);

static inline int64_t host_load(int64_t address, int64_t size) {
    uint64_t bits = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_memcpy(&bits, (const void *)(uintptr_t)address, (size_t)size);
    return host_compute(HOST_EXTEND, (int64_t)bits, 8 * size);
}

static inline int host_charge(Host *host, uint64_t steps) {
    if (steps > host->steps_left)
        return CALL_OUT_OF_STEPS;
    host->steps_left -= steps;
    return 0;
}

static int run_host(Host *host) {
    int64_t *r = host->registers;
    int end = 0;
    for (const Instruction *next = host->code; !end;) {
        const Instruction *i = next++;
        switch (i->op) {
        case HOST_ADD:
            end = __builtin_add_overflow(r[i->a], r[i->b], &r[i->to]) ? CALL_OVERFLOWED : 0;
            break;
        case HOST_MULTIPLY:
            end = __builtin_mul_overflow(r[i->a], r[i->b], &r[i->to]) ? CALL_OVERFLOWED : 0;
            break;
        case HOST_LOAD:
            r[i->to] = host_load(r[i->a], r[i->b]);
            break;
        case HOST_REQUIRE:
            end = r[i->a] ? 0 : i->to + 1;
            break;
        case HOST_JUMP_UNLESS:
            next = r[i->a] ? next : host->code + i->to;
            end = next <= i ? host_charge(host, (uint64_t)(i - next) + 1) : 0;
            end = !end && next <= i && is_cancelled(r) ? CALL_CANCELLED : end;
            break;
        case HOST_ALLOCATE:
        case HOST_FREE:
            if (r[i->to])
                host_free(host, r[i->to]);
            r[i->to] = i->op == HOST_ALLOCATE ? host_allocate(host, r[i->a]) : 0;
            end = i->op == HOST_ALLOCATE && !r[i->to] ? CALL_OUT_OF_MEMORY : 0;
            break;
        case HOST_RUN:
            end = host_charge(host, (uint64_t)r[i->b] / CYCLES_IN_A_STEP);
            end = end ? end : host_launch(host, i->to, i->a, r[i->b] >= TEAM_CYCLES);
            break;
        case HOST_CALL:
            end = host_call(host, i->to);
            break;
        case HOST_END:
            return CALL_DONE;
        default:
            r[i->to] = host_compute(i->op, r[i->a], r[i->b]);
        }
    }
    return end;
}
