#include "support/intern.h"

typedef struct {
    const char *fields;
    size_t fields_size;
    const void *tail;
    size_t tail_size;
} Key;

static const void *tail_of(const void *record) {
    const void *tail;
    memcpy(&tail, record, sizeof tail);
    return tail;
}

static bool has_key(const void *record, const void *wanted) {
    const Key *key = wanted;
    return memcmp((const char *)record + INTERN_KEY_START, key->fields, key->fields_size) == 0 &&
           (key->tail_size == 0 || memcmp(tail_of(record), key->tail, key->tail_size) == 0);
}

static const void *copy_tail(Arena *arena, const Key *key) {
    char *tail = arena_alloc(arena, key->tail_size + 1);
    if (key->tail_size)
        memcpy(tail, key->tail, key->tail_size);
    tail[key->tail_size] = '\0';
    return tail;
}

const void *intern(Arena *arena, Interner *interner, const void *record, size_t size,
                   size_t tail_size, TailOwnership ownership) {
    Key key = {(const char *)record + INTERN_KEY_START, size - INTERN_KEY_START, tail_of(record),
               tail_size};
    uint64_t hash = hash_bytes(key.fields, key.fields_size, 0);
    if (tail_size)
        hash = hash_word(hash, hash_bytes(key.tail, tail_size, 0));
    void *found = hash_set_find(&interner->records, hash, has_key, &key);
    if (found)
        return found;

    InternHeader header = {ownership == TAIL_COPIED ? copy_tail(arena, &key) : key.tail,
                           interner->records.count};
    void *copy = arena_copy(arena, record, size);
    memcpy(copy, &header, INTERN_KEY_START);
    hash_set_add(arena, &interner->records, hash, copy);
    return copy;
}
