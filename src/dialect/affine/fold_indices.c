// Folds of affine.linearize_index and affine.delinearize_index.
#include "dialect/affine/affine.h"
#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/common/mixed.h"
#include "dialect/ops.h"

// The size of each index. That of the first is only a bound, which no value depends on.
typedef struct {
    uint32_t count;
    Mixed sizes[MAX_RANK];
    bool is_static; // All sizes but the first are positive constants.
} Basis;

static bool read_basis(const Op *op, Basis *basis) {
    const Attr *constants = op_props(op)[AFFINE_BASIS];
    bool joins = op->kind == OP_AFFINE_LINEARIZE_INDEX;
    basis->count = joins ? op_operand_group(op, 0).count : op->result_count;
    if (!basis->count || basis->count > MAX_RANK)
        return false;
    mixed_read(op, constants, op_operand_group(op, 1).first,
               basis->sizes + basis->count - constants->count);
    basis->is_static = true;
    for (uint32_t i = 1; i < basis->count; i++) {
        int64_t constant;
        if (basis->sizes[i].value && value_integer(basis->sizes[i].value, &constant) &&
            constant > 0)
            basis->sizes[i] = mixed_constant(constant);
        basis->is_static &= basis->sizes[i].constant > 0;
    }
    return true;
}

// The op of this kind that defines `value`, if it has the same basis. Else NULL.
static const Op *made_with_basis(const Value *value, unsigned kind, const Basis *basis) {
    const Op *op = value_producer_of_kind(value, kind);
    Basis other;
    bool same = op && read_basis(op, &other) && other.count == basis->count;
    for (uint32_t i = 1; same && i < basis->count; i++)
        same = mixed_equal(basis->sizes[i], other.sizes[i]);
    return same ? op : NULL;
}

// linearize [2, 3] by (4, 5) = 13
static bool fold_constant_indices(Builder *builder, Op *op, const Basis *basis) {
    int64_t linear = 0;
    for (uint32_t i = 0; i < basis->count; i++) {
        int64_t index;
        if (!value_integer(op_operand(op, i), &index) ||
            (i && __builtin_mul_overflow(linear, basis->sizes[i].constant, &linear)) ||
            __builtin_add_overflow(linear, index, &linear))
            return false;
    }
    return fold_to(op, build_index_constant(builder, linear));
}

// linearize [x] = x, and linearize(delinearize(x)) = x: quotients and remainders add up again.
bool fold_affine_linearize(Builder *builder, Op *op) {
    Basis basis;
    if (!read_basis(op, &basis))
        return false;
    if (basis.count == 1)
        return fold_to(op, op_operand(op, 0));
    const Op *split = made_with_basis(op_operand(op, 0), OP_AFFINE_DELINEARIZE_INDEX, &basis);
    for (uint32_t i = 0; split && i < basis.count; i++)
        split = op_operand(op, i) == op_result(split, i) ? split : NULL;
    return split ? fold_to(op, op_operand(split, 0))
                 : basis.is_static && fold_constant_indices(builder, op, &basis);
}

// delinearize x into (n) = x; delinearize 13 into (4, 5) = 2, 3; and delinearize(linearize(i, j)) =
// i, j, if `disjoint` promises that j is within its size.
bool fold_affine_delinearize(Builder *builder, Op *op) {
    Basis basis;
    if (!read_basis(op, &basis))
        return false;
    if (basis.count == 1)
        return fold_to(op, op_operand(op, 0));
    const Op *join = made_with_basis(op_operand(op, 0), OP_AFFINE_LINEARIZE_INDEX, &basis);
    int64_t linear;
    if (join && op_props(join)[AFFINE_DISJOINT]->kind == ATTR_UNIT) {
        for (uint32_t i = 0; i < basis.count; i++)
            value_replace(op_result(op, i), op_operand(join, i));
    } else if (basis.is_static && value_integer(op_operand(op, 0), &linear) && linear >= 0) {
        for (uint32_t i = basis.count - 1; i; linear /= basis.sizes[i--].constant)
            value_replace(op_result(op, i),
                          build_index_constant(builder, linear % basis.sizes[i].constant));
        value_replace(op_result(op, 0), build_index_constant(builder, linear));
    } else {
        return false;
    }
    op_erase(op);
    return true;
}
