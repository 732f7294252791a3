#include "pass/fusion/guards.h"

#include "analysis/effects/effects.h"
#include "dialect/ops.h"
#include "ir/keep.h"

// The most ops that move with one assert.
enum { MAX_GUARD_OPS = 32 };

// An assert passes the ops since `top`. Two guards may change places, since a run that fails both
// stops either way; but what moves past a guard must be defined without it.
typedef struct {
    Op *top;         // The last op that has to stay before asserts; NULL at the start of the block.
    HashSet passed;  // The ops since then, but for those that moved.
    bool has_guards; // Among those.
    Op *moving[MAX_GUARD_OPS];
    uint32_t count, budget;
} Hoister;

static bool is_same_op(const void *item, const void *key) {
    return item == key;
}

static bool can_move_up(const Hoister *hoister, const Op *op) {
    Value *shaped;
    uint32_t dim;
    return op->result_count == 1 && !type_is_shaped(op_result_type(op, 0)) && !op->region_count &&
           op_is_pure(op) &&
           (!hoister->has_guards || op_is_speculatable(op) ||
            value_is_dim(op_result(op, 0), &shaped, &dim));
}

// Lists what `op` needs and then `op`. Returns false if that takes more than scalar ops.
static bool collect(Hoister *hoister, Op *op) {
    if (!op || !hash_set_find(&hoister->passed, hash_pointer(0, op), is_same_op, op))
        return true;
    for (uint32_t i = 0; i < hoister->count; i++)
        if (hoister->moving[i] == op)
            return true;
    if (hoister->budget == 0 || !can_move_up(hoister, op))
        return false;
    hoister->budget--;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!collect(hoister, value_op(op_operand(op, i))))
            return false;
    hoister->moving[hoister->count++] = op;
    return true;
}

static void move_to_top(Hoister *hoister, Op *op) {
    Block *block = op->block;
    op_detach(op);
    op_insert(block, hoister->top ? hoister->top->next : block->first, op);
    hoister->top = op;
}

// Asserts keep their order, so that the first to fail still gives the message.
static void hoist_asserts(Context *ctx, Block *block) {
    Hoister hoister = {0};
    FOR_OPS (op, block) {
        hoister.count = 0;
        hoister.budget = MAX_GUARD_OPS;
        Effects effects = op_effects(op);
        if (op->kind == OP_CF_ASSERT && !op_is_kept(op) &&
            collect(&hoister, value_op(op_operand(op, 0)))) {
            for (uint32_t i = 0; i < hoister.count; i++) {
                hash_set_remove(&hoister.passed, hash_pointer(0, hoister.moving[i]),
                                hoister.moving[i]);
                move_to_top(&hoister, hoister.moving[i]);
            }
            move_to_top(&hoister, op);
        } else if ((effects & (EFFECT_WRITE | EFFECT_SIGNAL)) ||
                   ((effects & EFFECT_ABORT) && !op_has(op, TRAIT_STRUCTURED))) {
            hoister = (Hoister){.top = op};
        } else {
            hash_set_add(&ctx->scratch, &hoister.passed, hash_pointer(0, op), op);
            hoister.has_guards |= (effects & EFFECT_ABORT) != 0;
        }
    }
}

static bool makes_tensor(const Op *op) {
    return op->result_count && op_result_type(op, 0)->kind == TYPE_TENSOR;
}

typedef struct {
    bool has_assert;
    bool has_late_guard; // One that follows the making of a tensor with dynamic sizes or offsets.
} Survey;

static bool has_dynamic_parts(const Op *op) {
    bool is_dynamic = false;
    for (uint32_t i = 0; i < op->operand_count + op->result_count; i++) {
        const Type *type = i < op->operand_count ? op_operand_type(op, i)
                                                 : op_result_type(op, i - op->operand_count);
        is_dynamic |= type->kind == TYPE_INDEX || (type_is_ranked(type) && type_dynamic_dims(type));
    }
    return is_dynamic;
}

static Survey survey_block(const Block *block) {
    Survey survey = {0};
    bool is_late = false;
    FOR_OPS (op, block) {
        survey.has_assert |= op->kind == OP_CF_ASSERT;
        is_late = is_late || (makes_tensor(op) && has_dynamic_parts(op));
        survey.has_late_guard =
            survey.has_late_guard || (is_late && (op_effects(op) & EFFECT_ABORT));
    }
    return survey;
}

SegmentStarts divide_at_guards(Context *ctx, Sizes *sizes, Block *block) {
    SegmentStarts starts = {0};
    Survey survey = survey_block(block);
    if (survey.has_assert)
        hoist_asserts(ctx, block);
    if (!survey.has_late_guard)
        return starts;
    SizeAlgebra *algebra = sizes_algebra(sizes);
    sizes_suppose(sizes);
    bool has_tensors = false; // In this segment.
    Op *behind_guard = NULL;  // The first op that relies on the last guard after such a tensor.
    SizeMark mark = {0};
    FOR_OPS (op, block) {
        // What a kernel requires of its operands holds before its body runs. Any other guard
        // teaches only once it has passed.
        bool is_guard = op_effects(op) & EFFECT_ABORT;
        bool is_kernel = op_has(op, TRAIT_STRUCTURED);
        if (is_kernel)
            sizes_visit(sizes, op);
        if ((is_guard || !op->next) && behind_guard && size_has_equated(algebra, mark))
            ARRAY_PUSH(&ctx->scratch, starts, behind_guard);
        has_tensors |= makes_tensor(op);
        if (is_guard && has_tensors) {
            behind_guard = is_kernel ? op->next : op;
            mark = size_mark(algebra);
        }
        if (!is_kernel)
            sizes_visit(sizes, op);
    }
    sizes_leave(sizes);
    return starts;
}
