// Integers of 65 to 128 bits. A Scalar holds the high word of one where it would an imaginary part.
#ifndef PLEAT_ARRAY_WIDE_H
#define PLEAT_ARRAY_WIDE_H

#include "dialect/scalar/scalar.h"

__extension__ typedef unsigned __int128 Wide;
__extension__ typedef __int128 SignedWide;

enum { WORD_SIZE = 8, WORD_BITS = 64, WIDE_BITS = 128 };

static inline bool type_is_wide(const Type *type) {
    return type->kind == TYPE_INTEGER && type->width > WORD_BITS && type->width <= WIDE_BITS;
}

// Whether a buffer can hold elements of this type.
static inline bool is_storable(const Type *element) {
    return scalar_type_fits(element) || type_is_wide(element);
}

static inline Wide wide_of(Scalar scalar) {
    return (Wide)scalar.imaginary << WORD_BITS | scalar.bits;
}

// These take any width from 1 to 128.

static inline Scalar wide_wrapped(Wide bits, uint32_t width) {
    bits &= ~(Wide)0 >> (WIDE_BITS - width);
    return (Scalar){(uint64_t)bits, (uint64_t)(bits >> WORD_BITS)};
}

static inline SignedWide wide_signed(Scalar scalar, uint32_t width) {
    Wide sign = (Wide)1 << (width - 1);
    return (SignedWide)((wide_of(scalar) ^ sign) - sign);
}

// scalar_resolve() for an op of which some type is wide.
bool wide_resolve(const Op *op, ScalarOp *resolved);

// scalar_from_attr() for wide integers too.
bool constant_scalar(const Attr *attr, Scalar *scalar);

#endif
