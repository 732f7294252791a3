// The order of planning, and the passes that remove work: dead stores, copies and constants.
#include "native/plan/plan.h"

#include "ir/dense.h"
#include "native/plan/convolution.h"

// Several kernels take longer to compile than one, and estimates err.
static const double PIECES_PENALTY = 1.05;

void plan_list(Plan *plan, Storage *storage) {
    if (storage->segment == plan->segment)
        return;
    storage->segment = plan->segment;
    ARRAY_PUSH(plan->arena, plan->storages, storage);
}

Storage *new_temporary(Arena *arena, const Type *element, Size count, bool is_invariant) {
    Storage storage = {STORAGE_TEMPORARY, element, dense_element_size(element), count,
                       .is_invariant = is_invariant};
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

static void note_all_accesses(Plan *plan) {
    forget_accesses(plan);
    for (uint32_t i = 0; i < plan->kernels.count; i++)
        if (plan->kernels.items[i])
            note_accesses(plan->kernels.items[i], i + 1);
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
static bool drop_dead_stores(Kernel *kernel, bool has_aliases) {
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_LOAD && !kernel->loop_count) // It may read its own stores.
            node->storage->is_needed = true;
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_STORE && !node->storage->is_needed)
            node->kind = NODE_COPY;
    kernel_normalise(kernel);
    bool may_overwrite = !has_aliases && !kernel_has(kernel, NODE_FOR);
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_STORE && may_overwrite && store_is_whole(kernel, node))
            node->storage->is_needed = false;
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_LOAD)
            node->storage->is_needed = true;
    return kernel_has(kernel, NODE_STORE) || kernel_has(kernel, NODE_CHECK);
}

