// Masks that set the elements whose indices are all below some bounds, under an index map.
#ifndef PLEAT_SHAPE_MASK_BOUNDS_H
#define PLEAT_SHAPE_MASK_BOUNDS_H

#include "shape/index_map.h"

// The bound of a dim that is set throughout, however long it is at run time.
#define WHOLE_DIM INT64_MAX

typedef struct {
    int64_t constant; // At least 1, and less than a fixed size; or WHOLE_DIM; or DYNAMIC,
    uint32_t dim;     // and then it is the run-time bound of this dim of the source,
    int64_t scale;    // times this.
} MaskBound;

// Finds the bounds of the map's result from those of its source. Returns false if it is no such
// mask, or if a run-time bound would take more than a multiplication.
bool map_mask_bounds(IndexMap map, const VectorShape *from, const MaskBound *bounds,
                     const VectorShape *to, MaskBound *mapped);

#endif
