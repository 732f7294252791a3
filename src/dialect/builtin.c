// The builtin dialect: modules, and casts that stand for a conversion.
#include "dialect/flow.h"
#include "dialect/func.h"
#include "dialect/ops.h"

static void verify_module(Context *ctx, Op *op) {
    verify_no_arguments(ctx, op);
    verify_dialect_attrs(ctx, op, op->attrs, "its attributes");
}

static void verify_cast(Context *ctx, Op *op) {
    if (!op->result_count)
        op_fail(ctx, op, "needs at least one result");
}

static const OpDef ops[] = {
#include "dialect/builtin.def"
};

const Dialect builtin_dialect = {.name = "builtin", .ops = ops, .op_count = LENGTH_OF(ops)};
