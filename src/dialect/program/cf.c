#include "dialect/program/cf.h"

#include "dialect/arith/arith.h"
#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "dialect/scalar/scalar.h"
#include "ir/dense.h"
#include "ir/describe.h"
#include "text/printer.h"

#include <inttypes.h>

enum { SWITCH_FLAG, SWITCH_FOR_DEFAULT, SWITCH_FOR_CASES };

// The operands of a switch's case, given those of the successor before it.
static Span next_case_operands(const Op *op, uint32_t position, Span before) {
    return (Span){before.first + before.count,
                  (uint32_t)op_props(op)[SWITCH_SEGMENTS]->integers[position]};
}

Span branch_operands(const Op *op, uint32_t successor) {
    if (op->kind == OP_CF_BR)
        return all_operands(op);
    if (op->kind == OP_CF_COND_BR)
        return op_operand_group(op, 1 + successor);
    Span span = op_operand_group(op, SWITCH_FOR_DEFAULT);
    for (uint32_t i = 0; i < successor; i++)
        span = next_case_operands(op, i, span);
    return span;
}

uint64_t branch_case_value(const Op *op, uint32_t position) {
    return dense_bits(op_props(op)[SWITCH_VALUES], position);
}

uint32_t branch_taken(const Op *op, uint64_t bits) {
    if (op->kind == OP_CF_COND_BR)
        return bits ? 0 : 1;
    for (uint32_t i = 1; i < op->successor_count; i++)
        if (branch_case_value(op, i - 1) == bits)
            return i;
    return 0;
}

Op *build_branch(Builder *builder, Block *dest, const Op *source, Span passed) {
    Op *branch = build_op(builder, OP_CF_BR, (OpCounts){.operands = passed.count, .successors = 1});
    for (uint32_t i = 0; i < passed.count; i++)
        op_set_operand(branch, i, op_operand(source, passed.first + i));
    op_successors(branch)[0] = dest;
    return branch;
}

static bool fold_assert(Builder *builder, Op *op) {
    (void)builder;
    uint64_t holds;
    if (!value_uniform(op_operand(op, 0), &holds) || !holds)
        return false;
    op_erase(op);
    return true;
}

// A choice that is constant, or that has only one outcome, is a plain branch.
static bool fold_choice(Builder *builder, Op *op) {
    uint64_t bits = 0;
    bool is_moot =
        op->successor_count == 1 || (op->kind == OP_CF_COND_BR && op->operand_count == 1 &&
                                     op_successors(op)[0] == op_successors(op)[1]);
    if (!is_moot && !value_uniform(op_operand(op, 0), &bits))
        return false;
    uint32_t taken = branch_taken(op, bits);
    build_branch(builder, op_successors(op)[taken], op, branch_operands(op, taken));
    op_erase(op);
    return true;
}

static void verify_edge(Context *ctx, const Op *op, uint32_t successor, Span operands) {
    verify_flow(ctx, op, flow_operands("operands", op, operands),
                flow_arguments("arguments of its successor", op_successors(op)[successor], 0));
}

static void verify_branch(Context *ctx, Op *op) {
    for (uint32_t i = 0; i < op->successor_count; i++)
        verify_edge(ctx, op, i, branch_operands(op, i));
}

static void verify_conditional_branch(Context *ctx, Op *op) {
    verify_branch(ctx, op);
    const Attr *weights = op_props(op)[BRANCH_WEIGHTS];
    if (!weights || !weights->count)
        return;
    if (weights->count != 2)
        op_fail(ctx, op, "needs a weight for each of its 2 successors, but has %u", weights->count);
    if (!weights->integers[0] && !weights->integers[1])
        op_fail(ctx, op, "needs a weight that is not 0");
}

static void verify_case_values(Context *ctx, const Op *op) {
    const Attr *values = op_props(op)[SWITCH_VALUES];
    const Type *flag = op_operand(op, SWITCH_FLAG)->type;
    int64_t count = 0;
    if (values && (values->kind != ATTR_DENSE || values->type->element != flag ||
                   !type_element_count(values->type, &count)))
        op_fail(ctx, op, "needs dense case values of type %s, not %s", type_text(ctx, flag),
                attr_to_text(ctx, values));
    if (values && flag->width > 64)
        op_fail(ctx, op, "has a flag of %u bits, over the limit of 64", flag->width);
    if (count != op->successor_count - 1)
        op_fail(ctx, op, "has %" PRId64 " case values for %u cases", count,
                op->successor_count - 1);
}

