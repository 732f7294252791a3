// Seeded values: for arguments, for data that a text leaves out, and for functions without a body.
//
// An element depends on the seed and its row-major position alone, so a reshape does not change it.
#ifndef PLEAT_EVAL_NOISE_H
#define PLEAT_EVAL_NOISE_H

#include "array/view.h"

// No one kind of value suits every program.
typedef enum {
    STYLE_NETWORK,  // Signed weights that keep a deep network's scale, and positive vectors.
    STYLE_SIGNED,   // Both signs everywhere.
    STYLE_POSITIVE, // For programs that take roots and logarithms of their inputs.
    STYLE_MASK,     // The first, with integers that are 0 or 1.
} Style;

typedef struct {
    uint64_t seed;
    Style style;
} Noise;

// From `low` to `high`, both included.
typedef struct {
    int64_t low, high;
} IntegerRange;

// The bits at a position of the stream.
uint64_t noise_bits(Noise noise, uint64_t position);

// From 0 up to 1.
double noise_fraction(Noise noise, uint64_t position);

// The member of a range that some random bits choose.
static inline int64_t range_member(IntegerRange range, uint64_t bits) {
    uint64_t choices = (uint64_t)range.high - (uint64_t)range.low + 1;
    return (int64_t)(range.low + (choices ? bits % choices : bits));
}

// An independent stream.
static inline Noise noise_fork(Noise noise, uint64_t key) {
    return (Noise){noise_bits(noise, ~key), noise.style};
}

Noise noise_named(Noise noise, const Attr *name);

// The widest values that the style gives to an integer or index type.
IntegerRange noise_range(Noise noise, const Type *element);

// Sets each element of an argument. Integers come from `range`.
void noise_fill(Noise noise, const View *view, IntegerRange range);

// Sets each element of a constant whose data is missing, alike for every shape of its size.
void noise_fill_constant(Noise noise, const View *view);

// Sets `result` to a function of the arguments that is smooth in their floats, and that depends on
// each element and on where it stands.
void noise_respond(Noise noise, const View *arguments, uint32_t count, const View *result);

#endif
