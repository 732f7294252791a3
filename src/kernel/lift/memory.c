// Allocating, freeing, copying and updating memory.
#include "kernel/lift/memory.h"

#include "dialect/arith/arith.h"
#include "ir/describe.h"
#include "kernel/lift/tensor.h"

// Allocating

// A dynamic stride steps over all that the dims inside it reach. Negative strides may reach below
// the base, which then moves up.
static Size lay_out(Lifter *l, const Layout *layout, Strided *view, Size *base) {
    Formulas *f = l->f;
    Size reach = size_constant(1);
    for (uint32_t d = view->rank; d-- > 0;) {
        Size stride = layout->strides[d] == DYNAMIC ? reach : size_constant(layout->strides[d]);
        Size step =
            formula_scale(f, stride, layout->strides[d] != DYNAMIC && stride.factor < 0 ? -1 : 1);
        view->strides[d] = stride;
        reach = formula_apply(f, HOST_MOST, reach, formula_multiply(f, step, view->sizes[d]));
    }
    view->offset = size_constant(layout->offset == DYNAMIC ? 0 : layout->offset);
    view->may_repeat = !strided_has_distinct_elements(l, view);
    Size lowest;
    Size highest;
    strided_span(l, view, &lowest, &highest);
    *base = formula_apply(f, HOST_MOST, formula_scale(f, lowest, -1), size_constant(0));
    view->offset = formula_add(f, view->offset, *base);
    return formula_apply(f, HOST_MOST, formula_shift(f, formula_add(f, *base, highest), 1),
                         size_constant(0));
}

Strided new_memory(Lifter *l, const Type *type, const Size *sizes, uint32_t rank) {
    Strided view = strided_dense(l, NULL, sizes, rank);
    Size count = strided_count(l, &view);
    Size base = size_constant(0);
    if (type_is_ranked(type) && type->layout) {
        Layout layout = stated_layout(type, rank);
        count = lay_out(l, &layout, &view, &base);
    }
    view.storage = new_storage(l, type_scalar(type->element), count);
    view.storage->is_memory = true;
    view.storage->holding->base = base;
    Strided all = strided_dense(l, view.storage, &count, 1);
    Strided zeros = strided_zeros(l, view.storage->element, &count, 1);
    strided_copy(l, &all, &zeros);
    return view;
}

Strided clone_to_memory(Lifter *l, const Strided *view, MemoryRole role) {
    Strided copy = strided_clone(l, view);
    copy.storage->is_memory = true;
    copy.storage->holding->role = size_constant(role);
    return copy;
}

// The dims of an element that is a vector come last.
static uint32_t sizes_of_memref(Lifter *l, const Op *op, uint32_t first, Size *sizes) {
    const Type *type = op_result_type(op, 0);
    const Type *element = type->element;
    sizes_of_type(l, type, op, first, sizes);
    if (element->kind != TYPE_VECTOR)
        return type->rank;
    if (type->layout || type->rank + element->rank > MAX_RANK)
        CANNOT_COMPILE(l, "%s holds vectors, and is no dense memref", type_text(l->ctx, type));
    sizes_of_type(l, element, op, 0, sizes + type->rank);
    return type->rank + element->rank;
}

static void lift_alloc(Lifter *l, const Op *op) {
    Size sizes[MAX_RANK];
    uint32_t rank = sizes_of_memref(l, op, 0, sizes);
    Strided view = new_memory(l, op_result_type(op, 0), sizes, rank);
    bind_strided(l, op_result(op, 0), &view);
}

// Freeing

// A temporary is younger than any alias.
Size is_same_memory(Lifter *l, const Storage *a, const Storage *b) {
    if (a == b || !storages_may_overlap(a, b) || a->element != b->element ||
        a->kind == STORAGE_TEMPORARY || b->kind == STORAGE_TEMPORARY)
        return size_constant(a == b);
    require_kernels(l);
    return formula_apply(l->f, HOST_EQUAL, a->address, b->address);
}

bool may_free_memory(const Lifter *l) {
    static const OpKind kinds[] = {OP_BUFFERIZATION_DEALLOC, OP_BUFFERIZATION_DEALLOC_TENSOR,
                                   OP_MEMREF_DEALLOC, OP_MEMREF_REALLOC};
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        if (op_table_has_met(l->ctx, kinds[i]))
            return true;
    return false;
}

void watch_memory(Lifter *l, Storage *storage) {
    if (!storage->holding->freed || storage->holding->is_watched)
        return;
    storage->holding->is_watched = true;
    ARRAY_PUSH(l->arena, l->watched, storage);
}

// The register changes, so each reading of it is a variable of its own.
Size is_freed(Lifter *l, const Storage *storage) {
    const Holding *holding = storage->holding;
    bool is_sure = host_is_within(l->host, holding->freed_in);
    if (is_sure || !holding->has_escaped || !holding->freed)
        return size_constant(is_sure);
    Register place;
    Size reading = host_variable(l->host, (Range){0, 1}, 0, &place);
    host_move(l->host, place, holding->freed);
    return reading;
}

