#include "native/emit/code.h"

#include <stdio.h>

enum { INDENT = 4, USUAL_LINE = 160 };

// Makes room for `length` bytes and a NUL, and returns where they go.
static char *room_for(Code *code, size_t length) {
    ARRAY_RESERVE(code->arena, code->text, code->text.count + length + 1);
    return code->text.items + code->text.count;
}

void code_append(Code *code, Str text) {
    memcpy(room_for(code, text.length), text.bytes, text.length);
    code->text.count += text.length;
}

static void PRINTF_LIKE(2, 0) start_line(Code *code, const char *format, va_list args) {
    memset(room_for(code, INDENT * code->depth), ' ', INDENT * code->depth);
    code->text.count += INDENT * code->depth;
    va_list again;
    va_copy(again, args);
    size_t length = (size_t)vsnprintf(room_for(code, USUAL_LINE), USUAL_LINE, format, args);
    if (length >= USUAL_LINE)
        (void)vsnprintf(room_for(code, length), length + 1, format, again);
    va_end(again);
    code->text.count += length;
}

void code_line(Code *code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    start_line(code, format, args);
    va_end(args);
    code_append(code, STR("\n"));
}

void code_open(Code *code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    start_line(code, format, args);
    va_end(args);
    code_append(code, STR(" {\n"));
    code->depth++;
}

void code_close(Code *code, uint32_t depth) {
    while (code->depth > depth) {
        code->depth--;
        code_line(code, "}");
    }
}

Str code_text(Code *code) {
    *room_for(code, 0) = '\0';
    return (Str){code->text.items, code->text.count};
}
