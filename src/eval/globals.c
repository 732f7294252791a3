// The globals of memref and ml_program. Each call starts from their initial values.
#include "eval/access.h"
#include "eval/layout.h"
#include "ir/describe.h"

typedef struct {
    const Op *definition;
    View view; // Holds a reference.
} Global;

static const Type *global_type(const Op *definition) {
    return op_attr(definition, STR("type"))->type;
}

static bool is_variable(const Op *op) {
    if (op->kind == OP_MEMREF_GLOBAL)
        return !op_attr(op, STR("constant"));
    return op->kind == OP_ML_PROGRAM_GLOBAL && op_attr(op, STR("is_mutable"));
}

static bool has_known_sizes(const Type *type) {
    return !type_is_shaped(type) || (type_is_ranked(type) && !type_dynamic_dims(type));
}

// A global that is defined elsewhere gets seeded values.
static View initial_view(Machine *m, const Op *definition) {
    const Type *type = global_type(definition);
    bool is_memref = definition->kind == OP_MEMREF_GLOBAL;
    const Attr *value = op_attr(definition, is_memref ? STR("initial_value") : STR("value"));
    if (value && value->kind != ATTR_UNIT && value->kind != ATTR_OPAQUE) {
        View constant = constant_view(m, value, type);
        if (!is_memref)
            return constant;
        View memory = new_memref(m, type, constant.sizes, constant.rank);
        view_copy(&memory, &constant);
        return memory;
    }
    if (!has_known_sizes(type))
        UNSUPPORTED(m, "@%s has no value to give it sizes", symbol_name(definition)->text);
    View view = is_memref ? new_memref(m, type, type->shape, type->rank) : new_static_view(m, type);
    if ((!value || value->kind == ATTR_OPAQUE) && !may_skip(m, view_count(&view)))
        noise_fill_constant(noise_named(m->call->noise, symbol_name(definition)), &view);
    return view;
}

static bool is_global_of(const void *global, const void *definition) {
    return ((const Global *)global)->definition == definition;
}

static Global *known_global(const Machine *m, const Op *definition) {
    return hash_set_find(&m->globals, hash_pointer(0, definition), is_global_of, definition);
}

static Global *set_global(Machine *m, const Op *definition, const View *view) {
    Global *global = known_global(m, definition);
    view->buffer->references++;
    if (global) {
        buffer_release(m->heap, global->view.buffer);
    } else {
        global = heap_alloc(m->heap, sizeof *global);
        hash_set_add(&m->heap->arena, &m->globals, hash_pointer(0, definition), global);
    }
    *global = (Global){definition, *view};
    return global;
}

static const View *global_view(Machine *m, const Op *definition) {
    const Global *global = known_global(m, definition);
    if (!global) {
        Recorder *recorder = m->heap->recorder; // An initial value is known.
        m->heap->recorder = NULL;
        View view = initial_view(m, definition);
        m->heap->recorder = recorder;
        view.buffer->constant = definition->kind == OP_MEMREF_GLOBAL && !is_variable(definition);
        global = set_global(m, definition, &view);
    }
    return &global->view;
}

static void run_load_global(Machine *m, const Op *op) {
    set_result(m, op, global_view(m, named_symbol(m, op)));
}

static void run_store_global(Machine *m, const Op *op) {
    View value = boxed_value(m, op_operand(op, 0));
    View copy = copy_of(m, &value);
    copy.buffer->writes++;
    set_global(m, named_symbol(m, op), &copy);
}

void output_globals(Machine *m) {
    Interpreter *interpreter = m->interpreter;
    const Op *scope = op_parent(m->call->function);
    if (interpreter->scope != scope) {
        interpreter->scope = scope;
        interpreter->variables.count = 0;
        FOR_OPS (op, op_body(scope))
            if (is_variable(op))
                ARRAY_PUSH(interpreter->arena, interpreter->variables, op);
    }
    FOR_EACH (variable, interpreter->variables) {
        const Type *type = global_type(*variable);
        if (!known_global(m, *variable) &&
            !(has_known_sizes(type) && is_storable(type_scalar(type))))
            continue;
        Output output = {OUTPUT_GLOBAL, 0, symbol_name(*variable), type,
                         *global_view(m, *variable)};
        ARRAY_PUSH(&m->heap->arena, m->call->outputs, output);
    }
}

const OpRunner global_runners[] = {
    {OP_MEMREF_GET_GLOBAL, run_load_global},
    {OP_ML_PROGRAM_GLOBAL_LOAD, run_load_global},
    {OP_ML_PROGRAM_GLOBAL_LOAD_CONST, run_load_global},
    {OP_ML_PROGRAM_GLOBAL_STORE, run_store_global},
    {0},
};
