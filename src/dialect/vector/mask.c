// The hooks of the vector ops that make and apply masks.
#include "dialect/ops.h"
#include "dialect/vector/hooks.h"
#include "ir/describe.h"

#include <inttypes.h>

// A mask of rank 0 has one size, which is 0 or 1.
static void verify_size_count(Context *ctx, const Op *op, uint32_t count) {
    const Type *mask = op_result_type(op, 0);
    uint32_t needed = mask->rank ? mask->rank : 1;
    if (count != needed)
        op_fail(ctx, op, "needs %u sizes for %s, but has %u", needed, type_text(ctx, mask), count);
}

void verify_create_mask(Context *ctx, Op *op) {
    verify_size_count(ctx, op, op->operand_count);
}

void verify_constant_mask(Context *ctx, Op *op) {
    const Type *mask = op_result_type(op, 0);
    const Attr *sizes = op_props(op)[CONSTANT_MASK_SIZES];
    verify_size_count(ctx, op, sizes->count);
    for (uint32_t d = 0; d < sizes->count; d++) {
        int64_t size = sizes->integers[d];
        int64_t whole = mask->rank ? mask->shape[d] : 1;
        if (size < 0 || size > whole)
            op_fail(ctx, op, "sets %" PRId64 " of the %" PRId64 " elements in dim %u", size, whole,
                    d);
        if (has_dim(mask->scalable, d) && size && size != whole)
            op_fail(ctx, op, "must set all or none of the scalable dim %u", d);
        if (!size != !sizes->integers[0])
            op_fail(ctx, op, "needs all sizes to be 0 if one is");
    }
}

// vector.mask %mask, %passthru { op } : mask type -> result types

void parse_mask(Parser *parser, OpState *state) {
    Context *ctx = parser->ctx;
    parse_operand(parser, &state->operands[0]);
    if (accept(parser, ","))
        parse_operand(parser, &state->operands[1]);
    Block *body = parse_region(parser, state, NULL)->first;
    const Op *masked = body->first;
    if (!masked || body->last->kind != OP_VECTOR_YIELD) {
        Builder builder = builder_at_end(ctx, body, state->loc);
        OpCounts counts = {.operands = masked ? masked->result_count : 0};
        Op *yield = build_op(&builder, OP_VECTOR_YIELD, counts);
        for (uint32_t i = 0; masked && i < counts.operands; i++)
            op_set_operand(yield, i, op_result(masked, i));
    }
    parse_attrs(parser, state);
    expect(parser, ":");
    parse_types(parser, &state->operand_types[0]);
    if (accept(parser, "->"))
        parse_result_types(parser, &state->result_types[0]);
    if (state->operands[1].count && state->result_types[0].count)
        LIST_PUSH(parser, state->operand_types[1], state->result_types[0].items[0]);
}

void print_mask(Printer *printer, const Op *op) {
    print_text(printer, " ");
    print_operands(printer, op, all_operands(op));
    print_text(printer, " { ");
    print_inline_op(printer, op_body(op)->first);
    print_text(printer, " }");
    print_attrs(printer, op, ALL_PROPS);
    print_text(printer, " : ");
    print_type(printer, op_operand_type(op, 0));
    print_arrow_results(printer, op);
}

// NULL if the op cannot be masked.
static const Type *mask_type_for(Context *ctx, const Op *op) {
    switch (op->kind) {
    case OP_VECTOR_TRANSFER_READ:
    case OP_VECTOR_TRANSFER_WRITE:
        return transfer_mask_type(ctx, transfer_parts(op).vector, op_props(op)[TRANSFER_MAP]);
    case OP_VECTOR_CONTRACT:
        return contract_mask_type(ctx, op);
    case OP_VECTOR_REDUCTION:
    case OP_VECTOR_MULTI_REDUCTION:
        return type_with_element(ctx, op_operand_type(op, 0), type_bool(ctx));
    case OP_VECTOR_GATHER:
    case OP_VECTOR_OUTERPRODUCT:
        return type_with_element(ctx, op_result_type(op, 0), type_bool(ctx));
    default:
        return NULL;
    }
}

static void verify_masked_op(Context *ctx, const Op *op, const Op *masked) {
    const Op *yield = masked->next;
    const Type *mask = mask_type_for(ctx, masked);
    if (!mask)
        op_fail(ctx, op, "cannot mask '%s'", masked->info->name->text);
    verify_vector_type(ctx, op, "a mask", op_operand_type(op, 0), mask);
    if (yield->operand_count != masked->result_count ||
        (masked->result_count && op_operand(yield, 0) != op_result(masked, 0)))
        op_fail(ctx, op, "must yield the results of the op that it masks");
    if (op->operand_count == 1)
        return;
    if (masked->kind != OP_VECTOR_TRANSFER_READ && masked->kind != OP_VECTOR_GATHER)
        op_fail(ctx, op, "takes no passthru value for '%s'", masked->info->name->text);
    verify_vector_type(ctx, op, "a passthru value", op_operand_type(op, 1),
                       op_result_type(masked, 0));
}

void verify_mask(Context *ctx, Op *op) {
    const Block *body = op_body(op);
    const Op *yield = body->last;
    verify_has_dims(ctx, op, op_operand_type(op, 0));
    if (body->arg_count || !yield || yield->kind != OP_VECTOR_YIELD ||
        (body->first != yield && body->first->next != yield))
        op_fail(ctx, op, "needs a body with no arguments, and at most one op before vector.yield");
    if (yield->operand_count != op->result_count)
        op_fail(ctx, op, "has %u results, but yields %u", op->result_count, yield->operand_count);
    for (uint32_t i = 0; i < op->result_count; i++)
        verify_vector_type(ctx, op, "a result", op_result_type(op, i), op_operand_type(yield, i));
    if (body->first != yield)
        verify_masked_op(ctx, op, body->first);
    else if (op->operand_count > 1 && !op->result_count)
        op_fail(ctx, op, "has a passthru value but no result");
}
