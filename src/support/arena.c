#include "support/arena.h"

#include "support/system.h"

#include <stdio.h>
#include <stdlib.h>

// Under AddressSanitizer every allocation is followed by a poisoned gap.
#if ARENA_GUARDED
#include <sanitizer/asan_interface.h>
#define POISON(memory, size) ASAN_POISON_MEMORY_REGION(memory, size)
#define UNPOISON(memory, size) ASAN_UNPOISON_MEMORY_REGION(memory, size)
#else
#define POISON(memory, size) ((void)(size))
#define UNPOISON(memory, size) ((void)0)
#endif

enum { GAP = ARENA_GUARDED ? 16 : 0 };

// Page faults are a third of the time that a run takes, so chunks are chosen to save them. A small
// arena grows by chunks that it will soon fill, and has each mapped in one call. A large one takes
// huge pages. Those would not pay sooner: a virtual machine returns its free huge pages to the
// host, from where each takes milliseconds to fetch, but keeps its scattered small pages.
enum { FIRST_CHUNK = 32 << 10, SMALL_CHUNK = 256 << 10, SMALL_ARENA = 16 << 20 };
enum { PAGE = 4 << 10, HUGE_PAGE = 2 << 20, HUGE_CHUNK = 16 << 20 };

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    char bytes[];
};

static ArenaChunk *take_spare(Arena *arena, size_t size) {
    for (ArenaChunk **link = &arena->spares; *link; link = &(*link)->older) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->older;
            return chunk;
        }
    }
    return NULL;
}

static size_t usual_chunk_size(const Arena *arena) {
    if (arena->size >= SMALL_ARENA)
        return HUGE_CHUNK;
    return arena->size < SMALL_CHUNK ? FIRST_CHUNK + arena->size : SMALL_CHUNK;
}

static ArenaChunk *new_chunk(Arena *arena, size_t size) {
    size_t usual = usual_chunk_size(arena);
    size_t total = sizeof(ArenaChunk) + size > usual ? sizeof(ArenaChunk) + size : usual;
    size_t page = total >= HUGE_CHUNK ? HUGE_PAGE : PAGE;
    total = (total + page - 1) & -page;
    ArenaChunk *chunk = aligned_alloc(page, total);
    if (!chunk)
        failure_out_of_memory(arena->failure);
    if (page == HUGE_PAGE)
        prefer_huge_pages(chunk, total);
    else if (total > FIRST_CHUNK && total <= SMALL_CHUNK)
        prefault_pages(chunk, total);
    arena->size += total;
    chunk->size = total - sizeof *chunk;
    POISON(chunk->bytes, chunk->size);
    return chunk;
}

static void add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = take_spare(arena, size);
    if (!chunk && size >= HUGE_CHUNK)
        arena_trim(arena); // Spares that are each a little too small could double the memory.
    if (!chunk)
        chunk = new_chunk(arena, size);
    chunk->older = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
}

void *arena_alloc_slow(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 4)
        failure_out_of_memory(arena->failure);
    size_t padded = (size + GAP + ARENA_ALIGNMENT - 1) & -(size_t)ARENA_ALIGNMENT;
    if (!arena->chunks || padded > (size_t)(arena->end - arena->next))
        add_chunk(arena, padded);
    void *memory = arena->next;
    arena->next += padded;
    UNPOISON(memory, size);
    return memory;
}

char *arena_vprintf(Arena *arena, const char *format, va_list args) {
    enum { USUAL_SIZE = 256 };
    char usual[USUAL_SIZE];
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(usual, sizeof usual, format, again);
    va_end(again);
    if (length < 0)
        failure_out_of_memory(arena->failure);
    if (length < USUAL_SIZE)
        return arena_copy(arena, usual, (size_t)length + 1);
    char *text = arena_alloc(arena, (size_t)length + 1);
    (void)vsnprintf(text, (size_t)length + 1, format, args);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void arena_release(Arena *arena, ArenaMark mark) {
    bool is_within = arena->chunks == mark.chunk;
    while (arena->chunks != mark.chunk) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->older;
        chunk->older = arena->spares;
        arena->spares = chunk;
        POISON(chunk->bytes, chunk->size);
    }
    arena->end = mark.chunk ? mark.chunk->bytes + mark.chunk->size : NULL;
    POISON(mark.next, (uintptr_t)(is_within ? arena->next : arena->end) - (uintptr_t)mark.next);
    arena->next = mark.next;
}

static void free_chunks(ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void arena_adopt(Arena *into, Arena *from) {
    if (from->chunks) {
        ArenaChunk *oldest = from->chunks;
        while (oldest->older)
            oldest = oldest->older;
        oldest->older = into->chunks;
        into->chunks = from->chunks;
        into->next = from->next;
        into->end = from->end;
        from->chunks = NULL;
    }
    arena_free(from);
}

bool arena_holds(const Arena *arena, const void *memory) {
    for (const ArenaChunk *chunk = arena->chunks; chunk; chunk = chunk->older)
        if ((uintptr_t)memory - (uintptr_t)chunk->bytes < chunk->size)
            return true;
    return false;
}

void arena_trim(Arena *arena) {
    free_chunks(arena->spares);
    arena->spares = NULL;
}

void arena_free(Arena *arena) {
    free_chunks(arena->chunks);
    free_chunks(arena->spares);
    *arena = (Arena){.failure = arena->failure};
}
