#include "analysis/effects/effects.h"

#include "dialect/affine.h"
#include "dialect/arith.h"
#include "dialect/ops.h"
#include "dialect/scalar.h"

Effects op_effects(const Op *op) {
    Effects effects = op_own_effects(op);
    for (uint32_t i = 0; op_has(op, TRAIT_EFFECTS_INSIDE) && i < op->region_count; i++) {
        FOR_BLOCKS (block, op_region(op, i))
            for (const Op *inner = block->first; inner && !(effects & EFFECT_ANY);
                 inner = inner->next)
                effects |= op_effects(inner);
    }
    return effects;
}

static bool is_safe_divisor(const AffineExpr *divisor) {
    return divisor->kind == AFFINE_CONSTANT && divisor->value > 0;
}

static bool divides_safely(const AffineExpr *expr) {
    if (!expr->right)
        return true;
    return (expr->kind == AFFINE_ADD || expr->kind == AFFINE_MUL || is_safe_divisor(expr->right)) &&
           divides_safely(expr->left) && divides_safely(expr->right);
}

bool op_is_speculatable(const Op *op) {
    if (op_has(op, TRAIT_CONSTANT) || op->kind == OP_LINALG_INDEX)
        return true;
    if (op->kind == OP_AFFINE_APPLY)
        return divides_safely(affine_op_map(op)->results[0]);
    ScalarOp scalar;
    if (!scalar_resolve(op, &scalar) || op->kind == OP_MATH_IPOWI)
        return false;
    // Tensors whose sizes differ at run time would make it undefined.
    const Type *type = op->results[0].type;
    if (type->kind == TYPE_UNRANKED_TENSOR ||
        (type->kind == TYPE_TENSOR && type_dynamic_dims(type)))
        return false;
    int64_t divisor;
    return !scalar_is_division(op->kind) ||
           (value_integer(op_operand(op, 1), &divisor) && divisor > 0 && type->width > 1);
}

bool op_only_asserts(const Op *op) {
    if (!op_has(op, TRAIT_STRUCTURED) || op_own_effects(op))
        return false;
    FOR_OPS (inner, op_body(op))
        if (inner->kind != OP_CF_ASSERT && op_effects(inner))
            return false;
    return true;
}

bool op_has_open_regions(const Op *op) {
    switch (op->kind) {
    case OP_AFFINE_FOR:
    case OP_AFFINE_IF:
    case OP_AFFINE_PARALLEL:
    case OP_LINALG_GENERIC:
    case OP_LINALG_MAP:
    case OP_LINALG_REDUCE:
    case OP_MEMREF_ALLOCA_SCOPE:
    case OP_MEMREF_GENERIC_ATOMIC_RMW:
    case OP_SCF_EXECUTE_REGION:
    case OP_SCF_FOR:
    case OP_SCF_FORALL:
    case OP_SCF_IF:
    case OP_SCF_INDEX_SWITCH:
    case OP_SCF_PARALLEL:
    case OP_SCF_REDUCE:
    case OP_SCF_WHILE:
    case OP_TENSOR_GENERATE:
    case OP_TENSOR_PAD:
        return true;
    default:
        return false;
    }
}
