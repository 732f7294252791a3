// The loops and branches that other dialects share with scf.
#ifndef PLEAT_EVAL_SCF_H
#define PLEAT_EVAL_SCF_H

#include "eval/machine.h"

// Runs a loop whose body takes the index and then what it carries, which starts as the op's last
// operands and ends as its results.
void run_counted_loop(Machine *m, const Op *op, int64_t lower, int64_t upper, int64_t step);

// Runs one of the op's regions, unless it is empty, for the op's results.
void run_branch(Machine *m, const Op *op, uint32_t region);

// The same for an op with one region.
void run_inline(Machine *m, const Op *op);

// The rounds of a parallel loop.
typedef struct {
    uint32_t rank;
    int64_t lower[MAX_RANK], upper[MAX_RANK], steps[MAX_RANK];
    int64_t trips[MAX_RANK];
} Grid;

void grid_count_trips(Machine *m, Grid *grid);

// Binds the indices of one round, and runs the op's body as run_region() does.
const Op *grid_run_round(Machine *m, const Op *op, const Grid *grid, const int64_t *round);

#endif
