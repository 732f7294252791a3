// Storages, and the segments in which kernels gather.
#include "ir/dense.h"
#include "ir/describe.h"
#include "kernel/lift/memory.h"

// Far more than any memory holds, and little enough that its bytes can be counted.
#define MAX_STORED_ELEMENTS ((int64_t)1 << 48)

Storage *new_lasting_storage(Lifter *l, StorageKind kind, const Type *element, Size count) {
    if (!kernel_holds_type(element))
        CANNOT_COMPILE(l, "it has values of type %s", type_text(l->ctx, element));
    require_fit(l->f, count.factor <= MAX_STORED_ELEMENTS);
    Storage storage = {kind, element, dense_element_size(element), count,
                       .holding = ARENA_NEW(l->arena, Holding, 1)};
    return ARENA_COPY(l->arena, &storage, 1);
}

void list_storage(Lifter *l, Storage *storage) {
    if (storage->segment != l->segment)
        ARRAY_PUSH(l->arena, l->segment->storages, storage);
    storage->segment = l->segment;
}

Storage *new_storage(Lifter *l, const Type *element, Size count) {
    Storage *storage = new_lasting_storage(l, STORAGE_TEMPORARY, element, count);
    list_storage(l, storage);
    return storage;
}

Storage *new_supplied_storage(Lifter *l, Supplied supplied, Size count) {
    StorageKind kind = supplied.kind == SUPPLIED_CONSTANT ? STORAGE_CONSTANT : STORAGE_GIVEN;
    const Type *element = type_scalar(type_scalar(supplied.array.type));
    Storage *storage = new_lasting_storage(l, kind, element, count);
    storage->address = host_variable(l->host, RANGE_OF_SIZES, 1, &supplied.array.address);
    supplied.size = size_is_static(count) ? (size_t)count.factor * storage->element_size : 0;
    storage->supplied = ARENA_COPY(l->arena, &supplied, 1);
    ARRAY_PUSH(l->arena, l->host->supplied, storage->supplied);
    return storage;
}

// What is known of memory lasts to the end of the segment, or to a store through an alias.
static void forget_memory(const Storage *storage) {
    if (storage->is_memory && storage->kind != STORAGE_CONSTANT)
        storage->holding->elements = NULL;
}

static bool stores_through_alias(const Kernel *kernel) {
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_STORE && node->storage->is_alias)
            return true;
    return false;
}

void record_kernel(Lifter *l, Kernel *kernel) {
    if (kernel_is_empty(kernel))
        return;
    learn_elements(l, kernel);
    if (stores_through_alias(kernel))
        FOR_EACH (storage, l->segment->storages)
            forget_memory(*storage);
    kernel = l->only_checks ? size_checks_of(l, kernel) : kernel;
    if (kernel)
        ARRAY_PUSH(l->arena, l->segment->kernels, kernel);
}

static void allocate(Lifter *l, Storage *storage) {
    Register address;
    Size bytes = formula_scale(l->f, storage->count, (int64_t)storage->element_size);
    Register wanted = host_value(l->host, bytes);
    storage->address = host_variable(l->host, RANGE_OF_SIZES, 1, &address);
    storage->holding->owner = host_register(l->host);
    host_add(l->host, (Instruction){HOST_ALLOCATE, storage->holding->owner, .a = wanted});
    host_move(l->host, address, storage->holding->owner);
    if (!storage->is_memory || !may_free_memory(l))
        return;
    storage->holding->freed = host_register(l->host);
    host_move(l->host, storage->holding->freed, ZERO_REGISTER);
}

static void run_segment(Lifter *l, Segment *segment) {
    uint32_t kept = 0;
    FOR_EACH (kernel, segment->kernels) {
        kernel_substitute(*kernel);
        if (!kernel_is_empty(*kernel))
            segment->kernels.items[kept++] = *kernel;
    }
    segment->kernels.count = kept;
    if (kept)
        l->request->plan(l->request->user, l->host, segment);
}

void end_segment(Lifter *l) {
    Segment *segment = l->segment;
    // A storage may outlast what is known of its count here.
    Size *counts = ARENA_NEW(l->arena, Size, segment->storages.count);
    FOR_EACH (item, segment->storages) {
        Storage *storage = *item;
        counts[item - segment->storages.items] = storage->count;
        forget_memory(storage);
        storage->count = formula_normal(l->f, storage->count);
        if (storage->kind != STORAGE_TEMPORARY || !storage->holding->viewers)
            continue;
        storage->kind = STORAGE_KEPT;
        if (!l->only_checks)
            allocate(l, storage);
    }
    run_segment(l, segment);
    FOR_EACH (storage, segment->storages) {
        (*storage)->count = counts[storage - segment->storages.items];
        if ((*storage)->kind == STORAGE_KEPT)
            (*storage)->kind = STORAGE_GIVEN;
    }
    FOR_EACH (storage, l->unviewed)
        if (!(*storage)->holding->viewers && !l->only_checks)
            host_add(l->host, (Instruction){HOST_FREE, .to = (*storage)->holding->owner});
    l->unviewed.count = 0;
    if (segment->storages.count || segment->kernels.count)
        l->segment = ARENA_NEW(l->arena, Segment, 1);
}

HostArray host_array(Lifter *l, const Type *type, const Strided *view) {
    Register *sizes = ARENA_NEW(l->arena, Register, view->rank);
    for (uint32_t d = 0; d < view->rank; d++)
        sizes[d] = host_value(l->host, view->sizes[d]);
    return (HostArray){type, host_value(l->host, view->storage->address), view->rank, sizes};
}

void add_callout(Lifter *l, Callout callout) {
    ARRAY_PUSH(l->arena, l->host->callouts, callout);
    host_add(l->host, (Instruction){HOST_CALL, .to = (int32_t)l->host->callouts.count - 1});
}
