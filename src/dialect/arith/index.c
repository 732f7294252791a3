// The index dialect.
#include "dialect/arith/arith.h"
#include "dialect/common/folds.h"
#include "dialect/ops.h"
#include "ir/describe.h"
#include "text/parser.h"
#include "text/printer.h"

static const EnumDef predicate_enum = {"index_predicate", "index.cmp_predicate", 32,
                                       .cases = integer_predicate_cases, .is_bare = true};

static void parse_predicate(Parser *parser, OpState *state, const uint8_t *fields) {
    int64_t predicate = parse_enum(parser, &predicate_enum);
    state->props[fields[0]] = enum_attr(parser->ctx, &predicate_enum, predicate);
}

static void print_predicate(Printer *printer, const Op *op, const uint8_t *fields) {
    print_enum(printer, &predicate_enum, op_props(op)[fields[0]]->integer);
}

static void name_constant(Printer *printer, const Op *op) {
    name_integer(printer, op, "idx", op_props(op)[CONSTANT_VALUE], "");
}

static void name_bool(Printer *printer, const Op *op) {
    name_value(printer, op_result(op, 0),
               op_props(op)[CONSTANT_VALUE]->integer ? STR("true") : STR("false"));
}

static void verify_cast(Context *ctx, Op *op) {
    const Type *from = op_operand(op, 0)->type;
    const Type *to = op->results[0].type;
    if (from->kind == to->kind)
        op_fail(ctx, op, "cannot cast %s to %s: one must be an index and the other an integer",
                type_text(ctx, from), type_text(ctx, to));
}

static const OpDef ops[] = {
#include "dialect/arith/index.def"
};

static const EnumDef *const enums[] = {&predicate_enum, NULL};
static const Directive directives[] = {{"index_predicate", parse_predicate, print_predicate}, {0}};

const Dialect index_dialect = {.name = "index",
                               .ops = ops,
                               .op_count = LENGTH_OF(ops),
                               .enums = enums,
                               .directives = directives};
