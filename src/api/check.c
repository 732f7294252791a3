// pleat_check(): pairing the functions of two modules, and reporting on each pair.
#include "check/check.h"
#include "api/eval.h"
#include "check/compare.h"
#include "dialect/program/func.h"
#include "ir/describe.h"
#include "ir/symbols.h"

_Static_assert((int)PLEAT_DIFFERENT == VERDICT_DIFFERENT && (int)PLEAT_NO_VERDICT == VERDICT_NONE,
               "a verdict is passed on as it is");

typedef struct {
    const PleatModule *before, *after;
    PleatCheckOptions options;
    size_t counts[PLEAT_NO_VERDICT + 1]; // Of each verdict.
    Symbols symbols;
} Checking;

typedef struct {
    Session *session;
    Op *before, *after;
    Finding finding;
} Pair;

// About three seconds of the reference engine.
enum { QUICK_STEPS = 1 << 25 };

// Returns false if there is no verdict, and more steps might give one.
static bool compare_on(Pair *pair, PleatEngine engine, uint64_t steps) {
    Session *session = pair->session;
    Context *ctx = &session->context->ir;
    Checking *checking = session->data;
    const PleatCheckOptions *options = &checking->options;
    heap_clear(&session->given);
    Inputs inputs = inputs_new(ctx, &session->given, pair->before, options->run.shapes);
    Search search = session_search(session, pair->before, &inputs, steps);
    search.after_engine =
        engine == PLEAT_NATIVE_ENGINE ? session_native(session) : session->reference;
    search.engine = options->before_on_reference ? session->reference : search.after_engine;
    search.request.is_unlegalized = checking->before->state == MODULE_TO_LEGALIZE;
    pair->finding = check_function(&search, pair->after,
                                   options->has_tolerance ? options->tolerance : TOLERANCE_BY_TYPE,
                                   &checking->symbols);
    bool may_have_stopped_early =
        search.stop.kind == STOP_LIMIT || (pair->finding.error && search.steps > steps / 16);
    return pair->finding.verdict != VERDICT_NONE || !may_have_stopped_early;
}

static void check_pair(void *data) {
    Pair *pair = data;
    Session *session = pair->session;
    Context *ctx = &session->context->ir;
    Checking *checking = session->data;
    const PleatCheckOptions *options = &checking->options;
    if (function_type(pair->before) != function_type(pair->after)) {
        pair->finding.verdict = VERDICT_DIFFERENT;
        pair->finding.reason = arena_printf(&ctx->scratch, "its type %s became %s",
                                            type_text(ctx, function_type(pair->before)),
                                            type_text(ctx, function_type(pair->after)));
        return;
    }
    bool may_switch = options->native_if_large &&
                      session->options.engine == PLEAT_REFERENCE_ENGINE &&
                      !options->run.max_steps && pleat_has_native_engine();
    if (!may_switch) {
        compare_on(pair, options->run.engine, DEFAULT_STEPS);
        return;
    }
    if (compare_on(pair, PLEAT_REFERENCE_ENGINE, QUICK_STEPS))
        return;
    compare_on(pair, PLEAT_NATIVE_ENGINE, DEFAULT_STEPS);
    if (pair->finding.verdict == VERDICT_NONE)
        compare_on(pair, PLEAT_REFERENCE_ENGINE, DEFAULT_STEPS);
    else if (!pair->finding.note)
        pair->finding.note =
            "it is too large to interpret quickly, so both ran on the native engine";
}

static void report(Session *session, const char *name, const Finding *found) {
    Checking *checking = session->data;
    if (found->error)
        api_set_error(session->context, (Loc){found->at, NULL}, found->error);
    PleatFinding finding = {.function = name,
                            .verdict = (PleatVerdict)found->verdict,
                            .trials = found->trials,
                            .reason = found->reason,
                            .shapes = found->shapes,
                            .error = found->error ? pleat_error(session->context) : NULL,
                            .note = found->note,
                            .is_lost = found->is_lost};
    checking->counts[finding.verdict]++;
    if (checking->options.report)
        IN_HOST_MODE(session->context, checking->options.report(checking->options.user, &finding));
}

static void check_entry(Context *ctx, Session *session, const Entry *before, const Entry *after) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Pair pair = {.session = session, .before = before->op, .after = after->op};
    session->function = before->name;
    if (!failure_catch(&ctx->failure, check_pair, &pair)) {
        if (ctx->failure.out_of_memory)
            failure_propagate(&ctx->failure);
        pair.finding = (Finding){VERDICT_NONE, .reason = ctx->failure.message};
    }
    report(session, before->name, &pair.finding);
    arena_release(&ctx->scratch, mark);
}

static bool has_name(const void *entry, const void *name) {
    return strcmp(((const Entry *)entry)->name, name) == 0;
}

static uint64_t hash_name(const Entry *entry) {
    return hash_bytes(entry->name, strlen(entry->name), 0);
}

// Why AFTER no longer offers a public symbol, or NULL.
static const char *find_loss(const Entry *before, const Entry *after) {
    bool is_function = is_entry(before->op);
    if (!after || is_entry(after->op) != is_function)
        return is_function ? "AFTER does not define this public function"
                           : "AFTER does not define this public global";
    return symbol_is_public(after->op) ? NULL : "it is no longer public";
}

static bool is_entry_or_global(const Op *op) {
    return is_entry(op) || op->kind == OP_MEMREF_GLOBAL || op->kind == OP_ML_PROGRAM_GLOBAL;
}

static void check_public(Context *ctx, Session *session) {
    const Checking *checking = session->data;
    Entries before = list_symbols(ctx, checking->before->ir.op, is_entry_or_global);
    Entries after = list_symbols(ctx, checking->after->ir.op, is_entry_or_global);
    HashSet partners = {0};
    FOR_EACH (entry, after)
        hash_set_add(&ctx->scratch, &partners, hash_name(entry), entry);
    bool any = false;
    FOR_EACH (entry, before) {
        if (!symbol_is_public(entry->op))
            continue;
        const Entry *partner = hash_set_find(&partners, hash_name(entry), has_name, entry->name);
        const char *loss = find_loss(entry, partner);
        if (loss)
            report(session, entry->name,
                   &(Finding){VERDICT_DIFFERENT, .reason = loss, .is_lost = true});
        else if (is_entry(entry->op))
            check_entry(ctx, session, entry, partner);
        any |= loss || is_entry(entry->op);
    }
    if (!any)
        fail_at(ctx, NULL, "BEFORE has no public function; --entry can name a private one");
}

static void check_modules(Context *ctx, Session *session) {
    Checking *checking = session->data;
    checking->symbols.arena = &session->arena;
    const char *name = session->options.entry;
    if (!name) {
        check_public(ctx, session);
        return;
    }
    Entries before = list_entries(ctx, checking->before->ir.op);
    Entries after = list_entries(ctx, checking->after->ir.op);
    const Entry *entry = find_entry(ctx, &before, name, "BEFORE");
    check_entry(ctx, session, entry, find_entry(ctx, &after, name, "AFTER"));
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
    PleatStatus status = before->is_part ? api_require_whole(before) : api_require_sound(before);
    if (status == PLEAT_OK)
        status = api_require_whole(after);
    if (status == PLEAT_OK)
        status = session_call(context, &checking.options.run, PLEAT_BAD_ARGUMENT, check_modules,
                              &checking);
    if (checking.counts[PLEAT_DIFFERENT])
        *verdict = PLEAT_DIFFERENT;
    else if (status == PLEAT_OK && !checking.counts[PLEAT_NO_VERDICT])
        *verdict = PLEAT_SAME;
    return status;
}
