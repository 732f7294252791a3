// Reading and building ops of the vector dialect. The builders fold nothing.
#ifndef PLEAT_DIALECT_VECTOR_VECTOR_H
#define PLEAT_DIALECT_VECTOR_VECTOR_H

#include "dialect/common/mixed.h"
#include "dialect/ops.h"
#include "shape/vector_shape.h"

// A scalable dim of a vector is this many times as long as its type says.
enum { VSCALE = 2 };

// The cases of #vector.kind.
typedef enum {
    COMBINE_ADD,
    COMBINE_MUL,
    COMBINE_MINUI,
    COMBINE_MINSI,
    COMBINE_MINNUMF,
    COMBINE_MAXUI,
    COMBINE_MAXSI,
    COMBINE_MAXNUMF,
    COMBINE_AND,
    COMBINE_OR,
    COMBINE_XOR,
    COMBINE_MINIMUMF,
    COMBINE_MAXIMUMF,
} CombiningKind;

// In a position or a shuffle's mask, it makes the element poison.
enum { POISON_INDEX = -1 };

// Among the groups of a transfer's operands.
enum { TRANSFER_MASK_GROUP = 3 };

// The shape of a vector; that of rank 0 for any other type.
VectorShape vector_shape_of(const Type *type);

// Appends a dim of a vector type, with its size and whether it is scalable.
void vector_shape_append(VectorShape *shape, const Type *type, uint32_t dim);

const Type *vector_of_shape(Context *ctx, const VectorShape *shape, const Type *element);

// The vector without some of its dims; its element if none is left.
const Type *vector_without_dims(Context *ctx, const Type *type, DimSet dropped);

// Dim `d` of the result is dim permutation[d] of `type`.
const Type *vector_transposed(Context *ctx, const Type *type, const int64_t *permutation);

// The vector with other sizes in its first `count` dims. Rank 0 counts as rank 1.
const Type *vector_resized(Context *ctx, const Type *type, const int64_t *sizes, uint32_t count);

// The bits in the last dim of a vector, or in a scalar; 0 if that is unknown or overflows.
int64_t vector_row_bits(const Type *type);

// The op of the arith dialect that combines two such elements. The verifier has admitted the kind.
unsigned combining_op_kind(CombiningKind kind, const Type *element);

// The vector with a dim for each loop of a verified vector.contract, and elements of type i1.
const Type *contract_mask_type(Context *ctx, const Op *op);

// The parts of a verified transfer_read or transfer_write.
typedef struct {
    Value *base;
    Span indices;
    Value *mask; // May be NULL.
    const Type *vector;
} Transfer;

Transfer transfer_parts(const Op *op);

// The map that a transfer has unless it states one: the vector spans the last dims of the base.
// NULL if the base has too few.
const Attr *transfer_default_map(Context *ctx, const Type *base, const Type *vector);

// The type of a transfer's mask: the dims of the vector that are not broadcast, in the base's
// order. `map` has a result for each dim of the vector, or for its first ones.
const Type *transfer_mask_type(Context *ctx, const Type *vector, const Attr *map);

// These two return `source` itself if it has the type.
Value *build_shape_cast(Builder *builder, Value *source, const Type *type);
Value *build_vector_broadcast(Builder *builder, Value *source, const Type *type);
Value *build_vector_transpose(Builder *builder, Value *source, const int64_t *permutation);
// A constant_mask if no bound is a value, and else a create_mask. There is one for each dim, or one
// at rank 0. So a scalable dim is all set by a constant in the first case only.
Value *build_vector_mask(Builder *builder, const Type *type, const Mixed *bounds);
// Picks rows, or elements at rank 1, from those of `first` followed by those of `second`.
Value *build_shuffle(Builder *builder, Value *first, Value *second, const int64_t *mask,
                     uint32_t count);
// `position` indexes the first `count` dims.
Value *build_vector_extract(Builder *builder, Value *source, const Mixed *position, uint32_t count);
Value *build_vector_insert(Builder *builder, Value *value, Value *dest, const Mixed *position,
                           uint32_t count);
// One offset and one size for each dim of `source`.
Value *build_extract_strided_slice(Builder *builder, Value *source, const int64_t *offsets,
                                   const int64_t *sizes);
// One offset for each dim of `dest`.
Value *build_insert_strided_slice(Builder *builder, Value *value, Value *dest,
                                  const int64_t *offsets);

// The op of arith that a CombiningKind names for such elements; OP_UNREGISTERED if it has none.
unsigned combining_op(int64_t kind, const Type *element);

#endif
