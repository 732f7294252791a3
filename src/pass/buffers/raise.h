// Writing a run as a function on tensors.
#ifndef PLEAT_PASS_BUFFERS_RAISE_H
#define PLEAT_PASS_BUFFERS_RAISE_H

#include "pass/buffers/run.h"

// What lasts while the runs of one function are raised.
typedef struct {
    Context *ctx;
    ValueMap plain;               // The plain views that a reinterpret_cast stands for.
    ARRAY(RunBuffer *) buffer_of; // By the id of its memref, for the run at hand.
    ValueMap raised;              // The scalars of the program, as the run at hand has them.
    ValueMap inner;               // The values inside kernels, as their copies have them.
} Raiser;

// Sets the run's function and arguments.
void raise_run(Raiser *raiser, Run *run);

#endif
