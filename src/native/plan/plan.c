// The order of planning, and the passes that remove work: dead stores, copies and constants.
#include "native/plan/plan.h"

#include "ir/dense.h"

// Several kernels take longer to compile than one, and estimates err.
static const double PIECES_TOLL = 1.05;

// With less work to share, moving the data between cores takes longer than threads save.
static const double TEAM_CYCLES = 150000;

void plan_list(Plan *plan, Storage *storage) {
    if (storage->plan == plan)
        return;
    storage->plan = plan;
    ARRAY_PUSH(plan->arena, plan->storages, storage);
}

Storage *new_temporary(Arena *arena, const Type *element, int64_t count, bool is_invariant) {
    Storage storage = {STORAGE_TEMPORARY, .element_size = dense_element_size(element),
                       .count = count, .is_invariant = is_invariant};
    return ARENA_COPY(arena, &storage, 1);
}

static uint32_t later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

void note_accesses(const Kernel *kernel, uint32_t step) {
    FOR_EACH (node, kernel->nodes) {
        Storage *storage = node->storage;
        if (!storage)
            continue;
        if (!storage->first_use)
            storage->first_use = step;
        uint32_t *last = node->kind == NODE_LOAD ? &storage->last_read : &storage->last_write;
        *last = later(*last, step);
    }
}

void forget_accesses(Plan *plan) {
    FOR_EACH (storage, plan->storages)
        (*storage)->first_use = (*storage)->last_read = (*storage)->last_write = 0;
}

static void count_accesses(Plan *plan) {
    FOR_EACH (storage, plan->storages)
        (*storage)->loads = (*storage)->stores = 0;
    FOR_EACH (kernel, plan->kernels) {
        if (!*kernel)
            continue;
        FOR_EACH (node, (*kernel)->nodes)
            if (node->storage)
                ++*(node->kind == NODE_LOAD ? &node->storage->loads : &node->storage->stores);
    }
}

// Drops the stores that nothing reads, and updates what is needed from the kernels before this one.
// Returns whether it still does anything.
static bool drop_dead_stores(Kernel *kernel) {
    FOR_EACH (node, kernel->nodes) {
        if (node->kind == NODE_STORE && !node->storage->is_needed &&
            (kernel->loop_count || !kernel_accesses(kernel, NODE_LOAD, node->storage)))
            node->kind = NODE_COPY;
    }
    kernel_normalise(kernel);
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_STORE && store_is_whole(kernel, node))
            node->storage->is_needed = false;
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_LOAD)
            node->storage->is_needed = true;
    return kernel_has(kernel, NODE_STORE) || kernel_has(kernel, NODE_CHECK);
}

static void drop_dead_kernels(Plan *plan) {
    FOR_EACH (storage, plan->storages)
        (*storage)->is_needed = (*storage)->kind != STORAGE_TEMPORARY;
    for (uint32_t i = plan->kernels.count; i-- > 0;)
        if (!drop_dead_stores(plan->kernels.items[i]))
            plan->kernels.items[i] = NULL;
}

static Storage *survivor(Storage *storage) {
    Storage *last = storage;
    while (last->merged)
        last = last->merged;
    while (storage->merged) {
        Storage *next = storage->merged;
        storage->merged = last;
        storage = next;
    }
    return last;
}

static void merge(Storage *from, Storage *into) {
    from->merged = into;
    into->first_use = from->first_use < into->first_use ? from->first_use : into->first_use;
    into->last_read = later(into->last_read, from->last_read);
}

static bool copies_whole_storage(const Kernel *kernel) {
    if (!kernel_is_copy(kernel))
        return false;
    const Node *load = kernel_node(kernel, 0);
    const Node *store = kernel_node(kernel, 1);
    return store_is_whole(kernel, store) && load->storage->count == store->storage->count &&
           linear_equal(&load->linear, &store->linear);
}

// A copy into fresh memory is needless if the source is never used again, as when a tensor is
// updated in place, or if neither side changes afterwards.
static bool elide_copy(const Kernel *kernel, uint32_t step) {
    Storage *from = survivor(kernel_node(kernel, 0)->storage);
    Storage *to = survivor(kernel_node(kernel, 1)->storage);
    if (to->first_use != step || to->kind == STORAGE_GIVEN || from->last_write >= step)
        return false;
    if (from->kind == STORAGE_TEMPORARY && from->last_read == step)
        merge(from, to);
    else if (to->kind == STORAGE_TEMPORARY && to->last_write == step)
        merge(to, from);
    else
        return false;
    return true;
}

