// What a type states about a run-time value.
#ifndef PLEAT_EVAL_LAYOUT_H
#define PLEAT_EVAL_LAYOUT_H

#include "dialect/vector/vector.h"
#include "eval/machine.h"

// An affine expression as constant + the sum of coefficients[d] * dim d.
typedef struct {
    int64_t constant;
    int64_t coefficients[MAX_RANK];
} LinearForm;

// Returns false if `expr` has no such form, or if that overflows.
bool linear_form(const AffineExpr *expr, uint32_t dim_count, LinearForm *form);

// The rank of a ranked type; 0 for a scalar.
static inline uint32_t type_rank(const Type *type) {
    return type_is_ranked(type) ? type->rank : 0;
}

// The sizes of a ranked type, each maybe DYNAMIC. A scalar has none.
void type_sizes(const Type *type, int64_t *sizes);

// Sets the offset and the strides, each maybe DYNAMIC, that a ranked memref type gives to the sizes
// in `layout`. A layout that has no strides leaves them all open, as if it gave each element a
// place of its own.
void type_layout(const Type *type, View *layout);

// A memref of vectors is held as one of scalars, with the dims of a vector last. Returns that type,
// and any other as it is.
const Type *flattened_type(Machine *m, const Type *type);

// Traps unless `view` has the sizes and layout that `type` states. Where a stride or offset decides
// no address, the view takes the type's.
void conform_to_type(Machine *m, View *view, const Type *type);

// Whether a memref of this type can have the view's strides and offset.
bool has_layout_of(const View *view, const Type *type);

#endif
