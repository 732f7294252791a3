#include "check/search.h"

#include "check/adjust.h"
#include "eval/layout.h"

#include <inttypes.h>

enum {
    PROBES = 400, // The runs that one first guess is worth, and more for each argument.
    PROBES_PER_ARGUMENT = 32,
    MAX_DETOURS = 3,    // How many adjustments in a row may each break what held before.
    FRUGAL_BULK = 2048, // See bulk().
    LARGEST_CHOICE = 1 << 20,
    CHEAP_STEPS = 1 << 15, // Some hundredths of a second.
    COST_SPREAD = 8,       // A trial that is not cheap may cost this many times the cheapest.
    MOST_REFUSALS = 32,
    CROWD = 64,        // With more free choices, adjusting one at a time is the last resort.
    CROWD_PROBES = 64, // That a first guess is then worth.
};

typedef struct {
    Search *search;
    Inputs *inputs;
    bool dry_run;
    bool is_crowded;
    uint32_t last_adjusted;
    bool is_hasty; // It only adjusts whole classes of equal choices.
    uint32_t probes_left;
    bool *frozen; // By choice.
    int64_t bulk_limit;
    bool wanted_more; // Than that.
} Walk;

static void make_and_run(void *data) {
    const Walk *walk = data;
    Search *search = walk->search;
    Engine *engine = walk->dry_run ? search->reference : search->engine;
    uint64_t limit = search->call.step_limit;
    if (!walk->dry_run && inputs_element_count(walk->inputs) / STEP_ELEMENTS > (double)limit)
        fail_at(walk->inputs->ctx, NULL,
                "making the arguments takes the run past its limit of %" PRIu64
                " steps; see --max-steps",
                limit);
    search->call.arguments = inputs_make(walk->inputs, search->call.heap, walk->dry_run, NULL);
    engine->run(engine, &search->call);
}

static bool is_further(const Stop *stop, const Stop *than) {
    for (uint32_t i = 0; i < PLACE_LENGTH; i++)
        if (stop->place[i] != than->place[i])
            return stop->place[i] > than->place[i];
    return false;
}

// Of all failures, the one that got furthest tells best what is in the way.
static void keep_failure(Search *search) {
    const Stop *stop = &search->call.stop;
    if (search->stop.kind != STOP_NONE && !is_further(stop, &search->stop))
        return;
    search->stop = *stop;
    search->failed_noise = search->inputs->noise;
    search->failure = search->inputs->ctx->failure;
    if (search->inputs->choices.count) {
        memcpy(search->failed_choices, search->inputs->choices.items,
               search->inputs->choices.count * sizeof *search->failed_choices);
    }
}

static bool is_same_place(const Stop *a, const Stop *b) {
    return !is_further(a, b) && !is_further(b, a);
}

static void keep_refusal(Search *search) {
    const Stop *stop = &search->call.stop;
    if (!stop->is_assertion || !search->request.is_checked ||
        search->refusals.count == MOST_REFUSALS)
        return;
    FOR_EACH (known, search->refusals)
        if (is_same_place(&known->stop, stop))
            return;
    Arena *arena = &search->inputs->heap->arena;
    Refusal refusal = {inputs_save(search->inputs, arena), *stop, search->call.dry_run};
    ARRAY_PUSH(arena, search->refusals, refusal);
}

// Runs the function on the present choices. A run that ends has got past every place.
static Stop probe(Walk *walk) {
    Search *search = walk->search;
    Call *call = &search->call;
    *call = search->request;
    call->noise = walk->inputs->noise;
    call->dry_run = walk->dry_run;
    heap_clear(call->heap);
    walk->probes_left--;
    if (call_catching(walk->inputs->ctx, call, make_and_run, walk))
        call->stop.place[0] = UINT32_MAX;
    else
        keep_failure(search);
    keep_refusal(search);
    search->steps += call->steps + call->heap->size / STEP_ELEMENTS;
    return call->stop;
}

