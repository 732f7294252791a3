// Running a program whose kernels are compiled. Nothing here refers to the IR or to a context.
#ifndef PLEAT_NATIVE_JIT_RUNNER_H
#define PLEAT_NATIVE_JIT_RUNNER_H

#include "native/jit/team.h"
#include "native/program.h"

typedef struct {
    const Instruction *code;
    const Launch *launches, *preparing;
    uint32_t launch_count, preparing_count;
    int64_t *registers; // As each call starts. The owner sets those of constants and globals.
    uint32_t register_count;
    Register prepared, scratch;
    size_t prepared_size, scratch_size;
} Runnable;

// A copy in `arena`. The listings of the program have their functions.
Runnable make_runnable(Arena *arena, const Program *program);

// Packs the constants into new memory of `arena`. Returns false if memory runs out.
bool prepare_runnable(Runnable *runnable, Arena *arena, Team *team);

typedef struct Chunk Chunk;
typedef struct Runner Runner;

// How a call ends; see runtime/host.h.
typedef enum {
    RUN_DONE = 0,
    RUN_OVERFLOWED = -1,
    RUN_OUT_OF_MEMORY = -2,
    RUN_OUT_OF_STEPS = -3,
    RUN_REFUSED = -4
} RunEnd;

// What one call at a time needs. Start with the fields up to `user`, and end with runner_free().
// It keeps the memory of a call for the next.
struct Runner {
    const Runnable *runnable;
    int64_t *registers;                 // Room for the runnable's.
    Team *(*find_team)(Runner *runner); // For work that is worth sharing; may return NULL.
    bool (*call_out)(Runner *runner, uint32_t callout); // Returns false to refuse the call.
    // Runs launches in the place of team_run(), unless it is NULL.
    Fault (*launch)(Runner *runner, Team *team, uint32_t first, uint32_t end);
    void *user, *watcher; // The second is for `launch`.

    Chunk *used, *spare;
    size_t held_bytes;
    uint64_t steps; // Of the last call.
};

// Sets the registers as a call starts. The caller then sets those of the arguments.
static inline void runner_reset(Runner *runner) {
    memcpy(runner->registers, runner->runnable->registers,
           runner->runnable->register_count * sizeof *runner->registers);
}

// Returns a RunEnd, or one more than the number of the requirement that failed.
int runner_run(Runner *runner, uint64_t step_limit);

void runner_free(Runner *runner);

#endif
