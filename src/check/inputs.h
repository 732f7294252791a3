// The arguments of a function, as a list of numbers that a search can adjust, and a seed.
#ifndef PLEAT_CHECK_INPUTS_H
#define PLEAT_CHECK_INPUTS_H

#include "check/palette.h"

typedef enum {
    CHOICE_FIXED,  // By the type, or by the user.
    CHOICE_SIZE,   // Of a dynamic dim.
    CHOICE_SCALAR, // The value of an integer or index.
    CHOICE_GAP,    // A dynamic offset, or how far a dynamic stride exceeds a dense one.
    CHOICE_RANGE,  // The least value of an integer array. The next choice is the greatest.
} ChoiceKind;

typedef struct {
    const Type *declared;
    const Type *shape;      // Gives the sizes: a ranked or scalar type.
    const Type *layout;     // Gives the strides of a memref; NULL if it is dense.
    const View *data;       // The elements, if the user gave them.
    const RealRange *reals; // Of its floats, if the user gave that.
    uint32_t first;         // Of its choices.
    // The elements of a tensor that no choice decides, which all runs with this noise share.
    View *drawn;
    Noise drawn_noise;
} Parameter;

// The choices of a parameter: the range of its integers, then a gap and a size for each dim, and as
// a last gap the offset.
enum { CHOICE_LOW, CHOICE_HIGH, FIRST_DIM_CHOICE };

static inline uint32_t gap_choice(uint32_t dim) {
    return FIRST_DIM_CHOICE + 2 * dim;
}

static inline uint32_t size_choice(uint32_t dim) {
    return gap_choice(dim) + 1;
}

static inline bool takes_range(const Type *element) {
    return element->kind == TYPE_INTEGER || element->kind == TYPE_INDEX;
}

typedef struct {
    Context *ctx;
    Heap *heap; // Is no run's.
    ARRAY(Parameter) parameters;
    ARRAY(ChoiceKind) kinds;
    ARRAY(int64_t) choices;
    Noise noise;
    Palette palette;
} Inputs;

// Each trial of a function draws its data in one of these rounds.
enum { MASK_ROUND = 4, ROUND_COUNT };

// Prepares inputs for `function` in `heap`, which is no run's. `shapes` is NULL, or has one item
// for each argument, or numbered ones for some: a type, maybe followed by `=VALUE` or `=LOW..HIGH`.
// Raises a failure if it does not fit the function, or if no value of an argument's type can be
// made.
Inputs inputs_new(Context *ctx, Heap *heap, const Op *function, const char *shapes);

// Makes `data` the elements of an argument. Raises a failure unless they fit its type.
void inputs_give(Inputs *inputs, Heap *heap, uint32_t position, const View *data);

// First guesses at the sizes.
typedef enum {
    GUESS_DISTINCT, // The most telling.
    GUESS_BY_DIM,   // The same for each argument.
    GUESS_EQUAL,    // The most likely to be accepted.
    GUESS_SMALL,    // The cheapest that still has two sizes.
} Guess;

Noise noise_of_round(uint64_t seed, uint32_t round);

// Chooses the noise, which depends on the seed and the round alone, and sets each free choice.
void inputs_start(Inputs *inputs, uint64_t seed, uint32_t round, uint32_t trial, Guess guess);

void inputs_set_choices(Inputs *inputs, const int64_t *choices);

// All that decides ordinary arguments.
typedef struct {
    const int64_t *choices;
    Noise noise;
} SavedInputs;

SavedInputs inputs_save(const Inputs *inputs, Arena *arena);
void inputs_restore(Inputs *inputs, const SavedInputs *saved);

// Which integers a harsh palette may choose freely.
typedef enum {
    HARSH_DATA,   // None: they keep their values and ranges.
    HARSH_ARRAYS, // Those of each array whose range no demand has narrowed.
    HARSH_ALL,    // And the scalars.
} Harshness;

// Sets the choices for that. Returns false if the level below does the same.
bool inputs_make_harsh(Inputs *inputs, Harshness harshness);

// The arguments, young in the heap. With `dry_run`, large arrays are uninitialised. `shared` is
// NULL, or arguments made earlier from the same choices, of which those that cannot change are
// reused.
View *inputs_make(const Inputs *inputs, Heap *heap, bool dry_run, const View *shared);

// Of all the arguments together.
double inputs_element_count(const Inputs *inputs);

bool inputs_have(const Inputs *inputs, ChoiceKind wanted);

// Whether some argument has fewer than PALETTE_REPEATS elements.
bool inputs_have_short(const Inputs *inputs);

// Whether an input or `shapes` gives every element of the argument.
bool inputs_are_stated(const Inputs *inputs, uint32_t position);

// Whether any choice is free that may decide a size, a stride or a branch.
bool inputs_have_sizes(const Inputs *inputs);

// What `shapes` would have to be to give these choices; NULL if it need say nothing.
const char *inputs_text(const Inputs *inputs, Arena *arena);

#endif
