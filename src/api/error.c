// An error or a remark as the user sees it: its place, its cause, and the source line with a caret.
#include "api/api.h"
#include "ir/location.h"
#include "support/printable.h"

#include <stdio.h>

#define ELLIPSIS "..."

// The two lines under a message.
typedef struct {
    char source[REPORT_LINE_SIZE + 2 * sizeof ELLIPSIS];
    char indent[REPORT_LINE_SIZE + sizeof ELLIPSIS];
} Excerpt;

static bool continues_utf8(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

// Shows whole characters of `line` around byte `caret`, and a ? for each byte that is not
// printable. A line can be megabytes long.
static void make_excerpt(Excerpt *excerpt, Str line, size_t caret) {
    bool centred = line.length > REPORT_LINE_SIZE && caret > REPORT_LINE_SIZE / 2;
    size_t start = centred ? caret - REPORT_LINE_SIZE / 2 : 0;
    size_t end = line.length - start > REPORT_LINE_SIZE ? start + REPORT_LINE_SIZE : line.length;
    while (centred && start < caret && continues_utf8(line.bytes[start]))
        start++;
    while (end > caret && end < line.length && continues_utf8(line.bytes[end]))
        end--;

    char *source = stpcpy(excerpt->source, centred ? ELLIPSIS : "");
    char *indent = stpcpy(excerpt->indent, centred ? "   " : "");
    for (size_t i = start; i < end;) {
        bool is_tab = line.bytes[i] == '\t';
        size_t length = is_tab ? 1 : printable_length((Str){line.bytes + i, end - i});
        source = length ? mempcpy(source, line.bytes + i, length) : stpcpy(source, "?");
        if (i < caret)
            *indent++ = is_tab ? '\t' : ' ';
        i += length ? length : 1;
    }
    stpcpy(source, end < line.length ? ELLIPSIS : "");
    *indent = '\0';
}

// IR that no text stands behind may still have a location.
static PleatPosition find_position(Position in_text, const Attr *location) {
    if (!in_text.source)
        return api_position_in(location);
    return (PleatPosition){
        .file = in_text.source->name, .line = in_text.line, .column = in_text.column};
}

static void describe(const Context *ctx, Diagnostic *diagnostic, const char *kind, Loc loc,
                     const char *message) {
    copy_printable(diagnostic->message, sizeof diagnostic->message, message, "\t\n");
    Position in_text = source_position(ctx, loc.at);
    PleatPosition position = find_position(in_text, loc.attr);
    diagnostic->error =
        (PleatError){diagnostic->message, position.file,      position.line,
                     position.column,     diagnostic->report, origin_of(ctx, loc.at)};
    char *report = diagnostic->report;
    const char *end = report + sizeof diagnostic->report;
    if (position.file) {
        copy_printable(report, REPORT_NAME_SIZE, position.file, "");
        report += strlen(report);
        report += snprintf(report, end - report, ":%zu:%zu: ", position.line, position.column);
    }
    report += snprintf(report, end - report, "%s: %s\n", kind, diagnostic->message);
    if (in_text.source) {
        Excerpt excerpt;
        make_excerpt(&excerpt, in_text.line_text, in_text.column - 1);
        snprintf(report, end - report, "%s\n%s^\n", excerpt.source, excerpt.indent);
    }
}

void api_set_error(PleatContext *context, Loc loc, const char *message) {
    describe(&context->ir, &context->last, "error", loc, message);
}

void pleat_set_remark_handler(PleatContext *context, PleatRemarkHandler *handler, void *user) {
    context->remark_handler = handler;
    context->remark_user = user;
}

void api_deliver_remarks(PleatContext *context) {
    // Finding a remark's line takes a scan of the text, and nobody reads thousands.
    enum { MAX_REMARKS = 100 };
    Context *ctx = &context->ir;
    for (uint32_t i = 0; context->remark_handler && i < ctx->remarks.count && i <= MAX_REMARKS;
         i++) {
        Remark remark = ctx->remarks.items[i];
        if (i == MAX_REMARKS)
            remark =
                (Remark){NULL, arena_printf(&ctx->scratch, "and %u more", ctx->remarks.count - i)};
        Diagnostic diagnostic;
        describe(ctx, &diagnostic, "remark", (Loc){remark.at, NULL}, remark.message);
        IN_HOST_MODE(context, context->remark_handler(context->remark_user, &diagnostic.error));
    }
}
