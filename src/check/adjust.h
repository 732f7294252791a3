// The ways to adjust a choice so that a demand may come to hold. Each is a guess at how the choice
// enters the demand's two numbers.
#ifndef PLEAT_CHECK_ADJUST_H
#define PLEAT_CHECK_ADJUST_H

#include "eval/engine.h"

typedef enum {
    ADJUST_RANGE,      // It bounds the values of an array, one of which is a number: narrow them.
    ADJUST_SUBSTITUTE, // It is one of the numbers: make it the other.
    ADJUST_SCALE,      // It is a factor of one.
    ADJUST_SHIFT,      // It is a term of one.
    ADJUST_SHED,  // It is a factor of one, and must first lose the primes that the other lacks.
    ADJUST_SMALL, // None of these: try small values.
} Adjustment;

// How many values each way may suggest.
enum { ADJUST_VARIANTS = 4 };

// A new value for a size, a scalar or a gap; negative if there is none.
int64_t adjust_number(Adjustment adjustment, uint32_t variant, int64_t value, Demand demand);

// A narrower range, which may be empty.
IntegerRange adjust_range(uint32_t variant, IntegerRange range, Demand demand);

#endif
