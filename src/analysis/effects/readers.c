#include "analysis/effects/readers.h"

#include "dialect/traits.h"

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

static bool is_unused(const Readers *readers, const Op *op) {
    for (uint32_t i = 0; i < op->result_count; i++)
        FOR_USES (use, op_result(op, i))
            if (!readers->is_dead[use->user->id])
                return false;
    return op->result_count > 0;
}

// Users mostly come later in the text. One that does not counts as alive.
static void find_dead_ops(Readers *readers, const Op *owner) {
    for (uint32_t r = 0; r < owner->region_count; r++) {
        FOR_BLOCKS (block, op_region(owner, r)) {
            FOR_OPS_REVERSED (op, block) {
                readers->is_dead[op->id] =
                    readers->is_dead[owner->id] || (is_unused(readers, op) && only_computes(op));
                find_dead_ops(readers, op);
            }
        }
    }
}

bool reads_elements(const Readers *readers, const Op *op) {
    return !readers->is_dead[op->id] && op->kind != OP_TENSOR_DIM && op->kind != OP_TENSOR_RANK &&
           op->kind != OP_BUFFERIZATION_DEALLOC_TENSOR;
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

bool is_read_after(const Readers *readers, const Value *tensor, const Op *op) {
    const Block *home = value_block(tensor);
    const Op *last = readers->last[tensor->id];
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
        if (reads_elements(readers, use->user) && may_follow(use->user, op, home))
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

static void require_own_memory(Readers *readers, const Value *tensor) {
    while (!readers->needs_memory[tensor->id]) {
        readers->needs_memory[tensor->id] = true;
        if (value_op(tensor) && op_is_tensor_view(value_op(tensor)))
            tensor = op_operand(value_op(tensor), 0);
    }
}

typedef struct {
    Readers *readers;
    Arena *arena;
    ARRAY(const Value *) allocated; // By alloc_tensor.
    bool may_use_memory;            // Of some tensor, here or in a callee.
} Survey;

static void survey_op(Survey *survey, const Op *op) {
    Readers *readers = survey->readers;
    for (uint32_t i = 0; i < op->operand_count && reads_elements(readers, op); i++)
        readers->last[op_operand(op, i)->id] = op;
    readers->frees_memory |=
        op->kind == OP_BUFFERIZATION_DEALLOC_TENSOR || op->kind == OP_MEMREF_DEALLOC;
    const Value *memory = memory_used_by(op);
    if (memory)
        require_own_memory(readers, memory);
    survey->may_use_memory |= memory || op->kind == OP_FUNC_CALL;
    if (op->kind == OP_BUFFERIZATION_ALLOC_TENSOR)
        ARRAY_PUSH(survey->arena, survey->allocated, op_result(op, 0));
    for (uint32_t r = 0; r < op->region_count; r++)
        FOR_BLOCKS (block, op_region(op, r))
            FOR_OPS (inner, block)
                survey_op(survey, inner);
}

static bool may_show_memory(const Context *ctx) {
    return op_table_has_met(ctx, OP_BUFFERIZATION_DEALLOC_TENSOR) ||
           op_table_has_met(ctx, OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION) ||
           op_table_has_met(ctx, OP_BUFFERIZATION_TO_BUFFER);
}

Readers *find_readers(const Context *ctx, Arena *arena, const Op *function) {
    Readers *readers = ARENA_NEW(arena, Readers, 1);
    *readers = (Readers){ARENA_NEW(arena, bool, ctx->op_count),
                         ARENA_NEW(arena, const Op *, ctx->value_count),
                         .needs_memory = ARENA_NEW(arena, bool, ctx->value_count)};
    Survey survey = {readers, arena, .may_use_memory = false};
    find_dead_ops(readers, function);
    FOR_BLOCKS (block, op_region(function, 0))
        FOR_OPS (op, block)
            survey_op(&survey, op);
    // Branches, loops and calls hide where a tensor comes from, and most often it is from these.
    if (survey.may_use_memory && may_show_memory(ctx))
        FOR_EACH (tensor, survey.allocated)
            require_own_memory(readers, *tensor);
    return readers;
}

bool find_destinations(const Op *op, uint32_t *position) {
    switch (op->kind) {
    case OP_LINALG_PACK:
    case OP_LINALG_SOFTMAX:
    case OP_LINALG_UNPACK:
    case OP_TENSOR_INSERT:
    case OP_TENSOR_INSERT_SLICE:
    case OP_TENSOR_SCATTER:
    case OP_VECTOR_TRANSFER_WRITE:
        *position = 1;
        return true;
    case OP_VECTOR_SCATTER:
        *position = 0;
        return true;
    default:
        *position = op->operand_count - op->result_count;
        return op_has(op, TRAIT_STRUCTURED) || op->kind == OP_SCF_FORALL;
    }
}
