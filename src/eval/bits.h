// Vectors of elements narrower than a byte, as upstream lowers their loads and stores.
//
// A memref keeps each such element in a byte of its own, but a row of a vector is packed. So a load
// of vector<16xi1> takes the bits of two bytes, and is not the same as four loads of vector<4xi1>.
#ifndef PLEAT_EVAL_BITS_H
#define PLEAT_EVAL_BITS_H

#include "eval/machine.h"

// Whether the call is to move a value between these types in that way. Notes that it could.
bool moves_packed_bits(Machine *m, const Type *memory, const Type *vector);

// `window` is the part of the memref that the vector covers by the op's definition.
View load_packed_bits(Machine *m, const View *window);
void store_packed_bits(Machine *m, const View *window, const View *vector);

#endif