static bool is_exhausted(const Walk *walk) {
    return !walk->probes_left || walk->search->steps > walk->search->request.step_limit;
}

static bool is_same_stop(const Stop *a, const Stop *b) {
    return is_same_place(a, b) && a->unmet.have == b->unmet.have && a->unmet.want == b->unmet.want;
}

// What to try against a stop. A detour keeps an adjustment that does not get past the stop by
// itself, and repairs the rest with other choices.
typedef struct {
    Adjustment adjustment;
    bool with_equals; // Also adjust the sizes and scalars, or the ranges, that are the same.
    bool detour;
} Tactic;

// Those that disturb least come first, so that sizes stay small and distinct.
static const Tactic tactics[] = {
    {.adjustment = ADJUST_RANGE},        {.adjustment = ADJUST_SUBSTITUTE},
    {.adjustment = ADJUST_SCALE},        {ADJUST_SUBSTITUTE, .with_equals = true},
    {ADJUST_SHED, .detour = true},       {.adjustment = ADJUST_SHIFT},
    {ADJUST_SCALE, .with_equals = true}, {ADJUST_SHIFT, .with_equals = true},
    {ADJUST_RANGE, .with_equals = true}, {ADJUST_SUBSTITUTE, .detour = true},
    {ADJUST_SCALE, .detour = true},      {ADJUST_SHIFT, .detour = true},
    {ADJUST_SMALL, .detour = true},
};

static bool is_number_choice(const Walk *walk, uint32_t choice) {
    ChoiceKind kind = walk->inputs->kinds.items[choice];
    return (kind == CHOICE_SIZE || kind == CHOICE_SCALAR) && !walk->frozen[choice];
}

static bool are_equals(const Walk *walk, uint32_t a, uint32_t b) {
    const ChoiceKind *kinds = walk->inputs->kinds.items;
    const int64_t *choices = walk->inputs->choices.items;
    if (kinds[a] == CHOICE_RANGE && kinds[b] == CHOICE_RANGE)
        return choices[a] == choices[b] && choices[a + CHOICE_HIGH] == choices[b + CHOICE_HIGH];
    return choices[a] == choices[b] && is_number_choice(walk, a) && is_number_choice(walk, b);
}

// Sets a number, or the two ends of a range. Only the last of equal choices moves them, since each
// would make the same move. A choice without equals has been tried already, unless the walk is
// hasty.
static bool set_choice(Walk *walk, const Tactic *tactic, uint32_t choice, const int64_t *values) {
    Inputs *inputs = walk->inputs;
    size_t size = (inputs->kinds.items[choice] == CHOICE_RANGE ? 2 : 1) * sizeof *values;
    bool moves = !tactic->with_equals || walk->is_hasty;
    for (uint32_t k = choice + 1; k < inputs->choices.count && tactic->with_equals; k++)
        if (are_equals(walk, k, choice))
            return false;
    for (uint32_t k = 0; k < choice && tactic->with_equals; k++) {
        if (are_equals(walk, k, choice)) {
            memcpy(&inputs->choices.items[k], values, size);
            moves = true;
        }
    }
    if (moves)
        memcpy(&inputs->choices.items[choice], values, size);
    return moves;
}

// Returns false, and leaves the choices alone, if the move does not apply.
static bool make_move(Walk *walk, const Tactic *tactic, uint32_t choice, uint32_t variant,
                      Demand demand) {
    ChoiceKind kind = walk->inputs->kinds.items[choice];
    const int64_t *current = &walk->inputs->choices.items[choice];
    if ((kind == CHOICE_RANGE) != (tactic->adjustment == ADJUST_RANGE) ||
        (kind == CHOICE_GAP && (demand.relation != RELATION_LAYOUT || tactic->with_equals)))
        return false;
    if (kind == CHOICE_RANGE) {
        IntegerRange old = {current[CHOICE_LOW], current[CHOICE_HIGH]};
        IntegerRange range = adjust_range(variant, old, demand);
        return range.low <= range.high && (range.low != old.low || range.high != old.high) &&
               set_choice(walk, tactic, choice, (int64_t[]){range.low, range.high});
    }
    int64_t values[2] = {adjust_number(tactic->adjustment, variant, *current, demand)};
    // An empty tensor meets most demands, and tells nothing.
    bool may_be_zero = kind != CHOICE_SIZE || (demand.relation == RELATION_EQUAL &&
                                               (demand.have == 0 || demand.want == 0));
    return *values != *current && *values >= !may_be_zero && *values <= LARGEST_CHOICE &&
           set_choice(walk, tactic, choice, values);
}

