// Reading operands, binding results, and the stack between blocks.
#include "eval/datum.h"

#include "eval/access.h"
#include "eval/aliases.h"
#include "eval/layout.h"

int64_t decisive_integer(Machine *m, const Type *type, Element element) {
    if ((element.taint & TAINT_UNDEFINED) && !m->call->dry_run) {
        TRAP(m, "needs the value of an index, size or condition that is %s",
             element_text(type, element).text);
    }
    int64_t integer = integer_of(type, element.scalar);
    if (type->width > WORD_BITS && wide_signed(element.scalar, type->width) != integer)
        UNSUPPORTED(m, "an index, size or bound does not fit in 64 bits");
    return integer;
}

void integer_operands(Machine *m, const Op *op, uint32_t first, uint32_t count, int64_t *integers) {
    if (count > MAX_RANK)
        UNSUPPORTED(m, "it has %u indices, and the limit is %d", count, MAX_RANK);
    for (uint32_t i = 0; i < count; i++)
        integers[i] = integer_operand(m, op, first + i);
}

uint32_t mixed_operands(Machine *m, const Op *op, const Attr *constants, uint32_t first,
                        int64_t *integers) {
    if (constants->count > MAX_RANK)
        UNSUPPORTED(m, "it has %u indices, and the limit is %d", constants->count, MAX_RANK);
    for (uint32_t i = 0; i < constants->count; i++) {
        int64_t constant = constants->integers[i];
        integers[i] = constant == DYNAMIC ? integer_operand(m, op, first++) : constant;
    }
    return first;
}

View datum_boxed(Machine *m, const Datum *datum, const Type *type) {
    if (datum->view)
        return *datum->view;
    return view_splat(m->heap, storable_element(m, type), datum->element, NULL, 0);
}

View boxed_value(Machine *m, const Value *value) {
    return datum_boxed(m, datum_of(m, value), value->type);
}

static bool is_final_use(const Machine *m, const Use *use) {
    return value_facts(m, use->value)->final_use == use;
}

View writable_operand(Machine *m, const Op *op, uint32_t position) {
    const View *view = view_operand(m, op, position);
    if (is_memory_tensor(op_operand(op, position)->type, view))
        return updates_in_place(m, op, position) ? *view : copy_of(m, view);
    if (is_final_use(m, &op_uses(op)[position]) && view->buffer->references == 1 &&
        view->buffer->taint_stride && view_is_dense(view))
        return *view;
    return copy_of(m, view);
}

static Datum datum_holding(Machine *m, const View *view) {
    View *copy = heap_alloc(m->heap, sizeof *copy);
    copy->buffer = view->buffer;
    copy->offset = view->offset;
    copy->rank = view->rank;
    memcpy(copy->sizes, view->sizes, view->rank * sizeof *view->sizes);
    memcpy(copy->strides, view->strides, view->rank * sizeof *view->strides);
    copy->buffer->references++;
    return (Datum){.view = copy};
}

static void replace_view(Machine *m, Datum *datum, const View *view) {
    datum_clear(m, datum);
    *datum = datum_holding(m, view);
}

static void give_memory(Machine *m, const Value *value, Datum *datum) {
    const Op *maker = value_op(value);
    bool is_constant = maker && op_has(maker, TRAIT_CONSTANT);
    View memory =
        copy_to_memory(m, datum->view, is_constant ? TENSORS_ARE_READ_ONLY : TENSORS_ARE_WRITABLE);
    memory.buffer->is_blank = maker && makes_blank_tensor(maker);
    replace_view(m, datum, &memory);
}

// The passes take it that an empty tensor that is computed would fit in memory if each size of 0
// were 1. A check must not hold them to more.
static void require_addressable(Machine *m, const Value *value, const View *view) {
    const Op *maker = value_op(value);
    if (!maker || !type_is_tensor(value->type) || op_has(maker, TRAIT_NAMES_SHAPE))
        return;
    int64_t bytes = view->buffer->element_size;
    for (uint32_t d = 0; d < view->rank; d++)
        if (view->sizes[d] && __builtin_mul_overflow(bytes, view->sizes[d], &bytes))
            stop_run(m, STOP_LIMIT, "makes an empty tensor whose strides overflow");
}

// Takes over `datum`.
static void bind(Machine *m, const Value *value, Datum datum) {
    if (datum.view && !type_is_shaped(value->type)) {
        datum.element = view_read(datum.view, NULL);
        datum_clear(m, &datum);
    } else if (datum.view) {
        conform_to_type(m, datum.view, value->type);
        if (m->call->is_checked)
            require_addressable(m, value, datum.view);
        const Readers *readers = m->frame->routine->readers;
        if (readers->needs_memory[value->id] && !is_memory_tensor(value->type, datum.view))
            give_memory(m, value, &datum);
        datum.is_live_tensor =
            is_memory_tensor(value->type, datum.view) && readers->last[value->id];
        datum.view->buffer->live_tensors += datum.is_live_tensor;
    }
    Datum *slot = datum_of(m, value);
    datum_clear(m, slot);
    *slot = datum;
}

void bind_element(Machine *m, const Value *value, Element element) {
    datum_of(m, value)->element = element;
}

void bind_view(Machine *m, const Value *value, const View *view) {
    bind(m, value, datum_holding(m, view));
}

void push_view(Machine *m, const View *view) {
    Datum datum = datum_holding(m, view);
    ARRAY_PUSH(&m->heap->arena, m->stack, datum);
}

void push_value(Machine *m, const Value *value) {
    const Datum *datum = datum_of(m, value);
    if (datum->view)
        push_view(m, datum->view);
    else
        ARRAY_PUSH(&m->heap->arena, m->stack, *datum);
}

// A final use hands its reference over, so that a loop can update what it carries in place.
void push_operands(Machine *m, const Op *op, uint32_t first, uint32_t count) {
    for (const Use *use = op_uses(op) + first; count-- > 0; use++) {
        push_value(m, use->value);
        if (is_final_use(m, use))
            datum_clear(m, datum_of(m, use->value));
    }
}

Element pop_element(Machine *m) {
    return ARRAY_POP(m->stack).element;
}

void pop_values(Machine *m, const Value *values, uint32_t count) {
    m->stack.count -= count;
    for (uint32_t i = 0; i < count; i++)
        bind(m, &values[i], m->stack.items[m->stack.count + i]);
}

void pop_carried(Machine *m, const Value *values, uint32_t count) {
    m->stack.count -= count;
    for (uint32_t i = 0; i < count; i++) {
        Datum datum = m->stack.items[m->stack.count + i];
        if (is_memory_tensor(values[i].type, datum.view) && !is_carried_in_place(datum.view)) {
            View copy = copy_of(m, datum.view);
            replace_view(m, &datum, &copy);
        }
        bind(m, &values[i], datum);
    }
}
