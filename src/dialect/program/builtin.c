// The builtin dialect: modules, and casts that stand for a conversion.
#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "ir/keep.h"

static void verify_module(Context *ctx, Op *op) {
    verify_no_arguments(ctx, op);
    verify_dialect_attrs(ctx, op, op->attrs, "its attributes");
}

static void verify_cast(Context *ctx, Op *op) {
    if (!op->result_count)
        op_fail(ctx, op, "needs at least one result");
}

static bool gives_types_of(const Op *source, const Op *cast) {
    bool same = source->operand_count == cast->result_count;
    for (uint32_t i = 0; same && i < cast->result_count; i++)
        same = op_operand(source, i)->type == cast->results[i].type;
    return same;
}

// The cast whose results are exactly the operands of `op`, or NULL.
static const Op *cast_before(const Op *op) {
    const Op *first =
        op->operand_count ? value_producer_of_kind(op_operand(op, 0), op->kind) : NULL;
    bool feeds = first && first->result_count == op->operand_count;
    for (uint32_t i = 0; feeds && i < op->operand_count; i++)
        feeds = op_operand(op, i) == op_result(first, i);
    return feeds ? first : NULL;
}

// A cast to the same types is nothing, and so is one there and back.
static bool fold_cast(Builder *builder, Op *op) {
    (void)builder;
    const Op *source = gives_types_of(op, op) ? op : cast_before(op);
    if (!source || !gives_types_of(source, op))
        return false;
    replace_with_last_operands(op, source);
    return true;
}

static const OpDef ops[] = {
#include "dialect/program/builtin.def"
};

const Dialect builtin_dialect = {.name = "builtin", .ops = ops, .op_count = LENGTH_OF(ops)};