// The greatest product of the free sizes of one argument.
static int64_t bulk(const Inputs *inputs) {
    int64_t greatest = 1;
    FOR_EACH (parameter, inputs->parameters) {
        int64_t product = 1;
        for (uint32_t d = 0; d < type_rank(parameter->shape) && product <= MAX_ELEMENTS; d++) {
            uint32_t choice = parameter->first + size_choice(d);
            if (inputs->kinds.items[choice] == CHOICE_SIZE && inputs->choices.items[choice])
                product *= inputs->choices.items[choice];
        }
        greatest = product > greatest ? product : greatest;
    }
    return greatest;
}

static bool is_affordable(Walk *walk) {
    bool fits = bulk(walk->inputs) <= walk->bulk_limit;
    walk->wanted_more |= !fits;
    return fits;
}

static bool get_past(Walk *walk, Stop *stop, const Stop *goal, uint32_t detours);

// One attempt to get past `*stop`.
typedef struct {
    Stop *stop;
    uint32_t detours;
    int64_t *saved;
    bool *is_idle; // By choice: adjusting it changed nothing.
} Step;

// Other data leave the sizes alone, so steps measure progress, and do so within a loop too. Where
// they cannot, as within a compiled kernel, a narrower range that brings up another culprit has
// probably mended one. Ranges cannot narrow for ever.
static bool is_range_progress(const Walk *walk, const Step *step, uint32_t choice,
                              const Stop *reached) {
    const int64_t *old = &step->saved[choice];
    const int64_t *new = &walk->inputs->choices.items[choice];
    if (reached->steps != step->stop->steps)
        return reached->steps > step->stop->steps;
    bool is_narrower = new[CHOICE_LOW] >= old[CHOICE_LOW] && new[CHOICE_HIGH] <= old[CHOICE_HIGH];
    bool is_compiled = !walk->dry_run && walk->search->engine != walk->search->reference;
    return is_further(reached, step->stop) ||
           (is_compiled && is_narrower && !is_same_stop(reached, step->stop));
}

static bool try_move(Walk *walk, const Step *step, const Tactic *tactic, uint32_t choice,
                     uint32_t variant) {
    Inputs *inputs = walk->inputs;
    if (!make_move(walk, tactic, choice, variant, step->stop->unmet))
        return false;
    if (!is_affordable(walk)) {
        inputs_set_choices(inputs, step->saved);
        return false;
    }
    Stop reached = probe(walk);
    bool is_idle = is_same_stop(&reached, step->stop);
    bool is_past = is_further(&reached, step->stop);
    if (tactic->adjustment == ADJUST_RANGE && reached.kind == STOP_TRAP &&
        step->stop->kind == STOP_TRAP)
        is_past = is_range_progress(walk, step, choice, &reached);
    step->is_idle[choice] |= is_idle && tactic->adjustment != ADJUST_RANGE && !tactic->with_equals;
    if (tactic->detour && !is_past && !is_idle) {
        walk->frozen[choice] = true;
        is_past = get_past(walk, &reached, step->stop, step->detours - 1);
        walk->frozen[choice] = false;
    }
    if (is_past) {
        *step->stop = reached;
        walk->last_adjusted = choice;
    } else {
        inputs_set_choices(inputs, step->saved);
    }
    return is_past;
}

