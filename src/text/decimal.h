// Floats as decimal text, in both directions, whatever the locale.
#ifndef PLEAT_TEXT_DECIMAL_H
#define PLEAT_TEXT_DECIMAL_H

#include "ir/float.h"

// The double nearest to text such as 12.5e-3, which has no sign.
double decimal_to_double(Str text);

enum { DECIMAL_SIZE = 64 };

// Spells a finite value of this format as MLIR does, and returns the length. Returns 0 where MLIR
// would write the bits in hex instead.
size_t decimal_of_float(FloatFormat format, double value, char text[DECIMAL_SIZE]);

enum { INTEGER_SIZE = 20 };

// Writes the digits of `value` at `text`, which has room for INTEGER_SIZE, and returns their end.
char *decimal_of_integer(uint64_t value, char *text);

#endif
