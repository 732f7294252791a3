#include "check/check.h"

#include "check/compare.h"

#include <fenv.h>

enum {
    MOST_PINS = 8,          // For each of the sizes 1 and 0.
    ENOUGH_STEPS = 1 << 20, // Past about half a second, one telling trial of fixed sizes will do.
    SIZES_FACTOR = 16,      // Free sizes are worth this much more.
};

typedef struct {
    Search *search;
    Op *after;
    double tolerance;
    Call call; // Of `after`.
    Finding finding;
    bool is_unstable;  // The last trial showed nothing, since rounding decides what BEFORE gives.
    bool has_run;      // Some trial has come to compare.
    Evidence evidence; // Of the best round.
    uint32_t best_round;
    uint32_t attempts;
} Check;

static Context *context_of(const Check *check) {
    return check->search->inputs->ctx;
}

static void run_after(void *data) {
    Check *check = data;
    const Search *search = check->search;
    check->call.arguments =
        inputs_make(search->inputs, check->call.heap, false, search->call.arguments);
    search->after_engine->run(search->after_engine, &check->call);
}

static void note_failure(Check *check, const Failure *failure) {
    check->finding.error = arena_printf(&context_of(check)->scratch, "%s", failure->message);
    check->finding.at = failure->at;
}

// The search's last call again, with the processor rounding in one direction.
typedef struct {
    const Search *search;
    Call *call;
    int direction;
} Rerun;

static void run_call(void *data) {
    const Rerun *rerun = data;
    rerun->search->engine->run(rerun->search->engine, rerun->call);
}

static void run_redirected(void *data) {
    const Rerun *rerun = data;
    const Search *search = rerun->search;
    Failure *failure = &search->inputs->ctx->failure;
    *rerun->call = search->request;
    rerun->call->noise = search->call.noise;
    rerun->call->arguments =
        inputs_make(search->inputs, rerun->call->heap, false, search->call.arguments);
    int usual = fegetround();
    fesetround(rerun->direction);
    bool has_ended = failure_catch(failure, run_call, data);
    fesetround(usual);
    if (!has_ended)
        failure_propagate(failure);
}

// A program may magnify its rounding errors past any fixed tolerance, and then another order of a
// sum is no fault. Running BEFORE with its arithmetic rounded up and down shows how far it does.
static const char *find_difference(Check *check) {
    static const int directions[DIRECTIONS] = {FE_UPWARD, FE_DOWNWARD};
    Context *ctx = context_of(check);
    const Call *before = &check->search->call;
    Comparison comparison = {.tolerance = check->tolerance};
    const char *difference = compare_calls(ctx, before, &check->call, &comparison);
    if (!difference || check->tolerance != TOLERANCE_BY_TYPE)
        return difference;
    Call calls[DIRECTIONS];
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        Rerun rerun = {check->search, &calls[i], directions[i]};
        if (!call_catching(ctx, &calls[i], run_redirected, &rerun) ||
            !outputs_match(before, &calls[i]))
            return difference;
    }
    comparison.redirected = calls;
    difference = compare_calls(ctx, before, &check->call, &comparison);
    check->is_unstable = comparison.is_unstable;
    return difference;
}

// Holds `after` against the call that the search has just finished. Returns whether they agree.
static bool run_trial(Check *check) {
    Context *ctx = context_of(check);
    Search *search = check->search;
    Finding *finding = &check->finding;
    check->is_unstable = false;
    check->call = search->request;
    check->call.function = check->after;
    check->call.is_unlegalized = false;
    check->call.noise = search->call.noise;
    if (call_catching(ctx, &check->call, run_after, check)) {
        finding->reason = find_difference(check);
        finding->verdict = finding->reason ? VERDICT_DIFFERENT : VERDICT_SAME;
    } else {
        bool traps = check->call.stop.kind == STOP_TRAP;
        finding->reason = traps ? "AFTER traps" : "AFTER cannot run";
        finding->verdict = traps ? VERDICT_DIFFERENT : VERDICT_NONE;
        note_failure(check, &ctx->failure);
    }
    if (finding->reason)
        finding->shapes = inputs_text(search->inputs, &ctx->scratch);
    else
        finding->trials += !check->is_unstable;
    check->has_run = true;
    return !finding->reason;
}

