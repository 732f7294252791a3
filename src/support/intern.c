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

// A record that is not in the interner that was asked.
typedef struct {
    Arena *arena;
    HashSet *records; // Where it goes.
    Key key;
    uint64_t hash;
    TailOwnership ownership;
    void *record; // The answer.
} Request;

static void add_record(Request *request) {
    const Key *key = &request->key;
    InternHeader header = {request->ownership == TAIL_COPIED ? copy_tail(request->arena, key)
                                                             : key->tail,
                           request->records->count};
    char *record = arena_alloc(request->arena, INTERN_KEY_START + key->fields_size);
    memcpy(record, &header, INTERN_KEY_START);
    memcpy(record + INTERN_KEY_START, key->fields, key->fields_size);
    hash_set_add(request->arena, request->records, request->hash, record);
    request->record = record;
}

static void find_or_add_record(void *data) {
    Request *request = data;
    request->record = hash_set_find(request->records, request->hash, has_key, &request->key);
    if (!request->record)
        add_record(request);
}

static void ask_shared(Interner *view, Request *request) {
    Failure *failure = request->arena->failure;
    request->records = &view->shared->records;
    pthread_mutex_lock(view->lock);
    bool done = failure_catch(failure, find_or_add_record, request);
    pthread_mutex_unlock(view->lock);
    if (!done)
        failure_propagate(failure);
    hash_set_add(request->arena, &view->records, request->hash, request->record);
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

    Request request = {arena, &interner->records, key, hash, ownership, NULL};
    if (interner->shared)
        ask_shared(interner, &request);
    else
        add_record(&request);
    return request.record;
}
