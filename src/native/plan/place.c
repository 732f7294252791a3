// Places in the workspace. Each temporary takes the lowest gap that holds it, which is the memory
// most likely to be in the cache.
#include "native/plan/plan.h"

typedef struct {
    Plan *plan;
    size_t floor;           // Below it lies what the first run prepares for all the others.
    ARRAY(Storage *) alive; // By place.
} Placer;

static size_t padded_size(const Storage *storage) {
    int64_t size = (int64_t)storage_size(storage);
    if (storage->slices > MOST_SLOTS)
        size = size / storage->slices * MOST_SLOTS;
    return divide_up(size, CACHE_LINE) * CACHE_LINE;
}

static bool is_prepared(const Plan *plan, const Storage *storage) {
    return storage->is_invariant && storage->last_read > plan->once_count;
}

static void place(Placer *placer, Storage *storage) {
    size_t size = padded_size(storage);
    uint32_t at = 0;
    storage->place = placer->floor;
    for (; at < placer->alive.count; at++) {
        const Storage *next = placer->alive.items[at];
        if (storage->place + size <= next->place)
            break;
        storage->place = next->place + padded_size(next);
    }
    ARRAY_PUSH(placer->plan->scratch, placer->alive, storage);
    Storage **slot = &placer->alive.items[at];
    memmove(slot + 1, slot, (placer->alive.count - 1 - at) * sizeof *slot);
    *slot = storage;
    if (storage->place + size > placer->plan->workspace_size)
        placer->plan->workspace_size = storage->place + size;
}

static void retire(Placer *placer, uint32_t step) {
    uint32_t kept = 0;
    FOR_EACH (storage, placer->alive)
        if ((*storage)->last_read > step || (*storage)->last_write > step)
            placer->alive.items[kept++] = *storage;
    placer->alive.count = kept;
}

void place_temporaries(Plan *plan) {
    ArenaMark mark = arena_mark(plan->scratch);
    Placer placer = {.plan = plan};
    forget_accesses(plan);
    for (uint32_t i = 0; i < plan->steps.count; i++)
        note_accesses(plan->steps.items[i].kernel, i + 1);
    FOR_EACH (item, plan->storages) {
        Storage *storage = *item;
        storage->is_placed = storage->kind != STORAGE_TEMPORARY || is_prepared(plan, storage);
        if (storage->kind == STORAGE_TEMPORARY && storage->is_placed) {
            storage->place = placer.floor;
            placer.floor += padded_size(storage);
        }
    }
    plan->workspace_size = placer.floor;
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        FOR_EACH (node, plan->steps.items[i].kernel->nodes) {
            if (node->storage && !node->storage->is_placed) {
                node->storage->is_placed = true;
                place(&placer, node->storage);
            }
        }
        if (!plan->steps.items[i].is_joined)
            retire(&placer, i + 1);
    }
    arena_release(plan->scratch, mark);
}
