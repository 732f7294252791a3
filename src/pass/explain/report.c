#include "pass/explain/report.h"

#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "dialect/traits.h"
#include "ir/describe.h"
#include "ir/symbols.h"
#include "support/printable.h"

#include <inttypes.h>
#include <stdio.h>

enum { FLUSH_SIZE = 1 << 16 };

void report_flush(Report *report) {
    if (report->pending.count)
        report->sink.write(report->sink.data, report->pending.items, report->pending.count);
    report->pending.count = 0;
}

void report_write(Report *report, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&report->ctx->scratch, format, args);
    va_end(args);
    size_t length = strlen(text);
    ARRAY_RESERVE(&report->ctx->scratch, report->pending, report->pending.count + length + 1);
    memcpy(report->pending.items + report->pending.count, text, length);
    report->pending.count += (uint32_t)length;
    if (report->pending.count >= FLUSH_SIZE)
        report_flush(report);
}

TextPlace report_place(Report *report, const Op *op) {
    const Attr *location =
        loc_attr(report->ctx, &report->ctx->scratch, &report->lines, (Loc){.at = op->loc.at});
    if (location->variant != LOCATION_FILE)
        return (TextPlace){.file = ""};
    FileRange range = location_range(location);
    return (TextPlace){location->items[0]->text, range.line, range.column};
}

const char *shape_text(Context *ctx, const Type *type) {
    const char *text = !type_is_ranked(type) ? "*" : type->rank ? "" : "scalar";
    for (uint32_t d = 0; type_is_ranked(type) && d < type->rank; d++)
        text = type->shape[d] == DYNAMIC ? arena_printf(&ctx->scratch, "%s%s?", text, d ? "x" : "")
                                         : arena_printf(&ctx->scratch, "%s%s%" PRId64, text,
                                                        d ? "x" : "", type->shape[d]);
    return text;
}

typedef struct {
    Cause cause;
    uint32_t count;
} Tally;

// The causes that occur, the most frequent first. Returns how many there are.
static uint32_t tally_causes(const Report *report, Tally *tallies) {
    uint32_t counts[CAUSE_COUNT] = {0};
    FOR_EACH (blame, report->blames)
        counts[blame->cause]++;
    uint32_t count = 0;
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        if (!counts[cause])
            continue;
        uint32_t at = count++;
        for (; at > 0 && tallies[at - 1].count < counts[cause]; at--)
            tallies[at] = tallies[at - 1];
        tallies[at] = (Tally){cause, counts[cause]};
    }
    return count;
}

static const char *shown(Report *report, const char *text) {
    return printable_text(&report->ctx->scratch, text);
}

static void write_need(Report *report, const char *side, Need need) {
    if (!need.op) {
        if (need.text)
            report_write(report, "    %s\n", shown(report, need.text));
        return;
    }
    TextPlace place = report_place(report, need.op);
    report_write(report, "    %s: the %s at %u:%u %s\n", side,
                 shown(report, need.op->info->name->text), place.line, place.column,
                 shown(report, need.text));
}

// The value of --equal-dims that follows a hint. The name is left out where it is not needed.
static const char *hint_options(Report *report, const Hint *hint) {
    bool is_only = symbol_is_public(hint->function);
    for (const Op *op = hint->function->block->first; op && is_only; op = op->next)
        is_only = op == hint->function || !op_is_callable(op) || !symbol_is_public(op);
    return arena_printf(
        &report->ctx->scratch, "dims=%u:%u,%u:%u%s%s", hint->arguments[0], hint->dims[0],
        hint->arguments[1], hint->dims[1],
        is_only ? "" : " function=", is_only ? "" : op_props(hint->function)[FUNC_NAME]->text);
}

static void write_hint(Report *report, const Hint *hint) {
    TextPlace place = report_place(report, hint->kernel);
    report_write(report, "\n%s:%u:%u: a gather copies a tensor, since it may have to broadcast it",
                 shown(report, place.file), place.line, place.column);
    if (hint->kernel_count > 1)
        report_write(report, ", and so do %u more", hint->kernel_count - 1);
    report_write(report,
                 "\n    if dim %u of argument %u always equals dim %u of argument %u, run "
                 "--equal-dims first, with: %s\n",
                 hint->dims[0], hint->arguments[0], hint->dims[1], hint->arguments[1],
                 shown(report, hint_options(report, hint)));
}

