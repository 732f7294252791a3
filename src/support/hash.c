#include "support/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_CAPACITY = 32 };

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

static void place(HashSet *set, HashSlot slot) {
    uint32_t mask = set->capacity - 1;
    uint32_t at = (uint32_t)slot.hash & mask;
    while (set->slots[at].item)
        at = (at + 1) & mask;
    set->slots[at] = slot;
}

static void grow(Arena *arena, HashSet *set) {
    HashSet old = *set;
    if (old.capacity > UINT32_MAX / 2)
        failure_out_of_memory(arena->failure);
    uint32_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    set->slots = ARENA_NEW(arena, HashSlot, capacity);
    set->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].item)
            place(set, old.slots[i]);
}

void hash_set_add(Arena *arena, HashSet *set, uint64_t hash, void *item) {
    if (set->count >= set->capacity / 2)
        grow(arena, set);
    place(set, (HashSlot){hash, item});
    set->count++;
}

void hash_set_remove(HashSet *set, uint64_t hash, const void *item) {
    if (!set->capacity)
        return;
    uint32_t mask = set->capacity - 1;
    uint32_t hole = (uint32_t)hash & mask;
    while (set->slots[hole].item && set->slots[hole].item != item)
        hole = (hole + 1) & mask;
    if (!set->slots[hole].item)
        return;
    // Pull back each later item of the run that the hole would separate from its home slot.
    for (uint32_t at = (hole + 1) & mask; set->slots[at].item; at = (at + 1) & mask) {
        uint32_t home = (uint32_t)set->slots[at].hash & mask;
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            set->slots[hole] = set->slots[at];
            hole = at;
        }
    }
    set->slots[hole].item = NULL;
    set->count--;
}
