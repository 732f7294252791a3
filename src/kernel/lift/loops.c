// The sequential loops and the branches of scf and affine. Those that hold only scalar code are one
// kernel, and the others become host code.
#include "dialect/affine/affine.h"
#include "dialect/scf/scf.h"
#include "kernel/lift/joins.h"
#include "kernel/lift/lower.h"

// Branches

typedef struct {
    Lifter *l;
    const Op *op;
    Join join;
    const Region *region;
    Size condition; // Holds in the region, or with `is_else` does not.
    bool is_else;
} Choosing;

static Lifted *lift_side(Lifter *l, const Op *op, const Region *region) {
    return region->first ? lift_region(l, region, NULL, op->results, op->result_count) : NULL;
}

static void lift_chosen(void *data) {
    Choosing *choosing = data;
    formula_assume(choosing->l->f, choosing->condition, !choosing->is_else);
    join_arrive(choosing->l, &choosing->join,
                lift_side(choosing->l, choosing->op, choosing->region));
}

// Takes the first region, from number `first` on and round, whose condition holds. That of the last
// is not tested.
static void lift_choice(Lifter *l, const Op *op, const Size *conditions, uint32_t first) {
    uint32_t count = op->region_count;
    uint32_t at = 0;
    while (at + 1 < count && size_is(conditions[at], 0))
        at++;
    if (at + 1 == count || size_is(conditions[at], 1)) {
        give_values(l, op->results, lift_side(l, op, op_region(op, (first + at) % count)),
                    op->result_count);
        return;
    }
    Choosing choosing = {l, op, .join = join_new(l, op->results, op->result_count, NULL)};
    uint32_t *exits = ARENA_NEW(l->arena, uint32_t, count);
    end_segment(l);
    for (uint32_t i = at; i < count; i++) {
        choosing.region = op_region(op, (first + i) % count);
        uint32_t skip = host_jump_unless(l->host, i + 1 < count ? conditions[i] : size_constant(1));
        choosing.is_else = count == 2 && i == 1;
        choosing.condition = conditions[choosing.is_else ? 0 : i];
        lift_in_scope(l, lift_chosen, &choosing);
        exits[i] = host_jump_unless(l->host, size_constant(0));
        host_land(l->host, skip);
    }
    for (uint32_t i = at; i < count; i++)
        host_land(l->host, exits[i]);
    give_values(l, op->results, join_values(l, &choosing.join), op->result_count);
}

static void lift_if(Lifter *l, const Op *op) {
    bool is_decided =
        op->kind == OP_SCF_IF && lifted_value(l, op_operand(op, 0))->known.kind == KNOWN_BITS;
    if (!is_decided && !find_unlowerable(op)) {
        lift_in_order(l, op);
        return;
    }
    Body body = body_start(l, NULL, 0, 0);
    Size condition =
        op->kind == OP_SCF_IF ? size_operand(l, op, 0) : finish_size(&body, lies_in_set(&body, op));
    lift_choice(l, op, &condition, 0);
}

static void lift_switch(Lifter *l, const Op *op) {
    const Attr *cases = index_switch_cases(op);
    Size tested = size_operand(l, op, 0);
    Size *conditions = ARENA_NEW(l->arena, Size, cases->count + 1);
    for (uint32_t i = 0; i < cases->count; i++) {
        Lifted wanted = {.known = {KNOWN_BITS, .bits = (uint64_t)cases->integers[i]}};
        conditions[i] = formula_apply(l->f, HOST_EQUAL, tested,
                                      size_of_lifted(l, &wanted, op_operand_type(op, 0)));
    }
    lift_choice(l, op, conditions, 1);
}

static void lift_execute_region(Lifter *l, const Op *op) {
    give_values(l, op->results, lift_side(l, op, op_region(op, 0)), op->result_count);
}

// Counted loops

// Whether a result of a loop has the sizes that it starts with, since iterations only update it.
static bool keeps_sizes(const Value *result, uint32_t *budget) {
    if (result->op->kind == OP_SCF_FORALL)
        return true;
    const Value *value = op_operand(op_body(result->op)->last, result->position);
    while (value != loop_carried_arg(result)) {
        const Op *op = value_op(value);
        if (!op || !*budget)
            return false;
        --*budget;
        if (op->kind == OP_TENSOR_INSERT_SLICE || op->kind == OP_TENSOR_INSERT ||
            op->kind == OP_VECTOR_TRANSFER_WRITE)
            value = op_operand(op, 1);
        else if (op_has(op, TRAIT_STRUCTURED) ||
                 ((op->kind == OP_SCF_FOR || op->kind == OP_SCF_FORALL) &&
                  keeps_sizes(value, budget)))
            value = loop_init_use(value)->value;
        else
            return false;
    }
    return true;
}

static Lifted *iteration_of_for(Lifter *l, void *data, Size index, Lifted *carried) {
    const Op *op = data;
    const Type *type = op_body(op)->args[0].type;
    Lifted *arguments = ARENA_NEW(l->arena, Lifted, 1 + op->result_count);
    arguments[0].known =
        known_formula(type, formula_apply(l->f, HOST_EXTEND, index, size_constant(type->width)));
    for (uint32_t i = 0; i < op->result_count; i++)
        arguments[1 + i] = carried[i];
    return lift_region(l, op_region(op, 0), arguments, op->results, op->result_count);
}

