// Lifting a function to kernels, and to the host code between them.
//
// Each tensor, vector and memref becomes a strided view of a storage, and each integer that follows
// from sizes a formula. Work on elements becomes kernels. Those that can run with no decision
// between them form a segment, which the back end plans as a whole:
//
//     %y = math.exp %x : tensor<?xf32>        segment: y[i] = exp(x[i]), for i below s1
//     %r = scf.while (%a = %y) ...            host code: a loop around further segments
//
// The size analysis takes for granted what each op requires. Here that is checked, by the host
// code, and only then known.
#ifndef PLEAT_KERNEL_LIFT_H
#define PLEAT_KERNEL_LIFT_H

#include "kernel/kernel.h"
#include "shape/layout.h"

typedef struct {
    ARRAY(Storage *)
    storages;                // All that the kernels touch, each with its address unless temporary.
    ARRAY(Kernel *) kernels; // In their order. Their numbers are in normal form.
} Segment;

// What is known of an argument. A scalar has rank 0.
typedef struct {
    Layout layout;       // Dynamic strides are taken to be dense.
    int64_t count, base; // Of its memory, if `count` is not 0: its elements, and see Holding.base.
    bool has_value;      // Of an index.
    int64_t value;
} KnownArgument;

typedef struct {
    Op *function;
    // The same after passes, or NULL. Those may assume that sizes agree, so the host code first
    // checks what `function` requires. Where that takes data, `function` is lifted instead.
    Op *optimised;
    const KnownArgument *arguments;
    bool reads_integers; // Whether host code may read small arguments of any integer type.
    // Adds the host code that runs a segment.
    void (*plan)(void *user, HostCode *host, Segment *segment);
    void (*start)(void *user, HostCode *host); // Is called first, and again if lifting starts over.
    void *user;
} LiftRequest;

// Raises a failure if the function has what cannot be compiled. All that it makes is in `arena`. It
// renumbers the functions that it lifts.
HostCode *lift_function(Context *ctx, Arena *arena, const LiftRequest *request);

// What the type of an argument tells. It is ranked.
KnownArgument argument_of_type(const Type *type);

#endif
