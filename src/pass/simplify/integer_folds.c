#include "pass/simplify/integer_folds.h"

#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/ops.h"

bool fold_decided_comparison(Sizes *sizes, Builder *builder, Op *compare) {
    bool holds;
    return type_is_countable(op_operand_type(compare, 0)) &&
           sizes_decide(sizes, op_result(compare, 0), &holds) &&
           fold_to(compare, build_uniform_for(builder, compare, 0, holds));
}

bool fold_repeated_assert(Sizes *sizes, Op *assertion) {
    bool holds;
    if (!sizes_decide(sizes, op_operand(assertion, 0), &holds) || !holds)
        return false;
    op_erase(assertion);
    return true;
}

// The divisor is not 0, or the division is undefined.
bool fold_undone_product(Sizes *sizes, Op *division) {
    Value *dividend = op_operand(division, 0);
    Value *divisor = op_operand(division, 1);
    const Op *product = value_producer_of_kind(dividend, OP_ARITH_MULI);
    if (!product || !type_is_countable(dividend->type))
        return false;
    // The analysis must see the division before it goes, to learn that of the divisor.
    sizes_of_index(sizes, mixed_value(op_result(division, 0)));
    bool is_signed = division->kind != OP_ARITH_DIVUI;
    if (sizes_may_wrap(sizes, dividend) || (!is_signed && (sizes_range(sizes, dividend).least < 0 ||
                                                           sizes_range(sizes, divisor).least < 0)))
        return false;
    for (uint32_t i = 0; i < 2; i++)
        if (op_operand(product, i) == divisor)
            return fold_to(division, op_operand(product, 1 - i));
    return false;
}
