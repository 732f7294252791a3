// The C types that hold values in registers and in memory, as runtime/scalars.h defines them.
//
// All texts are in the given arena, and are for scalars or for vectors of some lanes.
#ifndef PLEAT_NATIVE_EMIT_REPRESENTATION_H
#define PLEAT_NATIVE_EMIT_REPRESENTATION_H

#include "dialect/scalar/scalar.h"

static inline bool is_float(const Type *type) {
    return type->kind == TYPE_FLOAT;
}

static inline bool is_half(const Type *type) {
    return is_float(type) && type->width == 16;
}

static inline uint64_t width_mask(const Type *type) {
    return wrap_to_width(UINT64_MAX, type->width);
}

// Such as "u64" or "f32x16".
const char *c_type(Arena *arena, char letter, uint32_t bits, uint32_t lanes);

// Of the C type that holds a value: 32 or 64.
static inline uint32_t held_bits(const Type *type) {
    return type->width > 32 ? 64 : 32;
}

// That type: "f32" for one lane, else such as "f32x16".
const char *held_type(Arena *arena, const Type *type, uint32_t lanes);

// The C type of an element in memory, after its prefix `stored_`.
const char *stored_type(const Type *type);

// Whether it has no spare bits there.
bool fills_its_bytes(const Type *type);

// The C type of elements as they are loaded. Narrow ones are sign-extended to i32.
const char *raw_type(Arena *arena, const Type *type, uint32_t lanes);

// Whether those are their values already.
bool is_held_as_stored(const Type *type);

// From such elements to their values, and back.
const char *value_of_stored(Arena *arena, const Type *type, const char *stored, uint32_t lanes);
const char *stored_of_value(Arena *arena, const Type *type, const char *value, uint32_t lanes);

const char *constant_text(Arena *arena, const Type *type, uint64_t bits);

// Brings the exact result of a computation into the range of its type.
const char *settled(Arena *arena, const Type *type, const char *exact, uint32_t lanes);

#endif