static bool has_done_enough(const Check *check) {
    const Search *search = check->search;
    uint64_t enough = ENOUGH_STEPS * (inputs_have(search->inputs, KNOB_SIZE) ? SIZES_FACTOR : 1);
    return search_is_hopeless(search) ||
           (check->evidence == EVIDENCE_GOOD && search->steps > enough);
}

static bool run_rounds(Check *check) {
    for (uint32_t round = 0; round < ROUND_COUNT && !has_done_enough(check); round++) {
        if (!search_inputs(check->search, (Trial){round, .number = check->attempts++})) {
            if (round > 0 && !check->has_run && inputs_have(check->search->inputs, KNOB_SIZE))
                break; // Other data will not help to find sizes.
            continue;
        }
        if (!run_trial(check))
            return false;
        Evidence evidence = check->is_unstable
                                ? EVIDENCE_UNSTABLE
                                : weigh_outputs(&check->search->call, check->tolerance);
        if (evidence > check->evidence) {
            check->evidence = evidence;
            check->best_round = round;
        }
    }
    return true;
}

// Gives each free size this value in turn, unless an earlier trial has forced it there.
static bool run_pins(Check *check, int64_t value) {
    const Inputs *inputs = check->search->inputs;
    bool *is_covered = ARENA_NEW(&inputs->ctx->scratch, bool, inputs->knobs.count);
    uint32_t pins = 0;
    for (uint32_t knob = 0; knob < inputs->knobs.count && pins < MOST_PINS; knob++) {
        KnobKind kind = inputs->kinds.items[knob];
        if ((kind != KNOB_SIZE && kind != KNOB_SCALAR) || is_covered[knob] ||
            has_done_enough(check))
            continue;
        pins++;
        if (!search_inputs(check->search,
                           (Trial){check->best_round, check->attempts++, true, knob, value}))
            continue;
        if (!run_trial(check))
            return false;
        for (uint32_t k = 0; k < inputs->knobs.count; k++)
            is_covered[k] |= inputs->knobs.items[k] == value;
    }
    return true;
}

static const char *const weak_evidence[] = {
    [EVIDENCE_NONE] = "BEFORE returns, writes and prints nothing",
    [EVIDENCE_UNDEFINED] = "all that BEFORE gives is uninitialised or poison",
    [EVIDENCE_NOT_FINITE] = "all that BEFORE gives is NaN or infinite",
    [EVIDENCE_UNIFORM] = "what BEFORE gives is too uniform to tell programs apart",
    [EVIDENCE_UNSTABLE] =
        "the two differ, but only where the direction of rounding changes BEFORE as much",
};

Finding check_function(Search *search, Op *after, double tolerance) {
    Check check = {search, after, tolerance, .evidence = EVIDENCE_NONE};
    Finding *finding = &check.finding;
    if (!run_rounds(&check))
        return *finding;
    if (!check.has_run) {
        bool may_fit = search->stop.kind == STOP_TRAP && search_failed_shapes(search);
        finding->verdict = VERDICT_NONE;
        finding->reason = may_fit ? "no inputs were found that BEFORE accepts; give --shapes"
                                  : "BEFORE cannot run";
        finding->shapes = search_failed_shapes(search);
        note_failure(&check, &search->failure);
    } else if (run_pins(&check, 1) && run_pins(&check, 0) && check.evidence < EVIDENCE_PARTIAL) {
        finding->verdict = VERDICT_NONE;
        finding->reason = weak_evidence[check.evidence];
    }
    return *finding;
}
