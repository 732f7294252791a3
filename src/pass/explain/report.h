// Writing blames out: as text, as JSON and as a picture. See docs/fusion.md for the formats.
#ifndef PLEAT_PASS_EXPLAIN_REPORT_H
#define PLEAT_PASS_EXPLAIN_REPORT_H

#include "ir/location.h"
#include "pass/explain/blame.h"
#include "text/text.h"

// Start with `ctx`, `sink`, `blames` and `hints` set. It grows in the scratch arena.
typedef struct {
    Context *ctx;
    Sink sink;
    Blames blames;
    Hints hints;
    LineIndex lines;
    ARRAY(char) pending;
} Report;

void report_as_text(Report *report);
void report_as_json(Report *report);
void report_as_dot(Report *report, Op *module);

// --- What the three share ---

void report_write(Report *report, const char *format, ...) PRINTF_LIKE(2, 3);
void report_flush(Report *report);

// Where an op stands in the text that was read. The line is 0 if it is from none.
typedef struct {
    const char *file;
    uint32_t line, column;
} TextPlace;

TextPlace report_place(Report *report, const Op *op);

// The sizes of a type, such as "2x?x4"; "scalar" at rank 0.
const char *shape_text(Context *ctx, const Type *type);

#endif
