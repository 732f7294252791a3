#include "analysis/effects/effects.h"

#include "dialect/affine/affine.h"
#include "dialect/arith/arith.h"
#include "dialect/linalg/named.h"
#include "dialect/ops.h"
#include "dialect/scalar/scalar.h"
#include "ir/dense.h"
#include "ir/keep.h"
#include "ir/signature.h"

static OperandRole stated_role(const Op *op, uint32_t position) {
    if (op_has(op, TRAIT_STRUCTURED))
        return position < linalg_input_count(op) ? OPERAND_READ : OPERAND_WRITTEN;
    const Groups *groups = &op->info->signature->operands;
    for (uint32_t i = 0; i < groups->count; i++) {
        Span span = groups->items[i].role ? op_operand_group(op, i) : (Span){0};
        if (position - span.first < span.count)
            return groups->items[i].role;
    }
    return OPERAND_ESCAPES;
}

// Where a row gives a tensor no role, the op computes from its elements, unless it is one that
// passes values on.
OperandRole use_role(const Use *use) {
    const Op *op = use->user;
    OperandRole role = stated_role(op, use_position(use));
    bool passes_on = !op->kind || !op_states_effects(op) ||
                     op_has(op, TRAIT_TERMINATOR | TRAIT_CONTROL_FLOW) ||
                     op->kind == OP_BUILTIN_UNREALIZED_CONVERSION_CAST ||
                     (op->kind == OP_ARITH_SELECT && !type_is_shaped(op_operand_type(op, 0)));
    return role || passes_on || !type_is_tensor(use->value->type) ? role : OPERAND_READ;
}

// Bufferization may copy a tensor where it is viewed or passed on, and so read it there.
static Effects effects_of_use(const Use *use, bool is_tensor) {
    OperandRole role = use_role(use);
    if (role_changes_memory(role))
        return EFFECT_READ | EFFECT_WRITE;
    return role == OPERAND_READ || (is_tensor && role != OPERAND_MEASURED) ? EFFECT_READ
                                                                           : EFFECT_NONE;
}

Effects op_own_effects(const Op *op) {
    if (!op_states_effects(op))
        return EFFECTS_ANY;
    Effects effects = EFFECT_NONE;
    if (!op_has(op, TRAIT_PURE))
        effects = (op_has(op, TRAIT_READS) ? EFFECT_READ : 0) |
                  (op_has(op, TRAIT_ALLOCATES) ? EFFECT_ALLOCATE : 0) |
                  (op_has(op, TRAIT_WRITES) ? EFFECT_WRITE : 0) |
                  (op_has(op, TRAIT_ABORTS) ? EFFECT_ABORT : 0) |
                  (op_has(op, TRAIT_SIGNALS) ? EFFECT_SIGNAL : 0);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Value *operand = op_operand(op, i);
        bool is_tensor = operand->storage & STORAGE_SHARED;
        if (is_tensor || (!op_has(op, TRAIT_PURE) && type_is_memref(operand->type)))
            effects |= effects_of_use(&op_uses(op)[i], is_tensor);
    }
    return effects;
}

// What ends an scf.forall is pure itself, and holds the ops that update its tensors.
Effects op_effects(const Op *op) {
    Effects effects = op_own_effects(op);
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_BLOCKS (block, op_region(op, i))
            for (const Op *inner = block->first; inner && effects != EFFECTS_ANY;
                 inner = inner->next)
                effects |= op_effects(inner);
    }
    return effects;
}

bool op_is_removable(const Op *op) {
    return !op_has(op, TRAIT_TERMINATOR) && !op_is_kept(op) &&
           op->kind != OP_TENSOR_PARALLEL_INSERT_SLICE && !(op_effects(op) & EFFECTS_OBSERVABLE);
}

int64_t op_stack_bytes(const Op *op) {
    if (op->kind != OP_MEMREF_ALLOCA)
        return 0;
    const Type *type = op_result_type(op, 0);
    int64_t count;
    int64_t bytes;
    bool is_known = !type->layout && !type_is_shaped(type->element) &&
                    type_element_count(type, &count) &&
                    !__builtin_mul_overflow(count, dense_element_size(type->element), &bytes);
    return is_known ? bytes : INT64_MAX;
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
