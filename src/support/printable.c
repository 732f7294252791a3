#include "support/printable.h"

#include <stdio.h>

enum { ESCAPE_LENGTH = 3 };

size_t printable_length(Str text) {
    // Less would fit in fewer bytes, or be a control character.
    static const uint32_t least[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    uint8_t first = text.length ? (uint8_t)text.bytes[0] : 0;
    if (first < 0x80)
        return first >= ' ' && first != 0x7F;
    size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC0 || first >= 0xF8 || length > text.length)
        return 0;
    uint32_t code = first & (0x7F >> length);
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text.bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | ((uint8_t)text.bytes[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    bool is_reserved = code == 0xFFFE || code == 0xFFFF; // XML refuses them, and so an SVG would.
    return code >= least[length] && code <= 0x10FFFF && !is_surrogate && !is_reserved ? length : 0;
}

void copy_printable(char *to, size_t size, const char *text, const char *kept) {
    const char *end = text + strlen(text);
    while (text < end) {
        size_t length = strchr(kept, *text) ? 1 : printable_length((Str){text, end - text});
        size_t written = length ? length : ESCAPE_LENGTH;
        if (written >= size)
            break;
        if (length)
            memcpy(to, text, length);
        else
            (void)snprintf(to, size, "\\%02X", (uint8_t)*text);
        text += length ? length : 1;
        to += written;
        size -= written;
    }
    *to = '\0';
}

const char *printable_text(Arena *arena, const char *text) {
    size_t size = ESCAPE_LENGTH * strlen(text) + 1;
    char *copy = arena_alloc(arena, size);
    copy_printable(copy, size, text, "");
    return copy;
}
