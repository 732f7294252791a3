// Comparing what two calls left behind.
#ifndef PLEAT_CHECK_COMPARE_H
#define PLEAT_CHECK_COMPARE_H

#include "eval/engine.h"
#include "ir/symbols.h"

// As a tolerance: the one that suits the coarsest arithmetic that went into each element.
#define TOLERANCE_BY_TYPE (-1.0)

enum { DIRECTIONS = 2 };

typedef enum { BEFORE, AFTER, SIDES } Side;

typedef struct {
    double tolerance;
    Symbols *symbols;
    bool is_harsh;         // The data was chosen to be hard on arithmetic.
    bool rounds_otherwise; // The two are known not to do the same arithmetic in the same order.
    bool wants_exact;      // Whole numbers that no rounding went into must be equal.
    // For each side NULL, or its call again with all arithmetic rounded upwards, and then
    // downwards.
    const Call *redirected[SIDES];

    bool has_moved;   // Is set if a float has another value, though one that is close enough.
    bool is_unstable; // Is set if rounding moves an element that differs so far that it shows
                      // nothing.
} Comparison;

// Describes the first difference, in the scratch arena; NULL if there is none.
//
// An element that BEFORE leaves undefined may become anything. One that float arithmetic went
// into may move by the tolerance times the larger of its magnitude and its array's typical
// magnitude. Any other must keep its bits, and so must all if the tolerance is 0. All NaNs are
// alike. Any element may also move about as far as the redirected calls move it.
const char *compare_calls(Context *ctx, const Call calls[SIDES], Comparison *comparison);

// Whether two dry runs differ in the size of an output, or in a scalar that both know.
bool outlines_differ(const Call calls[SIDES]);

// A hash of all the elements of the outputs.
uint64_t outputs_digest(const Call *call);

// Whether two calls left outputs of the same kinds and sizes.
bool outputs_match(const Call *a, const Call *b);

// How much a call's outputs can show, from the least to the most.
typedef enum {
    EVIDENCE_NONE,       // It has no result, and writes and prints nothing.
    EVIDENCE_UNDEFINED,  // Every element is uninitialised or poison.
    EVIDENCE_NOT_FINITE, // Or NaN or infinite.
    EVIDENCE_UNIFORM,    // Each output repeats one value.
    EVIDENCE_UNSTABLE,   // Rounding errors swamp an element that differs.
    EVIDENCE_PARTIAL,    // Some output varies, but another has no finite element.
    EVIDENCE_GOOD,
} Evidence;

Evidence weigh_outputs(const Call *call, double tolerance);

// Such as "result 0" or "global @g", in the scratch arena.
const char *output_name(Context *ctx, const Output *output);

#endif
