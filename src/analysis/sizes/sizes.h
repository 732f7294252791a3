// Size analysis: the symbolic size of every dim and integer in a function.
//
// A Size is a number of mathematics, and equals its value exactly. So a sum or a product is a
// formula only where it cannot wrap: by the ranges of its operands, by a flag, or because it counts
// elements of a tensor or a buffer that exists. Otherwise it is a symbol of its own.
//
//     %n = tensor.dim %x, %c0 : tensor<?x12xf32>
//     arith.muli %n, %c3     is 3 * n, since %x has 12 * n elements
//     arith.muli %seed, %c3  is a new symbol
//
// Equalities come from what ops require of their operands, and from guards and branches. A fact
// holds from its op on, and only where that op runs, so it never leaks out of a region.
#ifndef PLEAT_ANALYSIS_SIZES_SIZES_H
#define PLEAT_ANALYSIS_SIZES_SIZES_H

#include "ir/builder.h"
#include "shape/size.h"

typedef struct Sizes Sizes;

// An analysis that knows nothing yet, in the scratch arena, for a function numbered by ir_number().
Sizes *sizes_new(Context *ctx);

SizeAlgebra *sizes_algebra(Sizes *sizes);

// Whether the analysis learns anything from ops of this kind.
bool sizes_have_rule(const Op *op);

// Visiting

// Learns what holds once an op has run. Call it on the ops of a block in order, each after its
// regions, whose blocks go between sizes_enter() and sizes_leave(). New ops need no visit to be
// asked about.
void sizes_visit(Sizes *sizes, Op *op);

// Learns what `op` requires, ahead of its visit.
void sizes_learn(Sizes *sizes, Op *op);

// Brackets the visits to a block: leaving forgets what was learnt since entering.
void sizes_enter(Sizes *sizes, Block *block);
void sizes_leave(Sizes *sizes);

// Starts visits that sizes_leave() will take back, to see what ops have to teach.
void sizes_suppose(Sizes *sizes);

// Whether the ops so far require what cannot all hold, so that no valid run gets here. They may be
// valid IR only as long as their types hide that.
bool sizes_contradict(const Sizes *sizes);

// States the sizes of a ranked value that a rewrite has just made.
void sizes_declare(Sizes *sizes, Value *shaped, const Size *shape);

// Shapes

// The sizes of a ranked tensor or memref, in normal form.
Size sizes_of_dim(Sizes *sizes, Value *shaped, uint32_t dim);
void sizes_of_shape(Sizes *sizes, Value *shaped, Size *shape);

// Whether a dim comes from outside the analysis, as those of arguments and of calls' results do, so
// that asking this very value is the way to read it.
bool sizes_is_origin(Sizes *sizes, Value *shaped, uint32_t dim);

// Whether an index is one dim of a ranked value, as tensor.dim, memref.dim or the metadata of a
// memref give it. This looks through a cast to an unranked type.
bool value_is_dim(const Value *index, Value **shaped, uint32_t *dim);

// Records and tells that a tensor was made through a multi-dynamic expansion (see
// shape/reshape_plan.h), which may since have been folded away.
void sizes_set_was_multi_dynamic(Sizes *sizes, const Value *tensor);
bool sizes_was_multi_dynamic(Sizes *sizes, const Value *tensor);

// Integers. Of one that may be poison, each answer holds wherever it is not.

// Whether the analysis follows values of this type: indices, and signless integers of 2 to 64 bits.
bool type_is_countable(const Type *type);

// The value of such an integer, in normal form.
Size sizes_of_index(Sizes *sizes, Mixed index);

// Its range by the ops that compute it and the guards that test it.
Range sizes_range(Sizes *sizes, Value *integer);

// Whether the last step in computing it may have wrapped.
bool sizes_may_wrap(Sizes *sizes, Value *integer);

// Whether the value of an i1 is known from those ranges, or from a guard or a branch on it.
bool sizes_decide(Sizes *sizes, const Value *condition, bool *holds);

// Building

// Whether `size` can be computed just before `op`, a visited op of the current block or of one
// around it. Once true, it is true for all later ops of that block.
bool sizes_available(Sizes *sizes, Size size, const Op *op);

// The same for where a builder stands, in a block that is part of the function.
bool sizes_available_to(Sizes *sizes, Size size, const Builder *builder);

// An available size as a constant or a value. It reuses a value only if that dominates the builder
// and cannot be poison there, and divides only by constants. It reads the dims of origins alone,
// the earliest that will do.
Mixed build_size(Sizes *sizes, Builder *builder, Size size);

// From now on, build_size() reuses only what it has built itself, so that each size has one
// spelling. Products get the flag `nsw`, as where MLIR works out a size, so that the two merge.
void sizes_spell_afresh(Sizes *sizes);

// One size of a ranked value that dominates the builder: as above, or else by asking the value.
Mixed build_size_of_dim(Sizes *sizes, Builder *builder, Value *shaped, uint32_t dim);

#endif
