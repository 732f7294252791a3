// The links from any value of a chain to its end make one index map, which shape/move_plan.h
// writes anew:
//
//   transpose (broadcast (shape_cast %x : 3x1 to 3) : 2x3) = broadcast %x : 3x1 to 3x2
//
// A plan is taken if it has fewer ops than those links, and no more than go away with it. So there
// are never more ops, and the folds end, since each brings a value nearer to the chain's start. The
// one exception cannot recur: a transpose that moves only unit dims becomes a cast.
#include "pass/simplify/vector_chain.h"

#include "dialect/ops.h"
#include "dialect/vector/vector.h"
#include "pass/simplify/vector_links.h"
#include "pass/simplify/vector_masks.h"
#include "shape/move_plan.h"

typedef struct {
    Sizes *sizes;
    Op *links[MAX_VECTOR_LINKS]; // From the last backwards.
    uint32_t count;
    // So many go away with the last. One in another block does not count, since it may run less
    // often than what would replace it.
    uint32_t unshared;
} Chain;

// The last links of a chain, written anew.
typedef struct {
    Value *source;
    uint32_t saving; // In ops.
    MovePlan plan;
} Shortcut;

static Chain trace_chain(Sizes *sizes, Op *last) {
    Chain chain = {.sizes = sizes};
    for (Op *link = last; link && chain.count < MAX_VECTOR_LINKS;
         link = vector_link_of(op_operand(link, 0))) {
        bool goes =
            link == last || (value_has_one_use(op_result(link, 0)) && link->block == last->block);
        chain.unshared += goes && chain.unshared == chain.count;
        chain.links[chain.count++] = link;
    }
    return chain;
}

// What the last `length` links do.
static bool compose_links(const Chain *chain, uint32_t length, Moves *moves) {
    if (!start_moves(chain->sizes, op_operand_type(chain->links[length - 1], 0), moves))
        return false;
    while (length-- > 0)
        if (!follow_vector_link(moves, chain->links[length]))
            return false;
    return true;
}

// Whether LLVM has a type for each value between the links, which should then stay so.
static bool passes_only_plain_shapes(const Chain *chain, uint32_t length) {
    for (uint32_t i = 0; i <= length; i++) {
        VectorShape shape = vector_shape_of(i ? op_operand_type(chain->links[i - 1], 0)
                                              : op_result_type(chain->links[0], 0));
        if (!scales_only_last_dim(&shape))
            return false;
    }
    return true;
}

// From a scalar there is one way, a broadcast, and to a scalar one, an extract. The plan only
// counts that op.
static bool plan_links(const Chain *chain, uint32_t length, const Moves *moves, uint32_t max_moves,
                       MovePlan *plan) {
    const Type *source = op_operand_type(chain->links[length - 1], 0);
    const Type *result = op_result_type(chain->links[0], 0);
    if (source->kind != TYPE_VECTOR || result->kind != TYPE_VECTOR) {
        plan->count = source != result;
        plan->moves[0].kind = MOVE_BROADCAST;
        return plan->count <= max_moves;
    }
    VectorShape from = vector_shape_of(source);
    VectorShape to = vector_shape_of(result);
    const Op *last = chain->links[0];
    MoveGoal goal = {&from, &to, max_moves, passes_only_plain_shapes(chain, length),
                     last->kind == OP_VECTOR_TRANSPOSE && !link_only_reshapes(chain->sizes, last)};
    return plan_moves(moves, &goal, plan);
}

// Where no op is saved, no transpose may be added: it is the one that shuffles elements.
static bool adds_transposes(const Chain *chain, uint32_t removed, const MovePlan *plan) {
    int added = 0;
    for (uint32_t i = 0; i < plan->count; i++)
        added += plan->moves[i].kind == MOVE_TRANSPOSE;
    for (uint32_t i = 0; i < removed; i++)
        added -= chain->links[i]->kind == OP_VECTOR_TRANSPOSE;
    return added > 0;
}

// Whether MLIR would misfold a reshape of `value`, were that a broadcast between these shapes. It
// merges reshapes first, and so those of reshapes count too.
static bool has_misfolded_user(Sizes *sizes, const Value *value, const VectorShape *from,
                               const VectorShape *spread, uint32_t depth) {
    FOR_USES (use, value) {
        if (use->user->kind != OP_VECTOR_SHAPE_CAST && !link_only_reshapes(sizes, use->user))
            continue;
        const Value *reshaped = op_result(use->user, 0);
        VectorShape to = vector_shape_of(reshaped->type);
        if (cast_of_broadcast_is_misfolded(from, spread, &to) ||
            (depth > 1 && has_misfolded_user(sizes, reshaped, from, spread, depth - 1)))
            return true;
    }
    return false;
}

