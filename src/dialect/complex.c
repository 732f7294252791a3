// The complex dialect.
#include "dialect/ops.h"
#include "ir/describe.h"
#include "ir/op.h"

static void verify_constant(Context *ctx, Op *op) {
    const Attr *parts = op_props(op)[0];
    const Type *element = op->results[0].type->element;
    bool fits = parts->count == 2;
    for (uint32_t i = 0; fits && i < 2; i++) {
        const Attr *part = parts->items[i];
        fits = (part->kind == ATTR_FLOAT || part->kind == ATTR_INTEGER) && part->type == element;
    }
    if (!fits)
        op_fail(ctx, op, "needs two numbers of type %s, not %s", type_text(ctx, element),
                attr_to_text(ctx, parts));
}

static void verify_bitcast(Context *ctx, Op *op) {
    const Type *from = op_operand(op, 0)->type;
    const Type *to = op->results[0].type;
    const Type *pair = from->kind == TYPE_COMPLEX ? from : to;
    const Type *whole = from->kind == TYPE_COMPLEX ? to : from;
    bool is_number = whole->kind == TYPE_INTEGER || whole->kind == TYPE_FLOAT;
    if (from != to &&
        (pair->kind != TYPE_COMPLEX || !is_number || whole->width != 2 * pair->element->width))
        op_fail(ctx, op,
                "cannot cast %s to %s: one must be complex, and the other an integer or float of "
                "the same width",
                type_text(ctx, from), type_text(ctx, to));
}

static const OpDef ops[] = {
#include "dialect/complex.def"
};

const Dialect complex_dialect = {
    .name = "complex", .ops = ops, .op_count = LENGTH_OF(ops), .opaque = "#number"};