static void set_if_equal(HostCode *host, Register flag, Register a, Register b) {
    Register is_equal = host_register(host);
    host_add(host, (Instruction){HOST_EQUAL, is_equal, a, b});
    host_add(host, (Instruction){HOST_MOST, flag, flag, is_equal});
}

static void note_freed_storages(Lifter *l, Register address) {
    uint32_t kept = 0;
    FOR_EACH (storage, l->watched) {
        Holding *holding = (*storage)->holding;
        holding->is_watched = holding->viewers;
        if (!holding->is_watched)
            continue;
        set_if_equal(l->host, holding->freed, host_value(l->host, (*storage)->address), address);
        l->watched.items[kept++] = *storage;
    }
    l->watched.count = kept;
}

static void note_freed_arguments(Lifter *l, const Storage *storage) {
    HostCode *host = l->host;
    FOR_EACH (item, host->supplied) {
        Supplied *supplied = *item;
        if (supplied->kind != SUPPLIED_ARGUMENT)
            break;
        if (supplied != storage->supplied &&
            !(storage->is_alias && type_is_memref(supplied->array.type)))
            continue;
        if (!supplied->freed)
            supplied->freed = host_register(host);
        set_if_equal(host, supplied->freed, supplied->array.address,
                     host_value(host, storage->address));
    }
}

void free_memory(Lifter *l, Storage *storage) {
    Holding *holding = storage->holding;
    Size is_there = formula_not(l->f, is_freed(l, storage));
    REQUIRE_SIZE(l, MUST_HOLD, is_there, size_constant(0), "%s",
                 "deallocates memory for the second time");
    if (storage->supplied && storage->supplied->kind != SUPPLIED_ARGUMENT)
        return;
    holding->freed_in = host_scope(l->host);
    if (l->only_checks)
        return;
    if (storage->supplied || storage->is_alias)
        note_freed_arguments(l, storage);
    if (storage->supplied || !holding->has_escaped)
        return;
    end_segment(l);
    Register block = host_register(l->host);
    host_move(l->host, block, host_value(l->host, storage->address));
    watch_memory(l, storage);
    note_freed_storages(l, block);
    host_add(l->host, (Instruction){HOST_FREE, .to = block});
    if (holding->owner)
        host_move(l->host, holding->owner, ZERO_REGISTER);
}

static void lift_dealloc(Lifter *l, const Op *op) {
    free_memory(l, strided_operand(l, op, 0).storage);
}

// Copying

static void lift_realloc(Lifter *l, const Op *op) {
    Size sizes[MAX_RANK];
    uint32_t rank = sizes_of_memref(l, op, 1, sizes);
    Strided old = strided_operand(l, op, 0);
    Strided result = new_memory(l, op_result_type(op, 0), sizes, rank);
    Strided kept = result;
    kept.sizes[0] = old.sizes[0] = formula_apply(l->f, HOST_LEAST, sizes[0], old.sizes[0]);
    strided_copy(l, &kept, &old);
    bind_strided(l, op_result(op, 0), &result);
    free_memory(l, old.storage);
}

static void lift_copy(Lifter *l, const Op *op) {
    Strided source = strided_operand(l, op, 0);
    Strided target = strided_operand(l, op, 1);
    require_like(l, &source, &target, "its destination");
    strided_write(l, &target, &source);
}

// Atomic updates

// A kernel without loops runs on one thread, so a load and a store will do.
void lower_atomic_update(Body *body, const Op *op) {
    uint32_t position = op->kind == OP_MEMREF_ATOMIC_RMW;
    Strided memory = strided_operand(body->l, op, position);
    const NodeId *indices = access_indices(body, op, position);
    NodeId old = body_load(body, &memory, indices);
    NodeId next;
    if (op->kind == OP_MEMREF_ATOMIC_RMW) {
        int64_t kind = op_props(op)[ATOMIC_RMW_KIND]->integer;
        next = node_of_value(body, op_operand(op, 0));
        next = kind == ATOMIC_ASSIGN ? next : body_binary(body, atomic_combiner(kind), old, next);
    } else {
        bind_node(body, &op_body(op)->args[0], old);
        next = node_of_value(body, op_operand(lower_block(body, op_body(op)), 0));
    }
    body_store(body, &memory, indices, next);
    bind_node(body, op_result(op, 0), old);
}

const OpLifter memory_lifters[] = {

    {OP_BUFFERIZATION_DEALLOC_TENSOR, lift_dealloc},
    {OP_MEMREF_ALLOC, lift_alloc},
    {OP_MEMREF_ALLOCA, lift_alloc},
    {OP_MEMREF_ASSUME_ALIGNMENT, lift_identity},
    {OP_MEMREF_CAST, lift_identity},
    {OP_MEMREF_COPY, lift_copy},
    {OP_MEMREF_DEALLOC, lift_dealloc},
    {OP_MEMREF_DISTINCT_OBJECTS, lift_identity},

    {OP_MEMREF_MEMORY_SPACE_CAST, lift_identity},
    {OP_MEMREF_RANK, lift_rank},
    {OP_MEMREF_REALLOC, lift_realloc},

    {0},
};
