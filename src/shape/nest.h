// Loop nests over flat arrays: how loops split, merge and line up across a reshape.
//
// An array is seen as flat, so that a reshape is the identity. An operand then is just the loops
// that run over it, from the major to the minor. A *cut* is a place where two of an array's dims
// meet, named by the number of elements below it: 2x3x4 has the cuts 4 and 12. Unit dims make no
// cuts, and no loop of a nest has a static extent of 0 or 1 unless it is ragged.
#ifndef PLEAT_SHAPE_NEST_H
#define PLEAT_SHAPE_NEST_H

#include "shape/reshape_plan.h"
#include "support/array.h"

// The most loops in a nest. Every loop's id is below it.
enum { MAX_LOOPS = 15 };

typedef enum {
    LOOP_PARALLEL,
    LOOP_REDUCTION, // These keep their order among themselves.
    LOOP_RAGGED,    // Sliced, padded or concatenated: each operand has its own multiple of it.
    LOOP_WINDOW,    // Not iterated: a dim of one operand that an expression of loops indexes.
} LoopKind;

typedef struct {
    Size extent;
    LoopKind kind;
    bool is_rigid; // Neither splits nor merges.
} Loop;

// Distinct loops, major first. The flat index that they form runs over a whole array.
typedef struct {
    uint8_t count;
    uint8_t loops[MAX_LOOPS];
    const Size *multiples; // Of each ragged loop's extent, by its id; NULL if the nest has none.
} Axes;

// A zeroed nest with `algebra` and `arena` set has no loops.
typedef struct {
    SizeAlgebra *algebra;
    Arena *arena;
    ARRAY(Loop) loops;      // By id. A loop keeps its id as the major part of a split or a merge.
    DimSet live;            // The ids in use.
    Axes order;             // The iterated loops, outermost first.
    ARRAY(Axes *) operands; // Kept up to date as loops split and merge.
} Nest;

static inline Loop *nest_loop(const Nest *nest, uint32_t id) {
    return &nest->loops.items[id];
}

static inline bool nest_is_full(const Nest *nest) {
    return count_dims(nest->live) == MAX_LOOPS;
}

static inline void axes_append(Axes *axes, uint32_t loop) {
    axes->loops[axes->count++] = (uint8_t)loop;
}

static inline bool axes_equal(const Axes *a, const Axes *b) {
    return a->count == b->count && memcmp(a->loops, b->loops, a->count) == 0;
}

static inline DimSet axes_set(const Axes *axes) {
    DimSet set = 0;
    for (uint32_t i = 0; i < axes->count; i++)
        set |= dim_bit(axes->loops[i]);
    return set;
}

Axes axes_without(const Axes *axes, DimSet loops);

// Adds an innermost loop to a nest that is not full, and returns its id.
uint32_t nest_add_loop(Nest *nest, Loop loop);

// Removes loops that no operand uses.
void nest_drop_loops(Nest *nest, DimSet loops);

DimSet nest_loops_of_kind(const Nest *nest, LoopKind kind);

// The size of dim `position` of an operand.
Size nest_axis_extent(const Nest *nest, const Axes *axes, uint32_t position);

// The number of elements that one step of `loop` skips in an operand that has it.
Size nest_stride(const Nest *nest, const Axes *axes, uint32_t loop);

// Replaces a loop i by i * inner + j, and returns the id of j. The loop is not rigid, `inner`
// divides its extent, and the nest is not full.
uint32_t nest_split(Nest *nest, uint32_t loop, Size inner);

// Merges loops as far as all operands allow, which undoes any splits. Every cut that is left is one
// that the nest cannot do without. Each element is still reduced in the same order.
void nest_coalesce(Nest *nest);

// For each loop of one nest, the loops of another that together run over it.
typedef struct {
    Axes parts[MAX_LOOPS];
} Binding;

// Splits loops of `nest` until `axes`, one of its operands, has every cut of `other_axes`, which is
// the same array as `other` sees it; then binds the loops of `other_axes`. This succeeds exactly
// when the cuts of both form one chain under divisibility (2x12 and 6x4 do, 4x6 and 6x4 do not) and
// no rigid loop or limit is in the way. A failure may leave loops split.
bool nest_align(Nest *nest, const Axes *axes, const Nest *other, const Axes *other_axes,
                Binding *binding);

// `axes`, whose loops are all bound, in the loops that they are bound to.
Axes axes_bound(const Axes *axes, const Binding *binding);

// Where a cut of an array falls in an operand.
typedef struct {
    enum {
        CUT_BETWEEN_LOOPS, // The operand has it.
        CUT_INSIDE_LOOP,   // It would have it after nest_split(loop, inner).
        CUT_NOWHERE,       // It cannot have it.
    } kind;
    uint32_t loop; // Between loops: the minor of the two.
    Size inner;
} CutPlace;

CutPlace nest_locate(const Nest *nest, const Axes *axes, Size cut);

// Whether one of two cuts divides the other, so that a shape can have both.
bool cuts_fit(SizeAlgebra *algebra, Size a, Size b);

// Lists the cuts of a shape from the smallest, and returns how many there are. `total` is set to
// its number of elements, which must not overflow.
uint32_t shape_cuts(SizeAlgebra *algebra, SizeShape shape, Size *cuts, Size *total);

// Whether these sizes have a cut there.
bool shape_has_cut(SizeAlgebra *algebra, const Size *shape, uint32_t rank, Size cut);

// One index of an array in terms of loops: (the flat index of `axes` / divisor) % modulus.
typedef struct {
    Axes axes;
    Size divisor;
    Size modulus; // 0 where none is needed.
} Digit;

// The index of the dim with this stride and extent, in some shape of an operand's array, in the
// fewest loops. For loops (i: 8, j: 33, k: 4) and the shape 264x4, dim 0 is i * 33 + j.
Digit nest_digit(const Nest *nest, const Axes *axes, Size stride, Size extent);

#endif
