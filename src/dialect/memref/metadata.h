// The offset, sizes and strides of a memref as constants and values, and views made from them.
#ifndef PLEAT_DIALECT_MEMREF_METADATA_H
#define PLEAT_DIALECT_MEMREF_METADATA_H

#include "dialect/memref/memref.h"

// Index arithmetic that builds an op only where the result is not plain to see. `kind` is
// OP_ARITH_ADDI, MULI, DIVUI, REMUI or MAXUI.
Mixed build_index_op(Builder *builder, unsigned kind, Mixed left, Mixed right);

typedef struct {
    Value *buffer; // Any memref of the same allocation, from whose start the offset counts.
    uint32_t rank;
    Mixed offset, sizes[MAX_RANK], strides[MAX_RANK];
} Metadata;

// The position of each kind of result of an extract_strided_metadata; the strides follow the sizes.
enum { METADATA_BASE, METADATA_OFFSET, METADATA_SIZES };

// The item that stands for the result of an extract_strided_metadata at `position`, not the base.
Mixed *metadata_item(Metadata *metadata, uint32_t position);

// What the type of a strided memref tells, or the reinterpret_cast that made it. The other items
// are DYNAMIC, with no value.
void memref_known_metadata(Value *memref, Metadata *metadata);

Op *build_extract_strided_metadata(Builder *builder, Value *memref);

// Sets the strides to those of the identity layout.
void build_packed_strides(Builder *builder, Metadata *metadata);

// A memref of the strided `type`. Where that is static it overrules `metadata`.
Value *build_reinterpret_cast(Builder *builder, const Metadata *metadata, const Type *type);

// The size of one group of the source of a collapse.
Mixed build_group_size(Builder *builder, const Mixed *sizes, const Reassociation *groups,
                       uint32_t group);

// Turns the metadata of the source of an expansion into that of its result.
void build_expanded_metadata(Builder *builder, Metadata *metadata, const Reassociation *groups,
                             const Mixed *sizes, uint32_t rank);

// The result of a subview, collapse_shape or expand_shape, as a reinterpret_cast.
Value *build_view_from_metadata(Builder *builder, const Op *op);

#endif
