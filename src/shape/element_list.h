// Which element of a source each element of a small, fixed vector is, as a plain list.
//
// It stands in for an index map where a step of a chain has none. The whole chain may still have
// one, or have one but for its last step: `ab` repeated nine times is the same after a cast to
// 2x3x3 and a swap of the last two dims.
#ifndef PLEAT_SHAPE_ELEMENT_LIST_H
#define PLEAT_SHAPE_ELEMENT_LIST_H

#include "shape/index_map.h"

enum { MAX_LIST_LENGTH = 128 };

typedef struct {
    uint32_t count;
    uint8_t positions[MAX_LIST_LENGTH]; // In the source. The first is 0, and none is left out.
} ElementList;

// These are as for an index map, but fail only on a shape that is scalable or too large.
bool element_list_identity(ElementList *list, const VectorShape *shape);
bool element_list_broadcast(ElementList *list, const VectorShape *from, const VectorShape *to);
void element_list_transpose(ElementList *list, const VectorShape *from, const int64_t *permutation);

// Changes nothing, and returns false, unless the list only repeats along all of `dims`.
bool element_list_drop(ElementList *list, const VectorShape *from, DimSet dims);

// Returns false if no index map gives the list.
bool element_list_to_map(const ElementList *list, SizeAlgebra *algebra, IndexMap *map);

#endif
