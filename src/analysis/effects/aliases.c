#include "analysis/effects/aliases.h"

#include "analysis/effects/effects.h"
#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "ir/functions.h"
#include "ir/keep.h"

#include <stdlib.h>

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
        return op_is_function(region->owner) && region->first == root->block ? ROOT_GIVEN
                                                                             : ROOT_UNKNOWN;
    }
    if (root->op->kind == OP_MEMREF_ALLOC || root->op->kind == OP_MEMREF_ALLOCA)
        return ROOT_FRESH;
    return root->op->kind == OP_MEMREF_GET_GLOBAL ? ROOT_GIVEN : ROOT_UNKNOWN;
}

bool roots_may_alias(const Value *a, const Value *b) {
    const Op *global = value_op_of_kind(a, OP_MEMREF_GET_GLOBAL);
    if (global && value_op_of_kind(b, OP_MEMREF_GET_GLOBAL))
        return op_props(global)[REFERENCED_SYMBOL] == op_props(b->op)[REFERENCED_SYMBOL];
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

static int compare_users(const void *a, const void *b) {
    uint32_t left = (*(Use *const *)a)->user->id, right = (*(Use *const *)b)->user->id;
    return (left > right) - (left < right);
}

static bool lets_escape(const Use *use, OperandRole role) {
    const Op *user = use->user;
    if (role == OPERAND_READ || role == OPERAND_WRITTEN)
        return false;
    if (role == OPERAND_ESCAPES)
        return user->kind != OP_FUNC_RETURN;
    return op_is_annotated(user) || (role == OPERAND_FREED && user->kind != OP_MEMREF_DEALLOC);
}

Lifetime root_lifetime(Context *ctx, Value *root) {
    Lifetime lifetime = {.escape = NEVER_ESCAPES};
    UseList uses = memref_uses(ctx, root, NULL);
    FOR_EACH (item, uses) {
        Use *use = *item;
        const Op *user = use->user;
        OperandRole role = use_role(use);
        // A block that runs later may stand earlier.
        if (!root->is_argument && user->id < root->op->id)
            lifetime.escape = 0;
        if (lets_escape(use, role) && user->id < lifetime.escape)
            lifetime.escape = user->id;
        lifetime.is_measured |= role == OPERAND_MEASURED;
        for (uint32_t i = 1; role == OPERAND_VIEWED && i < user->result_count; i++)
            lifetime.is_measured |= user->results[i].uses != NULL;
        if (user->kind == OP_MEMREF_DEALLOC)
            ARRAY_PUSH(&ctx->scratch, lifetime.deallocs, use);
        else if (role != OPERAND_MEASURED && role != OPERAND_VIEWED)
            ARRAY_PUSH(&ctx->scratch, lifetime.accesses, use);
    }
    if (lifetime.accesses.count)
        qsort(lifetime.accesses.items, lifetime.accesses.count, sizeof(Use *), compare_users);
    return lifetime;
}

const Use *lifetime_next_access(const Lifetime *lifetime, uint32_t id) {
    uint32_t low = 0, high = lifetime->accesses.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (lifetime->accesses.items[middle]->user->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < lifetime->accesses.count ? lifetime->accesses.items[low] : NULL;
}

bool root_is_noalias(const Value *root) {
    if (!root->is_argument || root_kind(root) != ROOT_GIVEN)
        return false;
    const Attr *attrs = op_props(root->block->region->owner)[FUNC_ARG_ATTRS];
    return attrs && dictionary_get(attrs->items[root->position], STR("llvm.noalias"));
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
