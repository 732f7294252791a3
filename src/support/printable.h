// Which bytes of a user's text can be shown as they are.
//
// Names and strings in MLIR hold any bytes. Shown raw, those would make a report invalid UTF-8, or
// act on a terminal.
#ifndef PLEAT_SUPPORT_PRINTABLE_H
#define PLEAT_SUPPORT_PRINTABLE_H

#include "support/arena.h"
#include "support/str.h"

// The bytes of the character that starts `text`; 0 if it is a control character, or no UTF-8.
size_t printable_length(Str text);

// Copies as much of `text` as fits in `size` bytes, with the NUL, and writes each byte that is not
// printable as MLIR does: \FF. Those in `kept` stay as they are.
void copy_printable(char *to, size_t size, const char *text, const char *kept);

// All of it, in `arena`, with none kept.
const char *printable_text(Arena *arena, const char *text);

#endif
