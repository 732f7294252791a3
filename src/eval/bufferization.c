// The ops of the bufferization dialect. A tensor and a buffer made from each other share nothing.
#include "eval/access.h"

static void run_alloc_tensor(Machine *m, const Op *op) {
    Span copy = op_operand_group(op, 1);
    if (copy.count)
        set_result(m, op, view_operand(m, op, copy.first));
    else
        run_empty(m, op);
}

static void run_copy(Machine *m, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    const View *source = view_operand(m, op, 0);
    if (!source)
        UNSUPPORTED(m, "its operand is no builtin tensor or memref");
    View result = type_is_memref(type) ? new_memref(m, type, source->sizes, source->rank)
                                       : new_view(m, type, source->sizes, source->rank);
    copy_checked(m, &result, source);
    set_result(m, op, &result);
}

static void run_materialize(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    if (op->result_count) {
        require_same_sizes(m, source, view_operand(m, op, 1), "its destination");
        set_result(m, op, source);
    } else {
        copy_checked(m, view_operand(m, op, 1), source);
    }
}

// Frees each memref whose condition holds, once, unless it is retained. A retained one is then
// owned.
static void run_dealloc(Machine *m, const Op *op) {
    uint32_t count = op_operand_group(op, 0).count;
    for (uint32_t r = 0; r < op->result_count; r++)
        bind_integer(m, op_result(op, r), false);
    for (uint32_t i = 0; i < count; i++) {
        if (!integer_operand(m, op, count + i))
            continue;
        const Buffer *memory = view_operand(m, op, i)->buffer->owner;
        bool stays = false;
        for (uint32_t r = 0; r < op->result_count; r++) {
            if (view_operand(m, op, 2 * count + r)->buffer->owner == memory) {
                bind_integer(m, op_result(op, r), true);
                stays = true;
            }
        }
        for (uint32_t j = 0; j < i; j++)
            stays |= view_operand(m, op, j)->buffer->owner == memory &&
                     integer_operand(m, op, count + j);
        if (!stays)
            deallocate(m, view_operand(m, op, i));
    }
}

const OpRunner bufferization_runners[] = {
    {OP_BUFFERIZATION_ALLOC_TENSOR, run_alloc_tensor},
    {OP_BUFFERIZATION_CLONE, run_copy},
    {OP_BUFFERIZATION_DEALLOC, run_dealloc},
    {OP_BUFFERIZATION_DEALLOC_TENSOR, run_nothing},
    {OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION, run_materialize},
    {OP_BUFFERIZATION_TO_BUFFER, run_copy},
    {OP_BUFFERIZATION_TO_TENSOR, run_copy},
    {0},
};
