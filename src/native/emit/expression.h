// Scalar ops as C expressions, on scalars or on vectors of some lanes.
#ifndef PLEAT_NATIVE_EMIT_EXPRESSION_H
#define PLEAT_NATIVE_EMIT_EXPRESSION_H

#include "kernel/kernel.h"
#include "native/costs.h"
#include "native/emit/representation.h"

// Whether kernels can compute such an op in this mode.
bool is_native_operation(OpKind op, uint32_t mode);

// An operation on operands that have `lanes` lanes, and that are names, calls or in parentheses.
// For several lanes, it must have a vector form.
const char *operation_text(Arena *arena, const Kernel *kernel, const Node *node,
                           const char *const *operands, uint32_t lanes);

bool has_vector_form(const Kernel *kernel, const Node *node);

// Whether its vector form calls a function, which may change every vector register.
bool is_library_call(const Node *node);

// Roughly how often a core can start the operation, on a scalar or in its vector form.
double operation_cycles(const Costs *costs, const Node *node);

// The same for getting values from their elements in memory, or back.
double conversion_cycles(const Costs *costs, const Type *type);

#endif
