// How kernels are called. Generated files start with this text, and the engine includes it.
#include <stdint.h>

// An address or another number: the contents of a register of the host code, plus a constant.
typedef struct {
    int64_t base, offset;
} Place;

// The most threads that can run a band. Each has a slot of its own in the band's temporaries.
enum { MOST_SLOTS = 64 };

// Runs the tasks from `begin` up to `end`, with one place for each of its loads and stores, and for
// each of its sizes. Returns 0, or one more than the number of a requirement that failed, and then
// sets the value at fault.
typedef int KernelFunction(const int64_t *registers, const Place *places, int64_t begin,
                           int64_t end, int64_t slot, int64_t *culprit);

typedef struct {
    KernelFunction *function;
    const Place *places;
    int32_t tasks;     // The register that has their number.
    int32_t condition; // It runs only if this register is not 0.
    int32_t is_joined; // It is in a band with the next launch, which has as many tasks.
} Launch;

typedef struct {
    int launch; // Their count, if none failed.
    int check;  // What the kernel returned.
    int64_t culprit;
    int64_t task; // If several threads find a fault, that of the earliest task counts.
} Fault;

// Is asked between kernels, and within long loops, whether to give the call up. The third register
// has its address, or 0. Only the thread that made the call asks.
typedef struct Canceller {
    int (*cancels)(struct Canceller *canceller);
} Canceller;

enum { CALL_CANCELLED = -5 };

static inline int is_cancelled(const int64_t *registers) {
    Canceller *canceller =
        (Canceller *)(uintptr_t)registers[2]; // NOLINT(performance-no-int-to-ptr)
    return canceller && canceller->cancels(canceller);
}
