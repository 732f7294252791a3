#include "eval/search.h"

enum {
    PROBES = 400, // The runs that one first guess is worth, and more for each argument.
    PROBES_PER_ARGUMENT = 32,
    MAX_DETOURS = 3, // How many turns in a row may each break what held before.
    LARGEST_KNOB = 1 << 20,
};

#define NO_VALUE INT64_MIN

typedef struct {
    Search *search;
    Inputs *inputs;
    bool skim;
    uint32_t probes_left;
    bool *frozen; // By knob.
} Walk;

static void make_and_run(void *data) {
    const Walk *walk = data;
    Search *search = walk->search;
    Engine *engine = walk->skim ? search->reference : search->engine;
    search->call.arguments = inputs_make(walk->inputs, search->call.heap, walk->skim, NULL);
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
    search->failure = search->inputs->ctx->failure;
    if (search->inputs->knobs.count) {
        memcpy(search->failed_knobs, search->inputs->knobs.items,
               search->inputs->knobs.count * sizeof *search->failed_knobs);
    }
}

// Runs the function on the present knobs. A run that ends has got past every place.
static Stop probe(Walk *walk) {
    Search *search = walk->search;
    Call *call = &search->call;
    *call = search->request;
    call->noise = walk->inputs->noise;
    call->skim = walk->skim;
    heap_clear(call->heap);
    walk->probes_left--;
    if (call_catching(walk->inputs->ctx, call, make_and_run, walk))
        call->stop.place[0] = UINT32_MAX;
    else
        keep_failure(search);
    search->steps += call->steps + call->heap->size / STEP_ELEMENTS;
    return call->stop;
}

static bool is_exhausted(const Walk *walk) {
    return !walk->probes_left || walk->search->steps > walk->search->request.step_limit;
}

static bool is_same_stop(const Stop *a, const Stop *b) {
    return !is_further(a, b) && !is_further(b, a) && a->unmet.have == b->unmet.have &&
           a->unmet.want == b->unmet.want;
}

// The ways to turn a knob, the likeliest first.
typedef enum {
    TURN_RANGE,      // Narrow the values of an array.
    TURN_SUBSTITUTE, // The knob is one of the two numbers: make it the other.
    TURN_SCALE,      // It is a factor of one.
    TURN_SHIFT,      // It is a term of one.
    TURN_SMALL,      // None of these: try a small value.
    TURN_COUNT
} Turn;

enum { VARIANTS = 4 };

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static int64_t scaled(int64_t value, int64_t times, int64_t over) {
    return over > 0 && value * times % over == 0 ? value * times / over : NO_VALUE;
}

static int64_t toward_multiple(Turn turn, bool back, int64_t value, int64_t have, int64_t factor) {
    int64_t common = common_divisor(have, factor);
    if (turn == TURN_SUBSTITUTE)
        return back || value != have ? NO_VALUE : value + factor - have % factor;
    if (turn == TURN_SCALE)
        return back ? scaled(value, common, factor) : value * (factor / common);
    return back ? NO_VALUE : value + factor - have % factor;
}

// A new value that may meet the demand, or NO_VALUE. Each turn changes `want` or else `have`.
static int64_t turned(Turn turn, uint32_t variant, int64_t value, Demand demand) {
    static const int64_t small[VARIANTS] = {2, 3, 1, 8};
static const int64_t leaps[] = {4, 32};
    if (turn == TURN_SMALL)
        return small[variant];
    int64_t have = demand.have;
    int64_t want = demand.want;
    bool back = variant == 1;
    // A loop meets the end of a dim at its first index past it, which does not tell how far it goes.
    if (variant > 1 && turn == TURN_SHIFT && demand.relation == RELATION_WITHIN && have == want)
        return value == want ? value * leaps[variant - 2] : NO_VALUE;
    if (variant > 1 || demand.relation == RELATION_NONE || have < -MAX_ELEMENTS ||
        have > MAX_ELEMENTS || want < -MAX_ELEMENTS || want > MAX_ELEMENTS)
        return NO_VALUE;
    if (demand.relation == RELATION_MULTIPLE)
        return toward_multiple(turn, back, value, have, want);
    if (demand.relation == RELATION_DIFFERS)
        return turn == TURN_SHIFT && !back ? value + 1 : NO_VALUE;
    int64_t slack = demand.relation == RELATION_WITHIN && have >= 0;
    if (demand.relation == RELATION_WITHIN && have < 0)
        want = 0;
    int64_t from = back ? have : want;
    int64_t to = back ? want - slack : have + slack;
    if (turn == TURN_SUBSTITUTE)
        return value == from ? to : NO_VALUE;
    return turn == TURN_SCALE ? scaled(value, to, from) : value + to - from;
}

