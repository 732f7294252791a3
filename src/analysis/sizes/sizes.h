// Size analysis: the symbolic size of every dim and index value in a function.
//
// Equalities come from what ops require of their operands, and from the arithmetic behind sizes.
// What a block teaches holds only where that block runs, so it never leaks out of a region.
// Memrefs' sizes are followed only through reshapes and casts, and are never read anew.
// Arithmetic that yields a size is taken not to wrap.
#ifndef PLEAT_ANALYSIS_SIZES_SIZES_H
#define PLEAT_ANALYSIS_SIZES_SIZES_H

#include "ir/builder.h"
#include "shape/size.h"

typedef struct Sizes Sizes;

// An analysis that knows nothing yet, in the scratch arena, for a function numbered by ir_number().
Sizes *sizes_new(Context *ctx);

SizeAlgebra *sizes_algebra(Sizes *sizes);

// Learns from one op, but not from its regions. Call it on the ops of a block in order, and on the
// ops of a nested block between sizes_enter() and sizes_leave(). New ops need no visit to be asked
// about.
void sizes_visit(Sizes *sizes, Op *op);

// Learns what `op` requires, ahead of its visit.
void sizes_learn(Sizes *sizes, Op *op);

// Brackets the visits to a block: leaving forgets what was learnt since entering.
void sizes_enter(Sizes *sizes, Block *block);
void sizes_leave(Sizes *sizes);

// The sizes of a ranked value, in normal form.
Size sizes_of_dim(Sizes *sizes, Value *shaped, uint32_t dim);
void sizes_of_shape(Sizes *sizes, Value *shaped, Size *shape);

// The value of an index that is used as a size or an offset, in normal form.
Size sizes_of_index(Sizes *sizes, Mixed index);

// Whether a dim comes from outside the analysis, as those of arguments and of calls' results do, so
// that a tensor.dim of this very value is the way to read it.
bool sizes_is_origin(Sizes *sizes, Value *shaped, uint32_t dim);

// Whether the op is a tensor.dim or memref.dim of a ranked value, at a constant in range. It looks
// through a cast to an unranked tensor.
bool op_reads_dim(const Op *op, Value **shaped, uint32_t *dim);

// States the sizes of a ranked value that a rewrite has just made.
void sizes_declare(Sizes *sizes, Value *shaped, const Size *shape);

// Whether `size` can be computed just before `op`, a visited op of the current block or of one
// around it. Once true, it is true for all later ops of that block.
bool sizes_available(Sizes *sizes, Size size, const Op *op);

// The same for where a builder stands, in a block that is part of the function.
bool sizes_available_to(Sizes *sizes, Size size, const Builder *builder);

// An available size as a constant or a value. Reuses a value where one dominates the builder, and
// divides only by constants. It reads the dims of origins alone, the earliest that will do.
Mixed build_size(Sizes *sizes, Builder *builder, Size size);

// Records and tells that a tensor was made through a wide expansion (see shape/reshape_plan.h),
// which may since have been folded away.
void sizes_set_was_wide(Sizes *sizes, const Value *tensor);
bool sizes_was_wide(Sizes *sizes, const Value *tensor);

#endif
