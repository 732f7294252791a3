#include "check/trial.h"

#include <fenv.h>
#include <inttypes.h>

enum {
    USUAL_STACK_MIB = 8,
    ELEMENTS_PER_STEP = 16, // So many are drawn or compared in the time of a step.
};

static Context *context_of(const Check *check) {
    return check->search->inputs->ctx;
}

void set_finding(Check *check, Verdict verdict, const char *reason) {
    check->finding.verdict = verdict;
    check->finding.reason = reason;
    check->finding.shapes = inputs_text(check->search->inputs, &context_of(check)->scratch);
}

void note_failure(Check *check, const Failure *failure) {
    check->finding.error = arena_printf(&context_of(check)->scratch, "%s", failure->message);
    check->finding.at = failure->at;
}

// Running

typedef struct {
    const Inputs *inputs;
    Engine *engine;
    Call *call;
    const View *shared; // As inputs_make() takes it.
    int rounding;
} Run;

static void run_engine(void *data) {
    const Run *run = data;
    run->engine->run(run->engine, run->call);
}

static void make_and_run(void *data) {
    const Run *run = data;
    Failure *failure = &run->inputs->ctx->failure;
    run->call->arguments =
        inputs_make(run->inputs, run->call->heap, run->call->dry_run, run->shared);
    if (run->rounding == FE_TONEAREST) {
        run_engine(data);
        return;
    }
    fesetround(run->rounding);
    bool has_ended = failure_catch(failure, run_engine, data);
    fesetround(FE_TONEAREST);
    if (!has_ended)
        failure_propagate(failure);
}

static bool runs_on_reference(const Search *search, Manner manner) {
    return manner.on_reference ||
           (search->engine == search->reference && search->after_engine == search->reference);
}

// Any call but the first of a trial shares the arguments of that one.
static bool run_side(Check *check, Side side, Manner manner, int rounding, Call *call) {
    const Search *search = check->search;
    const View *shared = call == &check->calls[BEFORE] ? NULL : check->calls[BEFORE].arguments;
    *call = search->request;
    call->noise = search->inputs->noise;
    call->dry_run = manner.dry_run;
    call->as_lowered = manner.as_lowered;
    call->seeks_close_calls =
        rounding != FE_TONEAREST && search->inputs->palette.kind != PALETTE_ORDINARY;
    call->altered = manner.altered;
    if (side == AFTER) {
        call->function = check->after;
        call->is_unlegalized = false;
    }
    if (manner.budget && manner.budget < call->step_limit && (side == BEFORE || manner.dry_run))
        call->step_limit = manner.budget;
    Engine *engine = side == AFTER ? search->after_engine : search->engine;
    Run run = {search->inputs, manner.on_reference ? search->reference : engine, call, shared,
               rounding};
    return call_catching(context_of(check), call, make_and_run, &run);
}

bool run_before(Check *check, Manner manner) {
    Call *call = &check->calls[BEFORE];
    heap_clear(check->search->request.heap);
    bool has_ended = run_side(check, BEFORE, manner, FE_TONEAREST, call);
    check->steps += trial_cost(check);
    return has_ended;
}

static bool run_after(Check *check, Manner manner) {
    return run_side(check, AFTER, manner, FE_TONEAREST, &check->calls[AFTER]);
}

// Judging

static bool run_redirected(Check *check, Side side, Manner manner, Call *calls) {
    static const int directions[DIRECTIONS] = {FE_UPWARD, FE_DOWNWARD};
    for (uint32_t i = 0; i < DIRECTIONS; i++)
        if (!run_side(check, side, manner, directions[i], &calls[i]) ||
            !outputs_match(&check->calls[side], &calls[i]))
            return false;
    return true;
}

// Two computed floats that are about equal may compare either way after any change of arithmetic,
// even where no direction of rounding shows it, as for tanh(10) and tanh(20). Where a palette aims
// at ties, only a change that is known is an excuse.
static bool may_have_flipped(const Comparison *comparison, PaletteKind palette,
                             const Call *reruns) {
    bool is_by_chance = palette == PALETTE_LARGE || palette == PALETTE_SMALL;
    return (reruns[0].notes.had_close_call || reruns[1].notes.had_close_call) &&
           (is_by_chance || comparison->rounds_otherwise);
}

// A program may magnify its rounding errors past any fixed tolerance, and then another order of a
// sum is no fault. Running it with its arithmetic rounded up and down shows how far it does. Harsh
// data can leave BEFORE exact and AFTER not, so there both are asked.
static const char *compare_values(Check *check, Manner manner) {
    Context *ctx = context_of(check);
    PaletteKind palette = check->search->inputs->palette.kind;
    bool has_two_engines =
        !manner.on_reference && check->search->engine != check->search->after_engine;
    Comparison comparison = {.tolerance = check->tolerance,
                             .symbols = check->symbols,
                             .is_harsh = palette != PALETTE_ORDINARY && check->tolerance != 0,
                             .rounds_otherwise = check->rounds_otherwise ||
                                                 check->assumes_fast_math || has_two_engines};
    const char *difference = compare_calls(ctx, check->calls, &comparison);
    bool is_by_type = check->tolerance == TOLERANCE_BY_TYPE;
    comparison.wants_exact = palette == PALETTE_COUNTS && is_by_type && comparison.has_moved;
    Call reruns[SIDES][DIRECTIONS];
    if (comparison.wants_exact || (difference && (is_by_type || comparison.is_harsh))) {
        for (Side side = BEFORE; side <= (comparison.is_harsh ? AFTER : BEFORE); side++) {
            if (!run_redirected(check, side, manner, reruns[side]) ||
                may_have_flipped(&comparison, palette, reruns[side])) {
                check->is_unstable = comparison.is_harsh;
                return comparison.is_harsh ? NULL : difference;
            }
            comparison.redirected[side] = reruns[side];
        }
        difference = compare_calls(ctx, check->calls, &comparison);
    }
    check->is_unstable = comparison.is_unstable;
    check->rounds_otherwise |= comparison.has_moved;
    return difference;
}

