// Folds of loops and conditionals, of scf and of affine.
//
// A result that gets replaced is only left unused: pass/simplify/dead_code.c drops it.
#include "dialect/affine/affine.h"
#include "dialect/arith/arith.h"
#include "dialect/common/flow.h"
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "dialect/scalar/scalar.h"
#include "dialect/scf/scf.h"

// `block` may be NULL, for an else that is not there.
static bool fold_to_block(Op *op, Block *block) {
    if (block)
        replace_with_block(op, block);
    else
        op_erase(op);
    return true;
}

static bool redirect(Value *value, Value *replacement) {
    bool is_used = value->uses != NULL;
    value_replace(value, replacement);
    return is_used;
}

static Value *init_of(const Op *loop, uint32_t result) {
    return op_operand(loop, loop->operand_count - loop->result_count + result);
}

typedef enum { TRIPS_UNKNOWN, TRIPS_NONE, TRIPS_ONE, TRIPS_SEVERAL } Trips;

// `span` is the upper bound less the lower, if it is above it.
static Trips trips_over(bool is_empty, uint64_t span, uint64_t step) {
    return is_empty ? TRIPS_NONE : span <= step ? TRIPS_ONE : TRIPS_SEVERAL;
}

// A carried value that each iteration yields unchanged is its init. And a loop that runs at all
// ends with what it yields from outside.
static bool fold_carried_values(Op *loop, Trips trips) {
    Block *body = op_body(loop);
    bool changed = false;
    for (uint32_t i = 0; i < loop->result_count; i++) {
        Value *yielded = op_operand(body->last, i);
        if (yielded == &body->args[1 + i] || yielded == init_of(loop, i)) {
            changed |= redirect(&body->args[1 + i], init_of(loop, i));
            changed |= redirect(op_result(loop, i), init_of(loop, i));
        } else if (trips != TRIPS_UNKNOWN && value_block(yielded) != body) {
            changed |= redirect(op_result(loop, i), yielded);
        }
    }
    return changed;
}

static bool fold_loop(Op *loop, Trips trips) {
    if (trips != TRIPS_NONE)
        return fold_carried_values(loop, trips);
    replace_with_last_operands(loop, loop);
    return true;
}

static Trips count_trips(const Op *op) {
    const Value *lower = op_operand(op, LOOP_LOWER);
    uint32_t width = lower->type->width;
    uint64_t step = 0;
    bool has_step = value_uniform(op_operand(op, LOOP_STEP), &step);
    if (has_step && (for_is_unsigned(op) ? step == 0 : sign_extend(step, width) <= 0))
        return TRIPS_UNKNOWN;
    if (lower == op_operand(op, LOOP_UPPER))
        return TRIPS_NONE;
    uint64_t from;
    uint64_t to;
    if (!value_uniform(lower, &from) || !value_uniform(op_operand(op, LOOP_UPPER), &to))
        return TRIPS_UNKNOWN;
    bool is_empty =
        for_is_unsigned(op) ? to <= from : sign_extend(to, width) <= sign_extend(from, width);
    return trips_over(is_empty, wrap_to_width(to - from, width), has_step ? step : 1);
}

bool fold_scf_for(Builder *builder, Op *op) {
    (void)builder;
    Trips trips = count_trips(op);
    if (trips != TRIPS_ONE)
        return fold_loop(op, trips);
    Block *body = op_body(op);
    value_replace(&body->args[0], op_operand(op, LOOP_LOWER));
    for (uint32_t i = 0; i < op->result_count; i++)
        value_replace(&body->args[1 + i], init_of(op, i));
    return fold_to_block(op, body);
}

static bool constant_bound(const Op *op, uint32_t bound, int64_t *value) {
    const Attr *map = op_props(op)[bound];
    *value = map->results[0]->value;
    return map->count == 1 && map->results[0]->kind == AFFINE_CONSTANT;
}