// Later arguments go first: programs tend to use them later, so fewer demands rest on them. But
// in a crowd, the choice to blame is mostly one of the next after the last that was.
static bool try_tactic(Walk *walk, const Step *step, const Tactic *tactic) {
    const Inputs *inputs = walk->inputs;
    uint32_t count = inputs->choices.count;
    for (uint32_t i = 0, first = walk->last_adjusted + 1; i < count && !is_exhausted(walk); i++) {
        uint32_t choice = walk->is_crowded ? (first + i) % count : count - 1 - i;
        if (inputs->kinds.items[choice] == CHOICE_FIXED || walk->frozen[choice])
            continue;
        for (uint32_t variant = 0; variant < ADJUST_VARIANTS && !is_exhausted(walk); variant++)
            if ((tactic->with_equals || !step->is_idle[choice]) &&
                try_move(walk, step, tactic, choice, variant))
                return true;
    }
    return false;
}

static bool take_step(Walk *walk, Stop *stop, uint32_t detours) {
    Arena *scratch = &walk->inputs->ctx->scratch;
    ArenaMark mark = arena_mark(scratch);
    uint32_t count = walk->inputs->choices.count;
    Step step = {stop, detours, ARENA_COPY(scratch, walk->inputs->choices.items, count),
                 ARENA_NEW(scratch, bool, count)};
    bool is_past = false;
    for (size_t i = 0; i < LENGTH_OF(tactics) && !is_past; i++)
        is_past = (walk->is_hasty ? tactics[i].with_equals : detours || !tactics[i].detour) &&
                  try_tactic(walk, &step, &tactics[i]);
    arena_release(scratch, mark);
    return is_past;
}

static bool get_past(Walk *walk, Stop *stop, const Stop *goal, uint32_t detours) {
    while (!is_further(stop, goal))
        if (stop->kind == STOP_UNSUPPORTED || !take_step(walk, stop, detours))
            return false;
    return true;
}

static bool walk_to_end(Walk *walk, bool dry_run) {
    static const Stop end = {.place = {UINT32_MAX - 1}};
    walk->dry_run = dry_run;
    walk->last_adjusted = 0;
    walk->probes_left = walk->is_hasty
                            ? CROWD_PROBES
                            : PROBES + PROBES_PER_ARGUMENT * walk->inputs->parameters.count;
    Stop stop = probe(walk);
    return get_past(walk, &stop, &end, MAX_DETOURS);
}

static void start_walk(Walk *walk, const Trial *trial, Guess guess, bool is_frugal) {
    Inputs *inputs = walk->inputs;
    inputs_start(inputs, walk->search->seed, trial->round, trial->number, guess);
    if (trial->is_pinned) {
        inputs->choices.items[trial->choice] = trial->value;
        walk->frozen[trial->choice] = true;
    }
    int64_t first = bulk(inputs);
    walk->bulk_limit = !is_frugal ? INT64_MAX : first > FRUGAL_BULK ? first : FRUGAL_BULK;
}

static bool is_crowded(const Inputs *inputs) {
    uint32_t count = 0;
    FOR_EACH (kind, inputs->kinds)
        count += *kind != CHOICE_FIXED;
    return count > CROWD;
}

// Each adjustment of one choice costs a run, which for a crowd takes quadratic time. But a first
// guess has few distinct values, so a few adjustments of whole classes meet any number of
// equalities.
static bool walk_hastily(Walk *walk, bool dry_run) {
    walk->is_hasty = true;
    bool has_ended = walk_to_end(walk, dry_run);
    walk->is_hasty = false;
    return has_ended;
}