static void drop_dead_kernels(Plan *plan, bool has_aliases) {
    FOR_EACH (storage, plan->storages)
        (*storage)->is_needed = (*storage)->kind != STORAGE_TEMPORARY;
    for (uint32_t i = plan->kernels.count; i-- > 0;)
        if (!drop_dead_stores(plan->kernels.items[i], has_aliases))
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
    return store_is_whole(kernel, store) &&
           size_same(load->storage->count, store->storage->count) &&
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
    note_all_accesses(plan);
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

static bool reads_only_invariants(const Kernel *kernel) {
    bool stores_once = kernel_count(kernel, NODE_STORE) == 1;
    FOR_EACH (node, kernel->nodes) {
        const Storage *storage = node->storage;
        if (node->kind == NODE_LOAD && !storage->is_invariant)
            return false;
        if (node->kind == NODE_STORE && (storage->kind != STORAGE_TEMPORARY || storage->last_read ||
                                         (storage->stores > 1 && !stores_once)))
            return false;
    }
    return kernel_is_static(kernel) && !kernel_has(kernel, NODE_CHECK);
}

// A storage may be written in parts, as by a concat. Those all run once, or none does.
static void find_invariants(Plan *plan) {
    typedef struct {
        uint32_t previous; // The step that wrote to the same storage before, or 0.
        uint32_t parts;    // The steps up to this one that wrote to it, and may run once.
    } Writer;
    Writer *writers = ARENA_NEW(plan->arena, Writer, plan->kernels.count + 1);
    forget_accesses(plan);
    FOR_EACH (storage, plan->storages)
        (*storage)->is_invariant = (*storage)->kind == STORAGE_CONSTANT;
    for (uint32_t step = 1; step <= plan->kernels.count; step++) {
        const Kernel *kernel = plan->kernels.items[step - 1];
        if (!kernel)
            continue;
        bool may_run_once = reads_only_invariants(kernel);
        FOR_EACH (node, kernel->nodes) {
            if (!may_run_once || node->kind != NODE_STORE)
                continue;
            uint32_t previous = node->storage->last_write;
            writers[step] = (Writer){previous, writers[previous].parts + 1};
            node->storage->is_invariant = writers[step].parts == node->storage->stores;
            for (uint32_t at = step; at && node->storage->is_invariant; at = writers[at].previous)
                plan->kernels.items[at - 1]->runs_once = true;
        }
        note_accesses(kernel, step);
    }
}

static bool are_faster(Plan *plan, Pieces pieces, const Kernel *kernel) {
    double cycles = 0;
    FOR_EACH (piece, pieces)
        if ((*piece)->runs_once == kernel->runs_once && !(*piece)->is_rare)
            cycles += estimate_cycles(plan, *piece);
    return pieces.count && cycles * PIECES_PENALTY < estimate_cycles(plan, kernel);
}

// Appends the kernel to `done`, or else pieces that are faster.
static void divide_kernel(Plan *plan, Kernel *kernel, bool reforms, Pieces *done) {
    static const struct {
        Pieces (*divide)(const Plan *, const Kernel *);
        bool reforms;
    } ways[] = {{skip_zeros, true},
                {share_products, true},
                {hoist_factors, false},
                {split_reduction, false}};
    ArenaMark mark = arena_mark(plan->scratch);
    Pieces pieces = {0};
    for (size_t i = 0; i < LENGTH_OF(ways) && !pieces.count && !kernel->is_rare; i++) {
        if (reforms || !ways[i].reforms)
            pieces = ways[i].divide(plan, kernel);
        pieces.count = are_faster(plan, pieces, kernel) ? pieces.count : 0;
    }
    FOR_EACH (piece, pieces)
        divide_kernel(plan, kernel_clone(plan->arena, *piece), reforms, done);
    if (!pieces.count)
        ARRAY_PUSH(plan->arena, *done, kernel);
    arena_release(plan->scratch, mark);
}

static void list_storages(Plan *plan, const Kernel *kernel) {
    FOR_EACH (node, kernel->nodes)
        if (node->storage)
            plan_list(plan, node->storage);
}

static void divide_kernels(Plan *plan, bool reforms) {
    Pieces done = {0};
    note_all_accesses(plan);
    FOR_EACH (kernel, plan->kernels)
        if (*kernel)
            divide_kernel(plan, *kernel, reforms, &done);
    plan->kernels.count = 0;
    FOR_EACH (kernel, done) {
        ARRAY_PUSH(plan->arena, plan->kernels, *kernel);
        list_storages(plan, *kernel);
    }
}

static void append_step(Plan *plan, Step step) {
    if (keeps_partials(step.kernel, &step.tiling)) {
        Size tiles = exact_tiles(step.kernel, &step.tiling, 0, step.kernel->parallel_count);
        Storage partials = {
            STORAGE_TEMPORARY, .element_size = 1,
            .count = formula_scale(plan->formulas, tiles, partials_size(step.kernel, &step.tiling)),
            .is_invariant = step.kernel->runs_once};
        step.kernel = kernel_clone(plan->arena, step.kernel);
        kernel_add(step.kernel,
                   (Node){NODE_PARTIALS, .storage = ARENA_COPY(plan->arena, &partials, 1)});
    }
    list_storages(plan, step.kernel);
    ARRAY_PUSH(plan->arena, plan->steps, step);
}

// The same work with a shorter side in one loop. It runs only where that side covers the loop in as
// few tiles as the step's own does, which bounds the loop's length.
static Step step_with_side(Plan *plan, Step step, uint32_t loop, uint32_t side) {
    uint32_t whole = step.tiling.unroll[loop];
    int64_t longer = tile_trips(step.kernel, &step.tiling, loop) * whole;
    step.kernel = kernel_clone(plan->arena, step.kernel);
    Size *extent = &step.kernel->extents[loop];
    Size most = size_constant(side * ((whole - 1) / (whole - side)));
    *extent = size_is(most, 1) ? most : formula_apply(plan->formulas, HOST_LEAST, *extent, most);
    step.tiling.unroll[loop] = side;
    step.tiling.gathers_results &= side > 1 || loop + 1 < step.kernel->parallel_count;
    step.tiling.busy_cycles *= (double)typical_extent(step.kernel, loop) / (double)longer;
    step.is_alternative = true;
    choose_schedule(step.kernel, plan->target, &step.tiling);
    return step;
}

// A loop of any length takes the shortest of a few sides that needs no more tiles. With 8, 5, 3 and
// 1, that is one tile of 8 for 7 rows, and two of 5 for 10.
void add_step(Plan *plan, Step step) {
    uint32_t loop = 0;
    while (loop < step.kernel->parallel_count && !may_be_short(step.kernel, &step.tiling, loop))
        loop++;
    step.condition = size_constant(1);
    if (loop == step.kernel->parallel_count) {
        append_step(plan, step);
        return;
    }
    Formulas *f = plan->formulas;
    Size extent = step.kernel->extents[loop];
    uint32_t whole = step.tiling.unroll[loop];
    Size wanted = formula_apply(f, HOST_DIVIDE_UP, extent, formula_divide_up(f, extent, whole));
    Size is_taken = size_constant(0);
    for (uint32_t side = whole, next; side; side = next) {
        next = side > 4 ? side * 2 / 3 : side / 2;
        next = next < extent.factor ? 0 : next;
        Step chosen = side == whole ? step : step_with_side(plan, step, loop, side);
        Size is_needed = formula_apply(f, HOST_LESS, size_constant(next), wanted);
        chosen.condition = formula_subtract(f, is_needed, is_taken);
        chosen.is_joined |= step.kernel->slice_count && next;
        append_step(plan, chosen);
        is_taken = is_needed;
    }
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

// The passes that move work tell storages apart by their names.
static bool has_aliases(const Plan *plan) {
    FOR_EACH (storage, plan->storages)
        if ((*storage)->is_alias)
            return true;
    return false;
}

void plan_finish(Plan *plan, bool fuses) {
    bool may_move = !has_aliases(plan);
    fuses &= may_move;
    drop_dead_kernels(plan, !may_move);
    if (may_move)
        elide_copies(plan);
    count_accesses(plan);
    find_invariants(plan);
    if (fuses && multiply_bytes(plan)) {
        count_accesses(plan);
        find_invariants(plan);
    }
    if (fuses) {
        fuse_kernels(plan);
        count_accesses(plan);
        keep_weights_packed(plan);
    }
    divide_kernels(plan, fuses);
    count_accesses(plan);
    for (uint32_t i = 0; i < plan->kernels.count; i++)
        if (plan->kernels.items[i] && !(fuses && add_band_from(plan, i)))
            add_step(plan, pack_operands(plan, plan->kernels.items[i]));
    put_once_steps_first(plan);
}