static void verify_switch(Context *ctx, Op *op) {
    verify_case_values(ctx, op);
    const Attr *segments = op_props(op)[SWITCH_SEGMENTS];
    int64_t left = op_operand_group(op, SWITCH_FOR_CASES).count;
    for (uint32_t i = 0; i < segments->count && left >= 0; i++)
        left = segments->integers[i] < 0 ? -1 : left - segments->integers[i];
    if (left || segments->count != op->successor_count - 1)
        op_fail(ctx, op, "needs case_operand_segments to share its case operands among %u cases",
                op->successor_count - 1);
    Span span = branch_operands(op, 0);
    verify_edge(ctx, op, 0, span);
    for (uint32_t i = 0; i < segments->count; i++) {
        span = next_case_operands(op, i, span);
        verify_edge(ctx, op, i + 1, span);
    }
}

// `: ^block(%a : i32)`. Returns how many operands it passes.
static uint32_t parse_target(Parser *parser, OpState *state, uint32_t group) {
    uint32_t before = state->operands[group].count;
    expect(parser, ":");
    parse_successor(parser, state);
    if (accept(parser, "(")) {
        parse_typed_operands(parser, &state->operands[group], &state->operand_types[group]);
        expect(parser, ")");
    }
    return state->operands[group].count - before;
}

static const Attr *case_values_attr(Parser *parser, const Type *flag, const IntegerList *values) {
    Context *ctx = parser->ctx;
    size_t size = dense_element_size(flag);
    char *bytes = arena_alloc(&ctx->scratch, values->count * size);
    for (uint32_t i = 0; i < values->count; i++) {
        uint64_t bits = wrap_to_width((uint64_t)values->items[i], flag->width);
        memcpy(bytes + i * size, &bits, size);
    }
    int64_t count = values->count;
    return attr_dense(ctx, type_vector(ctx, &count, 1, 0, flag), bytes, values->count * size);
}

static void parse_switch(Parser *parser, OpState *state) {
    Context *ctx = parser->ctx;
    parse_operand(parser, &state->operands[SWITCH_FLAG]);
    expect(parser, ":");
    const Type *flag = parse_type(parser);
    if (flag->kind != TYPE_INTEGER || flag->width > 64)
        fail_at(ctx, state->loc.at, "a switch needs an integer of at most 64 bits, not %s",
                type_text(ctx, flag));
    LIST_PUSH(parser, state->operand_types[SWITCH_FLAG], flag);
    expect(parser, ",");
    expect(parser, "[");
    expect(parser, "default");
    parse_target(parser, state, SWITCH_FOR_DEFAULT);
    IntegerList values = {0};
    IntegerList segments = {0};
    while (accept(parser, ",")) {
        const Attr *value = parse_attr_of_type(parser, type_i64(ctx));
        if (value->kind != ATTR_INTEGER)
            fail_at(ctx, state->loc.at, "a case needs an integer, not %s",
                    attr_to_text(ctx, value));
        LIST_PUSH(parser, values, value->integer);
        uint32_t count = parse_target(parser, state, SWITCH_FOR_CASES);
        LIST_PUSH(parser, segments, count);
    }
    expect(parser, "]");
    parse_attrs(parser, state);
    state->props[SWITCH_VALUES] = values.count ? case_values_attr(parser, flag, &values) : NULL;
    state->props[SWITCH_SEGMENTS] =
        attr_dense_array(ctx, type_integer(ctx, 32, SIGNLESS), segments.items, segments.count);
}

static void print_target(Printer *printer, const Op *op, uint32_t successor, Span operands) {
    print_text(printer, ": ");
    print_successor(printer, op_successors(op)[successor]);
    if (operands.count) {
        print_text(printer, "(");
        print_typed_operands(printer, op, operands);
        print_text(printer, ")");
    }
}

static void print_switch(Printer *printer, const Op *op) {
    print_text(printer, " ");
    print_typed_operands(printer, op, (Span){0, 1});
    print_text(printer, ", [");
    print_newline(printer);
    print_text(printer, "  default");
    Span span = branch_operands(op, 0);
    print_target(printer, op, 0, span);
    for (uint32_t i = 0; i + 1 < op->successor_count; i++) {
        print_text(printer, ",");
        print_newline(printer);
        print_text(printer,
                   arena_printf(&printer->ctx->scratch, "  %" PRIu64, branch_case_value(op, i)));
        span = next_case_operands(op, i, span);
        print_target(printer, op, i + 1, span);
    }
    if (op->successor_count > 1)
        print_newline(printer);
    print_text(printer, "]");
    print_attrs(printer, op, ALL_PROPS);
}

static const OpDef ops[] = {
#include "dialect/program/cf.def"
};

const Dialect cf_dialect = {.name = "cf", .ops = ops, .op_count = LENGTH_OF(ops)};
