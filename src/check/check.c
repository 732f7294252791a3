// The order of the trials. Rounds of ordinary data come first, each with sizes that the search
// finds. From the most telling of them follow sizes of 1 and 0, and then harsh data and extreme
// numbers. Last come the inputs on which the search saw BEFORE fail an assertion.
#include "check/trial.h"

#include "eval/layout.h"

enum {
    MOST_PINS = 8,          // For each value that sizes are held at.
    ENOUGH_STEPS = 1 << 20, // Past about half a second, one telling trial of fixed sizes will do.
    SIZES_FACTOR = 16,      // Free sizes are worth this much more.
};

typedef struct {
    Check check;
    Search *search;
    Inputs *inputs;
    bool has_run;      // Some trial has come to compare.
    Evidence evidence; // Of the best round.
    uint32_t best_round;
    SavedInputs best;
    uint64_t best_cost;
    uint32_t attempts;
    bool *has_passed_one; // By choice, in any trial.
} Schedule;

// Returns whether the search found inputs, on which the two were then compared.
static bool run_trial(Schedule *schedule, Trial trial) {
    trial.number = schedule->attempts++;
    if (!search_inputs(schedule->search, trial))
        return false;
    schedule->has_run = true;
    for (uint32_t k = 0; k < schedule->inputs->choices.count; k++)
        schedule->has_passed_one[k] |= schedule->inputs->choices.items[k] > 1;
    schedule->check.calls[BEFORE] = schedule->search->call;
    judge_after(&schedule->check, (Manner){0});
    return true;
}

static bool has_done_enough(const Schedule *schedule) {
    const Search *search = schedule->search;
    uint64_t enough = ENOUGH_STEPS * (inputs_have(search->inputs, CHOICE_SIZE) ? SIZES_FACTOR : 1);
    return has_finding(&schedule->check) || search_is_hopeless(search) ||
           (schedule->evidence == EVIDENCE_GOOD && search->steps > enough);
}

// A model with a mask gives only NaN for other integers, so that round comes early.
static void run_rounds(Schedule *schedule) {
    static const uint32_t order[ROUND_COUNT] = {0, MASK_ROUND, 1, 2, 3};
    Check *check = &schedule->check;
    for (uint32_t i = 0; i < ROUND_COUNT && !has_done_enough(schedule); i++) {
        uint32_t round = order[i];
        if (round == MASK_ROUND && !inputs_have(schedule->inputs, CHOICE_RANGE))
            continue;
        bool is_first = !schedule->has_run;
        if (!run_trial(schedule, (Trial){.round = round})) {
            if (i > 1 && !schedule->has_run && inputs_have(schedule->inputs, CHOICE_SIZE))
                break; // Other data will not help to find sizes.
            continue;
        }
        if (has_finding(check))
            return;
        Evidence evidence = check->is_unstable
                                ? EVIDENCE_UNSTABLE
                                : weigh_outputs(&check->calls[BEFORE], check->tolerance);
        if (evidence > schedule->evidence || is_first) {
            schedule->evidence = evidence;
            schedule->best_round = round;
            schedule->best = inputs_save(schedule->inputs, &schedule->inputs->ctx->scratch);
            schedule->best_cost = trial_cost(check);
            if (evidence >= EVIDENCE_PARTIAL)
                count_elided(check);
        }
    }
}

static bool run_pin(Schedule *schedule, uint32_t choice, int64_t value) {
    return run_trial(schedule, (Trial){schedule->best_round, 0, true, choice, value});
}

// Gives each free size this value in turn, unless an earlier trial has forced it there.
static void run_pins(Schedule *schedule, int64_t value) {
    const Inputs *inputs = schedule->inputs;
    bool *is_covered = ARENA_NEW(&inputs->ctx->scratch, bool, inputs->choices.count);
    uint32_t pins = 0;
    for (uint32_t choice = 0; choice < inputs->choices.count && pins < MOST_PINS; choice++) {
        ChoiceKind kind = inputs->kinds.items[choice];
        if ((kind != CHOICE_SIZE && kind != CHOICE_SCALAR) || is_covered[choice])
            continue;
        if (has_done_enough(schedule))
            return;
        pins++;
        if (!run_pin(schedule, choice, value))
            continue;
        for (uint32_t k = 0; k < inputs->choices.count; k++)
            is_covered[k] |= inputs->choices.items[k] == value;
    }
}

