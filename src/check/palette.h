// Harsh data, for the faults that ordinary data hides: a lost clamp, > for >=, a lost term.
#ifndef PLEAT_CHECK_PALETTE_H
#define PLEAT_CHECK_PALETTE_H

#include "eval/noise.h"

typedef enum {
    PALETTE_ORDINARY,  // What eval/noise.h draws.
    PALETTE_TIES,      // A few whole numbers and halves of both signs, and 0.
    PALETTE_LARGE,     // Floats up to about a million, and integers of every length.
    PALETTE_SPECIAL,   // NaN, infinities and both zeros; the least and the greatest integer.
    PALETTE_CONSTANTS, // Those of the program, and their neighbours.
    PALETTE_SMALL,     // Floats down to about a billionth, and small integers of both signs.
    PALETTE_COUNTS,    // 1, 2 and 3, whose sums are exact.
    PALETTE_KINDS
} PaletteKind;

enum { MOST_CONSTANTS = 32 };

// Distinct scalars and splats of a function, of which those that it compares with come first.
typedef struct {
    double reals[MOST_CONSTANTS];
    int64_t integers[MOST_CONSTANTS];
    uint32_t real_count, integer_count;
} Constants;

void gather_constants(const Op *function, Constants *constants);

// An array this short cannot show a palette at once, so its elements go through it in as many
// repeats.
enum { PALETTE_REPEATS = 8 };

typedef struct {
    PaletteKind kind;
    uint32_t repeat;
    const Constants *constants;
} Palette;

// From `low` to `high`, both included.
typedef struct {
    double low, high;
} RealRange;

// How the elements of one argument are drawn.
typedef struct {
    Palette palette;
    Noise noise;
    uint32_t position; // Of the argument.
    IntegerRange integers;
    const RealRange *reals; // NULL for no bounds.
} Drawing;

// Sets each element. Where the palette has one outside the range, it is an ordinary one inside.
void draw_elements(const Drawing *drawing, const View *view);

// The value of an argument that is one integer.
int64_t draw_integer(const Drawing *drawing);

// All the values of an integer or index type, as far as 64 signed bits hold them.
IntegerRange whole_range(const Type *type);

#endif
