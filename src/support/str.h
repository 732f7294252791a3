// A borrowed run of bytes. It need not end in a NUL, and may hold one.
#ifndef PLEAT_SUPPORT_STR_H
#define PLEAT_SUPPORT_STR_H

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t length;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})

// For a function that is cheap only where it sees its arguments, such as the length of a literal.
#define ALWAYS_INLINE static inline __attribute__((always_inline))

// The two arguments that "%.*s" takes.
#define STR_ARGS(str) (int)(str).length, (str).bytes

static inline Str str_of(const char *text) {
    return (Str){text, strlen(text)};
}

static inline bool str_equal(Str a, Str b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool str_is(Str str, const char *text) {
    return str_equal(str, str_of(text));
}

// Orders by bytes, a prefix first.
static inline int str_compare(Str a, Str b) {
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

#endif
