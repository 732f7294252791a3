// The vector ops that are steps of an index map: links of a chain. A scalar counts as rank 0.
#ifndef PLEAT_PASS_SIMPLIFY_VECTOR_LINKS_H
#define PLEAT_PASS_SIMPLIFY_VECTOR_LINKS_H

#include "analysis/sizes/sizes.h"
#include "shape/moves.h"

// A fold follows no more links than this, which keeps the time linear. Those before an op are
// already folded, so there are more only where they are shared or have no map.
enum { MAX_VECTOR_LINKS = 8 };

// Whether the op is a shape_cast, broadcast, transpose or extract that a rewrite may look through.
bool op_is_vector_link(const Op *op);

// The op that defines `value`, if it is a link. Else NULL.
Op *vector_link_of(const Value *value);

// Starts with no moves on a type. Returns false if its elements cannot be counted.
bool start_moves(Sizes *sizes, const Type *type, Moves *moves);

// Adds a link that takes the result of the moves. Returns false, and spoils them, if that cannot be
// followed. An extract can only where all positions give the same.
bool follow_vector_link(Moves *moves, const Op *link);

// Whether the op is a link between vectors that leaves every element at its position.
bool link_only_reshapes(Sizes *sizes, const Op *op);

#endif
