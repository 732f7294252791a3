// Reading and building ops of the tensor dialect. The builders fold nothing.
#ifndef PLEAT_DIALECT_TENSOR_TENSOR_H
#define PLEAT_DIALECT_TENSOR_TENSOR_H

#include "dialect/common/mixed.h"

// The source of the cast that defines `value`, if that cast only forgets static sizes of a ranked
// tensor; else `value`. A user can take it in place of the cast and lose nothing.
Value *tensor_before_cast(Value *value);

// Whether a destination says nothing of where a result should lie: an empty, a constant or a fill
// of an empty. Any other one stays.
bool tensor_is_scratch(const Value *value);

// One amount for each dim of a tensor.pad.
void pad_amounts(const Op *op, Mixed *low, Mixed *high);
// Whether the pad asks for a new tensor even where it adds nothing.
bool pad_is_nofold(const Op *op);
// What a pad's body yields, if that is a constant or is defined outside it; else NULL.
Value *pad_uniform_value(const Op *op);
// The sum, or DYNAMIC if one of the three is. Returns false if it is negative or overflows.
bool padded_size(int64_t size, int64_t low, int64_t high, int64_t *padded);

uint32_t concat_dim(const Op *op);
// What the types of a concat's inputs tell of one size of its result, which may be DYNAMIC. Returns
// false if they contradict each other or overflow.
bool concat_size(const Op *op, uint32_t dim, int64_t *size);

// A tensor type that is dynamic where a size is a value.
const Type *type_of_sizes(Context *ctx, const Mixed *sizes, uint32_t rank, const Type *element,
                          const Attr *encoding);

// The type is dynamic where a size is a value.
Value *build_empty(Builder *builder, const Mixed *sizes, uint32_t rank, const Type *element);
// Returns `source` itself if it has the type.
Value *build_tensor_cast(Builder *builder, Value *source, const Type *type);
Value *build_collapse_shape(Builder *builder, Value *source, const Reassociation *groups);
// The type is dynamic where a size is a value. A dim of the source is dynamic exactly when its
// group has such a size.
Value *build_expand_shape(Builder *builder, Value *source, const Reassociation *groups,
                          const Mixed *sizes, uint32_t rank);
// A tensor.reshape, with its shape operand.
Value *build_tensor_reshape(Builder *builder, Value *source, const Mixed *sizes, uint32_t rank);
// The result leaves out the unit dims in `dropped`.
Value *build_extract_slice(Builder *builder, Value *source, const Slice *slice, DimSet dropped);
Value *build_insert_slice(Builder *builder, Value *source, Value *dest, const Slice *slice);
// Pads with `value`, which is defined before the insertion point.
Value *build_pad(Builder *builder, Value *source, const Mixed *low, const Mixed *high, Value *value,
                 const Type *type);
// The caller fills the region.
Op *build_pad_without_body(Builder *builder, Value *source, const Mixed *low, const Mixed *high,
                           const Type *type);
Value *build_concat(Builder *builder, Value *const *inputs, uint32_t count, uint32_t dim,
                    const Type *type);
Value *build_tensor_extract(Builder *builder, Value *source, Value *const *indices);

#endif
