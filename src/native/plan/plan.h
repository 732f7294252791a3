// From the kernels of a segment to the steps that run it.
#ifndef PLEAT_NATIVE_PLAN_PLAN_H
#define PLEAT_NATIVE_PLAN_PLAN_H

#include "kernel/lift.h"
#include "native/runtime.h"
#include "native/tile/tile.h"
#include "support/hash.h"

typedef struct {
    Kernel *kernel;
    Tiling tiling;
    bool is_joined;      // It is in a band with the next step.
    Size condition;      // Whether it runs.
    bool is_alternative; // To the step before it, with a smaller tile for a short loop.
} Step;

typedef struct Plan {
    Arena *arena, *scratch;
    const Target *target;
    Formulas *formulas;
    const Segment *segment;
    ARRAY(Storage *) storages;
    ARRAY(Kernel *) kernels; // As recorded. A pass leaves NULL for one that it removes.

    HashSet *choices; // Of packing, by a kernel's fingerprint.

    ARRAY(Step) steps;
    uint32_t once_count; // The first steps prepare constants, before any call.
} Plan;

// Memory that temporaries share.
typedef struct {
    Size address, size;
} Area;

typedef struct {
    Area prepared;  // What the first steps leave for all calls. It grows from plan to plan.
    Area preparing; // What they need meanwhile.
    Area working;   // What the others need.
} Areas;

// Makes the storage one of the plan's, unless it is.
void plan_list(Plan *plan, Storage *storage);

// One that is not listed yet.
Storage *new_temporary(Arena *arena, const Type *element, Size count, bool is_invariant);

// Makes the steps.
void plan_finish(Plan *plan, bool fuses);

// Its passes.

// The node that multiplies in the kernel's one sum, or NULL.
const Node *find_product(const Kernel *kernel);

// The plain load that the node comes from by operations with constants, or NULL.
const Node *find_source(const Kernel *kernel, const Node *node);

// Has contractions of bytes take four at a time. Returns whether there were any.
bool multiply_bytes(Plan *plan);

// Appends each elementwise kernel to the one that makes its input, where that is faster.
void fuse_kernels(Plan *plan);

// A reduction that computes what one of its loads reads, in the scratch arena; NULL if it cannot.
// The steps up to `consumer` are noted.
Kernel *with_prologue(Plan *plan, uint32_t producer, uint32_t consumer, NodeId load);

// Has a contraction that reads quantised weights only once or twice dequantise them itself.
void keep_weights_packed(Plan *plan);

// Kernels in the scratch arena that together do the work of one. None if it has no such form.
typedef ARRAY(Kernel *) Pieces;

// Kernels that compute the factors of a contraction, and then the rest of it.
Pieces hoist_factors(const Plan *plan, const Kernel *original);

// A kernel that reduces parts of a long reduction, and one that combines them.
Pieces split_reduction(const Plan *plan, const Kernel *kernel);

// The estimated cycles of a kernel, with the packing that pack_operands() would give it.
double estimate_cycles(Plan *plan, const Kernel *kernel);

// Adds the steps that pack a kernel's operands, and returns its own.
Step pack_operands(Plan *plan, const Kernel *kernel);

// Adds its alternatives too.
void add_step(Plan *plan, Step step);

// If a band that starts with this kernel pays, adds the steps of all up to its end, and removes
// them from the kernels.
bool add_band_from(Plan *plan, uint32_t first);

// Gives temporaries that are alive at once different places, and sets the sizes of the areas.
void place_temporaries(Plan *plan, Areas *areas);

// Records in each storage that the kernel touches that it does so as step `step`.
void note_accesses(const Kernel *kernel, uint32_t step);

// Forgets all that was noted.
void forget_accesses(Plan *plan);

static inline int64_t typical_size(const Plan *plan, const Storage *storage) {
    return (int64_t)storage->element_size * typical_count(plan->formulas, storage);
}

#endif
