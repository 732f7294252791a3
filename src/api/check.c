// pleat_check(): pairing the functions of two modules, and reporting on each pair.
#include "check/check.h"
#include "api/eval.h"
#include "check/compare.h"
#include "dialect/func.h"
#include "ir/describe.h"
#include "ir/symbols.h"

#define DEFAULT_STEPS ((uint64_t)1 << 28)

_Static_assert((int)PLEAT_DIFFERENT == VERDICT_DIFFERENT && (int)PLEAT_NO_VERDICT == VERDICT_NONE,
               "a verdict is passed on as it is");

typedef struct {
    const PleatModule *before, *after;
    PleatCheckOptions options;
    size_t counts[PLEAT_NO_VERDICT + 1]; // Of each verdict.
} Checking;

typedef struct {
    Session *session;
    Op *before, *after;
    Finding finding;
} Pair;

static void check_pair(void *data) {
    Pair *pair = data;
    Session *session = pair->session;
    Context *ctx = &session->context->ir;
    const Checking *checking = session->data;
    const PleatCheckOptions *options = &checking->options;
    if (function_type(pair->before) != function_type(pair->after)) {
        pair->finding.verdict = VERDICT_DIFFERENT;
        pair->finding.reason = arena_printf(&ctx->scratch, "its type %s became %s",
                                            type_text(ctx, function_type(pair->before)),
                                            type_text(ctx, function_type(pair->after)));
        return;
    }
    heap_clear(&session->given);
    Inputs inputs = inputs_new(ctx, &session->given, pair->before, options->run.shapes);
    Search search = session_search(session, pair->before, &inputs, DEFAULT_STEPS);
    if (options->before_on_reference)
        search.engine = session->reference;
    search.request.is_unlegalized = checking->before->state == MODULE_TO_LEGALIZE;
    pair->finding = check_function(&search, pair->after,
                                   options->has_tolerance ? options->tolerance : TOLERANCE_BY_TYPE);
}

static void check_entry(Context *ctx, Session *session, const Entry *before, const Entry *after) {
    Checking *checking = session->data;
    ArenaMark mark = arena_mark(&ctx->scratch);
    Pair pair = {.session = session, .before = before->op, .after = after->op};
    session->function = before->name;
    if (!failure_catch(&ctx->failure, check_pair, &pair)) {
        if (ctx->failure.out_of_memory)
            failure_propagate(&ctx->failure);
        pair.finding = (Finding){VERDICT_NONE, .reason = ctx->failure.message};
    }
    const Finding *found = &pair.finding;
    if (found->error)
        api_set_error(session->context, (Loc){found->at, NULL}, found->error);
    PleatFinding finding = {.function = before->name,
                            .verdict = (PleatVerdict)found->verdict,
                            .trials = found->trials,
                            .reason = found->reason,
                            .shapes = found->shapes,
                            .error = found->error ? pleat_error(session->context) : NULL};
    checking->counts[finding.verdict]++;
    if (checking->options.report)
        checking->options.report(checking->options.user, &finding);
    arena_release(&ctx->scratch, mark);
}

static bool has_name(const void *entry, const void *name) {
    return strcmp(((const Entry *)entry)->name, name) == 0;
}

static uint64_t hash_name(const Entry *entry) {
    return hash_bytes(entry->name, strlen(entry->name), 0);
}

static void check_modules(Context *ctx, Session *session) {
    const Checking *checking = session->data;
    Entries before = list_entries(ctx, checking->before->ir.op);
    Entries after = list_entries(ctx, checking->after->ir.op);
    const char *name = session->options.entry;
    if (name) {
        const Entry *entry = find_entry(ctx, &before, name, "BEFORE");
        check_entry(ctx, session, entry, find_entry(ctx, &after, name, "AFTER"));
        return;
    }
    HashSet partners = {0};
    FOR_EACH (entry, after)
        hash_set_add(&ctx->scratch, &partners, hash_name(entry), entry);
    bool any = false;
    FOR_EACH (entry, before) {
        const Entry *partner = hash_set_find(&partners, hash_name(entry), has_name, entry->name);
        if (partner && symbol_is_public(entry->op)) {
            check_entry(ctx, session, entry, partner);
            any = true;
        }
    }
    if (!any)
        fail_at(ctx, NULL,
                "the two sides share no public function; --entry can name a private one");
}

PleatStatus pleat_check(PleatModule *before, PleatModule *after, const PleatCheckOptions *options,
                        PleatVerdict *verdict) {
    PleatContext *context = before->context;
    Checking checking = {.before = before, .after = after};
    if (options)
        checking.options = *options;
    *verdict = PLEAT_NO_VERDICT;
    if (after->context != context)
        return api_refuse(context, PLEAT_BAD_ARGUMENT, "read both modules into one context");
    if (checking.options.has_tolerance && !(checking.options.tolerance >= 0))
        return api_refuse(context, PLEAT_BAD_ARGUMENT, "the tolerance must be 0 or more");
    PleatStatus status = api_require_sound(before);
    if (status == PLEAT_OK)
        status = api_require_valid(after);
    if (status == PLEAT_OK)
        status = session_call(context, &checking.options.run, PLEAT_BAD_ARGUMENT, check_modules,
                              &checking);
    if (checking.counts[PLEAT_DIFFERENT])
        *verdict = PLEAT_DIFFERENT;
    else if (status == PLEAT_OK && !checking.counts[PLEAT_NO_VERDICT])
        *verdict = PLEAT_SAME;
    return status;
}
