// Bump allocation. An arena frees its memory all at once, or back to a mark.
#ifndef PLEAT_SUPPORT_ARENA_H
#define PLEAT_SUPPORT_ARENA_H

#include "support/failure.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define ARENA_GUARDED 1
#elif defined(__has_feature)
#define ARENA_GUARDED __has_feature(address_sanitizer)
#else
#define ARENA_GUARDED 0
#endif

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena with `failure` set is empty and ready.
typedef struct {
    char *next, *end;
    ArenaChunk *chunks; // In use, newest first.
    ArenaChunk *spares; // Released, kept because fresh pages are slow to touch.
    size_t size;        // Of all the chunks that it has made.
    Failure *failure;   // Raised when memory runs out.
} Arena;

typedef struct {
    ArenaChunk *chunk;
    char *next;
} ArenaMark;

enum { ARENA_ALIGNMENT = 8 };

void *arena_alloc_slow(Arena *arena, size_t size);

// Returns `size` uninitialised bytes, aligned for any 64-bit value. Never returns NULL.
static inline void *arena_alloc(Arena *arena, size_t size) {
    if (ARENA_GUARDED || size >= (size_t)((uintptr_t)arena->end - (uintptr_t)arena->next))
        return arena_alloc_slow(arena, size);
    void *memory = arena->next;
    arena->next += (size + ARENA_ALIGNMENT - 1) & -(size_t)ARENA_ALIGNMENT;
    return memory;
}

static inline void *arena_zeroed(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        failure_out_of_memory(arena->failure);
    return memset(arena_alloc(arena, total), 0, total);
}

// `bytes` may be NULL if `size` is 0.
static inline void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

// `count` zeroed objects of type T.
#define ARENA_NEW(arena, T, count) ((T *)arena_zeroed(arena, count, sizeof(T)))
#define ARENA_COPY(arena, items, count) arena_copy(arena, items, (count) * sizeof *(items))

char *arena_vprintf(Arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

static inline ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->chunks, arena->next};
}

// Takes back all that was allocated since `mark`, including what older arrays grew by.
void arena_release(Arena *arena, ArenaMark mark);

// Moves all of `from`'s memory into `into`, leaving `from` empty. Earlier marks become invalid.
void arena_adopt(Arena *into, Arena *from);

// Whether `memory` lies in the arena. It takes a step for each chunk.
bool arena_holds(const Arena *arena, const void *memory);

// Frees the memory that was released and has not been needed since.
void arena_trim(Arena *arena);

void arena_free(Arena *arena);

enum { CACHE_LINE = 64 };

// The first address from `memory` on that starts a cache line, where vectors load fastest.
static inline uint8_t *cache_aligned(void *memory) {
    return (uint8_t *)memory + -(uintptr_t)memory % CACHE_LINE;
}

#endif
