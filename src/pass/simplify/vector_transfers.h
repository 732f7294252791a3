// An n-D vector that is read or written contiguously, and used or made flat, moves as a flat one.
#ifndef PLEAT_PASS_SIMPLIFY_VECTOR_TRANSFERS_H
#define PLEAT_PASS_SIMPLIFY_VECTOR_TRANSFERS_H

#include "analysis/sizes/sizes.h"

// Of a vector.transfer_read or vector.load.
bool fold_flattened_read(Sizes *sizes, Builder *builder, Op *op);

// Of a vector.transfer_write or vector.store.
bool fold_flattened_write(Sizes *sizes, Builder *builder, Op *op);

#endif
