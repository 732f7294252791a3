// NumPy's .npy files.
#ifndef PLEAT_ARRAY_NPY_H
#define PLEAT_ARRAY_NPY_H

#include "array/view.h"
#include "text/text.h"

// Reads a file of version 1 to 3, in either byte order and either element order. Raises a failure
// that says what is wrong with any other bytes. The view may read the file in place.
View npy_read(Context *ctx, Heap *heap, Str file);

// The element type that a file holds for this one: itself, or a wider one if NumPy lacks it. Raises
// a failure if there is none.
const Type *npy_element(Context *ctx, const Type *element);

// What NumPy calls such a type, as in "float32".
const char *npy_type_name(Context *ctx, const Type *element);

// Writes a little-endian, row-major file. The view is dense, and all of its buffer.
void npy_write(Context *ctx, Heap *heap, const View *view, Sink sink);

#endif
