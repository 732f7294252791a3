// The complex dialect.
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "ir/describe.h"
#include "ir/keep.h"
#include "ir/op.h"

static void verify_constant(Context *ctx, Op *op) {
    const Attr *parts = op_props(op)[CONSTANT_VALUE];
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

// re(create(a, b)) = a, and im(create(a, b)) = b.
static bool fold_part(Builder *builder, Op *op) {
    const Op *pair = value_producer_of_kind(op_operand(op, 0), OP_COMPLEX_CREATE);
    return pair ? fold_to(op, op_operand(pair, op->kind == OP_COMPLEX_IM))
                : fold_constant_operands(builder, op);
}

// create(re(z), im(z)) = z
static bool fold_create(Builder *builder, Op *op) {
    (void)builder;
    const Op *real = value_producer_of_kind(op_operand(op, 0), OP_COMPLEX_RE);
    const Op *imaginary = value_producer_of_kind(op_operand(op, 1), OP_COMPLEX_IM);
    return real && imaginary && op_operand(real, 0) == op_operand(imaginary, 0) &&
           fold_to(op, op_operand(real, 0));
}

// neg, conj and bitcast each undo themselves, if the type comes back.
static bool fold_involution(Builder *builder, Op *op) {
    (void)builder;
    const Op *first = value_producer_of_kind(op_operand(op, 0), op->kind);
    return first && op_operand(first, 0)->type == op->results[0].type &&
           fold_to(op, op_operand(first, 0));
}

static const OpDef ops[] = {
#include "dialect/arith/complex.def"
};

const Dialect complex_dialect = {
    .name = "complex", .ops = ops, .op_count = LENGTH_OF(ops), .opaque = "#number"};
