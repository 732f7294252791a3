// The scalar ops with two results, in terms of those with one.
#include "dialect/arith/arith.h"
#include "ir/describe.h"
#include "kernel/lift/body.h"

enum { HALF_BITS = 32, WHOLE_BITS = 64 };

static NodeId shifted(Body *body, OpKind shift, NodeId a, uint32_t bits) {
    return body_binary(body, shift, a, body_constant(body, body_node(body, a)->type, bits));
}

static NodeId low_half(Body *body, NodeId a) {
    return body_binary(body, OP_ARITH_ANDI, a,
                       body_constant(body, body_node(body, a)->type, UINT32_MAX));
}

static NodeId multiply_add(Body *body, NodeId a, NodeId b, NodeId term) {
    return body_binary(body, OP_ARITH_ADDI, body_binary(body, OP_ARITH_MULI, a, b), term);
}

// Long multiplication with digits of 32 bits, of which only the upper ones have a sign. No partial
// sum overflows.
static NodeId high_product_of_words(Body *body, bool is_signed, NodeId a, NodeId b) {
    OpKind down = is_signed ? OP_ARITH_SHRSI : OP_ARITH_SHRUI;
    NodeId a_low = low_half(body, a);
    NodeId b_low = low_half(body, b);
    NodeId a_high = shifted(body, down, a, HALF_BITS);
    NodeId b_high = shifted(body, down, b, HALF_BITS);
    NodeId lowest = body_binary(body, OP_ARITH_MULI, a_low, b_low);
    NodeId first =
        multiply_add(body, a_high, b_low, shifted(body, OP_ARITH_SHRUI, lowest, HALF_BITS));
    NodeId second = multiply_add(body, a_low, b_high, low_half(body, first));
    NodeId high = multiply_add(body, a_high, b_high, shifted(body, down, first, HALF_BITS));
    return body_binary(body, OP_ARITH_ADDI, high, shifted(body, down, second, HALF_BITS));
}

static NodeId high_product(Body *body, bool is_signed, const NodeId *operands) {
    const Type *type = body_node(body, operands[0])->type;
    if (type->width == WHOLE_BITS)
        return high_product_of_words(body, is_signed, operands[0], operands[1]);
    if (type->width > HALF_BITS)
        CANNOT_COMPILE(body->l, "it has values of type %s", type_text(body->l->ctx, type));
    const Type *wide = type_integer(body->l->ctx, WHOLE_BITS, SIGNLESS);
    OpKind extend = is_signed ? OP_ARITH_EXTSI : OP_ARITH_EXTUI;
    NodeId a = body_operate(body, extend, 0, wide, 1, &operands[0]);
    NodeId b = body_operate(body, extend, 0, wide, 1, &operands[1]);
    NodeId high =
        shifted(body, OP_ARITH_SHRUI, body_binary(body, OP_ARITH_MULI, a, b), type->width);
    return body_operate(body, OP_ARITH_TRUNCI, 0, type, 1, &high);
}

NodeId body_operate_twofold(Body *body, OpKind op, uint32_t position, const NodeId *operands) {
    if (op == OP_MATH_SINCOS)
        return body_unary(body, position ? OP_MATH_COS : OP_MATH_SIN, operands[0]);
    if (op == OP_ARITH_ADDUI_EXTENDED) {
        NodeId sum = body_binary(body, OP_ARITH_ADDI, operands[0], operands[1]);
        return position ? body_compare(body, CMPI_ULT, sum, operands[0]) : sum;
    }
    if (op != OP_ARITH_MULSI_EXTENDED && op != OP_ARITH_MULUI_EXTENDED)
        CANNOT_COMPILE(body->l, "%s", "there is no kernel for it");
    return position ? high_product(body, op == OP_ARITH_MULSI_EXTENDED, operands)
                    : body_binary(body, OP_ARITH_MULI, operands[0], operands[1]);
}
