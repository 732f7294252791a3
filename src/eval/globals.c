// The globals of memref and ml_program. Each call starts from their initial values.
#include "eval/access.h"
#include "eval/aliases.h"
#include "eval/layout.h"
#include "eval/outside.h"
#include "ir/describe.h"

#include <stdlib.h>

typedef struct Global {
    const Op *definition;
    View view;     // Holds a reference.
    uint32_t rank; // Among the globals of its module.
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
        View constant = constant_view(m, definition, value, type);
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
        if (is_variable(definition))
            ARRAY_PUSH(&m->heap->arena, m->variables, global);
    }
    *global = (Global){definition, .view = *view};
    return global;
}

static const View *global_view(Machine *m, const Op *definition) {
    const Global *global = known_global(m, definition);
    if (!global) {
        View view = initial_view(m, definition);
        view.buffer->constant = definition->kind == OP_MEMREF_GLOBAL && !is_variable(definition);
        global = set_global(m, definition, &view);
    }
    return &global->view;
}

View outside_global(Machine *m, const Op *definition, bool is_written) {
    View view = *global_view(m, definition);
    if (view_is_dense(&view) && (!is_written || definition->kind == OP_MEMREF_GLOBAL))
        return view;
    view = view_clone(m->heap, &view);
    return set_global(m, definition, &view)->view;
}

void outside_store(Machine *m, const Op *definition, const View *value) {
    value->buffer->writes++;
    set_global(m, definition, value);
}

// A tensor that can change is memory, so what was loaded sees a later store.
static void run_load_global(Machine *m, const Op *op) {
    const Op *definition = named_symbol(m, op);
    const View *view = global_view(m, definition);
    const Type *type = op_result(op, 0)->type;
    if (type_is_tensor(type) && is_variable(definition) && !is_memory_tensor(type, view)) {
        View memory = copy_to_memory(m, view, TENSORS_ARE_READ_ONLY);
        memory.buffer->writes = view->buffer->writes;
        view = &set_global(m, definition, &memory)->view;
    }
    set_result(m, op, view);
}

static void run_store_global(Machine *m, const Op *op) {
    const Op *definition = named_symbol(m, op);
    const Global *global = known_global(m, definition);
    View value = boxed_value(m, op_operand(op, 0));
    if (global && global->view.buffer->references > 1 &&
        is_memory_tensor(op_operand(op, 0)->type, &global->view) &&
        view_same_sizes(&global->view, &value)) {
        copy_checked(m, &global->view, &value);
        return;
    }
    View copy = copy_of(m, &value);
    copy.buffer->writes++;
    set_global(m, definition, &copy);
}

typedef struct {
    const Op *definition;
    uint32_t rank;
} Rank;

static bool is_rank_of(const void *rank, const void *definition) {
    return ((const Rank *)rank)->definition == definition;
}

// Numbers all the globals of a module when the first is asked for.
static uint32_t rank_of(Interpreter *interpreter, const Op *definition) {
    HashSet *ranks = &interpreter->global_ranks;
    const Rank *known = hash_set_find(ranks, hash_pointer(0, definition), is_rank_of, definition);
    if (known)
        return known->rank;
    Rank next = {0};
    FOR_OPS (op, definition->block) {
        next.definition = op;
        if (is_variable(op))
            hash_set_add(interpreter->arena, ranks, hash_pointer(0, op),
                         ARENA_COPY(interpreter->arena, &next, 1));
        next.rank++;
    }
    return rank_of(interpreter, definition);
}

static int by_rank(const void *a, const void *b) {
    uint32_t left = (*(const Global *const *)a)->rank;
    uint32_t right = (*(const Global *const *)b)->rank;
    return (left > right) - (left < right);
}

void output_globals(Machine *m, const Op *module) {
    FOR_EACH (variable, m->variables)
        (*variable)->rank = rank_of(m->interpreter, (*variable)->definition);
    if (m->variables.count)
        qsort(m->variables.items, m->variables.count, sizeof(Global *), by_rank);
    FOR_EACH (variable, m->variables) {
        const Op *definition = (*variable)->definition;
        Output output = {OUTPUT_GLOBAL, .symbol = symbol_name(definition),
                         .type = global_type(definition), .view = (*variable)->view};
        if (output_is_unwritten(&output) || op_parent(definition) != module)
            continue;
        if (m->call->is_checked && has_known_sizes(output.type)) {
            View initial = initial_view(m, definition);
            output.initial = ARENA_COPY(&m->heap->arena, &initial, 1);
        }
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