// A dynamic size that cannot pass 1 mostly means a faulty export, and leaves a check little to see.
static void note_unit_sizes(Schedule *schedule) {
    const Inputs *inputs = schedule->inputs;
    Finding *finding = &schedule->check.finding;
    Arena *scratch = &inputs->ctx->scratch;
    const char *dims = NULL;
    uint32_t pins = 0;
    for (uint32_t i = 0; i < inputs->parameters.count; i++) {
        const Parameter *parameter = &inputs->parameters.items[i];
        for (uint32_t d = 0; d < type_rank(parameter->shape); d++) {
            uint32_t choice = parameter->first + size_choice(d);
            if (inputs->kinds.items[choice] != CHOICE_SIZE || schedule->has_passed_one[choice] ||
                schedule->best.choices[choice] != 1 || has_finding(&schedule->check) ||
                pins++ >= MOST_PINS || run_pin(schedule, choice, 2))
                continue;
            dims = arena_printf(scratch, "%s%sdim %u of argument %u", dims ? dims : "",
                                dims ? ", " : "", d, i);
        }
    }
    if (dims)
        finding->note = arena_printf(
            scratch, "%s could only be 1: BEFORE accepted no larger size that was tried", dims);
}

static void try_refusals(Schedule *schedule) {
    Manner manner = {.on_reference = true, .budget = schedule->search->request.step_limit};
    FOR_EACH (refusal, schedule->search->refusals) {
        if (has_finding(&schedule->check))
            return;
        inputs_restore(schedule->inputs, &refusal->inputs);
        manner.dry_run = refusal->was_dry_run;
        if (manner.dry_run || schedule->search->engine == schedule->search->reference ||
            schedule->best_cost < ENOUGH_STEPS)
            try_inputs(&schedule->check, manner);
    }
}

static const char *const weak_evidence[] = {
    [EVIDENCE_NONE] = "BEFORE returns, writes and prints nothing",
    [EVIDENCE_UNDEFINED] = "all that BEFORE gives is uninitialised or poison",
    [EVIDENCE_NOT_FINITE] = "all that BEFORE gives is NaN or infinite",
    [EVIDENCE_UNIFORM] = "what BEFORE gives is too uniform to tell programs apart",
    [EVIDENCE_UNSTABLE] =
        "the two differ, but only where the direction of rounding changes BEFORE as much",
};

static void explain_no_run(Schedule *schedule) {
    const Search *search = schedule->search;
    Finding *finding = &schedule->check.finding;
    finding->verdict = VERDICT_NONE;
    finding->shapes = search_failed_shapes(search);
    finding->reason = search->stop.kind == STOP_TRAP && finding->shapes
                          ? "no inputs were found that BEFORE accepts; give --shapes"
                          : "BEFORE cannot run";
    note_failure(&schedule->check, &search->failure);
}

Finding check_function(Search *search, Op *after, double tolerance, Symbols *symbols) {
    Inputs *inputs = search->inputs;
    search->request.is_checked = true;
    Schedule schedule = {{search, after, tolerance, .symbols = symbols},
                         search,
                         inputs,
                         .has_passed_one =
                             ARENA_NEW(&inputs->ctx->scratch, bool, inputs->choices.count)};
    Check *check = &schedule.check;
    run_rounds(&schedule);
    if (schedule.has_run && !has_finding(check)) {
        run_pins(&schedule, 1);
        run_pins(&schedule, 0);
        note_unit_sizes(&schedule);
        inputs_restore(inputs, &schedule.best);
        if (!has_finding(check))
            try_extremes(check, schedule.best_cost);
    }
    try_refusals(&schedule);
    if (!has_finding(check) && !schedule.has_run) {
        explain_no_run(&schedule);
    } else if (!has_finding(check) && schedule.evidence < EVIDENCE_PARTIAL &&
               (schedule.evidence == EVIDENCE_UNSTABLE || !check->has_told)) {
        check->finding.verdict = VERDICT_NONE;
        check->finding.reason = weak_evidence[schedule.evidence];
    }
    return check->finding;
}