void report_as_text(Report *report) {
    uint32_t total = report->blames.count;
    report_write(report, "%u %s\n", total, total == 1 ? "reshape stays" : "reshapes stay");
    Tally tallies[CAUSE_COUNT];
    uint32_t count = tally_causes(report, tallies);
    for (uint32_t i = 0; i < count; i++)
        report_write(report, "%7u  %s\n", tallies[i].count, cause_name(tallies[i].cause));
    FOR_EACH (blame, report->blames) {
        const Op *op = blame->reshape;
        TextPlace place = report_place(report, op);
        report_write(report, "\n%s:%u:%u: %s of %s to %s: %s\n", shown(report, place.file),
                     place.line, place.column, op->info->name->text,
                     shape_text(report->ctx, op_operand(op, 0)->type),
                     shape_text(report->ctx, op_result(op, 0)->type),
                     blame->conflict ? blame->conflict : cause_name(blame->cause));
        write_need(report, "before", blame->before);
        write_need(report, "after", blame->after);
    }
    FOR_EACH (hint, report->hints)
        write_hint(report, hint);
    report_flush(report);
}

// How much of `text` a JSON string can hold as it is.
static size_t plain_length(Str text) {
    size_t plain = 0;
    for (size_t length; (length = printable_length((Str){text.bytes + plain, text.length - plain}));
         plain += length)
        if (text.bytes[plain] == '"' || text.bytes[plain] == '\\')
            break;
    return plain;
}

static void write_member(Report *report, const char *name, const char *text) {
    report_write(report, "\"%s\": \"", name);
    for (Str rest = str_of(text); rest.length;) {
        uint8_t byte = (uint8_t)*rest.bytes;
        size_t length = plain_length(rest);
        if (length)
            report_write(report, "%.*s", (int)length, rest.bytes);
        else // JSON has no way to write a byte that is no character.
            report_write(report, byte < 0x80 ? "\\u%04x" : "\\\\%02X", byte);
        length += !length;
        rest = (Str){rest.bytes + length, rest.length - length};
    }
    report_write(report, "\"");
}

static void write_op_members(Report *report, const Op *op) {
    TextPlace place = report_place(report, op);
    write_member(report, "op", op->info->name->text);
    report_write(report, ", ");
    write_member(report, "file", place.file);
    report_write(report, ", \"line\": %u, \"column\": %u, ", place.line, place.column);
    if (op->loc.attr) {
        write_member(report, "location", attr_to_text(report->ctx, op->loc.attr));
        report_write(report, ", ");
    }
}

static void write_need_member(Report *report, const char *name, Need need) {
    if (!need.text)
        return;
    report_write(report, ",\n     \"%s\": {", name);
    if (need.op)
        write_op_members(report, need.op);
    write_member(report, "reason", need.text);
    report_write(report, "}");
}

void report_as_json(Report *report) {
    Tally tallies[CAUSE_COUNT];
    uint32_t count = tally_causes(report, tallies);
    report_write(report, "{\n  \"causes\": {");
    for (uint32_t i = 0; i < count; i++)
        report_write(report, "%s\"%s\": %u", i ? ", " : "", cause_name(tallies[i].cause),
                     tallies[i].count);
    report_write(report, "},\n  \"reshapes\": [");
    FOR_EACH (blame, report->blames) {
        const Op *op = blame->reshape;
        report_write(report, "%s\n    {", blame == report->blames.items ? "" : ",");
        write_op_members(report, op);
        report_write(report, "\"from\": \"%s\", \"to\": \"%s\", \"cause\": \"%s\"",
                     shape_text(report->ctx, op_operand(op, 0)->type),
                     shape_text(report->ctx, op_result(op, 0)->type), cause_name(blame->cause));
        if (blame->conflict)
            report_write(report, ", \"conflict\": \"%s\"", blame->conflict);
        write_need_member(report, "before", blame->before);
        write_need_member(report, "after", blame->after);
        report_write(report, "}");
    }
    report_write(report, "\n  ],\n  \"hints\": [");
    FOR_EACH (hint, report->hints) {
        report_write(report, "%s\n    {", hint == report->hints.items ? "" : ",");
        write_op_members(report, hint->kernel);
        report_write(report, "\"gathers\": %u, ", hint->kernel_count);
        write_member(report, "equal-dims", hint_options(report, hint));
        report_write(report, "}");
    }
    report_write(report, "\n  ]\n}\n");
    report_flush(report);
}