static bool turn_range(int64_t *knobs, uint32_t variant, Demand demand) {
    Range old = {knobs[KNOB_LOW], knobs[KNOB_HIGH]};
    int64_t bound = demand.relation == RELATION_WITHIN    ? demand.want - 1
                    : demand.relation == RELATION_AT_MOST ? demand.want
                                                          : -1;
    int64_t least = demand.relation == RELATION_DIFFERS || old.low > 0;
    Range ranges[VARIANTS] = {
        {least, bound >= 0 && bound < old.high ? bound : old.high}, {0, 1}, {1, 1}, {0, 0}};
    knobs[KNOB_LOW] = ranges[variant].low;
    knobs[KNOB_HIGH] = ranges[variant].high;
    return knobs[KNOB_LOW] <= knobs[KNOB_HIGH] &&
           (knobs[KNOB_LOW] != old.low || knobs[KNOB_HIGH] != old.high);
}

typedef struct {
    Turn turn;
    uint32_t variant, knob;
    bool with_equals; // Also turn the sizes and scalars that have the same value.
} Move;

static bool is_number_knob(const Walk *walk, uint32_t knob) {
    KnobKind kind = walk->inputs->kinds.items[knob];
    return (kind == KNOB_SIZE || kind == KNOB_SCALAR) && !walk->frozen[knob];
}

// Returns false if the move does not apply. It may then have changed the knobs all the same.
static bool make_move(Walk *walk, Move move, Demand demand) {
    KnobKind kind = walk->inputs->kinds.items[move.knob];
    int64_t *knobs = walk->inputs->knobs.items;
    if (move.turn == TURN_RANGE || kind == KNOB_RANGE) {
        return move.turn == TURN_RANGE && kind == KNOB_RANGE && !move.with_equals &&
               turn_range(&knobs[move.knob], move.variant, demand);
    }
    int64_t old = knobs[move.knob];
    int64_t value = turned(move.turn, move.variant, old, demand);
    // An empty tensor meets most demands, and tells nothing.
    bool may_be_zero = kind != KNOB_SIZE || (demand.relation == RELATION_EQUAL &&
                                             (demand.have == 0 || demand.want == 0));
    if (value == old || value < !may_be_zero || value > LARGEST_KNOB)
        return false;
    if (!move.with_equals) {
        knobs[move.knob] = value;
        return true;
    }
    uint32_t turned_count = 0;
    for (uint32_t k = 0; k < walk->inputs->knobs.count && is_number_knob(walk, move.knob); k++) {
        if (knobs[k] != old || !is_number_knob(walk, k))
            continue;
        if (k < move.knob)
            return false;
        knobs[k] = value;
        turned_count++;
    }
    return turned_count > 1;
}

static bool get_past(Walk *walk, Stop *stop, const Stop *goal, uint32_t detours);

// One attempt to get past `*stop`.
typedef struct {
    Stop *stop;
    uint32_t detours;
    int64_t *saved;
    bool *is_idle; // By knob: turning it changed nothing.
} Step;

