// Masks that set the elements whose indices are all below some bounds, under an index map.
#ifndef PLEAT_SHAPE_MASK_BOUNDS_H
#define PLEAT_SHAPE_MASK_BOUNDS_H

#include "shape/index_map.h"

// The bound of a dim that is set throughout, however long it is at run time.
#define WHOLE_DIM INT64_MAX

typedef struct {
    int64_t constant; // At least 1, and less than a fixed size; or WHOLE_DIM; or DYNAMIC,
    uint32_t operand; // and then this says which run-time number it is.
} MaskBound;

// Finds the bounds of the map's result from those of its source. Returns false if it is no such
// mask, or if that would take arithmetic on a run-time bound.
bool map_mask_bounds(IndexMap map, const VectorShape *from, const MaskBound *bounds,
                     const VectorShape *to, MaskBound *mapped);

#endif
