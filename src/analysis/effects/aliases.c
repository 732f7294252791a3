#include "analysis/effects/aliases.h"

#include "analysis/effects/effects.h"
#include "dialect/ops.h"

// It keeps many questions about one chain linear, and ends a cycle in unreachable code.
enum { MAX_VIEWS = 256 };

bool op_is_memref_view(const Op *op) {
    return op->operand_count && type_is_memref(op_operand_type(op, 0)) &&
           use_role(op_uses(op)) == OPERAND_VIEWED;
}

Value *memref_root(Value *memref, const Op *stop) {
    for (uint32_t views = 0; views < MAX_VIEWS; views++) {
        const Op *op = value_op(memref);
        if (!op || op == stop || !op_is_memref_view(op))
            break;
        memref = op_operand(op, 0);
    }
    return memref;
}

RootKind root_kind(const Value *root) {
    if (root->is_argument) {
        const Region *region = root->block->region;
        return region->owner->kind == OP_FUNC_FUNC && region->first == root->block ? ROOT_GIVEN
                                                                                   : ROOT_UNKNOWN;
    }
    if (root->op->kind == OP_MEMREF_ALLOC || root->op->kind == OP_MEMREF_ALLOCA)
        return ROOT_FRESH;
    return root->op->kind == OP_MEMREF_GET_GLOBAL ? ROOT_GIVEN : ROOT_UNKNOWN;
}

bool roots_may_alias(const Value *a, const Value *b) {
    const Op *global = value_op_of_kind(a, OP_MEMREF_GET_GLOBAL);
    if (global && value_op_of_kind(b, OP_MEMREF_GET_GLOBAL))
        return op_props(global)[0] == op_props(b->op)[0];
    return a == b || root_kind(a) == ROOT_UNKNOWN || root_kind(b) == ROOT_UNKNOWN ||
           (root_kind(a) == ROOT_GIVEN && root_kind(b) == ROOT_GIVEN);
}

UseList memref_uses(Context *ctx, Value *memref, const Op *skipped) {
    UseList uses = {0};
    FOR_USES (use, memref)
        ARRAY_PUSH(&ctx->scratch, uses, use);
    for (uint32_t i = 0; i < uses.count; i++) {
        const Op *user = uses.items[i]->user;
        if (user != skipped && op_result(user, 0) != memref &&
            use_role(uses.items[i]) == OPERAND_VIEWED)
            FOR_USES (use, op_result(user, 0))
                ARRAY_PUSH(&ctx->scratch, uses, use);
    }
    return uses;
}

bool op_may_write_elsewhere(const Op *op) {
    if (!op_states_effects(op) || op_has(op, TRAIT_WRITES))
        return true;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if ((op_operand(op, i)->storage & STORAGE_SHARED) &&
            role_changes_memory(use_role(&op_uses(op)[i])))
            return true;
    return false;
}
