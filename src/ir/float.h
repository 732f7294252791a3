// Floating-point formats, and conversions between their bits and doubles.
#ifndef PLEAT_IR_FLOAT_H
#define PLEAT_IR_FLOAT_H

#include "ir/type.h"

uint32_t float_width(FloatFormat format);

// The value of these bits, exactly. The format is at most 64 bits wide.
double float_to_double(FloatFormat format, uint64_t bits);

// The nearest value in a format of at most 64 bits, ties to even.
uint64_t float_from_double(FloatFormat format, double value);

#endif
