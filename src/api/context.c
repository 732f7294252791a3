// Contexts, and the calls that turn a failure into a status.
#include "api/api.h"
#include "dialect/ops.h"
#include "support/nearest.h"
#include "support/printable.h"

#include <stdlib.h>

const char *pleat_version(void) {
    return PLEAT_VERSION;
}

static void register_dialects(Context *ctx, void *unused) {
    (void)unused;
    dialects_register(ctx);
}

PleatContext *pleat_context_create(void) {
    PleatContext *context = malloc(sizeof *context);
    if (!context)
        return NULL;
    context_init(&context->ir);
    context->last.error = (PleatError){.message = "", .report = ""};
    context->remark_handler = NULL;
    context->modules = NULL;
    memset(&context->borrowed, 0, sizeof context->borrowed);
    pleat_set_trait_chooser(context, NULL, NULL);
    context->type_depths = context->attr_depths = (DepthTable){0};
    context->own_mode = (ThreadMode){.locale = newlocale(LC_ALL_MASK, "C", NULL)};
    context->host_mode = NULL;
    if (context->own_mode.locale &&
        api_call(context, PLEAT_ERROR, register_dialects, NULL) == PLEAT_OK)
        return context;
    pleat_context_destroy(context);
    return NULL;
}

void pleat_context_destroy(PleatContext *context) {
    if (!context)
        return;
    while (context->modules)
        pleat_module_destroy(context->modules);
    context_free(&context->ir);
    if (context->own_mode.locale)
        freelocale(context->own_mode.locale);
    free(context);
}

void pleat_set_threads(PleatContext *context, size_t limit) {
    context->ir.thread_limit = limit < UINT32_MAX ? (uint32_t)limit : UINT32_MAX;
}

const PleatError *pleat_error(const PleatContext *context) {
    return &context->last.error;
}

const char *pleat_nearest_name(const char *word, const char *const *names, size_t count) {
    Nearest nearest = {.word = str_of(word)};
    for (size_t i = 0; i < count; i++)
        nearest_offer(&nearest, names[i]);
    return nearest.name;
}

size_t pleat_printable_length(const char *text) {
    enum { LONGEST_CHARACTER = 4 };
    const char *end = text;
    for (size_t length; (length = printable_length((Str){end, strnlen(end, LONGEST_CHARACTER)}));)
        end += length;
    return (size_t)(end - text);
}

typedef struct {
    Context *ctx;
    ApiBody *body;
    void *data;
} Call;

static void make_call(void *data) {
    Call *call = data;
    call->body(call->ctx, call->data);
}

PleatStatus api_call(PleatContext *context, PleatStatus on_error, ApiBody *body, void *data) {
    Context *ctx = &context->ir;
    ArenaMark mark = arena_mark(&ctx->scratch);
    const ThreadMode *outer = context->host_mode;
    ThreadMode host = mode_switch(&context->own_mode);
    context->host_mode = &host;
    bool done = failure_catch(&ctx->failure, make_call, &(Call){ctx, body, data});
    context->host_mode = outer;
    mode_switch(&host);
    arena_release(&ctx->scratch, mark);
    if (done)
        return PLEAT_OK;
    api_set_error(context, (Loc){ctx->failure.at, ctx->failure.origin}, ctx->failure.message);
    return ctx->failure.out_of_memory ? PLEAT_OUT_OF_MEMORY : on_error;
}

PleatStatus api_refuse(PleatContext *context, PleatStatus status, const char *message) {
    api_set_error(context, (Loc){0}, message);
    return status;
}
