// How commands tell the user of a failure, and show the user's own text.
#include "command.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ERROR_PREFIX "pleat: error: "

void print_text(FILE *stream, const char *text) {
    while (*text) {
        size_t length = pleat_printable_length(text);
        if (length)
            fwrite(text, 1, length, stream);
        else
            fprintf(stream, "\\%02X", (unsigned char)*text);
        text += length ? length : 1;
    }
}

// Only $'...' can spell any byte, but not every shell has it.
void print_word(FILE *stream, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, stream);
        return;
    }
    bool escapes = word[pleat_printable_length(word)];
    fputs(escapes ? "$'" : "'", stream);
    for (; *word; word++) {
        unsigned char byte = (unsigned char)*word;
        if (escapes && (byte < ' ' || byte > '~' || byte == '\'' || byte == '\\'))
            fprintf(stream, "\\%03o", byte);
        else if (byte == '\'')
            fputs("'\\''", stream);
        else
            fputc(byte, stream);
    }
    fputc('\'', stream);
}

// It allocates nothing, since the failure may be that memory ran out.
bool report(const char *format, ...) {
    char message[2 * PATH_MAX];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    fputs(ERROR_PREFIX, stderr);
    print_text(stderr, message);
    fputc('\n', stderr);
    return false;
}

bool report_errno(const char *what, const char *path, int error) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): only the main thread reports.
    return report("%s '%s': %s", what, path, strerror(error));
}

bool succeeded(const PleatContext *context, PleatStatus status) {
    if (status == PLEAT_OK || status == PLEAT_WRITE_FAILED)
        return status == PLEAT_OK;
    const PleatError *error = pleat_error(context);
    if (error->file)
        fputs(error->report, stderr);
    else
        fprintf(stderr, ERROR_PREFIX "%s\n", error->message);
    return false;
}

static void print_remark(void *stream, const PleatError *remark) {
    fputs(remark->report, stream);
}

PleatContext *new_context(void) {
    PleatContext *context = pleat_context_create();
    if (!context)
        report("out of memory");
    else
        pleat_set_remark_handler(context, print_remark, stderr);
    return context;
}
