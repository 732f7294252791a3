// How kernels are called. Generated files start with this text, and the engine includes it.
#include <stdint.h>

// An address, as a distance from one of the call's bases.
typedef struct {
    int64_t base, offset;
} Place;

// The most threads that can run a band. Each has a slot of its own in the band's temporaries.
enum { MOST_SLOTS = 64 };

// Runs the tasks from `begin` up to `end`, with one place for each of its loads and stores. Returns
// 0, or the number of a check that failed and the value at fault.
typedef int KernelFunction(const uintptr_t *bases, const Place *places, int64_t begin, int64_t end,
                           int64_t slot, int64_t *culprit);

typedef struct {
    KernelFunction *function;
    const Place *places;
    int64_t tasks;
    int is_joined; // It is in a band with the next launch, which has as many tasks.
} Launch;

typedef struct {
    int launch; // Their count, if none failed.
    int check;
    int64_t culprit;
    int thread; // If several find a fault, the first of them counts.
} Fault;
