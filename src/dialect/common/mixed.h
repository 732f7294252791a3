// Lists that mix constants and values, and the slices and reassociations that several dialects
// have.
#ifndef PLEAT_DIALECT_COMMON_MIXED_H
#define PLEAT_DIALECT_COMMON_MIXED_H

#include "dialect/ops.h"
#include "ir/builder.h"

// Reads a dense array whose DYNAMIC items stand for the operands of `op` from `first_operand` on.
// Returns the position of the operand after those.
uint32_t mixed_read(const Op *op, const Attr *constants, uint32_t first_operand, Mixed *list);

// How many items of the list are values.
uint32_t mixed_value_count(const Mixed *list, uint32_t count);

// The inverse of mixed_read(), for at most MAX_RANK items: returns the array, and sets the operands
// from `*next_operand` on, which it advances.
const Attr *mixed_write(Context *ctx, Op *op, uint32_t *next_operand, const Mixed *list,
                        uint32_t count);

static inline bool mixed_equal(Mixed a, Mixed b) {
    return a.constant == b.constant && a.value == b.value;
}

static inline bool mixed_is_negative(Mixed index) {
    return !index.value && index.constant < 0;
}

// Makes `*index` a constant if its value is one, and is at least `least`. A smaller one would make
// the op invalid, though it may stand in code that never runs.
bool settle_index(Mixed *index, int64_t least);

// The index as a constant wherever it can be one.
static inline Mixed mixed_folded(Mixed index) {
    settle_index(&index, DYNAMIC + 1);
    return index;
}

// A tensor.dim or a memref.dim.
Value *build_dim(Builder *builder, Value *shaped, uint32_t dim);

// Checks that the array `constants` has `count` items, and one operand in the row's `group` for
// each that is DYNAMIC. `what` names the items in the plural.
void verify_mixed(Context *ctx, const Op *op, const Attr *constants, uint32_t group, uint32_t count,
                  const char *what);

// Checks that `count` operands give the dynamic sizes of a ranked type.
void verify_dynamic_sizes(Context *ctx, const Op *op, const Type *type, uint32_t count);

// Checks that a ranked type is static and has `count` elements.
void verify_element_count(Context *ctx, const Op *op, const Type *type, uint32_t count);

// Checks that `count` indices name an element of a ranked type.
void verify_index_count(Context *ctx, const Op *op, const Type *type, uint32_t count);

// Checks that two types have one element type; a type that is not shaped is its own.
void verify_same_element(Context *ctx, const Op *op, const Type *a, const Type *b);

// Checks that an array holds distinct dims below `rank`, and returns them.
DimSet verify_dims(Context *ctx, const Op *op, const Attr *dims, uint32_t rank, const char *what);
DimSet verify_increasing_dims(Context *ctx, const Op *op, const Attr *dims, uint32_t rank,
                              const char *what);

// Checks that an array holds each dim below `rank` once.
void verify_permutation(Context *ctx, const Op *op, const Attr *dims, uint32_t rank,
                        const char *what);

// Slices.

// The parts of a slice's row. The operands come last.
#define SLICE_OPERANDS "offsets*: index, sizes*: index, strides*: index"
#define SLICE_PROPS "static_offsets: i64s, static_sizes: i64s, static_strides: i64s"
#define SLICE_FORMAT                                                                               \
    "$mixed(offsets, static_offsets) $mixed(sizes, static_sizes) $mixed(strides, static_strides)"

// A strided box in a tensor or memref of this rank.
typedef struct {
    uint32_t rank;
    Mixed offsets[MAX_RANK], sizes[MAX_RANK], strides[MAX_RANK];
} Slice;

// Of a verified extract_slice, insert_slice, parallel_insert_slice or subview.
void slice_read(const Op *op, Slice *slice);

// The unit dims of the box that a rank-reduced tensor type leaves out.
DimSet slice_dropped_dims(const Slice *slice, const Type *reduced);

// Whether the box has a stride, and drops some of its unit dims but not all. MLIR 22 cannot tell
// which from a subview's type, and crashes as it lowers one. So no rewrite makes such a slice.
bool slice_is_ambiguous(const Slice *slice, DimSet dropped);

// Whether a box stays inside the ranked type `whole`, as far as its constants tell.
bool slice_fits(const Slice *slice, const Type *whole);

// Checks the three lists of a slice, that its box fits in `whole`, and that `part` has the same
// elements and the shape of the box, less some unit dims. Both types are ranked.
void verify_slice(Context *ctx, const Op *op, const Type *whole, const Type *part);

// A slice op whose operands start with the one or two in `shaped`. `type` is NULL for no result.
Op *build_slice_op(Builder *builder, unsigned kind, Value *const *shaped, const Slice *slice,
                   const Type *type);

// Reshapes.

// The parts of the rows of collapse_shape and expand_shape, whose first operand is called `src`.
// An expand_shape also has the operands "output_shape*: index", and upgrade_expand_shape().
#define COLLAPSE_PROPS "reassociation: array"
#define EXPAND_PROPS COLLAPSE_PROPS ", static_output_shape: i64s"
#define COLLAPSE_FORMAT(result) "$src $reassociation $attrs : $type(src) into $type(" result ")"
#define EXPAND_FORMAT(result)                                                                      \
    "$src $reassociation $output_sizes(output_shape, static_output_shape) $attrs : $type(src) "    \
    "into $type(" result ")"

// Of a verified expand_shape or collapse_shape, on tensors or memrefs.
Reassociation reshape_groups(const Op *op);

// The groups as those ops hold them: [[0, 1], [2]].
const Attr *groups_attr(Context *ctx, const Reassociation *groups);

// Of a verified expand_shape: one size for each dim of the result. It is a constant wherever the
// type has one, even if the op gives a value there.
void expand_output_shape(const Op *op, Mixed *sizes);

// Whether the op is an expand_shape with two dynamic sizes in a group, which MLIR cannot lower.
bool is_multi_dynamic_expansion(const Op *op);

// The size that MLIR wants for one group of `shape`: DYNAMIC if it holds one, else the product.
// Returns false if that overflows.
bool group_size(const int64_t *shape, const Reassociation *groups, uint32_t group, int64_t *size);

// These check all but layouts and memory spaces. The operand and the result are ranked.
void verify_collapse_shape(Context *ctx, Op *op);
void verify_expand_shape(Context *ctx, Op *op);

// Gives an expand_shape of LLVM 18 and older its `output_shape`, or says that it is ambiguous.
Op *upgrade_expand_shape(Builder *builder, Op *op);

// A collapse_shape of this kind if `sizes` is NULL; else an expand_shape, with one for each dim.
Value *build_reassociating_op(Builder *builder, unsigned kind, Value *source,
                              const Reassociation *groups, const Mixed *sizes, const Type *type);

// The directive $output_sizes.
void parse_output_sizes(Parser *parser, OpState *state, const uint8_t *fields);
void print_output_sizes(Printer *printer, const Op *op, const uint8_t *fields);

#endif
