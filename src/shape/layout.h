// Strided layouts as types state them, and which reshapes of them are views.
#ifndef PLEAT_SHAPE_LAYOUT_H
#define PLEAT_SHAPE_LAYOUT_H

#include "shape/shape.h"

// The offset and each size and stride may be DYNAMIC.
typedef struct {
    uint32_t rank;
    bool is_identity; // Row-major with no gaps, so that even dynamic strides follow from the sizes.
    int64_t offset;
    int64_t sizes[MAX_RANK], strides[MAX_RANK];
} Layout;

// Arithmetic on numbers that may be DYNAMIC. It wraps, as addresses do.
int64_t static_add(int64_t a, int64_t b);
int64_t static_multiply(int64_t a, int64_t b);

// Whether the two may be equal at run time.
static inline bool static_compatible(int64_t a, int64_t b) {
    return a == b || a == DYNAMIC || b == DYNAMIC;
}

// As in MLIR, the strides outside a size of 0 are dynamic.
void layout_identity(const int64_t *sizes, uint32_t rank, Layout *layout);

// Whether a size is 0.
bool layout_is_empty(const Layout *layout);

// The one spelling that MLIR takes for a collapse of `expanded`. Returns false if it takes none,
// which happens to empty views too; `collapsed` is then still set. True does not prove a view.
bool layout_collapse(const Layout *expanded, const Reassociation *groups, Layout *collapsed);

// The one spelling that MLIR takes for an expansion of `collapsed`, which is always a view.
void layout_expand(const Layout *collapsed, const Reassociation *groups, const int64_t *sizes,
                   uint32_t rank, Layout *expanded);

// What dynamic sizes may be when a question is asked.
typedef enum { SIZES_FROM_ONE, SIZES_FROM_TWO } SizeRange;

// Whether some run-time values make both layouts give each element the same address. `collapsed`
// has the sizes that `groups` makes of those of `expanded`. Empty layouts always agree.
bool layouts_can_agree(const Layout *expanded, const Reassociation *groups, const Layout *collapsed,
                       SizeRange range);

// Where the elements of a group stop being evenly spaced, whatever the dynamic sizes above 1 are.
typedef struct {
    uint32_t group;
    uint32_t dim; // The dim of the expanded layout whose stride does not continue those inside it.
    int64_t element; // The position in the group of that dim's first step, or DYNAMIC.
    int64_t span;    // The stride that would continue them,
    bool is_factor;  // or just a factor of it, when it depends on run-time values.
} LayoutGap;

// Splits `groups` at as few places as make them a view of `expanded`, with dynamic sizes above 1.
// Returns whether any split was needed, and then sets `gap` to the innermost.
bool layout_split_at_gaps(const Layout *expanded, const Reassociation *groups,
                          Reassociation *closest, LayoutGap *gap);

// How the dims of a layout that have static strides lie in a buffer of their own.
typedef struct {
    int64_t offset; // The layout's, or the least that will do.
    int64_t start;  // The lowest address that they use,
    int64_t span;   // and how many from there on.
    // The outermost of them, if its size is dynamic: the span is then its size times its stride.
    // Otherwise the rank.
    uint32_t open_dim;
} LayoutRoom;

// Returns false unless those dims certainly give each element an address of its own, from 0 on.
bool layout_find_room(const Layout *layout, LayoutRoom *room);

#endif