static Size bound_of_for(Lifter *l, const Op *op, uint32_t position) {
    Size bound = size_operand(l, op, position);
    uint32_t width = op_operand_type(op, position)->width;
    if (!for_is_unsigned(op))
        return bound;
    if (width < 64)
        return formula_apply(l->f, HOST_AND, bound,
                             size_constant(((int64_t)1 << (width - 1)) * 2 - 1));
    REQUIRE_SIZE(l, MUST_NOT_PASS, size_constant(0), bound,
                 "has a bound past 2^63; --engine=reference can run it");
    return bound;
}

static Size affine_bound(Lifter *l, const Op *op, bool is_upper) {
    const Attr *lower = op_props(op)[AFFINE_FOR_LOWER];
    Body body = body_start(l, NULL, 0, 0);
    return finish_size(&body, is_upper ? extreme_result(&body, op, op_props(op)[AFFINE_FOR_UPPER],
                                                        map_input_count(lower), OP_ARITH_MINSI)
                                       : extreme_result(&body, op, lower, 0, OP_ARITH_MAXSI));
}

static void lift_for(Lifter *l, const Op *op) {
    if (!find_unlowerable(op)) {
        lift_in_order(l, op);
        return;
    }
    bool is_affine = op->kind == OP_AFFINE_FOR;
    bool *keeps = ARENA_NEW(l->arena, bool, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++)
        keeps[i] =
            type_is_tensor(op_result_type(op, i)) && keeps_sizes(op_result(op, i), &(uint32_t){64});
    CountedLoop loop = {.models = op->results,
                        .count = op->result_count,
                        .keeps_sizes = keeps,
                        .iteration = iteration_of_for,
                        .data = (void *)op};
    loop.lower = is_affine ? affine_bound(l, op, false) : bound_of_for(l, op, LOOP_LOWER);
    loop.upper = is_affine ? affine_bound(l, op, true) : bound_of_for(l, op, LOOP_UPPER);
    loop.step = is_affine ? size_constant(op_props(op)[AFFINE_FOR_STEP]->integer)
                          : bound_of_for(l, op, LOOP_STEP);
    require_step(l, loop.step);
    Lifted *inits = take_operands(l, op, op->operand_count - op->result_count, op->result_count);
    give_values(l, op->results, lift_counted_loop(l, &loop, inits), op->result_count);
}

// scf.while

typedef struct {
    Lifter *l;
    const Op *op;
    Join join;
    Lifted *results; // What the condition passes on, not held.
    uint32_t exit;
} Repeating;

static void lift_repetition(void *data) {
    Repeating *repeating = data;
    Lifter *l = repeating->l;
    const Op *op = repeating->op;
    const Block *before = op_body(op);
    give_values(l, before->args, join_values(l, &repeating->join), before->arg_count);
    const Op *end = lift_block(l, before);
    Size goes_on = size_operand(l, end, 0);
    Lifted *passed = take_operands(l, end, 1, op->result_count);
    release_dying(l, end);
    end_segment(l);
    repeating->exit = host_jump_unless(l->host, goes_on);
    repeating->results = passed;
    formula_assume(l->f, goes_on, true);
    if (!size_is(goes_on, 0))
        join_arrive(l, &repeating->join,
                    lift_region(l, op_region(op, 1), passed, before->args, before->arg_count));
}

static void lift_while(Lifter *l, const Op *op) {
    const Block *before = op_body(op);
    Repeating repeating = {l, op, .join = join_new(l, before->args, before->arg_count, NULL)};
    repeating.join.is_of_loop = true;
    join_arrive(l, &repeating.join, take_operands(l, op, 0, op->operand_count));
    uint32_t start = l->host->code.count;
    lift_in_scope(l, lift_repetition, &repeating);
    host_add(l->host, (Instruction){HOST_JUMP_UNLESS, (int32_t)start, .a = ZERO_REGISTER});
    if (!repeating.exit)
        ALWAYS_FAIL(l, "%s", "never ends");
    host_land(l->host, repeating.exit);
    for (uint32_t i = 0; i < op->result_count; i++) {
        Lifted result = hold(repeating.results[i]);
        if (result.storage && result.storage->holding->owner)
            result.storage->holding->elements = NULL;
        for (uint32_t d = 0; d < result.rank; d++)
            size_learn_range(l->f->algebra, result.dims[d], RANGE_OF_SIZES);
        give_values(l, op_result(op, i), &result, 1);
    }
}

const OpLifter loop_lifters[] = {
    {OP_AFFINE_FOR, lift_for},
    {OP_AFFINE_IF, lift_if},
    {OP_MEMREF_ALLOCA_SCOPE, lift_execute_region},
    {OP_SCF_EXECUTE_REGION, lift_execute_region},
    {OP_SCF_FOR, lift_for},
    {OP_SCF_IF, lift_if},
    {OP_SCF_INDEX_SWITCH, lift_switch},
    {OP_SCF_WHILE, lift_while},
    {0},
};
