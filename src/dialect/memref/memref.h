// The memref dialect: the layouts of its types, and reading and building its ops.
#ifndef PLEAT_DIALECT_MEMREF_MEMREF_H
#define PLEAT_DIALECT_MEMREF_MEMREF_H

#include "dialect/common/mixed.h"
#include "shape/layout.h"

// Types.

// Reads the sizes, strides and offset of a ranked memref, whichever way its layout is written.
// Returns false if no strides describe it.
bool memref_layout(const Type *type, Layout *layout);

// A memref with this layout, and the elements and memory space of `like`.
const Type *memref_with_layout(Context *ctx, const Type *like, const Layout *layout);

// Whether a ranked memref has no dims, or a last stride of 1, as vector loads and stores need.
bool memref_has_unit_last_stride(const Type *type);

// Whether this collapse of a strided memref is a view whatever its dynamic sizes and strides are.
bool collapse_is_certain(const Type *type, const Reassociation *groups);

// Whether a memref.cast takes one memref type to the other.
bool memref_cast_is_valid(const Type *from, const Type *to);

// Whether a box of the strided memref `source` has the layout of `result`, whose shape is the box's
// less some unit dims. If so, `dropped` is the dims whose strides `result` lacks.
bool subview_has_layout(const Type *source, const Slice *slice, const Type *result,
                        DimSet *dropped);

// The type of a box of the strided memref `source`, without the unit dims in `dropped`.
const Type *subview_type(Context *ctx, const Type *source, const Slice *slice, DimSet dropped);

// Ops.

// Checks the op's first property, which is an alignment or absent.
void verify_alignment(Context *ctx, Op *op);

// The source of the memref.cast that defines the ranked `value`, if that is strided and its type
// says all that the value's does. Otherwise `value` itself.
Value *memref_before_cast(Value *value);

// Whether a verified collapse_shape is no view. The verifier lets one pass only while the context
// allows reshapes that copy.
bool collapse_needs_copy(const Op *op);

// The unit dims that a verified subview of this box leaves out.
DimSet subview_dropped_dims(const Op *op, const Slice *slice);

// An alloc or an alloca with the identity layout, and the elements and memory space of `like`.
Value *build_memref_alloc(Builder *builder, unsigned kind, const Type *like, const Mixed *sizes,
                          uint32_t rank);

// A box of a strided memref, without the unit dims in `dropped`. Returns NULL, and builds nothing,
// if MLIR would refuse it or crash on it, as when its constants show that it leaves the source.
Value *build_subview(Builder *builder, Value *source, const Slice *slice, DimSet dropped);

// A strided memref as a value of `type`, which gives each element the same address: itself, a
// memref.cast, or a reinterpret_cast where a cast will not do, as between strides that are unused.
Value *build_memref_as(Builder *builder, Value *memref, const Type *type);

// A strided memref collapsed if `sizes` is NULL and expanded to them otherwise, in the spelling
// that MLIR takes. Returns NULL, and builds nothing, where MLIR or pleat takes none.
Value *build_memref_reshape(Builder *builder, Value *source, const Reassociation *groups,
                            const Mixed *sizes, uint32_t rank);

#endif
