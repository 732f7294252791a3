#include "pass/fusion/guards.h"

#include "analysis/effects/effects.h"
#include "dialect/ops.h"

// The most ops that move with one assert.
enum { MAX_GUARD_OPS = 32 };

typedef struct {
    HashSet below; // The ops seen since the last one with effects, but for those that moved.
    Op *moving[MAX_GUARD_OPS];
    uint32_t count, budget;
} Hoister;

static bool is_same_op(const void *item, const void *key) {
    return item == key;
}

// Lists what `op` needs and then `op`. Returns false if that takes more than scalar ops.
static bool collect(Hoister *hoister, Op *op) {
    if (!op || !hash_set_find(&hoister->below, hash_pointer(0, op), is_same_op, op))
        return true;
    for (uint32_t i = 0; i < hoister->count; i++)
        if (hoister->moving[i] == op)
            return true;
    bool is_scalar = op->result_count == 1 && !type_is_shaped(op_result(op, 0)->type) &&
                     !op->region_count && op_is_pure(op);
    if (!is_scalar || hoister->budget == 0)
        return false;
    hoister->budget--;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!collect(hoister, value_op(op_operand(op, i))))
            return false;
    hoister->moving[hoister->count++] = op;
    return true;
}

static void move_after(Block *block, Op *op, const Op *previous) {
    op_detach(op);
    op_insert(block, previous ? previous->next : block->first, op);
}

static bool has_assert(const Block *block) {
    FOR_OPS (op, block)
        if (op->kind == OP_CF_ASSERT)
            return true;
    return false;
}

void hoist_guards(Context *ctx, Block *block) {
    if (!has_assert(block))
        return;
    Hoister hoister = {0};
    const Op *barrier = NULL;
    FOR_OPS (op, block) {
        hoister.count = 0;
        hoister.budget = MAX_GUARD_OPS;
        if (op->kind == OP_CF_ASSERT && collect(&hoister, value_op(op_operand(op, 0)))) {
            for (uint32_t i = 0; i < hoister.count; i++) {
                Op *needed = hoister.moving[i];
                hash_set_remove(&hoister.below, hash_pointer(0, needed), needed);
                move_after(block, needed, barrier);
                barrier = needed;
            }
            move_after(block, op, barrier);
            barrier = op;
        } else if (op_is_pure(op)) {
            hash_set_add(&ctx->scratch, &hoister.below, hash_pointer(0, op), op);
        } else {
            hoister.below = (HashSet){0};
            barrier = op;
        }
    }
}
