// The globals of memref and ml_program.
//
// A global is memory that the caller supplies, with the sizes of its initial value. If a store may
// change those, lifting starts over, and host code keeps its address and sizes in registers.
#include "ir/describe.h"
#include "kernel/lift/joins.h"
#include "kernel/lift/memory.h"

typedef struct ResizableGlobal {
    const Op *definition;
    const Type *element;
    uint32_t rank;
    Register address, sizes[MAX_RANK];
    Register is_stored; // ZERO_REGISTER until a store is lifted.
} ResizableGlobal;

static bool has_static_sizes(const Type *type) {
    return !type_is_shaped(type) || (type_is_ranked(type) && !type_dynamic_dims(type));
}

static const Type *global_type(const Op *definition) {
    return op_attr(definition, STR("type"))->type;
}

// NULL unless it lists elements.
static const Attr *initial_value(const Op *definition) {
    bool is_memref = definition->kind == OP_MEMREF_GLOBAL;
    const Attr *value = op_attr(definition, is_memref ? STR("initial_value") : STR("value"));
    return value && (value->kind == ATTR_DENSE || value->kind == ATTR_RESOURCE) ? value : NULL;
}

static Strided supplied_global(Lifter *l, const Op *definition) {
    bool is_memref = definition->kind == OP_MEMREF_GLOBAL;
    bool is_constant = is_memref ? op_attr(definition, STR("constant")) != NULL
                                 : !op_attr(definition, STR("is_mutable"));
    const Attr *value = initial_value(definition);
    const Type *type = global_type(definition);
    const Type *shape = value && !has_static_sizes(type) ? value->type : type;
    if (!has_static_sizes(shape) || type_is_memref(type) != is_memref ||
        (is_memref && type->layout))
        CANNOT_COMPILE(l, "its global is a %s", type_text(l->ctx, type));
    Size sizes[MAX_RANK];
    uint32_t rank = type_is_shaped(shape) ? shape->rank : 0;
    sizes_of_type(l, shape, definition, 0, sizes);
    Supplied supplied = {is_constant ? SUPPLIED_CONSTANT : SUPPLIED_GLOBAL, definition,
                         .array.type = shape};
    Storage *storage =
        supplied_data(l, supplied, formula_product(l->f, sizes, rank), is_constant ? value : NULL);
    storage->is_memory = is_memref || !is_constant;
    storage->holding->is_constant = size_constant(is_constant);
    if (!is_memref && !is_constant)
        storage->holding->role = size_constant(ROLE_READ_ONLY);
    return strided_dense(l, storage, sizes, rank);
}

// Globals whose sizes change

static ResizableGlobal *find_resizable(const Lifter *l, const Op *definition) {
    FOR_EACH (global, l->resizable)
        if ((*global)->definition == definition)
            return *global;
    return NULL;
}

// The view is all of its storage, which has an address unless kernels are dropped.
static void set_resizable(Lifter *l, const ResizableGlobal *global, const Strided *view) {
    if (!l->only_checks)
        host_move(l->host, global->address, host_value(l->host, view->storage->address));
    for (uint32_t d = 0; d < view->rank; d++)
        host_move(l->host, global->sizes[d], host_value(l->host, view->sizes[d]));
}

void start_globals(Lifter *l) {
    l->resizable.count = 0;
    FOR_EACH (definition, l->findings->resizable_globals) {
        const Type *type = global_type(*definition);
        ResizableGlobal global = {*definition, type->element, type->rank,
                                  .address = host_register(l->host)};
        for (uint32_t d = 0; d < type->rank; d++)
            global.sizes[d] = host_register(l->host);
        ARRAY_PUSH(l->arena, l->resizable, ARENA_COPY(l->arena, &global, 1));
        if (!initial_value(*definition))
            continue;
        Strided initial = supplied_global(l, *definition);
        set_resizable(l, &global, &initial);
    }
}

static Size read_register(Lifter *l, Register changing) {
    enum { TYPICAL_SIZE = 64 };
    Register place;
    Size reading = host_variable(l->host, RANGE_OF_SIZES, TYPICAL_SIZE, &place);
    host_move(l->host, place, changing);
    return reading;
}

static Strided present_view(Lifter *l, const ResizableGlobal *global) {
    const Type *type = global_type(global->definition);
    Size sizes[MAX_RANK];
    for (uint32_t d = 0; d < global->rank; d++)
        sizes[d] = type->shape[d] == DYNAMIC ? read_register(l, global->sizes[d])
                                             : size_constant(type->shape[d]);
    Storage *alias = new_lasting_storage(l, STORAGE_GIVEN, global->element,
                                         formula_product(l->f, sizes, global->rank));
    alias->is_memory = alias->is_alias = true;
    alias->address = read_register(l, global->address);
    alias->holding->role = size_constant(ROLE_READ_ONLY);
    if (initial_value(global->definition) && !l->only_checks)
        supplied_global(l, global->definition).storage->supplied->is_used = true;
    return strided_dense(l, alias, sizes, global->rank);
}