// Whether a plan makes a pair that MLIR misfolds with the op before it or with one after it. The
// chain is then left to a longer plan, which has both ops.
static bool joins_misfolded_pair(const Chain *chain, const Value *source, const MovePlan *plan) {
    const Value *result = op_result(chain->links[0], 0);
    if (source->type->kind != TYPE_VECTOR || result->type->kind != TYPE_VECTOR)
        return false;
    const Op *before = value_op_of_kind(source, OP_VECTOR_BROADCAST);
    VectorShape spread = vector_shape_of(source->type);
    VectorShape from = before ? vector_shape_of(op_operand_type(before, 0)) : spread;
    bool is_broadcast = before != NULL;
    for (uint32_t i = 0; i < plan->count; i++) {
        const Move *move = &plan->moves[i];
        if (move->kind != MOVE_CAST) {
            is_broadcast = move->kind == MOVE_BROADCAST;
            from = i ? move[-1].shape : spread;
            spread = move->shape;
        } else if (is_broadcast && cast_of_broadcast_is_misfolded(&from, &spread, &move->shape)) {
            return true;
        }
    }
    return is_broadcast &&
           has_misfolded_user(chain->sizes, result, &from, &spread, MAX_VECTOR_LINKS);
}

// Replaces `best` by a shortcut for the last `length` links, if one saves more.
static void weigh_shortcut(const Chain *chain, uint32_t length, const Moves *moves,
                           Shortcut *best) {
    uint32_t removed = length < chain->unshared ? length : chain->unshared;
    bool is_idle_transpose =
        length == 1 && chain->links[0]->kind == OP_VECTOR_TRANSPOSE && moves_only_reshape(moves);
    uint32_t least_saving =
        best->source ? best->saving + 1 : removed == length && !is_idle_transpose;
    Value *source = op_operand(chain->links[length - 1], 0);
    MovePlan plan;
    if (least_saving > removed ||
        !plan_links(chain, length, moves, removed - least_saving, &plan) ||
        (plan.count == removed && adds_transposes(chain, removed, &plan)) ||
        joins_misfolded_pair(chain, source, &plan))
        return;
    best->source = source;
    best->saving = removed - plan.count;
    best->plan = plan;
}

static Value *build_shortcut(Builder *builder, const Shortcut *shortcut, const Type *type) {
    Value *value = shortcut->source;
    if (value->type->kind != TYPE_VECTOR)
        return build_vector_broadcast(builder, value, type);
    if (type->kind != TYPE_VECTOR) {
        Mixed zeros[MAX_RANK] = {0};
        return build_vector_extract(builder, value, zeros, value->type->rank);
    }
    for (uint32_t i = 0; i < shortcut->plan.count; i++) {
        const Move *move = &shortcut->plan.moves[i];
        const Type *next = vector_of_shape(builder->ctx, &move->shape, type->element);
        if (move->kind == MOVE_CAST)
            value = build_shape_cast(builder, value, next);
        else if (move->kind == MOVE_BROADCAST)
            value = build_vector_broadcast(builder, value, next);
        else
            value = build_vector_transpose(builder, value, move->permutation);
    }
    return value;
}

// Links that are left unused go at once, so that their sources do not look shared.
static bool replace_chain(const Chain *chain, Value *value) {
    op_replace(chain->links[0], value);
    for (uint32_t i = 1; i < chain->count && op_is_unused(chain->links[i]); i++)
        op_erase(chain->links[i]);
    return true;
}

bool fold_vector_chain(Sizes *sizes, Builder *builder, Op *op) {
    Chain chain = trace_chain(sizes, op);
    const Type *type = op_result_type(op, 0);
    Shortcut best;
    best.source = NULL;
    for (uint32_t length = chain.count; length > 0; length--) {
        Moves moves;
        if (!compose_links(&chain, length, &moves))
            continue;
        Value *source = op_operand(chain.links[length - 1], 0);
        Value *mask = moves.has_map
                          ? build_mapped_mask(builder, source, &moves.map, type, SAME_BOUNDS)
                          : NULL;
        if (mask)
            return replace_chain(&chain, mask);
        weigh_shortcut(&chain, length, &moves, &best);
    }
    return best.source && replace_chain(&chain, build_shortcut(builder, &best, type));
}
