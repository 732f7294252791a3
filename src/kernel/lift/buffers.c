// The ops of the bufferization dialect.
#include "kernel/lift/joins.h"
#include "kernel/lift/memory.h"
#include "kernel/lift/tensor.h"

static Strided builtin_operand(Lifter *l, const Op *op) {
    if (!type_is_shaped(op_operand_type(op, 0)) || !type_is_shaped(op_result_type(op, 0)) ||
        op_operand_type(op, 0)->element->kind == TYPE_VECTOR)
        CANNOT_COMPILE(l, "%s", "its operand or result is no builtin tensor or memref of scalars");
    return strided_operand(l, op, 0);
}

// Binds the result to what is held, with the checks of its type.
static void bind_held(Lifter *l, const Op *op, Lifted held) {
    Strided view = view_of_lifted(l, &held, op_result_type(op, 0));
    bind_strided(l, op_result(op, 0), &view);
    release(l, &held);
}

static void lift_alloc_tensor(Lifter *l, const Op *op) {
    Span copy = op_operand_group(op, 1);
    if (!copy.count) {
        lift_empty(l, op);
        return;
    }
    Lifted source = take_operand(l, op, copy.first);
    bind_held(l, op, as_value(l, &source, op_operand_type(op, copy.first)));
}

static Lifted share_if(Lifter *l, void *data, bool shares) {
    const Op *op = data;
    Strided view = builtin_operand(l, op);
    if (!shares) {
        Strided source = view;
        view = new_memory(l, op_result_type(op, 0), source.sizes, source.rank);
        strided_write(l, &view, &source);
    }
    require_layout(l, &view, op_result_type(op, 0));
    return hold(lifted_of_view(l, &view));
}

static void lift_clone(Lifter *l, const Op *op) {
    bind_held(l, op, share_if(l, (void *)op, false));
}

// Upstream folds a to_tensor that directly follows the to_buffer of a value to that value.
static bool undoes_to_buffer(const Op *op) {
    const Op *maker = value_op_of_kind(op_operand(op, 0), OP_BUFFERIZATION_TO_BUFFER);
    return maker && maker->next == op &&
           !value_op_of_kind(op_operand(maker, 0), OP_BUFFERIZATION_TO_TENSOR);
}

static void lift_to_tensor(Lifter *l, const Op *op) {
    Strided view = builtin_operand(l, op);
    Holding *holding = view.storage->holding;
    if (undoes_to_buffer(op))
        view = strided_clone(l, &view);
    else if (op_attr(op, STR("writable")))
        holding->role = formula_subtract(l->f, size_constant(ROLE_WRITABLE), holding->is_constant);
    else
        holding->role = size_constant(ROLE_READ_ONLY);
    bind_strided(l, op_result(op, 0), &view);
}

// The buffer may be written, so it is a copy if that would change a tensor that is still needed.
// But a tensor without contents has none to lose, and to_buffer(to_tensor(m)) is m.
static void lift_to_buffer(Lifter *l, const Op *op) {
    Strided tensor = builtin_operand(l, op);
    Size shares = op_attr(op, STR("read_only")) ||
                          value_op_of_kind(op_operand(op, 0), OP_BUFFERIZATION_TO_TENSOR)
                      ? size_constant(1)
                      : is_blank(l, tensor.storage);
    if (!size_is(shares, 1))
        shares = formula_apply(l->f, HOST_MOST, shares, may_update_in_place(l, op, 0));
    shares = formula_apply(l->f, HOST_LEAST, shares, has_layout(l, &tensor, op_result_type(op, 0)));
    bind_held(l, op, lift_either(l, shares, op_result_type(op, 0), true, share_if, (void *)op));
}

// Upstream refuses a tensor that it may not write to. That one is left alone.
static void lift_materialize(Lifter *l, const Op *op) {
    Strided source = strided_operand(l, op, 0);
    Strided target = strided_operand(l, op, 1);
    require_like(l, &source, &target, "its destination");
    if (!op->result_count) {
        strided_write(l, &target, &source);
        target.storage->holding->written_in = host_scope(l->host);
        return;
    }
    Size writes = l->tensors.readers->is_dead[op->id] ? size_constant(0)
                                                      : has_role(l, target.storage, ROLE_WRITABLE);
    Lifted held = take_operand(l, op, 0);
    bind_held(
        l, op,
        place_update(l, writes, lifted_value(l, op_operand(op, 1)), &held, op_result_type(op, 0)));
}

typedef struct {
    Lifter *l;
    Storage *storage;
} Freeing;

static void free_in_scope(void *data) {
    const Freeing *freeing = data;
    free_memory(freeing->l, freeing->storage);
}

// Frees each memref whose condition holds, once, unless it is retained. A retained one is then
// owned.
static void lift_conditional_dealloc(Lifter *l, const Op *op) {
    Formulas *f = l->f;
    uint32_t count = op_operand_group(op, 0).count;
    Size *owned = ARENA_NEW(l->arena, Size, op->result_count);
    for (uint32_t i = 0; i < count; i++) {
        Size condition = size_operand(l, op, count + i);
        Storage *storage = strided_operand(l, op, i).storage;
        Size stays = formula_not(f, condition);
        for (uint32_t r = 0; r < op->result_count && !size_is(condition, 0); r++) {
            Size same = is_same_memory(l, storage, strided_operand(l, op, 2 * count + r).storage);
            stays = formula_apply(f, HOST_MOST, stays, same);
            owned[r] = formula_apply(f, HOST_MOST, owned[r],
                                     formula_apply(f, HOST_LEAST, same, condition));
        }
        for (uint32_t k = 0; k < i && !size_is(stays, 1); k++) {
            Size same = is_same_memory(l, storage, strided_operand(l, op, k).storage);
            stays =
                formula_apply(f, HOST_MOST, stays,
                              formula_apply(f, HOST_LEAST, same, size_operand(l, op, count + k)));
        }
        lift_if_holds(l, formula_not(f, stays), free_in_scope, &(Freeing){l, storage});
    }
    for (uint32_t r = 0; r < op->result_count; r++)
        bind_known(l, op_result(op, r), known_formula(op_result_type(op, r), owned[r]));
}

const OpLifter buffer_lifters[] = {
    {OP_BUFFERIZATION_ALLOC_TENSOR, lift_alloc_tensor},
    {OP_BUFFERIZATION_CLONE, lift_clone},
    {OP_BUFFERIZATION_DEALLOC, lift_conditional_dealloc},
    {OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION, lift_materialize},
    {OP_BUFFERIZATION_TO_BUFFER, lift_to_buffer},
    {OP_BUFFERIZATION_TO_TENSOR, lift_to_tensor},
    {0},
};