typedef struct {
    Lifter *l;
    ResizableGlobal *global;
    Strided old, value;
} Storing;

static void overwrite(void *data) {
    const Storing *storing = data;
    strided_write(storing->l, &storing->old, &storing->value);
}

// The old memory stays to the end of the call, since tensors may view it.
static void replace(void *data) {
    const Storing *storing = data;
    Lifter *l = storing->l;
    Strided copy = strided_clone(l, &storing->value);
    Holding *holding = copy.storage->holding;
    holding->viewers++;
    end_segment(l);
    set_resizable(l, storing->global, &copy);
    if (holding->owner)
        host_move(l->host, holding->owner, ZERO_REGISTER);
}

static void store_resizable(Lifter *l, ResizableGlobal *global, const Strided *value) {
    Storing storing = {l, global, present_view(l, global), *value};
    Size is_set = formula_apply(l->f, HOST_LESS, size_constant(0), storing.old.storage->address);
    Size fits = l->only_checks ? size_constant(0) : is_set;
    for (uint32_t d = 0; d < value->rank; d++)
        fits =
            formula_apply(l->f, HOST_LEAST, fits,
                          formula_apply(l->f, HOST_EQUAL, value->sizes[d], storing.old.sizes[d]));
    if (initial_value(global->definition) && !l->only_checks)
        supplied_global(l, global->definition).storage->supplied->is_written = true;
    lift_if_holds(l, fits, overwrite, &storing);
    lift_if_holds(l, formula_not(l->f, fits), replace, &storing);
    if (!global->is_stored)
        global->is_stored = host_register(l->host);
    host_move(l->host, global->is_stored, host_value(l->host, size_constant(1)));
}

void finish_globals(Lifter *l) {
    FOR_EACH (item, l->resizable) {
        const ResizableGlobal *global = *item;
        if (!global->is_stored)
            continue;
        end_segment(l);
        HostArray array = {global_type(global->definition), global->address, global->rank,
                           global->sizes};
        uint32_t skip =
            host_add(l->host, (Instruction){.op = HOST_JUMP_UNLESS, .a = global->is_stored});
        add_callout(l, (Callout){CALLOUT_GLOBAL, global->definition, .input_count = 1,
                                 .arrays = ARENA_COPY(l->arena, &array, 1)});
        host_land(l->host, skip);
    }
}

// Ops

// A tensor that can change is memory, so what was loaded sees a later store.
static void lift_global_load(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    const Op *definition = referenced_op(l, op);
    const ResizableGlobal *resizable = find_resizable(l, definition);
    Strided view = resizable ? present_view(l, resizable) : supplied_global(l, definition);
    if (resizable && !initial_value(definition)) {
        require_kernels(l);
        REQUIRE_SIZE(l, MUST_DIFFER, view.storage->address, size_constant(0), "%s",
                     "loads a global that has no value to give it sizes");
    }
    if (!type_is_tensor(type) && !type_is_memref(type))
        view = strided_clone(l, &view);
    bind_strided(l, op_result(op, 0), &view);
}

static bool is_sure_to_fit(const Op *definition, const Strided *value) {
    const Type *type = global_type(definition);
    if (has_static_sizes(type) || !type_is_ranked(type) || !type_is_tensor(type))
        return true;
    const Attr *initial = initial_value(definition);
    for (uint32_t d = 0; d < value->rank && initial; d++)
        if (!size_is(value->sizes[d], initial->type->shape[d]))
            return false;
    return initial;
}

static void lift_global_store(Lifter *l, const Op *op) {
    const Op *definition = referenced_op(l, op);
    Strided value = strided_operand(l, op, 0);
    ResizableGlobal *resizable = find_resizable(l, definition);
    if (resizable) {
        store_resizable(l, resizable, &value);
        return;
    }
    if (!is_sure_to_fit(definition, &value)) {
        ARRAY_PUSH(l->arena, l->findings->resizable_globals, definition);
        start_over(l);
    }
    Strided global = supplied_global(l, definition);
    require_like(l, &value, &global, "its global");
    strided_write(l, &global, &value);
}

const OpLifter global_lifters[] = {
    {OP_MEMREF_GET_GLOBAL, lift_global_load},
    {OP_ML_PROGRAM_GLOBAL_LOAD, lift_global_load},
    {OP_ML_PROGRAM_GLOBAL_LOAD_CONST, lift_global_load},
    {OP_ML_PROGRAM_GLOBAL_STORE, lift_global_store},
    {0},
};
