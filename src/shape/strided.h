// Merging and splitting dims whose sizes and strides are symbolic. Each answer holds for all values
// of the symbols, and all Sizes are in normal form.
#ifndef PLEAT_SHAPE_STRIDED_H
#define PLEAT_SHAPE_STRIDED_H

#include "shape/reshape_plan.h"

// Drops the dims of size 1, and merges neighbours wherever each of `count` lists of strides allows.
// Works in place, and returns the new rank.
uint32_t strided_coalesce(SizeAlgebra *algebra, Size *sizes, uint32_t rank, Size *const *strides,
                          uint32_t count);

// Finds the strides under which `to` visits the elements of `from` in the same order. The two have
// equally many. Returns false if there are none, or none for some values of the symbols.
bool strided_reshape(SizeAlgebra *algebra, SizeShape from, const Size *from_strides, SizeShape to,
                     Size *to_strides);

#endif
