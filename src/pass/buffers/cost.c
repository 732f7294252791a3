// Weighing the ops of a run against those that could replace them.
#include "analysis/effects/effects.h"
#include "dialect/memref/memref.h"
#include "dialect/ops.h"
#include "dialect/traits.h"
#include "pass/buffers/run.h"
#include "pass/buffers/views.h"

static double static_elements(const Type *type) {
    int64_t count;
    return type_element_count(type, &count) ? (double)count : 0;
}

void cost_add(Cost *cost, const Op *op) {
    if (op->kind == OP_MEMREF_ALLOC) {
        cost->heap_buffers++;
    } else if (op->kind == OP_MEMREF_ALLOCA) {
        cost->stack_buffers++;
        cost->stack_bytes += (double)op_stack_bytes(op);
    } else if (op->kind == OP_MEMREF_COPY || op_has(op, TRAIT_STRUCTURED)) {
        cost->passes++;
        for (uint32_t i = 0; i < op->operand_count; i++) {
            const Type *type = op_operand_type(op, i);
            if (use_role(&op_uses(op)[i]) == OPERAND_WRITTEN)
                cost->stored += static_elements(type);
            cost->has_strided_copy |= op->kind == OP_MEMREF_COPY && type->layout;
        }
    } else {
        cost->reshapes += op_is_listed_reshape(op) && type_is_memref(op_operand_type(op, 0));
    }
}

bool cost_is_lower(const Cost *after, const Cost *before) {
    if (after->heap_buffers > before->heap_buffers ||
        after->stack_buffers > before->stack_buffers || after->stack_bytes > before->stack_bytes ||
        after->stored > before->stored || after->passes > before->passes)
        return false;
    return after->passes < before->passes || after->reshapes < before->reshapes;
}
