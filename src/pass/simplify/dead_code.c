// An op's users come after it, so going backwards finds each chain of dead ops in one sweep.
#include "pass/simplify/dead_code.h"

#include "analysis/effects/effects.h"
#include "dialect/affine/affine.h"
#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "ir/keep.h"
#include "pass/passes.h"

// A loop also needs a result whose value in one iteration serves the next.
static bool is_needed(const Op *op, uint32_t result) {
    if (op->results[result].uses)
        return true;
    if (!op_has(op, TRAIT_COUNTED_LOOP))
        return false;
    const Block *body = op_body(op);
    const Use *use = body->args[1 + result].uses;
    return use && (use->next || use != &op_uses(body->last)[result]);
}

typedef struct {
    const bool *flags; // For each result.
    uint32_t count, dropped;
} Kept;

// Puts a copy of `op` before it, with its regions but no result types. The last `kept->count`
// operands are thinned out if `thin_operands`.
static Op *build_thinned(Context *ctx, Op *op, const Kept *kept, bool thin_operands) {
    Builder builder = builder_before(ctx, op);
    uint32_t fixed = op->operand_count - (thin_operands ? kept->count : 0);
    Op *copy = build_like(&builder, op, op->operand_count - (thin_operands ? kept->dropped : 0),
                          op->result_count ? op->result_count - kept->dropped : 0);
    for (uint32_t i = 0, at = 0; i < op->operand_count; i++)
        if (i < fixed || kept->flags[i - fixed])
            op_set_operand(copy, at++, op_operand(op, i));
    return copy;
}

static void thin_carried_arguments(Block *body, const Kept *kept) {
    for (uint32_t from = 1, to = 1; from < body->arg_count; from++) {
        if (!kept->flags[from - 1])
            continue;
        body->args[to].type = body->args[from].type;
        body->args[to].storage = body->args[from].storage;
        body->args[to].id = body->args[from].id;
        body->arg_locs[to] = body->arg_locs[from];
        value_replace(&body->args[from], &body->args[to++]);
    }
    body->arg_count -= kept->dropped;
}

// Returns the op that has the remaining results.
static Op *drop_results(Context *ctx, Op *op, const Kept *kept) {
    for (uint32_t i = 0; i < op->region_count; i++) {
        Op *yield = op_region(op, i)->first->last;
        build_thinned(ctx, yield, kept, true);
        op_erase(yield);
    }
    if (op_has(op, TRAIT_COUNTED_LOOP))
        thin_carried_arguments(op_body(op), kept);
    Op *thinned = build_thinned(ctx, op, kept, op_has(op, TRAIT_COUNTED_LOOP));
    if (op->kind == OP_AFFINE_FOR)
        affine_for_set_segments(ctx, thinned);
    for (uint32_t i = 0, at = 0; i < op->result_count; i++) {
        if (kept->flags[i]) {
            thinned->results[at].type = op->results[i].type;
            thinned->results[at].storage = op->results[i].storage;
            value_replace(op_result(op, i), op_result(thinned, at++));
        }
    }
    op_erase(op);
    return thinned;
}

static Op *drop_unneeded_results(Context *ctx, Op *op) {
    Kept kept = {.count = op->result_count};
    for (uint32_t i = 0; i < op->result_count; i++)
        kept.dropped += !is_needed(op, i);
    if (!kept.dropped)
        return op;
    bool *flags = ARENA_NEW(&ctx->scratch, bool, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++)
        flags[i] = is_needed(op, i);
    kept.flags = flags;
    return drop_results(ctx, op, &kept);
}

// An else that only yields nothing is the same as none.
static void drop_empty_else(Op *op) {
    Region *other = op_region(op, 1);
    if (!op->result_count && other->first && other->first->first == other->first->last)
        *other = (Region){.owner = op};
}

static void clean_regions(Context *ctx, Op *op, bool deep);

// Unless `deep`, it enters only the ops that lose a result.
static void clean_block(Context *ctx, Block *block, DeadCode what, bool deep) {
    FOR_OPS_REVERSED (op, block) {
        if (op_is_unused(op) && op_is_removable(op)) {
            op_erase(op);
            continue;
        }
        if (!op->region_count || what == DEAD_OPS || !op_has_open_regions(op))
            continue;
        bool may_thin = (op_has(op, TRAIT_COUNTED_LOOP | TRAIT_CONDITIONAL)) && !op_is_kept(op);
        Op *live = may_thin ? drop_unneeded_results(ctx, op) : op;
        if (deep || live != op)
            clean_regions(ctx, live, deep);
        if (live->kind == OP_SCF_IF || live->kind == OP_AFFINE_IF)
            drop_empty_else(live);
    }
}

static void clean_regions(Context *ctx, Op *op, bool deep) {
    for (uint32_t i = 0; i < op->region_count; i++) {
        Region *region = op_region(op, i);
        ARRAY(Block *) later = {0};
        for (Block *block = region->first ? region->first->next : NULL; block; block = block->next)
            ARRAY_PUSH(&ctx->scratch, later, block);
        while (later.count)
            clean_block(ctx, ARRAY_POP(later), DEAD_OPS_AND_RESULTS, deep);
        if (region->first)
            clean_block(ctx, region->first, DEAD_OPS_AND_RESULTS, deep);
    }
}

void remove_dead_code_in_block(Context *ctx, Block *block, DeadCode what) {
    clean_block(ctx, block, what, false);
}

void remove_dead_code(Context *ctx, Op *function) {
    clean_regions(ctx, function, true);
}
