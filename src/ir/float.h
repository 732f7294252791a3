// Floating-point formats, and conversions between their bits and doubles.
#ifndef PLEAT_IR_FLOAT_H
#define PLEAT_IR_FLOAT_H

#include "ir/type.h"

enum { FLOAT_FORMAT_COUNT = FLOAT_F128 + 1 };

// As in a type: "f32".
const char *float_name(FloatFormat format);

uint32_t float_width(FloatFormat format);

// The bits of its significand, with the leading one.
uint32_t float_precision(FloatFormat format);

// The value of these bits, exactly. The format is at most 64 bits wide.
double float_to_double(FloatFormat format, uint64_t bits);

// The nearest value in a format of at most 64 bits, ties to even.
uint64_t float_from_double(FloatFormat format, double value);

// The bits of `value` in f80 or f128, least significant word first.
void float_widen(FloatFormat format, double value, uint64_t words[2]);

// The inverse of float_widen(). Returns false if no finite double has exactly this value.
bool float_narrow(FloatFormat format, const uint64_t words[2], double *value);

#endif
