// Finding inputs that a function accepts.
//
// The search knows no op. It runs the function, and when that stops on an unmet demand, adjusts a
// choice in a way that the demand's two numbers suggest. An adjustment stays if the run then gets
// further.
#ifndef PLEAT_CHECK_SEARCH_H
#define PLEAT_CHECK_SEARCH_H

#include "check/inputs.h"
#include "eval/engine.h"

typedef struct {
    uint32_t round;  // Decides the data.
    uint32_t number; // Decides the first guess at the sizes.
    bool is_pinned;  // Then `choice` must stay at `value`.
    uint32_t choice;
    int64_t value;
} Trial;

// Inputs on which the function failed an assertion.
typedef struct {
    SavedInputs inputs;
    Stop stop;
    bool was_dry_run;
} Refusal;

typedef struct {
    Inputs *inputs;
    Engine *reference;    // For the dry runs that find sizes.
    Engine *engine;       // Runs in full.
    Engine *after_engine; // Runs the function that a check holds against this one.
    Call request;         // All but the arguments and the noise.
    uint64_t seed;

    Call call;         // The last one, whose outputs are in the heap if it ended.
    uint64_t steps;    // Of all calls so far. The search gives up past the request's limit.
    double least_cost; // In steps, of the sizes that were found so far; 0 if none were.
    bool needs_bulk;   // Only large sizes have worked.
                       // Of the failed call that got furthest.
    Stop stop;
    Failure failure;
    int64_t *failed_choices;
    Noise failed_noise;
    ARRAY(Refusal)
    refusals; // Of a checked request: one for each of the first assertions that failed.
} Search;

// Returns whether it found inputs for this trial on which the function ends.
bool search_inputs(Search *search, Trial trial);

// Whether no further trial can succeed.
bool search_is_hopeless(const Search *search);

// The inputs of `search->failure`, as inputs_text() gives them.
const char *search_failed_shapes(const Search *search);

#endif
