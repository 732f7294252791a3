// One trial of a check: both functions run on the present inputs, and are held against each other.
#ifndef PLEAT_CHECK_TRIAL_H
#define PLEAT_CHECK_TRIAL_H

#include "check/check.h"
#include "check/compare.h"

// How the two functions are run. All zero is the plain way.
typedef struct {
    bool on_reference; // Whatever engines the search has.
    bool dry_run, as_lowered;
    const Op *altered;
    uint64_t budget; // The steps that BEFORE may take, if that is not the request's limit.
                     // try_inputs() needs it.
} Manner;

// What the trials of one function share.
typedef struct {
    Search *search;
    Op *after;
    double tolerance;
    Symbols *symbols;
    Finding finding;
    Call calls[SIDES]; // Of the last trial.
    uint64_t steps;    // Of BEFORE, in all the trials that no search ran.
    bool is_unstable;  // The last trial showed nothing, since rounding decides what BEFORE gives.
    // Each is set by any trial that shows it.
    bool rounds_otherwise; // Some computed float has moved, though by no more than it may.
    bool assumes_fast_math, lowers_otherwise;
    bool has_told;        // One that no search ran has given outputs that can tell programs apart.
    bool uses_more_stack; // AFTER does.
} Check;

static inline bool has_finding(const Check *check) {
    return check->finding.reason != NULL;
}

// Sets the verdict and its reason, which is about the present inputs.
void set_finding(Check *check, Verdict verdict, const char *reason);

// Adds why a call stopped.
void note_failure(Check *check, const Failure *failure);

// Clears the heap, runs BEFORE, and returns whether it ended.
bool run_before(Check *check, Manner manner);

// Runs AFTER, and holds it against the call of BEFORE that has just ended.
void judge_after(Check *check, Manner manner);

// Runs both. Where BEFORE fails an assertion, AFTER must fail one too. Returns whether BEFORE
// ended. With `manner.dry_run`, only a difference that a dry run suggests is worth a run in full.
bool try_inputs(Check *check, Manner manner);

// In steps, of running the last trial again and comparing.
uint64_t trial_cost(const Check *check);

// The stages of a check that have files of their own.

// Tries harsh data, and then extreme integers and sizes. BEFORE accepts the present inputs, at this
// cost.
void try_extremes(Check *check, uint64_t cost);

// Finds whether AFTER has merged constants whose data is __elided__. The last trial has agreed.
void count_elided(Check *check);

#endif
