// Taking and placing boxes of vectors, and reshaping them, folded as they are built.
//
// A part is a box of a vector, as a value. Its type has the last dims of the box, whose other sizes
// are 1, or more dims of size 1; it is the element if none is left. A box spans each scalable dim.
#ifndef PLEAT_DIALECT_VECTOR_PARTS_H
#define PLEAT_DIALECT_VECTOR_PARTS_H

#include "dialect/arith/ub.h"
#include "dialect/vector/vector.h"
#include "shape/tile.h"

// The type of a part of a vector of type `whole` that keeps `rank` dims, at most those of the box.
const Type *vector_part_type(Context *ctx, const Type *whole, const Box *box, uint32_t rank);

// Finds the box that a vector.extract or extract_strided_slice takes, or that a vector.insert or
// insert_strided_slice replaces. Returns false for other ops, and where there is no static box.
bool vector_op_box(const Op *op, Box *box);

// Whether any part of this vector can be made without the rest: it is a constant, a splat, a mask,
// a step or a list of elements.
bool vector_is_generated(const Value *vector);

// A part of such a vector.
Value *build_generated_part(Builder *builder, const Value *vector, const Box *box,
                            const Type *type);

// A part, from what defines `vector` and without using it. NULL if that is no simpler.
Value *simplify_vector_part(Builder *builder, Value *vector, const Box *box, const Type *type);

// A part, by an extract, a slice and a cast, or those of them that are needed.
Value *build_unfolded_part(Builder *builder, Value *vector, const Box *box, const Type *type);

// A part, by the first of those two ways that gives one.
Value *build_vector_part(Builder *builder, Value *vector, const Box *box, const Type *type);

// `dest` with `part` in the place of a box.
Value *build_with_part(Builder *builder, Value *part, Value *dest, const Box *box);

// The same elements as another type, from what defines `vector`. NULL if that is no simpler than a
// vector.shape_cast.
Value *simplify_vector_reshape(Builder *builder, Value *vector, const Type *type);

// The same elements as another type, by that way or by a cast.
Value *build_vector_reshape(Builder *builder, Value *vector, const Type *type);

// If the result of a cast from the type `source` goes through elementwise ops to a cast back, whose
// fold will remove both: that cast. Else NULL.
const Op *cancelling_cast(Context *ctx, const Value *cast, const Type *source);

// Whether `vector` is a broadcast whose cast to `type` MLIR 22 would give other values.
bool cast_would_be_misfolded(const Value *vector, const Type *type);

// The scalar that a vector.broadcast spreads over `vector`, or NULL.
Value *vector_splat_source(const Value *vector);

#endif
