#include "eval/aliases.h"

#include "eval/access.h"
#include "eval/datum.h"

void share_with_tensors(Machine *m, Buffer *buffer, TensorRole role) {
    buffer->role = role;
    m->has_memory_tensors = true;
}

View copy_to_memory(Machine *m, const View *view, TensorRole role) {
    View copy = copy_of(m, view);
    share_with_tensors(m, copy.buffer, role);
    return copy;
}

static const View *memory_operand(const Machine *m, const Op *op, uint32_t position) {
    const Type *type = op_operand(op, position)->type;
    const View *view = view_operand(m, op, position);
    return is_memory_tensor(type, view) ? view : NULL;
}

// Whether each point of the op reads, of operand `input`, the element that it writes in `init`.
static bool reads_own_element(Machine *m, const Op *op, uint32_t input, uint32_t init) {
    const View *from = view_operand(m, op, input);
    const View *to = view_operand(m, op, init);
    if (!op_has(op, TRAIT_STRUCTURED) || from->offset != to->offset || !view_same_sizes(from, to) ||
        memcmp(from->strides, to->strides, to->rank * sizeof *to->strides) != 0)
        return false;
    const LinalgView *linalg = structured_view(m, op);
    return input < linalg->input_count && !linalg->reductions &&
           linalg->maps[input] == linalg->maps[init];
}

bool updates_in_place(Machine *m, const Op *op, uint32_t position) {
    const View *view = memory_operand(m, op, position);
    if (!view || !is_carried_in_place(view) || is_dead(m, op))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const View *other = i == position ? NULL : memory_operand(m, op, i);
        // An insert_slice copies its source first.
        if (other && other->buffer == view->buffer && op->kind != OP_TENSOR_INSERT_SLICE &&
            !reads_own_element(m, op, i, position))
            return false;
    }
    return true;
}

// An engine may have put the result anywhere, even in the memory of an input that it only copies.
static void settle_update(Machine *m, const Value *result, const View *destination) {
    const View *own = datum_of(m, result)->view;
    if (!destination) {
        if (is_memory_tensor(result->type, own)) {
            View copy = copy_of(m, own);
            bind_view(m, result, &copy);
        }
        return;
    }
    bool is_there = own->buffer == destination->buffer && own->offset == destination->offset &&
                    memcmp(own->strides, destination->strides, own->rank * sizeof(int64_t)) == 0;
    if (!is_there && !may_skip(m, view_count(own)))
        copy_checked(m, destination, own);
    destination->buffer->is_blank = false;
    bind_view(m, result, destination);
}

static void read_operands(Machine *m, const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const View *view = memory_operand(m, op, i);
        if (!view)
            continue;
        if (reads_elements(m->frame->routine->readers, op))
            require_memory(m, view);
        Datum *datum = datum_of(m, op_operand(op, i));
        if (datum->is_live_tensor &&
            !is_read_after(m->frame->routine->readers, op_operand(op, i), op))
            datum_retire(datum);
    }
}

// Upstream folds a transpose that moves no dim, and an insert_slice that replaces all, to their
// source. So these neither copy nor write. But a program that frees the source is valid as written,
// and must not trap for that.
static bool folds_to_source(Machine *m, const Op *op) {
    if (m->frame->routine->readers->frees_memory)
        return false;
    if (op->kind == OP_LINALG_TRANSPOSE && op->result_count) {
        const LinalgView *linalg = structured_view(m, op);
        return linalg->maps[0] == linalg->maps[1] && memory_operand(m, op, 0) &&
               view_same_sizes(view_operand(m, op, 0), view_operand(m, op, 1));
    }
    if (op->kind != OP_TENSOR_INSERT_SLICE)
        return false;
    const Type *type = op_operand(op, 0)->type;
    if (type != op_operand(op, 1)->type || type_dynamic_dims(type))
        return false;
    View whole = view_dense(NULL, 0, type->shape, type->rank);
    return slice_box(m, op, &whole, 2, type).offset == 0;
}

void run_with_aliases(Machine *m, const Op *op, RunOp *run) {
    read_operands(m, op);
    if (folds_to_source(m, op)) {
        run_identity(m, op);
        return;
    }
    uint32_t position;
    if (!op->result_count || !find_destinations(op, &position)) {
        run(m, op);
        return;
    }
    bool *is_in_place = heap_alloc(m->heap, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++)
        is_in_place[i] = updates_in_place(m, op, position + i);
    run(m, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        settle_update(m, op_result(op, i),
                      is_in_place[i] ? view_operand(m, op, position + i) : NULL);
    heap_free(m->heap, is_in_place, op->result_count);
}