static void elide_copies(Plan *plan) {
    Kernel **kernels = plan->kernels.items;
    forget_accesses(plan);
    for (uint32_t i = 0; i < plan->kernels.count; i++)
        if (kernels[i])
            note_accesses(kernels[i], i + 1);
    for (uint32_t i = 0; i < plan->kernels.count; i++)
        if (kernels[i] && copies_whole_storage(kernels[i]) && elide_copy(kernels[i], i + 1))
            kernels[i] = NULL;
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        if (!kernels[i])
            continue;
        FOR_EACH (node, kernels[i]->nodes)
            node->storage = node->storage ? survivor(node->storage) : NULL;
    }
}

static bool is_invariant(const Kernel *kernel) {
    FOR_EACH (node, kernel->nodes) {
        const Storage *storage = node->storage;
        if (node->kind == NODE_LOAD && !storage->is_invariant)
            return false;
        if (node->kind == NODE_STORE && (storage->kind != STORAGE_TEMPORARY || storage->stores > 1))
            return false;
    }
    return true;
}

static void find_invariants(Plan *plan) {
    FOR_EACH (storage, plan->storages)
        (*storage)->is_invariant = (*storage)->kind == STORAGE_CONSTANT;
    FOR_EACH (kernel, plan->kernels) {
        if (!*kernel || !is_invariant(*kernel))
            continue;
        (*kernel)->runs_once = true;
        FOR_EACH (node, (*kernel)->nodes)
            if (node->kind == NODE_STORE)
                node->storage->is_invariant = true;
    }
}

static bool are_faster(Plan *plan, const Pieces *pieces, const Kernel *kernel) {
    double cycles = 0;
    for (uint32_t i = 0; i < pieces->count; i++)
        if (pieces->items[i]->runs_once == kernel->runs_once)
            cycles += estimate_cycles(plan, pieces->items[i]);
    return pieces->count && cycles * PIECES_TOLL < estimate_cycles(plan, kernel);
}

// Appends the kernel to the plan's, or else pieces that are faster.
static void divide_kernel(Plan *plan, Kernel *kernel) {
    ArenaMark mark = arena_mark(plan->scratch);
    Pieces pieces = hoist_factors(plan, kernel);
    if (!are_faster(plan, &pieces, kernel)) {
        pieces = split_reduction(plan, kernel);
        pieces.count = are_faster(plan, &pieces, kernel) ? pieces.count : 0;
    }
    for (uint32_t i = 0; i < pieces.count; i++)
        divide_kernel(plan, kernel_clone(plan->arena, pieces.items[i]));
    if (!pieces.count)
        ARRAY_PUSH(plan->arena, plan->kernels, kernel);
    arena_release(plan->scratch, mark);
}

static void list_storages(Plan *plan, const Kernel *kernel) {
    FOR_EACH (node, kernel->nodes)
        if (node->storage)
            plan_list(plan, node->storage);
}

static void divide_kernels(Plan *plan) {
    Plan whole = *plan;
    memset(&plan->kernels, 0, sizeof plan->kernels);
    FOR_EACH (kernel, whole.kernels)
        if (*kernel)
            divide_kernel(plan, *kernel);
    FOR_EACH (kernel, plan->kernels)
        list_storages(plan, *kernel);
}

void add_step(Plan *plan, Step step) {
    list_storages(plan, step.kernel);
    ARRAY_PUSH(plan->arena, plan->steps, step);
}

static void put_once_steps_first(Plan *plan) {
    Step *steps = ARENA_NEW(plan->arena, Step, plan->steps.count);
    FOR_EACH (step, plan->steps)
        if (step->kernel->runs_once)
            steps[plan->once_count++] = *step;
    uint32_t count = plan->once_count;
    FOR_EACH (step, plan->steps)
        if (!step->kernel->runs_once)
            steps[count++] = *step;
    plan->steps.items = steps;
    plan->steps.capacity = count;
}

static bool wants_threads(const Plan *plan) {
    double cycles = 0;
    FOR_EACH (step, plan->steps)
        cycles += step->tiling.tasks > 1 ? step->tiling.cycles : 0;
    return cycles >= TEAM_CYCLES;
}

void plan_finish(Plan *plan, bool fuses) {
    drop_dead_kernels(plan);
    elide_copies(plan);
    count_accesses(plan);
    find_invariants(plan);
    if (fuses)
        fuse_kernels(plan);
    divide_kernels(plan);
    count_accesses(plan);
    for (uint32_t i = 0; i < plan->kernels.count; i++)
        if (plan->kernels.items[i] && !(fuses && add_band_from(plan, i)))
            add_step(plan, pack_operands(plan, plan->kernels.items[i]));
    put_once_steps_first(plan);
    place_temporaries(plan);
    plan->wants_threads = wants_threads(plan);
}
