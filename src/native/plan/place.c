// Places for temporaries. Each takes the lowest gap that holds it, which is the memory most likely
// to be in the cache. Only sizes with the same symbols can be compared, so each product of symbols
// has a stretch of memory of its own, which is measured in multiples of that product.
#include "native/plan/plan.h"

typedef struct {
    Storage *storage;
    int64_t start, end;
} Tenant;

typedef struct {
    Monomial unit;
    bool is_preparing;
    int64_t length;
    ARRAY(Tenant) alive; // By their starts.
    ARRAY(Storage *) members;
} Stretch;

typedef struct {
    Plan *plan;
    ARRAY(Stretch *) stretches;
} Placer;

static Size padded_size(Formulas *f, const Storage *storage) {
    Size count = storage->count;
    if (storage->slices.factor) {
        size_divide(f->algebra, count, storage->slices, &count);
        count = formula_multiply(
            f, count, formula_apply(f, HOST_LEAST, storage->slices, size_constant(MOST_SLOTS)));
    }
    Size bytes = formula_scale(f, count, (int64_t)storage->element_size);
    return formula_scale(f, formula_divide_up(f, bytes, CACHE_LINE), CACHE_LINE);
}

static Stretch *stretch_for(Placer *placer, Monomial unit, bool is_preparing) {
    FOR_EACH (stretch, placer->stretches)
        if ((*stretch)->unit == unit && (*stretch)->is_preparing == is_preparing)
            return *stretch;
    Stretch *stretch = ARENA_NEW(placer->plan->scratch, Stretch, 1);
    *stretch = (Stretch){unit, .is_preparing = is_preparing};
    ARRAY_PUSH(placer->plan->scratch, placer->stretches, stretch);
    return stretch;
}

// `first` is the step at which the storage's band starts. What was last used before that is gone.
static void place(Placer *placer, Storage *storage, uint32_t first) {
    Arena *scratch = placer->plan->scratch;
    Size size = padded_size(placer->plan->formulas, storage);
    Stretch *stretch = stretch_for(placer, size.symbols, first <= placer->plan->once_count);
    uint32_t kept = 0;
    FOR_EACH (tenant, stretch->alive)
        if (tenant->storage->last_read >= first || tenant->storage->last_write >= first)
            stretch->alive.items[kept++] = *tenant;
    stretch->alive.count = kept;
    uint32_t at = 0;
    int64_t start = 0;
    while (at < kept && start + size.factor > stretch->alive.items[at].start)
        start = stretch->alive.items[at++].end;
    Tenant tenant = {storage, start, start + size.factor};
    ARRAY_PUSH(scratch, stretch->alive, tenant);
    Tenant *slot = &stretch->alive.items[at];
    memmove(slot + 1, slot, (kept - at) * sizeof *slot);
    *slot = tenant;
    ARRAY_PUSH(scratch, stretch->members, storage);
    storage->place = start ? (Size){start, size.symbols} : size_constant(0);
    stretch->length = tenant.end > stretch->length ? tenant.end : stretch->length;
}

static void lay_out_stretches(const Placer *placer, Areas *areas) {
    Formulas *f = placer->plan->formulas;
    areas->working.size = size_constant(0);
    FOR_EACH (item, placer->stretches) {
        const Stretch *stretch = *item;
        Area *area = stretch->is_preparing ? &areas->preparing : &areas->working;
        Size length = formula_scale(f, (Size){1, stretch->unit}, stretch->length);
        Size start =
            stretch->is_preparing ? area->address : formula_add(f, area->address, area->size);
        FOR_EACH (storage, stretch->members)
            (*storage)->address = start;
        area->size = stretch->is_preparing ? formula_apply(f, HOST_MOST, area->size, length)
                                           : formula_add(f, area->size, length);
    }
}

void place_temporaries(Plan *plan, Areas *areas) {
    ArenaMark mark = arena_mark(plan->scratch);
    Placer placer = {.plan = plan};
    forget_accesses(plan);
    for (uint32_t i = 0; i < plan->steps.count; i++)
        note_accesses(plan->steps.items[i].kernel, i + 1);
    FOR_EACH (item, plan->storages) {
        Storage *storage = *item;
        bool is_prepared = storage->is_invariant && storage->last_read > plan->once_count;
        storage->is_placed = storage->kind != STORAGE_TEMPORARY || is_prepared;
        if (storage->kind == STORAGE_TEMPORARY && is_prepared) {
            storage->address = areas->prepared.address;
            storage->place = areas->prepared.size;
            areas->prepared.size = formula_add(plan->formulas, areas->prepared.size,
                                               padded_size(plan->formulas, storage));
        }
    }
    for (uint32_t i = 0, first = 1; i < plan->steps.count; i++) {
        FOR_EACH (node, plan->steps.items[i].kernel->nodes) {
            if (node->storage && !node->storage->is_placed) {
                node->storage->is_placed = true;
                place(&placer, node->storage, first);
            }
        }
        first = plan->steps.items[i].is_joined ? first : i + 2;
    }
    lay_out_stretches(&placer, areas);
    arena_release(plan->scratch, mark);
}
