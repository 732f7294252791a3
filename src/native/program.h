// A function as host code, launches and the C text of their kernels. The engine runs that, and
// emit/standalone writes it out.
#ifndef PLEAT_NATIVE_PROGRAM_H
#define PLEAT_NATIVE_PROGRAM_H

#include "native/emit/catalogue.h"
#include "native/emit/code.h"
#include "native/plan/plan.h"

typedef struct {
    Launch launch; // Without its function.
    uint32_t place_count;
    const Listing *listing;
    const Step *step;
} PlannedLaunch;

typedef ARRAY(PlannedLaunch) PlannedLaunches;

typedef struct {
    HostCode *host;
    PlannedLaunches launches; // That the host code starts.
    // These run once before all calls. They need the registers of the constants, and these two,
    // which hold the addresses of so many bytes. Calls need the first too.
    PlannedLaunches preparing;
    Register prepared, scratch;
    size_t prepared_size, scratch_size;
} Program;

typedef struct {
    LiftRequest lift; // Without its callbacks.
    const Target *target;
    bool fuses;
    Catalogue *catalogue;
    Code *dump; // Gets the kernels of each segment as they are lifted; may be NULL.
} ProgramRequest;

// Raises a failure if the function cannot be compiled. The program is in `arena`.
Program *make_program(Context *ctx, Arena *arena, const ProgramRequest *request);

#endif
