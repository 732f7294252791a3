// Building the tiles of an op that only moves elements, from a plan of shape/retile.h.
#ifndef PLEAT_PASS_VECTOR_MOVES_H
#define PLEAT_PASS_VECTOR_MOVES_H

#include "pass/vector/unroller.h"
#include "shape/retile.h"

// Raises an error if a vector has too many elements to plan for. Returns their count.
uint32_t check_movable(const Unroller *unroller, const Type *type);

// Gives `result` its tiles, which keep at most `rank` dims. There is a value for each source.
void build_retiled(Unroller *unroller, Retiling *retiling, Value *const *sources,
                   const Value *result, uint32_t rank);

// Makes a cast of a cast one of that cast's source, and returns its source.
Value *cast_origin(Op *cast);

// How many last dims two vectors with as many elements have as blocks: dims that are the same in
// both and hold all that are scalable, or else a scalable last dim of each. May be 0.
uint32_t cast_block_rank(const Type *from, const Type *to);

// A box of the cast of `source` to `type`, which lies within one block. It has `block_rank` dims.
Value *build_cast_block(Unroller *unroller, Value *source, const Type *type, const Box *box,
                        uint32_t block_rank);

// Says why a cast of scalable vectors that has no blocks stays.
void remark_on_scalable_cast(Unroller *unroller, const Op *cast);

#endif
