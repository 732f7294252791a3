#include "eval/outside.h"

#include "dialect/program/func.h"
#include "eval/access.h"

Machine *outside_of(Engine *reference, Call *call) {
    Interpreter *interpreter = (Interpreter *)reference;
    Machine machine = {interpreter, interpreter->ctx, call->heap, .call = call};
    return ARENA_COPY(&call->heap->arena, &machine, 1);
}

View outside_constant(Machine *m, const Op *constant) {
    View view =
        constant_view(m, constant, op_props(constant)[CONSTANT_VALUE], op_result_type(constant, 0));
    return view_is_dense(&view) ? view : view_clone(m->heap, &view);
}

View outside_value(Machine *m, const Type *type, const int64_t *sizes, uint32_t rank) {
    return new_view(m, type, sizes, rank);
}

void outside_print(Machine *m, const Type *type, const View *view) {
    add_printed(m, type, view);
}

void outside_respond(Machine *m, const Op *callee, const View *arguments, const View *results) {
    const Type *signature = function_type(callee);
    uint32_t result_count = signature->count - signature->input_count;
    if (m->call->is_checked)
        ARRAY_PUSH(&m->heap->arena, m->call->notes.callees, symbol_name(callee));
    for (uint32_t i = 0; i < signature->input_count && !result_count; i++)
        add_printed(m, signature->members[i], &arguments[i]);
    Noise noise = noise_named(m->call->noise, symbol_name(callee));
    for (uint32_t i = 0; i < result_count; i++)
        noise_respond(noise_fork(noise, i), arguments, signature->input_count, &results[i]);
}

void outside_finish(Machine *m, const Op *function) {
    output_globals(m, op_parent(function));
    FOR_EACH (printed, m->printed)
        ARRAY_PUSH(&m->heap->arena, m->call->outputs, *printed);
}
