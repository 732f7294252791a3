// A mutator for MLIR text. Changed bytes seldom leave a valid program, so half of its mutations
// replace a word instead: f32 by bf16 or 4 by ?, in one place or in all.
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
// NOLINTEND(readability-identifier-naming)

typedef struct {
    const char *bytes;
    size_t length;
} Word;

enum { TRIES = 32 };

static const char *const sizes[] = {
    "0", "1", "1", "2", "3", "4", "6", "?", "?", "-1", "64", "4294967296", "9223372036854775807"};
static const char *const types[] = {
    "f16",  "bf16", "f64",   "f80",          "f8E5M2",        "i1",    "i0", "i7", "i32", "i64",
    "i128", "ui8",  "index", "complex<f32>", "vector<2xf32>", "f32, 1"};

#define ANY_OF(list, seed) list[rand_r(seed) % (sizeof list / sizeof *list)]

static bool is_size(char c) {
    return isdigit((unsigned char)c) || c == '?';
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '%';
}

// The word that starts at `at`: a size, a name, or any other byte. 2x?xf32 is five words.
static Word word_at(Word text, size_t at) {
    const char *start = text.bytes + at;
    bool is_cross = at && *start == 'x' && is_size(start[-1]);
    bool (*continues)(char) = is_size(*start) ? is_size : is_in_name;
    size_t length = 1;
    while (!is_cross && continues(*start) && at + length < text.length && continues(start[length]))
        length++;
    return (Word){start, length};
}

// The first size or name that ends after a random byte.
static Word any_word(Word text, unsigned *seed) {
    size_t least = rand_r(seed) % text.length;
    Word word = {0};
    for (size_t at = 0; at < text.length; at += word.length) {
        word = word_at(text, at);
        if (at + word.length > least && (is_size(*word.bytes) || is_in_name(*word.bytes)))
            break;
    }
    return word;
}

static Word replacement_for(Word old, Word text, unsigned *seed) {
    bool is_type = old.length > 1 && strchr("if", old.bytes[0]) && is_size(old.bytes[1]);
    if (is_type || is_size(*old.bytes)) {
        const char *chosen = is_type ? ANY_OF(types, seed) : ANY_OF(sizes, seed);
        return (Word){chosen, strlen(chosen)};
    }
    // A word with the same start is most likely of the same kind.
    Word other = any_word(text, seed);
    for (int i = 0; i < TRIES && *other.bytes != *old.bytes; i++)
        other = any_word(text, seed);
    return other;
}

// Writes as much as fits of the text with `old` replaced, and returns its length.
static size_t replace(Word text, Word old, Word new, bool everywhere, char *out, size_t capacity) {
    size_t length = 0;
    for (size_t at = 0; at < text.length;) {
        Word word = word_at(text, at);
        at += word.length;
        if (everywhere ? word.length == old.length && memcmp(word.bytes, old.bytes, old.length) == 0
                       : word.bytes == old.bytes)
            word = new;
        if (length + word.length > capacity)
            break;
        memcpy(out + length, word.bytes, word.length);
        length += word.length;
    }
    return length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (!size || rand_r(&seed) % 2)
        return LLVMFuzzerMutate(data, size, max_size);
    char *copy = malloc(size);
    if (!copy)
        return size;
    Word text = {memcpy(copy, data, size), size};
    Word old = any_word(text, &seed);
    Word new = replacement_for(old, text, &seed);
    bool everywhere = *old.bytes != '%' && rand_r(&seed) % 2;
    size = replace(text, old, new, everywhere, (char *)data, max_size);
    free(copy);
    return size;
}
