// Calls, and what else passes values on or out. A function is lifted anew at each call.
#include "ir/describe.h"
#include "kernel/lift/joins.h"

Op *referenced_op(Lifter *l, const Op *op) {
    Op *definition = symbol_lookup(&l->symbols, op, op_props(op)[REFERENCED_SYMBOL]);
    if (!definition)
        CANNOT_COMPILE(l, "%s is not in the module",
                       attr_to_text(l->ctx, op_props(op)[REFERENCED_SYMBOL]));
    return definition;
}

void lift_identity(Lifter *l, const Op *op) {
    for (uint32_t i = 0; i < op->result_count; i++) {
        Lifted held = take_operand(l, op, i);
        if (!held.storage || !type_is_shaped(op_result_type(op, i))) {
            give_values(l, op_result(op, i), &held, 1);
            continue;
        }
        Strided view = view_of_lifted(l, &held, op_operand_type(op, i));
        bind_strided(l, op_result(op, i), &view);
        release(l, &held);
    }
}

// A result with dynamic sizes has those of the last argument of its type, as a destination does.
static Strided new_declared_result(Lifter *l, const Op *op, const Type *type) {
    bool is_open = type_is_shaped(type) && (!type_is_ranked(type) || type_dynamic_dims(type));
    Strided shape = {.rank = type_is_shaped(type) ? type->rank : 0};
    uint32_t like = op->operand_count;
    while (is_open && like > 0 && op_operand_type(op, like - 1) != type)
        like--;
    if (is_open && (!like || !type_is_ranked(type)))
        CANNOT_COMPILE(l, "its function has no body, so the sizes of %s are unknown",
                       type_text(l->ctx, type));
    if (type_is_memref(type) && type->layout)
        CANNOT_COMPILE(l, "its function has no body, and gives a %s", type_text(l->ctx, type));
    if (is_open)
        shape = strided_operand(l, op, like - 1);
    else
        sizes_of_type(l, type, op, 0, shape.sizes);
    Strided result = strided_new(l, type_scalar(type), shape.sizes, shape.rank);
    result.storage->is_memory = type_is_memref(type);
    return result;
}

// Hands the operands from `first` on to the caller, who sets the results.
static void call_out(Lifter *l, const Op *op, const Op *callee, uint32_t first) {
    uint32_t input_count = op->operand_count - first;
    uint32_t count = input_count + op->result_count;
    Lifted *held = ARENA_NEW(l->arena, Lifted, count);
    const Type **types = ARENA_NEW(l->arena, const Type *, count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] =
            i < input_count ? op_operand_type(op, first + i) : op_result_type(op, i - input_count);
        Strided view = i < input_count ? strided_operand(l, op, first + i)
                                       : new_declared_result(l, op, types[i]);
        if (i < input_count)
            view = strided_clone(l, &view);
        held[i] = hold(lifted_of_view(l, &view));
    }
    end_segment(l);
    HostArray *arrays = ARENA_NEW(l->arena, HostArray, count);
    for (uint32_t i = 0; i < count && !l->only_checks; i++) {
        Strided view = view_of_lifted(l, &held[i], types[i]);
        arrays[i] = host_array(l, types[i], &view);
    }
    if (!l->only_checks)
        add_callout(l, (Callout){callee ? CALLOUT_DECLARED : CALLOUT_PRINT, op, callee, input_count,
                                 op->result_count, arrays});
    for (uint32_t i = 0; i < input_count; i++)
        release(l, &held[i]);
    give_values(l, op->results, held + input_count, op->result_count);
}

static void lift_call(Lifter *l, const Op *op) {
    uint32_t first = op->kind == OP_FUNC_CALL_INDIRECT;
    Op *callee = first ? lifted_value(l, op_operand(op, 0))->function : referenced_op(l, op);
    if (!callee)
        CANNOT_COMPILE(l, "%s", "its function is not known");
    if (!op_body(callee)) {
        call_out(l, op, callee, first);
        return;
    }
    Lifted *arguments = take_operands(l, op, first, op->operand_count - first);
    give_values(l, op->results, lift_body(l, callee, arguments), op->result_count);
}

static void lift_function_constant(Lifter *l, const Op *op) {
    give_values(l, op->results, &(Lifted){.function = referenced_op(l, op)}, 1);
}

static void lift_print(Lifter *l, const Op *op) {
    if (op->operand_count)
        call_out(l, op, NULL, 0);
}

static void lift_conversion_cast(Lifter *l, const Op *op) {
    bool keeps_types = op->operand_count == op->result_count;
    for (uint32_t i = 0; i < op->operand_count && keeps_types; i++)
        keeps_types = op_operand_type(op, i) == op_result_type(op, i);
    if (!keeps_types)
        op_fail(l->ctx, op, "cannot be evaluated: a cast between types has no meaning of its own");
    lift_identity(l, op);
}

const OpLifter call_lifters[] = {
    {OP_BUILTIN_UNREALIZED_CONVERSION_CAST, lift_conversion_cast},
    {OP_FUNC_CALL, lift_call},
    {OP_FUNC_CALL_INDIRECT, lift_call},
    {OP_FUNC_CONSTANT, lift_function_constant},
    {OP_VECTOR_PRINT, lift_print},
    {0},
};
