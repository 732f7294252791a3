// The ub dialect: poison, a value that means nothing and that any value may replace.
#include "dialect/arith/ub.h"

#include "dialect/ops.h"
#include "text/parser.h"
#include "text/printer.h"

static const char poison_text[] = "ub.poison";

static const Attr *attr_poison(Context *ctx) {
    Attr attr = {.text = poison_text, .count = sizeof poison_text - 1, .kind = ATTR_OPAQUE};
    return attr_intern(ctx, &attr, 1);
}

static Op *complete_poison(Builder *builder, Op *op) {
    if (!op_props(op)[CONSTANT_VALUE])
        op_props(op)[CONSTANT_VALUE] = attr_poison(builder->ctx);
    return op;
}

Value *build_poison(Builder *builder, const Type *type) {
    Value *poison = build_value(builder, OP_UB_POISON, type, NULL, 0);
    complete_poison(builder, poison->op);
    return poison;
}

static void parse_poison(Parser *parser, OpState *state) {
    parse_attrs(parser, state);
    if (accept(parser, "<")) {
        state->props[CONSTANT_VALUE] = parse_attr(parser);
        expect(parser, ">");
    }
    expect(parser, ":");
    const Type *type = parse_type(parser);
    LIST_PUSH(parser, state->result_types[0], type);
}

static void print_poison(Printer *printer, const Op *op) {
    print_attrs(printer, op, ALL_PROPS);
    print_text(printer, " : ");
    print_type(printer, op->results[0].type);
}

static void verify_poison(Context *ctx, Op *op) {
    const Attr *value = op_props(op)[CONSTANT_VALUE];
    if (!value || value->kind != ATTR_OPAQUE || !str_is(attr_text(value), poison_text))
        op_fail(ctx, op, "needs #ub.poison as its value");
}

static const OpDef ops[] = {
#include "dialect/arith/ub.def"
};

const Dialect ub_dialect = {
    .name = "ub", .ops = ops, .op_count = LENGTH_OF(ops), .opaque = "#poison"};