static const char *compare_stacks(Check *check) {
    uint64_t usual = (uint64_t)USUAL_STACK_MIB << 20;
    uint64_t before = check->calls[BEFORE].notes.stack_bytes;
    uint64_t after = check->calls[AFTER].notes.stack_bytes;
    check->uses_more_stack |= after > before;
    if (before > usual || after <= usual)
        return NULL;
    return arena_printf(&context_of(check)->scratch,
                        "AFTER overflows a stack of %d MiB: its allocas hold %" PRIu64
                        " bytes at once, and those of BEFORE %" PRIu64,
                        USUAL_STACK_MIB, after, before);
}

// Inputs that were not searched for may be too much for AFTER, and then show nothing.
static void judge_stop(Check *check, Manner manner) {
    bool traps = check->calls[AFTER].stop.kind == STOP_TRAP;
    check->is_unstable = true;
    if (!traps && manner.budget)
        return;
    note_failure(check, &context_of(check)->failure);
    set_finding(check, traps ? VERDICT_DIFFERENT : VERDICT_NONE,
                traps ? "AFTER traps" : "AFTER cannot run");
}

void judge_after(Check *check, Manner manner) {
    if (!run_after(check, manner)) {
        judge_stop(check, manner);
        return;
    }
    for (Side side = BEFORE; side < SIDES; side++) {
        check->assumes_fast_math |= check->calls[side].notes.assumes_fast_math;
        check->lowers_otherwise |= check->calls[side].notes.lowers_otherwise;
    }
    const char *difference = compare_values(check, manner);
    if (!difference)
        difference = compare_stacks(check);
    if (difference && manner.as_lowered)
        difference =
            arena_printf(&context_of(check)->scratch, "as upstream lowers it, %s", difference);
    if (difference)
        set_finding(check, VERDICT_DIFFERENT, difference);
    else
        check->finding.trials += !check->is_unstable;
}

// Runs AFTER where BEFORE has failed an assertion, and returns what is wrong, or NULL.
static const char *misses_assertion(Check *check, Manner manner) {
    if (run_after(check, manner))
        return "AFTER ends where BEFORE fails an assertion";
    const Stop *stop = &check->calls[AFTER].stop;
    return stop->kind == STOP_TRAP && !stop->is_assertion
               ? "AFTER traps where BEFORE fails an assertion"
               : NULL;
}

static void judge_refusal(Check *check, Manner manner) {
    Failure refusal = context_of(check)->failure;
    const char *reason = misses_assertion(check, manner);
    if (!reason)
        return;
    bool has_ended = check->calls[AFTER].stop.kind == STOP_NONE;
    note_failure(check, has_ended ? &refusal : &context_of(check)->failure);
    set_finding(check, VERDICT_DIFFERENT, reason);
}

static bool dry_runs_differ(Check *check, Manner manner) {
    if (!run_before(check, manner))
        return check->calls[BEFORE].stop.is_assertion && misses_assertion(check, manner);
    if (!run_after(check, manner))
        return check->calls[AFTER].stop.kind == STOP_TRAP;
    return outlines_differ(check->calls);
}

static double count_outputs(const Call *call) {
    double count = 0;
    FOR_EACH (output, call->outputs)
        count += (double)view_count(&output->view);
    return count;
}

uint64_t trial_cost(const Check *check) {
    const Call *call = &check->calls[BEFORE];
    double elements = count_outputs(call) + inputs_element_count(check->search->inputs);
    return call->steps + (uint64_t)(elements / ELEMENTS_PER_STEP);
}

bool try_inputs(Check *check, Manner manner) {
    if (manner.dry_run) {
        if (!dry_runs_differ(check, manner))
            return false;
        manner.dry_run = false;
        manner.budget = check->search->request.step_limit;
    }
    if (run_before(check, manner)) {
        // A splat takes no steps to make, but many to compare.
        bool is_modest = trial_cost(check) <= manner.budget;
        if (!is_modest)
            return false;
        judge_after(check, manner);
        if (!check->has_told && !check->is_unstable)
            check->has_told =
                weigh_outputs(&check->calls[BEFORE], check->tolerance) >= EVIDENCE_PARTIAL;
        return true;
    }
    // An assertion on computed floats may go either way.
    bool may_flip =
        check->rounds_otherwise && check->search->inputs->palette.kind != PALETTE_ORDINARY;
    if (check->calls[BEFORE].stop.is_assertion && runs_on_reference(check->search, manner) &&
        !may_flip)
        judge_refusal(check, manner);
    return false;
}
