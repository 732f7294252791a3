// An error or a remark as the user sees it: its place, its cause, and the source line with a caret.
#include "api/api.h"
#include "ir/location.h"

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

// A control character in the input must not act on the user's terminal.
static char printable(char byte) {
    return byte != '\t' && ((unsigned char)byte < ' ' || byte == '\x7F') ? '?' : byte;
}

// Shows whole characters of `line` around byte `caret`. A line can be megabytes long.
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
    for (size_t i = start; i < end; i++) {
        *source++ = printable(line.bytes[i]);
        if (i < caret && !continues_utf8(line.bytes[i]))
            *indent++ = line.bytes[i] == '\t' ? '\t' : ' ';
    }
    stpcpy(source, end < line.length ? ELLIPSIS : "");
    *indent = '\0';
}

// For IR that no text stands behind.
static void describe_without_source(Diagnostic *diagnostic, const char *kind,
                                    const Attr *location) {
    PleatPosition position = api_position_in(location);
    diagnostic->error.file = position.file;
    diagnostic->error.line = position.line;
    diagnostic->error.column = position.column;
    if (position.file)
        snprintf(diagnostic->report, sizeof diagnostic->report, "%.*s:%zu:%zu: %s: %s\n",
                 REPORT_NAME_SIZE, position.file, position.line, position.column, kind,
                 diagnostic->message);
    else
        snprintf(diagnostic->report, sizeof diagnostic->report, "%s: %s\n", kind,
                 diagnostic->message);
}

static void describe(const Context *ctx, Diagnostic *diagnostic, const char *kind, Loc loc,
                     const char *message) {
    snprintf(diagnostic->message, sizeof diagnostic->message, "%s", message);
    diagnostic->error = (PleatError){.message = diagnostic->message, .report = diagnostic->report};
    Position position = source_position(ctx, loc.at);
    if (!position.source) {
        describe_without_source(diagnostic, kind, loc.attr);
        return;
    }
    diagnostic->error.file = position.source->name;
    diagnostic->error.line = position.line;
    diagnostic->error.column = position.column;
    Excerpt excerpt;
    make_excerpt(&excerpt, position.line_text, position.column - 1);
    snprintf(diagnostic->report, sizeof diagnostic->report, "%.*s:%u:%u: %s: %s\n%s\n%s^\n",
             REPORT_NAME_SIZE, position.source->name, position.line, position.column, kind,
             diagnostic->message, excerpt.source, excerpt.indent);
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
        context->remark_handler(context->remark_user, &diagnostic.error);
    }
}
