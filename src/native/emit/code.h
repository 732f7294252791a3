// C text under construction.
#ifndef PLEAT_NATIVE_EMIT_CODE_H
#define PLEAT_NATIVE_EMIT_CODE_H

#include "support/array.h"
#include "support/str.h"

// Start with {.arena = ...}.
typedef struct {
    Arena *arena;
    ARRAY(char) text;
    uint32_t depth; // Of the open blocks.
} Code;

// Adds text as it is.
void code_append(Code *code, Str text);

// Adds an indented line.
void code_line(Code *code, const char *format, ...) PRINTF_LIKE(2, 3);

// Adds a line that opens a block.
void code_open(Code *code, const char *format, ...) PRINTF_LIKE(2, 3);

// Closes blocks until `depth` are open.
void code_close(Code *code, uint32_t depth);

// The text so far, followed by a NUL.
Str code_text(Code *code);

#endif
