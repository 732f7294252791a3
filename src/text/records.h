// Sets of records that start with a Str, by which they are found.
//
// Most keys are a few words long, and one is looked up for almost every token. So they are hashed
// and compared in line, a word at a time.
#ifndef PLEAT_TEXT_RECORDS_H
#define PLEAT_TEXT_RECORDS_H

#include "support/hash.h"
#include "support/str.h"

ALWAYS_INLINE uint64_t load_word(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// A word that holds the last 8 bytes of the text, or all of a shorter one.
ALWAYS_INLINE uint64_t last_word(Str text) {
    const char *end = text.bytes + text.length;
    if (text.length >= sizeof(uint64_t))
        return load_word(end - sizeof(uint64_t));
    uint32_t halves[2] = {0};
    if (text.length >= sizeof *halves) {
        memcpy(&halves[0], text.bytes, sizeof *halves);
        memcpy(&halves[1], end - sizeof *halves, sizeof *halves);
    } else if (text.length) {
        halves[0] = (uint8_t)text.bytes[0] | (uint8_t)text.bytes[text.length / 2] << 8;
        halves[1] = (uint8_t)end[-1];
    }
    return halves[0] | (uint64_t)halves[1] << 32;
}

ALWAYS_INLINE uint64_t hash_text(Str text) {
    uint64_t hash = hash_word(text.length << 56, last_word(text));
    for (size_t i = 0; i + sizeof hash < text.length; i += sizeof hash)
        hash = hash_word(hash, load_word(text.bytes + i));
    return hash_word(hash, 0);
}

// For a record with the same hash_text(). The last word needs no comparing: hash_word() can be
// undone, so the hash and all the other words determine it.
static inline bool record_has_text(const void *record, const void *key) {
    Str a = *(const Str *)record;
    Str b = *(const Str *)key;
    if (a.length != b.length)
        return false;
    uint64_t difference = 0;
    for (size_t i = 0; i + sizeof difference < a.length; i += sizeof difference)
        difference |= load_word(a.bytes + i) ^ load_word(b.bytes + i);
    return !difference;
}

// NULL if there is none.
static inline void *find_record(const HashSet *records, Str text) {
    return hash_set_find(records, hash_text(text), record_has_text, &text);
}

// Adds a record of `size` bytes, zero but for its text, if there is none.
static inline void *record_named(Arena *arena, HashSet *records, Str text, size_t size) {
    uint64_t hash = hash_text(text);
    Str *record = hash_set_find(records, hash, record_has_text, &text);
    if (!record) {
        record = arena_zeroed(arena, 1, size);
        *record = text;
        hash_set_add(arena, records, hash, record);
    }
    return record;
}

#endif
