// The trials that need no search: from inputs that BEFORE accepts, they change the data, one
// integer, or one size. Where BEFORE then fails, or does far more work, the trial is dropped.
#include "check/trial.h"

#include "array/number.h"
#include "dialect/ops.h"

enum {
    SLACK_FACTOR = 4, // A trial may cost so many times the plain one, and some steps more.
    SLACK_STEPS = 1 << 11,
    // What each kind of trial may cost in all, and what is left for repeats.
    STAGE_STEPS = 1 << 21,
    REPEAT_STEPS = 1 << 15,
    FEW_REPEATS = 3,
    MOST_CHOICES = 8,
    HUGE_SIZE_BITS = 21, // The cube of such a size wraps.
    HUGE_ELEMENTS = 1 << 26,
    LONG_LOOP_STEPS = 1 << 25,
};

typedef struct {
    Check *check;
    Inputs *inputs;
    const int64_t *choices; // That BEFORE accepts.
    uint64_t cost;          // Of the trial on those.
    uint64_t stage_start;
    Manner manner;
    bool is_native;
} Extremes;

static void restore_choices(const Extremes *x) {
    inputs_set_choices(x->inputs, x->choices);
}

static bool may_go_on(const Extremes *x, uint64_t steps) {
    return !has_finding(x->check) && x->check->steps - x->stage_start + x->cost <= steps;
}

// Harsh data

// An integer may be an index or a bound, so ever fewer of them take part until BEFORE ends.
static void try_palette(const Extremes *x, Palette palette) {
    x->inputs->palette = palette;
    for (Harshness harshness = HARSH_ALL; !has_finding(x->check); harshness--) {
        // The native engine would compile anew for each index.
        bool applies =
            !(harshness == HARSH_ALL && x->is_native) && inputs_make_harsh(x->inputs, harshness);
        bool has_ended = applies && try_inputs(x->check, x->manner);
        restore_choices(x);
        if (has_ended || harshness == HARSH_DATA)
            break;
    }
    x->inputs->palette = (Palette){0};
}

// Once sums may be in another order, the tolerance can hide a lost term. The palettes whose sums
// are exact then show it, so they are worth any cost.
static void try_palettes(Extremes *x) {
    Check *check = x->check;
    Constants constants;
    gather_constants(check->search->request.function, &constants);
    uint32_t repeats = inputs_have_short(x->inputs) ? PALETTE_REPEATS : FEW_REPEATS;
    x->stage_start = check->steps;
    for (uint32_t repeat = 0; repeat < repeats; repeat++) {
        for (PaletteKind kind = PALETTE_TIES; kind < PALETTE_KINDS; kind++) {
            bool is_needed = !repeat && (kind == PALETTE_TIES || kind == PALETTE_COUNTS) &&
                             check->rounds_otherwise && !has_finding(check);
            bool is_idle =
                (kind == PALETTE_COUNTS && repeat) ||
                (kind == PALETTE_SPECIAL && check->assumes_fast_math) ||
                (kind == PALETTE_CONSTANTS && !constants.real_count && !constants.integer_count);
            if (!is_idle && (is_needed || may_go_on(x, repeat ? REPEAT_STEPS : STAGE_STEPS)))
                try_palette(x, (Palette){kind, repeat, &constants});
        }
    }
}

// One number at a time

static void try_scalar(const Extremes *x, const Parameter *parameter, int64_t value,
                       Manner manner) {
    const Type *type = parameter->shape;
    x->inputs->choices.items[parameter->first] = integer_of(type, scalar_of_integer(type, value));
    try_inputs(x->check, manner);
    restore_choices(x);
}

static void try_scalars(Extremes *x) {
    Manner manner = x->manner;
    manner.on_reference = true;
    x->stage_start = x->check->steps;
    uint32_t tried = 0;
    FOR_EACH (parameter, x->inputs->parameters) {
        if (x->inputs->kinds.items[parameter->first] != CHOICE_SCALAR ||
            parameter->shape->width <= 1 || tried++ >= MOST_CHOICES)
            continue;
        IntegerRange range = whole_range(parameter->shape);
        int64_t own = x->choices[parameter->first];
        // The third keeps the low half of the bits, and so its divisors that are powers of two.
        int64_t values[] = {-1,
                            (int64_t) - (uint64_t)own,
                            own ^ (int64_t)1 << 32,
                            0x5851F42D4C957F2D & range.high,
                            range.high,
                            range.low};
        for (size_t i = 0; i < LENGTH_OF(values) && may_go_on(x, STAGE_STEPS); i++)
            try_scalar(x, parameter, values[i], manner);
    }
}

