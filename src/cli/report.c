// How commands tell the user of a failure.
#include "command.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool report(const char *format, ...) {
    va_list args;
    va_start(args, format);
    fputs("pleat: error: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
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
    if (!error->file)
        return report("%s", error->message);
    fputs(error->report, stderr);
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
