// Conditions: what a guard or a branch teaches, and which comparisons are already decided.
//
// Only the ranges of integers decide a comparison. What ops require of sizes does not, since a
// comparison is often the program's own test of just that.
#include "analysis/sizes/state.h"
#include "dialect/arith/arith.h"
#include "dialect/ops.h"

bool op_compares_integers(const Op *op) {
    return op->kind == OP_ARITH_CMPI || op->kind == OP_INDEX_CMP;
}

bool read_comparison(Sizes *sizes, const Value *condition, IntegerComparison *comparison) {
    const Op *op = value_op(condition);
    if (!op || !op_compares_integers(op) || !type_is_countable(op_operand(op, 0)->type))
        return false;
    IntegerPredicate predicate = compare_predicate(op);
    comparison->left = integer_of(sizes, op_operand(op, 0));
    comparison->right = integer_of(sizes, op_operand(op, 1));
    comparison->true_for = integer_predicate_orders(predicate);
    comparison->is_unsigned = predicate_is_unsigned(predicate);
    return true;
}

static void set_tested(Sizes *sizes, const Value *value, Range range) {
    ValueSizes *entry = value_sizes(sizes, value);
    entry->tested = ARENA_COPY(&sizes->ctx->scratch, &range, 1);
    entry->tested_in = current_scope(sizes);
}

// `value` compares to `other` in one of these ways.
static void learn_order(Sizes *sizes, Value *value, Order order, Integer other) {
    if (value_constant(value))
        return;
    learn_defined(sizes, value);
    Integer integer = integer_of(sizes, value);
    set_tested(sizes, value, range_meet(integer.range, range_where(order, other.range)));
    Range range = range_where(order, size_range(sizes->algebra, other.size));
    learn_unwrapped(sizes, integer, range, value->type->width);
    size_learn_range(sizes->algebra, integer.size, range);
    if (size_is(other.size, 0) && !(order & ORDER_EQUAL))
        size_learn_nonzero(sizes->algebra, integer.size);
    if (size_is(other.size, 0) && order == ORDER_EQUAL && value_op(value) &&
        op_is_remainder(value->op))
        learn_exact_division(sizes, value->op);
}

static Order reversed(Order order) {
    return (order & ORDER_EQUAL) | (order & ORDER_LESS ? ORDER_GREATER : 0) |
           (order & ORDER_GREATER ? ORDER_LESS : 0);
}

static void learn_comparison(Sizes *sizes, const Value *condition, bool holds) {
    IntegerComparison test;
    if (!read_comparison(sizes, condition, &test) ||
        (test.is_unsigned && (test.left.range.least < 0 || test.right.range.least < 0)))
        return;
    Order order = holds ? test.true_for : ORDER_ANY & ~test.true_for;
    learn_order(sizes, op_operand(condition->op, 0), order, test.right);
    learn_order(sizes, op_operand(condition->op, 1), reversed(order), test.left);
    if (order == ORDER_EQUAL)
        learn_equal(sizes, test.left.size, test.right.size);
}

void learn_condition(Sizes *sizes, const Value *condition, bool holds) {
    set_tested(sizes, condition, range_exactly(holds));
    const Op *both = value_op_of_kind(condition, holds ? OP_ARITH_ANDI : OP_ARITH_ORI);
    const Value *inverted = value_inverted(condition);
    if (!both && !inverted) {
        learn_comparison(sizes, condition, holds);
    } else if (begin_step(sizes)) {
        for (uint32_t i = 0; both && i < 2; i++)
            learn_condition(sizes, op_operand(both, i), holds);
        if (inverted)
            learn_condition(sizes, inverted, !holds);
        end_step(sizes);
    }
}

static bool always_aborts(const Block *block) {
    for (const Op *op = block ? block->first : NULL; op; op = op->next) {
        uint64_t holds;
        if (op->kind == OP_CF_ASSERT && value_uniform(op_operand(op, 0), &holds) && !holds)
            return true;
    }
    return false;
}

void learn_from_aborting_branch(Sizes *sizes, const Op *branches) {
    for (uint32_t i = 0; i < 2; i++)
        if (always_aborts(op_region(branches, i)->first))
            learn_condition(sizes, op_operand(branches, 0), i == 1);
}

bool sizes_decide(Sizes *sizes, const Value *condition, bool *holds) {
    const ValueSizes *entry = value_sizes(sizes, condition);
    if (scope_is_open(sizes, entry->tested_in)) {
        *holds = entry->tested->least != 0;
        return true;
    }
    IntegerComparison test;
    if (!read_comparison(sizes, condition, &test) ||
        (test.is_unsigned && (test.left.range.least < 0 || test.right.range.least < 0)))
        return false;
    Order possible = range_order(test.left.range, test.right.range);
    *holds = (possible & test.true_for) != 0;
    return !*holds || !(possible & ~test.true_for);
}
