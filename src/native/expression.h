// Values and scalar ops as C expressions, on scalars or on vectors of some lanes.
//
// runtime/scalars.h says which C type holds a value. All texts are in the given arena.
#ifndef PLEAT_NATIVE_EXPRESSION_H
#define PLEAT_NATIVE_EXPRESSION_H

#include "native/kernel.h"

// Whether kernels can hold and store values of this type.
bool is_native_type(const Type *type);

// The op that a node has for a scalar op: arith.addi for index.add.
OpKind meaning_of(OpKind op);

// Whether kernels can compute such an op in this mode.
bool is_native_operation(OpKind op, uint32_t mode);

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

// An operation on operands that have `lanes` lanes, and that are names, calls or in parentheses.
// For several lanes, it must have a vector form.
const char *operation_text(Arena *arena, const Kernel *kernel, const Node *node,
                           const char *const *operands, uint32_t lanes);

bool has_vector_form(const Kernel *kernel, const Node *node);

// Whether its vector form calls a function, which may change every vector register.
bool is_library_call(const Node *node);

// Roughly how often a core can start the operation, on a scalar or in its vector form.
double operation_cycles(const Node *node);

// The same for getting values from their elements in memory, or back.
double conversion_cycles(const Type *type);

#endif
