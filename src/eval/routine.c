#include "eval/routine.h"

#include "dialect/ops.h"

// The op of `block` that is or holds `op`; NULL if `op` lies in another block of its region.
static const Op *ancestor_in(const Op *op, const Block *block) {
    while (op && op->block != block)
        op = op->block->region == block->region ? NULL : op_parent(op);
    return op;
}

// A value dies with the last op of its block that uses it. One that other blocks use stays until it
// is defined again or the function returns.
static void find_death(Routine *routine, const Value *value) {
    if (!type_is_shaped(value->type))
        return;
    const Op *last = value_op(value);
    const Use *final_use = NULL;
    FOR_USES (use, value) {
        const Op *user = ancestor_in(use->user, value_block(value));
        if (!user)
            return;
        if (!last || user->id > last->id) {
            last = user;
            final_use = use->user == user ? use : NULL;
        } else if (user == last) {
            final_use = NULL;
        }
    }
    if (!last)
        return;
    routine->values[value->id].next_dying = routine->ops[last->id].first_dying;
    routine->values[value->id].final_use = final_use;
    routine->ops[last->id].first_dying = value;
}

static bool assumes_fast_math(const Op *op) {
    enum { ROUNDS_ONLY = 1 << 5 }; // The bit of `contract`.
    const Attr *flags = op_has(op, TRAIT_ELEMENTWISE) || op->kind == OP_VECTOR_REDUCTION
                            ? op_attr(op, STR("fastmath"))
                            : NULL;
    return flags && flags->kind == ATTR_ENUM && (flags->integer & ~ROUNDS_ONLY);
}

// Whether the op only passes a memref on, or makes, frees or moves whole elements of it.
static bool takes_whole_elements(const Op *op) {
    switch (op->kind) {
    case OP_AFFINE_LOAD:
    case OP_AFFINE_STORE:
    case OP_ARITH_SELECT:
    case OP_FUNC_CALL:
    case OP_MEMREF_ALLOC:
    case OP_MEMREF_ALLOCA:
    case OP_MEMREF_CAST:
    case OP_MEMREF_COPY:
    case OP_MEMREF_DEALLOC:
    case OP_MEMREF_DIM:
    case OP_MEMREF_LOAD:
    case OP_MEMREF_STORE:
    case OP_VECTOR_LOAD:
    case OP_VECTOR_STORE:
    case OP_VECTOR_TYPE_CAST:
        return true;
    default:
        return op->region_count && !op_has(op, TRAIT_STRUCTURED) &&
               op->kind != OP_MEMREF_GENERIC_ATOMIC_RMW;
    }
}

static bool splits_vectors(const Op *op) {
    bool any = false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        any |= holds_vectors(op_operand(op, i)->type);
    for (uint32_t i = 0; i < op->result_count; i++)
        any |= holds_vectors(op_result(op, i)->type);
    return any && !takes_whole_elements(op);
}

static void study_regions(Routine *routine, const Op *owner) {
    for (uint32_t r = 0; r < owner->region_count; r++) {
        FOR_BLOCKS (block, op_region(owner, r)) {
            for (uint32_t i = 0; i < block->arg_count; i++)
                find_death(routine, &block->args[i]);
            FOR_OPS (op, block) {
                for (uint32_t i = 0; i < op->result_count; i++)
                    find_death(routine, op_result(op, i));
                routine->ops[op->id].splits_vectors = splits_vectors(op);
                routine->assumes_fast_math |= assumes_fast_math(op);
                study_regions(routine, op);
            }
        }
    }
}

Routine *routine_new(Context *ctx, Arena *arena, Op *function) {
    ir_number(ctx, function);
    Routine *routine = ARENA_NEW(arena, Routine, 1);
    *routine = (Routine){.function = function,
                         .value_count = ctx->value_count,
                         .readers = find_readers(ctx, arena, function),
                         .ops = ARENA_NEW(arena, OpFacts, ctx->op_count),
                         .values = ARENA_NEW(arena, ValueFacts, ctx->value_count)};
    study_regions(routine, function);
    return routine;
}
