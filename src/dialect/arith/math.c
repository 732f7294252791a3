// The math dialect.
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "ir/verify.h"

static void verify_power(Context *ctx, Op *op) {
    const Type *base = op_operand(op, 0)->type;
    const Type *exponent = op_operand(op, 1)->type;
    if (!shapes_are_compatible(base, exponent))
        op_fail(ctx, op, "needs a base and an exponent of one shape, not %s and %s",
                type_text(ctx, base), type_text(ctx, exponent));
}

static const OpDef ops[] = {
#include "dialect/arith/math.def"
};

const Dialect math_dialect = {.name = "math", .ops = ops, .op_count = LENGTH_OF(ops)};
