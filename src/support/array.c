#include "support/array.h"

enum { FIRST_CAPACITY = 4 };

void *array_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t needed,
                 size_t item_size) {
    size_t room = *capacity ? 2 * (size_t)*capacity : FIRST_CAPACITY;
    if (room < needed)
        room = needed;
    if (room > UINT32_MAX)
        failure_out_of_memory(arena->failure);
    void *grown = arena_alloc(arena, room * item_size);
    if (count)
        memcpy(grown, items, count * item_size);
    *capacity = (uint32_t)room;
    return grown;
}