// Merging classes makes sizes equal that need not be, so distinct ones only get one try at first.
static bool find_sizes_of_crowd(Walk *walk, const Trial *trial) {
    walk->dry_run = true;
    walk->probes_left = 1;
    start_walk(walk, trial, GUESS_DISTINCT, true);
    if (probe(walk).kind == STOP_NONE)
        return true;
    for (Guess guess = GUESS_BY_DIM; guess <= GUESS_EQUAL; guess++) {
        start_walk(walk, trial, guess, true);
        if (walk_hastily(walk, true))
            return true;
    }
    return false;
}

// Sizes that grow with each repair are mostly a wrong path, so large ones are the last resort.
static bool find_sizes(Walk *walk, const Trial *trial) {
    if (walk->is_crowded) {
        bool found = find_sizes_of_crowd(walk, trial);
        if (found || trial->is_pinned)
            return found;
    }
    for (Guess guess = 0; guess <= (trial->is_pinned ? GUESS_DISTINCT : GUESS_EQUAL); guess++) {
        start_walk(walk, trial, guess, true);
        if (walk_to_end(walk, true))
            return true;
        if (search_is_hopeless(walk->search))
            return false;
    }
    if (!walk->wanted_more || (trial->is_pinned && !walk->search->needs_bulk))
        return false;
    start_walk(walk, trial, GUESS_DISTINCT, false);
    bool found = walk_to_end(walk, true);
    walk->search->needs_bulk |= found;
    return found;
}

static double dry_run_cost(const Search *search) {
    return (double)search->call.steps + search->call.skipped_steps;
}

// What a program makes of small arguments can be large. Looks for cheaper sizes than those just
// found, and returns whether the better of the two are worth running.
static bool economise(Walk *walk, const Trial *trial) {
    Search *search = walk->search;
    Inputs *inputs = walk->inputs;
    double cost = dry_run_cost(search);
    if (cost > CHEAP_STEPS) {
        const int64_t *found =
            ARENA_COPY(&inputs->ctx->scratch, inputs->choices.items, inputs->choices.count);
        start_walk(walk, trial, GUESS_SMALL, !search->needs_bulk);
        bool found_small = walk->is_crowded ? walk_hastily(walk, true) : walk_to_end(walk, true);
        if (found_small && dry_run_cost(search) < cost)
            cost = dry_run_cost(search);
        else
            inputs_set_choices(inputs, found);
    }
    if (search->least_cost == 0 || cost < search->least_cost)
        search->least_cost = cost;
    return cost <= CHEAP_STEPS || cost <= COST_SPREAD * search->least_cost;
}

// A dry run can fail where sizes come from large arrays, so a run in full has the last word.
bool search_inputs(Search *search, Trial trial) {
    Inputs *inputs = search->inputs;
    Arena *scratch = &inputs->ctx->scratch;
    Walk walk = {search, inputs, .is_crowded = is_crowded(inputs),
                 .frozen = ARENA_NEW(scratch, bool, inputs->choices.count)};
    if (!search->failed_choices)
        search->failed_choices = ARENA_NEW(scratch, int64_t, inputs->choices.count);
    bool has_sizes = inputs_have_sizes(inputs);
    if (!has_sizes || !find_sizes(&walk, &trial)) {
        if (has_sizes && (trial.is_pinned || search_is_hopeless(search)))
            return false;
        start_walk(&walk, &trial, GUESS_DISTINCT, true);
    } else if (!economise(&walk, &trial)) {
        return false;
    }
    if (!walk.is_crowded)
        return walk_to_end(&walk, false);
    SavedInputs found = inputs_save(inputs, scratch);
    if (walk_hastily(&walk, false))
        return true;
    inputs_restore(inputs, &found);
    return !trial.is_pinned && walk_to_end(&walk, false);
}

bool search_is_hopeless(const Search *search) {
    return search->call.stop.kind == STOP_UNSUPPORTED || search->steps > search->request.step_limit;
}

const char *search_failed_shapes(const Search *search) {
    Inputs failed = *search->inputs;
    failed.choices.items = search->failed_choices;
    failed.noise = search->failed_noise;
    return inputs_text(&failed, &failed.ctx->scratch);
}
