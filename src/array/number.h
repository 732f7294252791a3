// Elements as numbers and as text.
#ifndef PLEAT_ARRAY_NUMBER_H
#define PLEAT_ARRAY_NUMBER_H

#include "array/view.h"
#include "array/wide.h"

typedef struct {
    double real, imaginary;
} Number;

// Rounds an integer of more than 53 bits.
Number number_of(const Type *type, Scalar scalar);

// The value of an integer or index: signed, unless the type is i1 or unsigned. Of a wide one, the
// low word.
static inline int64_t integer_of(const Type *type, Scalar scalar) {
    bool is_unsigned =
        type->width == 1 || (type->kind == TYPE_INTEGER && type->signedness == UNSIGNED);
    return is_unsigned ? (int64_t)scalar.bits : (int64_t)wide_signed(scalar, type->width);
}

// The inverse, which wraps.
static inline Scalar scalar_of_integer(const Type *type, int64_t integer) {
    return wide_wrapped((SignedWide)integer, type->width);
}

// Whether an integer or index type can hold the value; a signless one, read either way.
bool integer_fits(const Type *type, int64_t value);

// From a float to the nearest float, or from an integer to an integer, which wraps.
Scalar convert_scalar(const Type *from, Scalar scalar, const Type *to);

// Whether the type is a float, or a complex number of floats.
static inline bool is_inexact_type(const Type *type) {
    return (type->kind == TYPE_COMPLEX ? type->element : type)->kind == TYPE_FLOAT;
}

// What arithmetic in this type taints its result with; 0 if it is exact.
Taint rounding_taint(const Type *type);

typedef struct {
    char text[64];
} ElementText;

// A float has the fewest digits that tell it from its neighbours.
ElementText element_text(const Type *type, Element element);

// Such as "4x6" with "x" between, or "1, 2" with ", ".
const char *numbers_text(Arena *arena, const int64_t *numbers, uint32_t count, const char *between);

#endif
