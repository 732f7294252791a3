// The ops of the bufferization dialect. aliases.h tells how tensors and buffers share memory.
#include "eval/access.h"
#include "eval/aliases.h"
#include "eval/layout.h"

static const View *builtin_operand(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    if (!source || !type_is_shaped(op_result(op, 0)->type))
        UNSUPPORTED(m, "its operand or result is no builtin tensor or memref");
    return source;
}

// The result of an op that does not share the memory of this tensor operand.
static void set_contents(Machine *m, const Op *op, uint32_t position) {
    View view = *view_operand(m, op, position);
    if (is_memory_tensor(op_operand(op, position)->type, &view))
        view = copy_of(m, &view);
    set_result(m, op, &view);
}

static void run_alloc_tensor(Machine *m, const Op *op) {
    Span copy = op_operand_group(op, 1);
    if (copy.count)
        set_contents(m, op, copy.first);
    else
        run_empty(m, op);
}

static void run_clone(Machine *m, const Op *op) {
    const View *source = builtin_operand(m, op);
    View result = new_memref(m, op_result(op, 0)->type, source->sizes, source->rank);
    copy_checked(m, &result, source);
    set_result(m, op, &result);
}

// Upstream folds a to_tensor that directly follows the to_buffer of a value to that value.
static bool undoes_to_buffer(const Op *op) {
    const Op *maker = value_op_of_kind(op_operand(op, 0), OP_BUFFERIZATION_TO_BUFFER);
    return maker && maker->next == op &&
           !value_op_of_kind(op_operand(maker, 0), OP_BUFFERIZATION_TO_TENSOR);
}

static void run_to_tensor(Machine *m, const Op *op) {
    const View *memory = builtin_operand(m, op);
    if (undoes_to_buffer(op)) {
        View copy = copy_of(m, memory);
        set_result(m, op, &copy);
        return;
    }
    bool is_writable = op_attr(op, STR("writable")) && !memory->buffer->constant;
    share_with_tensors(m, memory->buffer,
                       is_writable ? TENSORS_ARE_WRITABLE : TENSORS_ARE_READ_ONLY);
    set_result(m, op, memory);
}

// The buffer may be written, so it is a copy if that would change a tensor that is still needed.
// But a tensor without contents has none to lose, and to_buffer(to_tensor(m)) is m.
static void run_to_buffer(Machine *m, const Op *op) {
    const View *tensor = builtin_operand(m, op);
    bool may_share = tensor->buffer->is_blank || op_attr(op, STR("read_only")) ||
                     value_op_of_kind(op_operand(op, 0), OP_BUFFERIZATION_TO_TENSOR) ||
                     updates_in_place(m, op, 0);
    if (may_share && has_layout_of(tensor, op_result(op, 0)->type))
        set_result(m, op, tensor);
    else
        run_clone(m, op);
}

// Upstream refuses a tensor that it may not write to. That one is left alone.
static void run_materialize(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    const View *destination = view_operand(m, op, 1);
    if (op->result_count && (destination->buffer->role != TENSORS_ARE_WRITABLE || is_dead(m, op))) {
        require_same_sizes(m, source, destination, "its destination");
        set_contents(m, op, 0);
        return;
    }
    copy_checked(m, destination, source);
    destination->buffer->is_blank = false;
    close_destination(m, op, destination);
}

static void run_dealloc_tensor(Machine *m, const Op *op) {
    deallocate(m, view_operand(m, op, 0));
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
    {OP_BUFFERIZATION_CLONE, run_clone},
    {OP_BUFFERIZATION_DEALLOC, run_dealloc},
    {OP_BUFFERIZATION_DEALLOC_TENSOR, run_dealloc_tensor},
    {OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION, run_materialize},
    {OP_BUFFERIZATION_TO_BUFFER, run_to_buffer},
    {OP_BUFFERIZATION_TO_TENSOR, run_to_tensor},
    {0},
};
