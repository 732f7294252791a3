// The ways to turn a knob so that a demand may come to hold. Each is a guess at how the knob
// enters the demand's two numbers.
#ifndef PLEAT_CHECK_TURN_H
#define PLEAT_CHECK_TURN_H

#include "eval/engine.h"

typedef enum {
    TURN_RANGE,      // It bounds the values of an array, one of which is a number: narrow them.
    TURN_SUBSTITUTE, // It is one of the numbers: make it the other.
    TURN_SCALE,      // It is a factor of one.
    TURN_SHIFT,      // It is a term of one.
    TURN_SHED,       // It is a factor of one, and must first lose the primes that the other lacks.
    TURN_SMALL,      // None of these: try small values.
} Turn;

// How many values each way may suggest.
enum { TURN_VARIANTS = 4 };

// A new value for a size, a scalar or a gap; negative if there is none.
int64_t turn_number(Turn turn, uint32_t variant, int64_t value, Demand demand);

// A narrower range, which may be empty.
IntegerRange turn_range(uint32_t variant, IntegerRange range, Demand demand);

#endif