// Sizes and integers that are equal mostly have to be, so they grow together. Multiplying them
// keeps their divisors. Returns false if they were grown with an earlier choice, or would be too
// large.
static bool grow_equals(const Extremes *x, uint32_t choice, int bits) {
    int64_t old = x->choices[choice];
    if (old <= 0 || old >> bits)
        return false;
    for (uint32_t k = 0; k < x->inputs->choices.count; k++) {
        ChoiceKind kind = x->inputs->kinds.items[k];
        if (kind != x->inputs->kinds.items[choice] || x->choices[k] != old)
            continue;
        if (k < choice)
            return false;
        x->inputs->choices.items[k] = old << (bits - (63 - __builtin_clzll(old)));
    }
    double elements = inputs_element_count(x->inputs);
    return elements <= HUGE_ELEMENTS &&
           elements / STEP_ELEMENTS <= (double)x->check->search->request.step_limit;
}

static void try_growing(const Extremes *x, ChoiceKind kind, int bits, Manner manner) {
    uint32_t tried = 0;
    for (uint32_t choice = 0; choice < x->inputs->choices.count && !has_finding(x->check);
         choice++) {
        if (x->inputs->kinds.items[choice] != kind || tried++ >= MOST_CHOICES)
            continue;
        if (grow_equals(x, choice, bits))
            try_inputs(x->check, manner);
        restore_choices(x);
    }
}

static bool multiplies_integers(const Op *owner) {
    for (uint32_t r = 0; r < owner->region_count; r++) {
        FOR_BLOCKS (block, op_region(owner, r)) {
            FOR_OPS (op, block) {
                if (op->kind == OP_ARITH_MULI || op->kind == OP_ARITH_SHLI ||
                    op->kind == OP_INDEX_MUL || op->kind == OP_INDEX_SHL ||
                    op->kind == OP_FUNC_CALL || multiplies_integers(op))
                    return true;
            }
        }
    }
    return false;
}

// Arithmetic on sizes wraps only if they are huge. A dry run shows that at no cost.
static void try_huge_sizes(const Extremes *x) {
    if (inputs_have(x->inputs, CHOICE_SIZE) &&
        multiplies_integers(x->check->search->request.function))
        try_growing(x, CHOICE_SIZE, HUGE_SIZE_BITS,
                    (Manner){.on_reference = true, .dry_run = true, .budget = x->manner.budget});
}

// If AFTER needs more stack, it may need more with each round of a loop.
static void try_long_loops(const Extremes *x) {
    static const int lengths[] = {12, 16, 20}; // In bits.
    Manner manner = {.on_reference = true, .budget = LONG_LOOP_STEPS};
    for (size_t i = 0; i < LENGTH_OF(lengths) && x->check->uses_more_stack; i++) {
        try_growing(x, CHOICE_SCALAR, lengths[i], manner);
        try_growing(x, CHOICE_SIZE, lengths[i], manner);
    }
}

void try_extremes(Check *check, uint64_t cost) {
    const Search *search = check->search;
    Inputs *inputs = search->inputs;
    Extremes x = {check, inputs, inputs_save(inputs, &inputs->ctx->scratch).choices, cost,
                  .is_native = search->after_engine != search->reference};
    x.manner.budget = SLACK_FACTOR * x.cost + SLACK_STEPS;
    if (x.manner.budget > search->request.step_limit / 2)
        x.manner.budget = x.cost + search->request.step_limit / 2;
    if (inputs->parameters.count)
        try_palettes(&x);
    try_scalars(&x);
    try_huge_sizes(&x);
    try_long_loops(&x);
    if (!check->lowers_otherwise || has_finding(check))
        return;
    x.manner.as_lowered = x.manner.on_reference = true;
    try_inputs(check, x.manner);
    if (inputs->parameters.count)
        try_palettes(&x);
}
