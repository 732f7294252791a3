// Classes of bytes, and runs of them. A run is measured 16 bytes at a time, which spares a
// mispredicted branch at the end of each token.
#ifndef PLEAT_SUPPORT_SCAN_H
#define PLEAT_SUPPORT_SCAN_H

#include "support/str.h"

#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read from text as it lies");

enum { LOWER_CASE_BIT = 'a' - 'A' };

static inline bool is_digit(char byte) {
    return (uint8_t)(byte - '0') <= 9;
}

static inline bool is_letter(char byte) {
    return (uint8_t)((byte | LOWER_CASE_BIT) - 'a') <= 'z' - 'a';
}

static inline bool is_hex_digit(char byte) {
    return is_digit(byte) || (uint8_t)((byte | LOWER_CASE_BIT) - 'a') <= 'f' - 'a';
}

static inline uint8_t hex_digit_value(char digit) {
    return (uint8_t)((digit & 0xF) + (digit > '9' ? 9 : 0));
}

// Whether a keyword may go on with this byte.
static inline bool is_keyword_byte(char byte) {
    return is_letter(byte) || is_digit(byte) || byte == '_' || byte == '.' || byte == '$';
}

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef uint64_t Halves __attribute__((vector_size(16)));

// The bytes from `at` on, with NULs for those at or after `end`.
ALWAYS_INLINE Bytes load_bytes(const char *at, const char *end) {
    if (__builtin_expect(end - at >= (ptrdiff_t)sizeof(Bytes), true)) {
        Bytes bytes;
        memcpy(&bytes, at, sizeof bytes);
        return bytes;
    }
    Bytes last = {0};
    memcpy(&last, at, (size_t)(end - at));
    return last;
}

// All ones for each byte that is in the class, which may take one more byte as a parameter.
typedef Bytes ByteClass(Bytes bytes, uint8_t extra);

// The first place from `at` on whose byte is not in the class, or `end`.
ALWAYS_INLINE const char *skip_class(const char *at, const char *end, ByteClass *class,
                                     char extra) {
    for (;; at += sizeof(Bytes)) {
        Bytes bytes = load_bytes(at, end);
        Halves halves = (Halves) ~class(bytes, (uint8_t)extra);
        size_t run = halves[0]   ? (size_t)__builtin_ctzll(halves[0]) / 8
                     : halves[1] ? 8 + (size_t)__builtin_ctzll(halves[1]) / 8
                                 : sizeof bytes;
        // No class has the NUL that pads the last bytes.
        if (run < sizeof bytes)
            return at + run;
    }
}

ALWAYS_INLINE Bytes name_class(Bytes bytes, uint8_t extra) {
    Bytes letters = (Bytes)((bytes | (uint8_t)LOWER_CASE_BIT) - 'a' <= 'z' - 'a');
    return letters | (Bytes)(bytes - '0' <= 9) |
           (Bytes)((bytes == '_') | (bytes == '.') | (bytes == '$') | (bytes == extra));
}

ALWAYS_INLINE Bytes blank_class(Bytes bytes, uint8_t extra) {
    (void)extra;
    return (Bytes)((bytes == ' ') | (bytes == '\n'));
}

ALWAYS_INLINE Bytes line_class(Bytes bytes, uint8_t extra) {
    (void)extra;
    return (Bytes)((bytes != '\n') & (bytes != '\r') & (bytes != '\0'));
}

ALWAYS_INLINE Bytes plain_string_class(Bytes bytes, uint8_t extra) {
    return line_class(bytes, extra) & (Bytes)((bytes != '"') & (bytes != '\\'));
}

// These runs are too short to gain from vectors.
static inline const char *skip_digits(const char *at, const char *end) {
    while (at < end && is_digit(*at))
        at++;
    return at;
}

// Of the bytes of keywords, and `extra`.
static inline const char *skip_name(const char *at, const char *end, char extra) {
    return skip_class(at, end, name_class, extra);
}

// Of spaces and line feeds.
static inline const char *skip_blanks(const char *at, const char *end) {
    return skip_class(at, end, blank_class, 0);
}

// Up to a line ending or a NUL.
static inline const char *skip_line(const char *at, const char *end) {
    return skip_class(at, end, line_class, 0);
}

// The same, or up to a quote or a backslash.
static inline const char *skip_plain_string(const char *at, const char *end) {
    return skip_class(at, end, plain_string_class, 0);
}

#endif
