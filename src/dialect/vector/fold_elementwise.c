// An elementwise op commutes with a reshape, so a cast of it can be moved to its operands:
//   cast (addf (cast %x), (cast %y)) = addf %x, %y
// The cast is moved through all the elementwise ops that nothing else uses, if fewer casts are
// left. Each such fold removes one, and so it ends.
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "dialect/vector/hooks.h"
#include "dialect/vector/parts.h"
#include "ir/keep.h"

// It bounds the work for each cast. An elementwise op has up to three operands.
enum { MAX_MEMBERS = 64, MAX_INPUTS = 3 * MAX_MEMBERS };

typedef struct {
    const Op *cast;
    Op *members[MAX_MEMBERS]; // Each comes after its users.
    uint32_t member_count;
    Value *inputs[MAX_INPUTS]; // The other vectors that they use.
    uint32_t input_count;
} Expression;

// `member_count` if it is none.
static uint32_t member_index(const Expression *expression, const Op *op) {
    uint32_t index = 0;
    while (index < expression->member_count && expression->members[index] != op)
        index++;
    return index;
}

static bool is_member(const Expression *expression, const Op *op) {
    return member_index(expression, op) < expression->member_count;
}

static uint32_t input_index(const Expression *expression, const Value *value) {
    uint32_t index = 0;
    while (index < expression->input_count && expression->inputs[index] != value)
        index++;
    return index;
}

static bool is_only_used_within(const Expression *expression, const Value *value) {
    FOR_USES (use, value)
        if (use->user != expression->cast && !is_member(expression, use->user))
            return false;
    return true;
}

static bool is_elementwise(const Op *op) {
    return (op_has(op, TRAIT_ELEMENTWISE) || op->kind == OP_VECTOR_FMA) && op->result_count == 1;
}

static void admit(Expression *expression, const Value *value) {
    Op *op = value_producer(value);
    if (op && is_elementwise(op) && op->block == expression->cast->block &&
        value->type->kind == TYPE_VECTOR && expression->member_count < MAX_MEMBERS &&
        !is_member(expression, op) && is_only_used_within(expression, value))
        expression->members[expression->member_count++] = op;
}

static void gather_expression(Expression *expression) {
    admit(expression, op_operand(expression->cast, 0));
    for (uint32_t m = 0; m < expression->member_count; m++)
        for (uint32_t i = 0; i < expression->members[m]->operand_count; i++)
            admit(expression, op_operand(expression->members[m], i));
    for (uint32_t m = 0; m < expression->member_count; m++) {
        for (uint32_t i = 0; i < expression->members[m]->operand_count; i++) {
            Value *value = op_operand(expression->members[m], i);
            if (value->type->kind == TYPE_VECTOR && !is_member(expression, value_producer(value)) &&
                input_index(expression, value) == expression->input_count)
                expression->inputs[expression->input_count++] = value;
        }
    }
}

// How many more casts there are once an input has the shape of the result.
static int added_casts(Context *ctx, const Expression *expression, const Value *input) {
    if (vector_splat_source(input) || value_producer_of_kind(input, OP_UB_POISON) ||
        (value_producer_of_kind(input, OP_ARITH_CONSTANT) && vector_is_generated(input)))
        return 0;
    const Op *cast = value_producer_of_kind(input, OP_VECTOR_SHAPE_CAST);
    if (!cast)
        return 1;
    const Type *wanted =
        type_with_element(ctx, op_result_type(expression->cast, 0), input->type->element);
    return (op_operand_type(cast, 0) != wanted) - is_only_used_within(expression, input);
}

static Value *rebuild_expression(Builder *builder, const Expression *expression) {
    Context *ctx = builder->ctx;
    const Type *shape = op_result_type(expression->cast, 0);
    Value *inputs[MAX_INPUTS];
    Value *members[MAX_MEMBERS] = {0};
    for (uint32_t i = 0; i < expression->input_count; i++) {
        Value *input = expression->inputs[i];
        inputs[i] = build_vector_reshape(builder, input,
                                         type_with_element(ctx, shape, input->type->element));
    }
    for (uint32_t m = expression->member_count; m-- > 0;) {
        Op *old = expression->members[m];
        builder->loc = old->loc;
        Op *copy = build_like(builder, old, old->operand_count, 1);
        for (uint32_t i = 0; i < old->operand_count; i++) {
            Value *value = op_operand(old, i);
            uint32_t member = member_index(expression, value_producer(value));
            if (member < expression->member_count)
                value = members[member];
            else if (value->type->kind == TYPE_VECTOR)
                value = inputs[input_index(expression, value)];
            op_set_operand(copy, i, value);
        }
        copy->results[0].type = type_with_element(ctx, shape, op_result_type(old, 0)->element);
        members[m] = op_result(copy, 0);
    }
    return members[0];
}

static bool find_gainful_expression(Context *ctx, const Op *cast, Expression *expression) {
    // MLIR lowers arithmetic only on vectors whose scalable dim, if any, is the last.
    VectorShape shape = vector_shape_of(op_result_type(cast, 0));
    if (!scales_only_last_dim(&shape))
        return false;
    expression->cast = cast;
    expression->member_count = expression->input_count = 0;
    gather_expression(expression);
    int added = 0;
    for (uint32_t i = 0; i < expression->input_count; i++) {
        const Value *input = expression->inputs[i];
        const Op *inner = value_producer_of_kind(input, OP_VECTOR_SHAPE_CAST);
        if (cast_would_be_misfolded(inner ? op_operand(inner, 0) : input, op_result_type(cast, 0)))
            return false;
        added += added_casts(ctx, expression, input);
    }
    return expression->member_count && added <= 0;
}

const Op *cancelling_cast(Context *ctx, const Value *cast, const Type *source) {
    const Op *user = cast->uses ? cast->uses->user : NULL;
    for (uint32_t steps = 0; user && is_elementwise(user) && steps < MAX_MEMBERS; steps++)
        user = user->results[0].uses ? user->results[0].uses->user : NULL;
    Expression expression;
    bool cancels = user && user->kind == OP_VECTOR_SHAPE_CAST && !op_is_kept(user) &&
                   type_with_element(ctx, op_result_type(user, 0), source->element) == source &&
                   find_gainful_expression(ctx, user, &expression) &&
                   input_index(&expression, cast) < expression.input_count;
    return cancels ? user : NULL;
}

bool fold_casts_around_elementwise(Builder *builder, Op *cast) {
    Expression expression;
    if (!find_gainful_expression(builder->ctx, cast, &expression))
        return false;
    op_replace(cast, rebuild_expression(builder, &expression));
    for (uint32_t m = 0; m < expression.member_count; m++)
        op_erase(expression.members[m]);
    return true;
}
