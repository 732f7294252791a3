#include "eval/routine.h"

#include "dialect/ops.h"
#include "dialect/traits.h"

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

static bool only_computes(const Op *op) {
    bool computes =
        op_has(op, TRAIT_PURE) || op_has(op, TRAIT_READS) || op_has(op, TRAIT_EFFECTS_INSIDE);
    for (uint32_t i = 0; i < op->operand_count && op_has(op, TRAIT_EFFECTS_INSIDE); i++)
        computes &= !type_is_memref(op_operand(op, i)->type);
    for (uint32_t r = 0; r < op->region_count; r++)
        FOR_BLOCKS (block, op_region(op, r))
            FOR_OPS (inner, block)
                computes = computes && only_computes(inner);
    return computes;
}

static bool is_unused(const Routine *routine, const Op *op) {
    for (uint32_t i = 0; i < op->result_count; i++)
        FOR_USES (use, op_result(op, i))
            if (!routine->ops[use->user->id].is_dead)
                return false;
    return op->result_count > 0;
}

// Users mostly come later in the text. One that does not counts as alive.
static void find_dead_ops(Routine *routine, const Op *owner) {
    for (uint32_t r = 0; r < owner->region_count; r++) {
        FOR_BLOCKS (block, op_region(owner, r)) {
            FOR_OPS_REVERSED (op, block) {
                routine->ops[op->id].is_dead = routine->ops[owner->id].is_dead ||
                                               (is_unused(routine, op) && only_computes(op));
                find_dead_ops(routine, op);
            }
        }
    }
}

bool reads_elements(const Routine *routine, const Op *op) {
    return !routine->ops[op->id].is_dead && op->kind != OP_TENSOR_DIM &&
           op->kind != OP_TENSOR_RANK && op->kind != OP_BUFFERIZATION_DEALLOC_TENSOR;
}

bool makes_blank_tensor(const Op *op) {
    return op->kind == OP_TENSOR_EMPTY ||
           (op->kind == OP_BUFFERIZATION_ALLOC_TENSOR && !op_operand_group(op, 1).count);
}

// Whether at most one region of the op runs, and that once.
static bool is_choice(const Op *op) {
    return op_has(op, TRAIT_CONDITIONAL) || op->kind == OP_SCF_EXECUTE_REGION;
}

// The region of `owner` that holds `op`, or NULL.
static const Region *region_around(const Op *op, const Op *owner) {
    while (op && op->id > owner->id && op_parent(op) != owner)
        op = op_parent(op);
    return op && op_parent(op) == owner ? op->block->region : NULL;
}

// Both ops use a value of `home`, and only choices stand between that and `op`.
static bool may_follow(const Op *reader, const Op *op, const Block *home) {
    if (reader->id <= op->id)
        return false;
    for (; op->block != home; op = op_parent(op)) {
        const Region *region = region_around(reader, op_parent(op));
        if (region)
            return region == op->block->region;
    }
    return true;
}

bool is_read_after(const Routine *routine, const Value *tensor, const Op *op) {
    const Block *home = value_block(tensor);
    const Op *last = routine->values[tensor->id].last_reader;
    if (!last)
        return false;
    for (const Op *inner = op; inner->block != home; inner = op_parent(inner)) {
        const Region *region = inner->block->region;
        if (!is_choice(region->owner) || region->first != region->last)
            return true;
    }
    if (last->id <= op->id || may_follow(last, op, home))
        return last->id > op->id;
    FOR_USES (use, tensor)
        if (reads_elements(routine, use->user) && may_follow(use->user, op, home))
            return true;
    return false;
}

// The tensor operand whose memory the op frees, writes or hands out; or NULL.
static const Value *memory_used_by(const Op *op) {
    if (op->kind == OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION)
        return op->result_count ? op_operand(op, 1) : NULL;
    bool uses =
        op->kind == OP_BUFFERIZATION_DEALLOC_TENSOR || op->kind == OP_BUFFERIZATION_TO_BUFFER;
    return uses ? op_operand(op, 0) : NULL;
}

static void require_own_memory(Routine *routine, const Value *tensor) {
    while (!routine->values[tensor->id].needs_memory) {
        routine->values[tensor->id].needs_memory = true;
        if (value_op(tensor) && op_is_tensor_view(value_op(tensor)))
            tensor = op_operand(value_op(tensor), 0);
    }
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

typedef struct {
    Routine *routine;
    Arena *arena;
    ARRAY(const Value *) allocated; // By alloc_tensor.
    bool may_use_memory;            // Of some tensor, here or in a callee.
} Study;

static void study_op(Study *study, const Op *op) {
    Routine *routine = study->routine;
    for (uint32_t i = 0; i < op->result_count; i++)
        find_death(routine, op_result(op, i));
    for (uint32_t i = 0; i < op->operand_count && reads_elements(routine, op); i++)
        routine->values[op_operand(op, i)->id].last_reader = op;
    routine->ops[op->id].splits_vectors = splits_vectors(op);
    routine->assumes_fast_math |= assumes_fast_math(op);
    routine->frees_memory |=
        op->kind == OP_BUFFERIZATION_DEALLOC_TENSOR || op->kind == OP_MEMREF_DEALLOC;
    const Value *memory = memory_used_by(op);
    if (memory)
        require_own_memory(routine, memory);
    study->may_use_memory |= memory || op->kind == OP_FUNC_CALL;
    if (op->kind == OP_BUFFERIZATION_ALLOC_TENSOR)
        ARRAY_PUSH(study->arena, study->allocated, op_result(op, 0));
}

static void study_regions(Study *study, const Op *owner) {
    for (uint32_t r = 0; r < owner->region_count; r++) {
        FOR_BLOCKS (block, op_region(owner, r)) {
            for (uint32_t i = 0; i < block->arg_count; i++)
                find_death(study->routine, &block->args[i]);
            FOR_OPS (op, block) {
                study_op(study, op);
                study_regions(study, op);
            }
        }
    }
}

Routine *routine_new(Context *ctx, Arena *arena, Op *function) {
    ir_number(ctx, function);
    Routine *routine = ARENA_NEW(arena, Routine, 1);
    *routine = (Routine){.function = function,
                         .value_count = ctx->value_count,
                         .ops = ARENA_NEW(arena, OpFacts, ctx->op_count),
                         .values = ARENA_NEW(arena, ValueFacts, ctx->value_count)};
    Study study = {routine, arena, .may_use_memory = false};
    find_dead_ops(routine, function);
    study_regions(&study, function);
    // Branches, loops and calls hide where a tensor comes from, and most often it is from these.
    if (study.may_use_memory)
        FOR_EACH (tensor, study.allocated)
            require_own_memory(routine, *tensor);
    return routine;
}
