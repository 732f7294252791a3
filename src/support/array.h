// Growable arrays in an arena. A zeroed array is empty.
//
// The macros evaluate `array` more than once, and growing moves the items.
#ifndef PLEAT_SUPPORT_ARRAY_H
#define PLEAT_SUPPORT_ARRAY_H

#include "support/arena.h"

#define LENGTH_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

#define ARRAY(T)                                                                                   \
    struct {                                                                                       \
        T *items;                                                                                  \
        uint32_t count, capacity;                                                                  \
    }

// Returns room for at least `needed` items that starts with the old ones, and updates `capacity`.
void *array_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t needed,
                 size_t item_size);

#define ARRAY_RESERVE(arena, array, needed)                                                        \
    ((size_t)(needed) > (array).capacity                                                           \
         ? (void)((array).items = array_grow(arena, (array).items, (array).count,                  \
                                             &(array).capacity, needed, sizeof *(array).items))    \
         : (void)0)

// Appends an item. The item's expression must not itself grow the array or read its count.
#define ARRAY_PUSH(arena, array, ...)                                                              \
    (ARRAY_RESERVE(arena, array, (size_t)(array).count + 1),                                       \
     (void)((array).items[(array).count] = (__VA_ARGS__)), (void)(array).count++)

#define ARRAY_POP(array) ((array).items[--(array).count])
#define ARRAY_LAST(array) ((array).items[(array).count - 1])

// Lengthens the array with zeroed items until it has `wanted`, which is more than it has.
#define ARRAY_EXTEND(arena, array, wanted)                                                         \
    (ARRAY_RESERVE(arena, array, wanted),                                                          \
     memset((array).items + (array).count, 0, ((wanted) - (array).count) * sizeof *(array).items), \
     (void)((array).count = (uint32_t)(wanted)))

// The address of item `id` of a side table: an array that reads as zero where nothing was stored.
#define TABLE_AT(arena, array, id)                                                                 \
    ((id) < (array).count ? (void)0 : ARRAY_EXTEND(arena, array, (size_t)(id) + 1),                \
     &(array).items[id])

// Points `item` at each item in turn. The array must not grow meanwhile.
#define FOR_EACH(item, array)                                                                      \
    for (__typeof__(&*(array).items) item = (array).items;                                         \
         item && item < (array).items + (array).count; item++)

#endif
