// Interning: one copy of each distinct record, so that equal records are equal pointers.
#ifndef PLEAT_SUPPORT_INTERN_H
#define PLEAT_SUPPORT_INTERN_H

#include "support/hash.h"

#include <pthread.h>

// How every interned record starts. Its key is the rest of the record, which has no padding and
// no unset byte, and the `tail_size` bytes at `tail`.
typedef struct {
    const void *tail;
    uint32_t id; // Dense within an Interner, for side tables. No output may depend on its value.
} InternHeader;

enum { INTERN_KEY_START = offsetof(InternHeader, id) + sizeof(uint32_t) };

// Holds records of one C type. A zeroed Interner is empty.
//
// Threads share an interner through a view each, which remembers the records that it has been
// given. So a thread takes the lock once for each distinct record, not for each use.
typedef struct Interner {
    HashSet records;
    struct Interner *shared; // What a view is a view of; else NULL.
    pthread_mutex_t *lock;   // Guards `shared`.
} Interner;

typedef enum {
    TAIL_COPIED,   // Into the arena, with a NUL after it.
    TAIL_BORROWED, // The bytes outlive the interner.
} TailOwnership;

// The one record equal to `record`, whose other fields must determine `tail_size`.
const void *intern(Arena *arena, Interner *interner, const void *record, size_t size,
                   size_t tail_size, TailOwnership ownership);

#endif
