// The reshape algebra, on plain arrays of int64_t.
//
// It needs no context, allocates nothing and keeps no state, so any thread may call it at any time.
// To vendor it, copy this header and src/shape/standalone/, which need only the C library.
//
// A shape is `rank` sizes, outermost first. A view is a shape with one stride for each dim: its
// element (i, j, ...) lies at offset i * strides[0] + j * strides[1] + ... from its first element.
// Strides may be zero or negative, and may count bytes or elements; results are in the same unit.
//
// An array may be NULL if its rank is 0. Arrays do not overlap unless a function allows it.
#ifndef PLEAT_SHAPE_H
#define PLEAT_SHAPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The most dims in a shape.
#define PLEAT_MAX_RANK 64

// For pleat_reassociate(): a size that is known only at run time, MLIR's `?`.
#define PLEAT_DYNAMIC INT64_MIN

// For pleat_reshape_view(): the size that the other sizes leave, NumPy's -1.
#define PLEAT_INFERRED (-1)

// Zero is success, a positive status is another answer to a sound question, and a negative one is
// an error. An error leaves the arrays of int64_t as they were.
typedef enum {
    PLEAT_SHAPE_OK = 0,
    PLEAT_SHAPE_AMBIGUOUS = 1,      // Several groupings fit the shapes.
    PLEAT_SHAPE_NO_GROUPING = 2,    // No grouping fits the shapes.
    PLEAT_SHAPE_NEEDS_COPY = 3,     // No strides give the elements the new shape.
    PLEAT_SHAPE_INVALID = -1,       // A bad rank, size, index or order, or a missing array.
    PLEAT_SHAPE_COUNTS_DIFFER = -2, // The shapes do not hold the same number of elements.
    PLEAT_SHAPE_OVERFLOW = -3,      // An element count or a span of offsets exceeds INT64_MAX.
} PleatShapeStatus;

// A short description in English, in static storage.
const char *pleat_shape_status_text(PleatShapeStatus status);

// The order in which a reshape counts elements.
typedef enum {
    PLEAT_ROW_MAJOR,    // The last index varies fastest, as in C and MLIR.
    PLEAT_COLUMN_MAJOR, // The first index varies fastest, as in Fortran.
} PleatOrder;

// Which dims of the shape of higher rank make each dim of the other: group `g` is the dims from
// starts[g] up to, but not including, starts[g + 1]. A reshape to or from rank 0 has no groups.
typedef struct {
    uint8_t count;
    uint8_t starts[PLEAT_MAX_RANK + 1];
} PleatGroups;

// Finds the runs of adjacent dims that one shape merges, or splits into, to become the other.
//
// A group that holds a PLEAT_DYNAMIC size makes a dynamic size; any other makes the product of its
// sizes. Groupings that differ only in where dims of size 1 go count as one.
//
//   PLEAT_SHAPE_OK           ?x4x8 and ?x32   `groups` is [0] [1, 2].
//   PLEAT_SHAPE_AMBIGUOUS    ?x?x? and ?x?    `groups` is [0] [1, 2] and `other` is [0, 1] [2].
//   PLEAT_SHAPE_NO_GROUPING  2x3x4 and 4x6
//
// Of all the groupings that fit, `groups` ends every group soonest and `other` latest. `other` may
// be NULL. What an answer does not mention above is left unspecified.
PleatShapeStatus pleat_reassociate(const int64_t *sizes, size_t rank, const int64_t *new_sizes,
                                   size_t new_rank, PleatGroups *groups, PleatGroups *other);

// Why a reshape needs a copy: the first element that no strides can reach.
typedef struct {
    int64_t element;  // Its position among all the elements, counted in the reshape's order.
    int64_t offset;   // Where it lies.
    int64_t expected; // Where the only strides that fit the elements before it would look.
    size_t dim;       // The dim of the new shape whose steps are uneven there.
} PleatWitness;

// Gives a view another shape without moving its elements, if any strides can.
//
// One of `new_sizes` may be PLEAT_INFERRED, unless another is 0. Either answer replaces it.
//
//   PLEAT_SHAPE_OK          4x6 with strides 8, 1 as 2x2x6   `new_strides` are 16, 8, 1.
//   PLEAT_SHAPE_NEEDS_COPY  4x6 with strides 8, 1 as 24      Element 6 lies at offset 8, not 6.
//
// The first element stays where it is. The stride of a dim of size 1 is never used, nor is any
// stride of an empty view: given ones are ignored, and new ones continue the dim that varies next
// faster, or are 0 in a view of fewer than two elements. `witness` may be NULL. The new arrays may
// be the old ones; `new_strides` is written only on success.
PleatShapeStatus pleat_reshape_view(const int64_t *sizes, const int64_t *strides, size_t rank,
                                    int64_t *new_sizes, int64_t *new_strides, size_t new_rank,
                                    PleatOrder order, PleatWitness *witness);

// Rewrites views that share a shape, in place, with the fewest dims that visit the same offsets in
// the same order. That makes the shortest loop nest for an elementwise operation.
//
// `strides` holds one array of `*rank` strides for each of the `view_count` views.
//
//   2x3x4 with strides 12, 4, 1 and 0, 0, 1   becomes   6x4 with strides 4, 1 and 0, 1
//
// A single element ends with rank 0, and an empty shape with one dim of size 0 and stride 0.
PleatShapeStatus pleat_coalesce(int64_t *sizes, size_t *rank, int64_t *const *strides,
                                size_t view_count, PleatOrder order);

// Finds where the element at `index` is after a reshape. `new_index` may be `index`.
//
//   (1, 2) in 2x6   is   (2, 0) in 3x4
PleatShapeStatus pleat_map_index(const int64_t *sizes, const int64_t *index, size_t rank,
                                 const int64_t *new_sizes, int64_t *new_index, size_t new_rank,
                                 PleatOrder order);

#ifdef __cplusplus
}
#endif

#endif
