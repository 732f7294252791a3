// Planning the order of dims, so that convolutions and poolings have their channels last.
//
// A tensor's *layout* is the set of its dims that move to the end, in their order: {1} makes NCHW
// into NHWC. A convolution demands one. An op that works in any layout, such as a kernel, a pad or
// a concat, has *axes* that tie the dims of its tensors together, and moves some set of those.
//
//     conv -> relu -> pad -> conv -> flatten -> matmul
//
// The channel axis spreads from the convolutions through the relu and the pad, and ends at the
// flatten. Each op that it reaches either moves that axis or stays, and a tensor on which its users
// disagree costs a transpose. So the best choice is a minimum cut, weighed by elements.
#ifndef PLEAT_PASS_LAYOUT_LAYOUT_H
#define PLEAT_PASS_LAYOUT_LAYOUT_H

#include "ir/op.h"

// --- axes.c: what each op allows ---

// The channels-last form of a convolution or a pooling.
typedef struct {
    uint16_t kind, last_kind;
    DimSet channels;    // The layout of its image and of its result.
    const char *filter; // For each dim of the new filter, the digit of the old one.
} Form;

// NULL if the op has none.
const Form *channels_last_form(const Op *op);

// Whether the op may be rewritten, and has a form or works in any layout.
bool op_can_change_layout(Context *ctx, const Op *op);

// An op's operands, and then its results.
static inline uint32_t op_value_count(const Op *op) {
    return op->operand_count + op->result_count;
}

static inline Value *op_value(const Op *op, uint32_t position) {
    return position < op->operand_count ? op_operand(op, position)
                                        : op_result(op, position - op->operand_count);
}

// The layout that one of its values has if the op moves these axes; none for a filter or a scalar.
DimSet layout_at(Context *ctx, const Op *op, uint32_t position, DimSet axes);

// The axes that the op must move to give one of its values this layout; none if it cannot.
DimSet axes_for(Context *ctx, const Op *op, uint32_t position, DimSet layout);

// Lists the dims in their new order.
void layout_order(DimSet layout, uint32_t rank, int64_t *from);

// --- choose.c ---

// Sets the axes that each op of the block moves, in a table by op id that starts as all none.
void choose_layouts(Context *ctx, Block *block, DimSet *axes_by_op);

// --- convert.c ---

// Replaces an op by one that moves these axes, between transposes. Simplifying cancels those that
// meet.
void convert_op(Context *ctx, Op *op, DimSet axes);

#endif