// A detour keeps a move that broke something else, and repairs that with other knobs.
static bool try_move(Walk *walk, const Step *step, Move move, bool detour) {
    Inputs *inputs = walk->inputs;
    if (make_move(walk, move, step->stop->unmet)) {
        Stop reached = probe(walk);
        bool is_idle = is_same_stop(&reached, step->stop);
        bool is_past = is_further(&reached, step->stop);
        step->is_idle[move.knob] |= is_idle && move.turn != TURN_RANGE;
        if (detour && !is_past && !is_idle) {
            walk->frozen[move.knob] = move.turn != TURN_RANGE;
            is_past = get_past(walk, &reached, step->stop, step->detours - 1);
            walk->frozen[move.knob] = false;
        }
        if (is_past) {
            *step->stop = reached;
            return true;
        }
    }
    memcpy(inputs->knobs.items, step->saved, inputs->knobs.count * sizeof *step->saved);
    return false;
}

static bool try_turn(Walk *walk, const Step *step, Turn turn, bool detour) {
    const Inputs *inputs = walk->inputs;
    for (uint32_t choice = 0; choice < 2 * VARIANTS; choice++) {
        for (uint32_t knob = 0; knob < inputs->knobs.count && !is_exhausted(walk); knob++) {
            Move move = {turn, choice / 2, knob, .with_equals = choice % 2 == 0};
            if (inputs->kinds.items[knob] != KNOB_FIXED && !walk->frozen[knob] &&
                !step->is_idle[knob] && try_move(walk, step, move, detour))
                return true;
        }
    }
    return false;
}

static bool take_step(Walk *walk, Stop *stop, uint32_t detours) {
    Arena *scratch = &walk->inputs->ctx->scratch;
    ArenaMark mark = arena_mark(scratch);
    uint32_t count = walk->inputs->knobs.count;
    Step step = {stop, detours, ARENA_COPY(scratch, walk->inputs->knobs.items, count),
                 ARENA_NEW(scratch, bool, count)};
    bool is_past = false;
    for (Turn turn = 0; turn < TURN_COUNT && !is_past; turn++)
        is_past =
            try_turn(walk, &step, turn, false) || (detours && try_turn(walk, &step, turn, true));
    arena_release(scratch, mark);
    return is_past;
}

static bool get_past(Walk *walk, Stop *stop, const Stop *goal, uint32_t detours) {
    while (!is_further(stop, goal))
        if (stop->kind == STOP_UNSUPPORTED || !take_step(walk, stop, detours))
            return false;
    return true;
}

static bool walk_to_end(Walk *walk, bool skim) {
    static const Stop end = {.place = {UINT32_MAX - 1}};
    walk->skim = skim;
    walk->probes_left = PROBES + PROBES_PER_ARGUMENT * walk->inputs->parameters.count;
    Stop stop = probe(walk);
    return get_past(walk, &stop, &end, MAX_DETOURS);
}

// Skimming can fail where sizes come from large arrays, so a run in full has the last word.
bool search_inputs(Search *search, uint32_t round, uint32_t trial, const Pin *pin) {
    Inputs *inputs = search->inputs;
    Walk walk = {search, inputs,
                 .frozen = ARENA_NEW(&inputs->ctx->scratch, bool, inputs->knobs.count)};
    if (!search->failed_knobs)
        search->failed_knobs = ARENA_NEW(&inputs->ctx->scratch, int64_t, inputs->knobs.count);
    bool has_sizes = inputs_have(inputs, KNOB_SIZE) || inputs_have(inputs, KNOB_SCALAR) ||
                     inputs_have(inputs, KNOB_GAP);
    for (Guess guess = 0; guess < (has_sizes && !pin ? GUESS_COUNT : 1); guess++) {
        inputs_start(inputs, search->seed, round, trial, guess);
        if (pin) {
            inputs->knobs.items[pin->knob] = pin->value;
            walk.frozen[pin->knob] = true;
        }
        bool has_fit = !has_sizes || walk_to_end(&walk, true);
        if ((has_fit || guess + 1 == GUESS_COUNT) && walk_to_end(&walk, false))
            return true;
        if (search_is_hopeless(search))
            break;
    }
    return false;
}

bool search_is_hopeless(const Search *search) {
    return search->call.stop.kind == STOP_UNSUPPORTED || search->steps > search->request.step_limit;
}

const char *search_failed_shapes(const Search *search) {
    Inputs failed = *search->inputs;
    failed.knobs.items = search->failed_knobs;
    return inputs_text(&failed, &failed.ctx->scratch);
}
