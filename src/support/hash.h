// Hashing, and the one hash table: an open-addressed set of pointers in an arena.
#ifndef PLEAT_SUPPORT_HASH_H
#define PLEAT_SUPPORT_HASH_H

#include "support/arena.h"

uint64_t hash_bytes(const void *bytes, size_t size, uint64_t seed);

// Folds one word into a running hash.
static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
}

static inline uint64_t hash_pointer(uint64_t hash, const void *pointer) {
    return hash_word(hash, (uintptr_t)pointer);
}

typedef struct {
    uint64_t hash;
    void *item; // NULL in a free slot.
} HashSlot;

// A zeroed set is empty.
typedef struct {
    HashSlot *slots;
    uint32_t count, capacity;
} HashSet;

typedef bool HashMatch(const void *item, const void *key);

// The item with this hash that `matches` the key, or NULL.
static inline void *hash_set_find(const HashSet *set, uint64_t hash, HashMatch *matches,
                                  const void *key) {
    if (!set->capacity)
        return NULL;
    uint32_t mask = set->capacity - 1;
    for (uint32_t at = (uint32_t)hash & mask; set->slots[at].item; at = (at + 1) & mask)
        if (set->slots[at].hash == hash && matches(set->slots[at].item, key))
            return set->slots[at].item;
    return NULL;
}

// Adds an item, which is not NULL, without looking for an equal one.
void hash_set_add(Arena *arena, HashSet *set, uint64_t hash, void *item);

// Removes this very item, if it was added with this hash.
void hash_set_remove(HashSet *set, uint64_t hash, const void *item);

#endif