// A loop of one iteration stays, as in MLIR: affine passes count on the depth of a nest.
bool fold_affine_for(Builder *builder, Op *op) {
    if (fold_affine_bounds(builder, op))
        return true;
    int64_t from;
    int64_t to;
    if (!constant_bound(op, AFFINE_FOR_LOWER, &from) || !constant_bound(op, AFFINE_FOR_UPPER, &to))
        return fold_loop(op, TRIPS_UNKNOWN);
    uint64_t step = (uint64_t)op_props(op)[AFFINE_FOR_STEP]->integer;
    return fold_loop(op, trips_over(to <= from, (uint64_t)to - (uint64_t)from, step));
}

// A select is elementwise, so its tensors must have one shape, whatever its condition is.
static bool can_select(const Type *type) {
    return type->kind != TYPE_UNRANKED_TENSOR &&
           (type->kind != TYPE_TENSOR || !type_dynamic_dims(type));
}

// Where both branches yield a value from outside, the result is a select of the two.
static bool fold_outside_yields(Builder *builder, Op *op) {
    bool changed = false;
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Block *then = op_region(op, 0)->first;
        const Block *other = op_region(op, 1)->first;
        Value *if_true = op_operand(then->last, i);
        Value *if_false = op_operand(other->last, i);
        if (op->results[i].uses && can_select(if_true->type) && value_block(if_true) != then &&
            value_block(if_false) != other)
            changed |= redirect(op_result(op, i),
                                build_select(builder, op_operand(op, 0), if_true, if_false));
    }
    return changed;
}

bool fold_scf_if(Builder *builder, Op *op) {
    uint64_t bits;
    if (value_uniform(op_operand(op, 0), &bits))
        return fold_to_block(op, op_region(op, bits ? 0 : 1)->first);
    Value *inverted = value_inverted(op_operand(op, 0));
    if (!inverted || !op_region(op, 1)->first)
        return fold_outside_yields(builder, op);
    // if (not c) A else B = if (c) B else A
    Region then = {0};
    region_take(&then, op_region(op, 0));
    region_take(op_region(op, 0), op_region(op, 1));
    region_take(op_region(op, 1), &then);
    return fold_operand_to(op, 0, inverted);
}

// One constraint that fails decides it, and so do all if they hold.
bool fold_affine_if(Builder *builder, Op *op) {
    if (fold_affine_condition(builder, op))
        return true;
    const Attr *set = affine_op_map(op);
    bool is_decided = true;
    for (uint32_t i = 0; i < set->count; i++) {
        const AffineExpr *side = set->results[i]->left;
        if (side->kind != AFFINE_CONSTANT)
            is_decided = false;
        else if (set->results[i]->kind == AFFINE_IS_ZERO ? side->value != 0 : side->value < 0)
            return fold_to_block(op, op_region(op, 1)->first);
    }
    return is_decided && fold_to_block(op, op_region(op, 0)->first);
}

// A loop whose condition is false runs its first region once.
bool fold_scf_while(Builder *builder, Op *op) {
    (void)builder;
    Block *before = op_body(op);
    uint64_t bits;
    if (!value_uniform(op_operand(before->last, 0), &bits) || bits)
        return false;
    for (uint32_t i = 0; i < before->arg_count; i++)
        value_replace(&before->args[i], op_operand(op, i));
    return fold_to_block(op, before);
}

bool fold_scf_index_switch(Builder *builder, Op *op) {
    (void)builder;
    int64_t flag;
    if (!value_integer(op_operand(op, 0), &flag))
        return false;
    const Attr *cases = index_switch_cases(op);
    uint32_t region = cases->count;
    while (region && cases->integers[region - 1] != flag)
        region--;
    return fold_to_block(op, op_region(op, region)->first);
}

bool fold_scf_execute_region(Builder *builder, Op *op) {
    (void)builder;
    Block *body = op_body(op);
    bool is_kept = op_props(op)[EXECUTE_NO_INLINE] != NULL;
    return !is_kept && !body->next && body->last->kind == OP_SCF_YIELD && fold_to_block(op, body);
}
