#include "api/eval.h"
#include "dialect/ops.h"
#include "dialect/traits.h"
#include "ir/symbols.h"
#include "support/nearest.h"

typedef struct {
    Session session;
    SessionBody *body;
} Opening;

Engine *session_native(Session *session) {
    Context *ctx = &session->context->ir;
    if (session->engine == session->reference) {
        NativeOptions options = native_options(ctx, session);
        session->engine = native_engine(ctx, &session->arena, session->reference, &options);
    }
    return session->engine;
}

static void open_session(Context *ctx, void *data) {
    Opening *opening = data;
    Session *session = &opening->session;
    session->runs.partner = &session->given;
    session->given.partner = &session->runs;
    session->engine = session->reference = reference_engine(ctx, &session->arena);
    if (session->options.engine == PLEAT_NATIVE_ENGINE)
        session_native(session);
    opening->body(ctx, session);
}

PleatStatus session_call(PleatContext *context, const PleatRunOptions *options,
                         PleatStatus on_error, SessionBody *body, void *data) {
    Arena empty = {.failure = &context->ir.failure};
    Opening opening = {{.context = context,
                        .options = options ? *options : (PleatRunOptions){0},
                        .arena = empty,
                        .given.arena = empty,
                        .runs.arena = empty,
                        .data = data},
                       body};
    PleatStatus status = api_call(context, on_error, open_session, &opening);
    if (opening.session.engine != opening.session.reference)
        native_engine_close(opening.session.engine);
    arena_free(&opening.session.arena);
    arena_free(&opening.session.given.arena);
    arena_free(&opening.session.runs.arena);
    return status;
}

static bool report_progress(void *data, size_t done, size_t total) {
    const Session *session = data;
    bool goes_on;
    IN_HOST_MODE(session->context, goes_on = session->options.progress(
                                       session->options.user, session->function, done, total));
    return goes_on;
}

Search session_search(Session *session, Op *function, Inputs *inputs, uint64_t default_steps) {
    const PleatRunOptions *options = &session->options;
    Call request = {.heap = &session->runs,
                    .function = function,
                    .step_limit = options->max_steps ? options->max_steps : default_steps,
                    .progress = options->progress ? report_progress : NULL,
                    .user = session};
    return (Search){.inputs = inputs,
                    .reference = session->reference,
                    .engine = session->engine,
                    .after_engine = session->engine,
                    .request = request,
                    .seed = options->seed};
}

// A module without a name goes by its number among such, so that two files still pair up.
static void add_entries(Context *ctx, Entries *entries, const Op *module, const char *prefix,
                        bool (*is_wanted)(const Op *op)) {
    uint32_t unnamed = 0;
    FOR_OPS (op, op_body(module)) {
        const Attr *name = symbol_name(op);
        if (op->kind == OP_BUILTIN_MODULE) {
            add_entries(ctx, entries, op,
                        name ? arena_printf(&ctx->scratch, "%s%s::", prefix, name->text)
                             : arena_printf(&ctx->scratch, "%s%u::", prefix, unnamed++),
                        is_wanted);
        } else if (is_wanted(op)) {
            Entry entry = {op, arena_printf(&ctx->scratch, "%s%s", prefix, name->text)};
            ARRAY_PUSH(&ctx->scratch, *entries, entry);
        }
    }
}

Entries list_symbols(Context *ctx, const Op *module, bool (*is_wanted)(const Op *op)) {
    Entries entries = {0};
    add_entries(ctx, &entries, module, "", is_wanted);
    return entries;
}

bool is_entry(const Op *op) {
    return op_is_callable(op);
}

Entries list_entries(Context *ctx, const Op *module) {
    return list_symbols(ctx, module, is_entry);
}

const Entry *find_entry(Context *ctx, const Entries *entries, const char *name, const char *where) {
    Nearest nearest = {.word = str_of(name + (*name == '@'))};
    FOR_EACH (entry, *entries) {
        if (str_is(nearest.word, entry->name))
            return entry;
        nearest_offer(&nearest, entry->name);
    }
    if (!nearest.name)
        fail_at(ctx, NULL, "%s defines no function", where);
    fail_at(ctx, NULL, "%s defines no function @%s; the nearest is @%s", where, nearest.word.bytes,
            nearest.name);
}
