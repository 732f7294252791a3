#include "check/inputs.h"

#include "eval/layout.h"
#include "ir/describe.h"

#include <stdlib.h>

enum { SMALLEST_GUESS = 2, FEW_GUESSES = 6, MOST_GUESSES = 9, EQUAL_GUESS = 4, DISTINCT_GAPS = 3 };

// Of a first guess at the free sizes of one argument.
enum { LARGEST_PRODUCT = 1 << 14 };

// Past so many arguments, a list of shapes leaves out those that say nothing.
enum { MOST_LISTED = 8 };

static const Style round_styles[ROUND_COUNT] = {STYLE_NETWORK, STYLE_SIGNED, STYLE_POSITIVE,
                                                STYLE_SIGNED, [MASK_ROUND] = STYLE_MASK};

// Hands out small numbers in a random order, and repeats none while others are left.
typedef struct {
    Noise noise;
    int64_t cards[MOST_GUESSES];
    uint32_t count, dealt;
} Deck;

static int64_t deal(Deck *deck) {
    uint32_t next = deck->dealt % deck->count;
    uint32_t pick = next + noise_bits(deck->noise, deck->dealt++) % (deck->count - next);
    int64_t card = deck->cards[pick];
    deck->cards[pick] = deck->cards[next];
    return deck->cards[next] = card;
}

static Deck new_deck(const Inputs *inputs, Noise noise, Guess guess) {
    uint32_t wanted = 0;
    FOR_EACH (kind, inputs->kinds)
        wanted += *kind == CHOICE_SIZE || *kind == CHOICE_SCALAR;
    Deck deck = {noise, .count = wanted <= FEW_GUESSES ? FEW_GUESSES : MOST_GUESSES};
    if (guess == GUESS_SMALL)
        deck.count = 2;
    for (uint32_t i = 0; i < deck.count; i++)
        deck.cards[i] = SMALLEST_GUESS + i;
    return deck;
}

// The longest that a dim can be before it runs into a dim with a larger static stride.
static int64_t room_for(const Parameter *parameter, uint32_t dim) {
    View layout = {0};
    int64_t room = INT64_MAX;
    if (!parameter->layout)
        return room;
    type_layout(parameter->layout, &layout);
    int64_t own = layout.strides[dim];
    for (uint32_t d = 0; d < parameter->shape->rank && own != DYNAMIC && own != 0; d++) {
        int64_t fit = layout.strides[d] == DYNAMIC ? 0 : llabs(layout.strides[d] / own);
        if (fit > 1 && fit < room)
            room = fit;
    }
    return room;
}

// Truth values take turns, so that the rounds try both branches of any two. Other integers than
// indices are often data, so the signed rounds give them any value.
static int64_t guess_scalar(const Inputs *inputs, const Parameter *parameter, uint32_t round,
                            Deck *deck) {
    const Type *type = parameter->shape;
    uint32_t position = parameter - inputs->parameters.items;
    if (type->width == 1)
        return (round + (position & round / 2)) % 2;
    IntegerRange range =
        noise_range((Noise){0, round == MASK_ROUND ? STYLE_NETWORK : inputs->noise.style}, type);
    if (type->kind == TYPE_INDEX || inputs->noise.style != STYLE_SIGNED)
        return deal(deck) %
               (range.high < MOST_GUESSES + SMALLEST_GUESS ? range.high + 1 : INT64_MAX);
    uint64_t bits = noise_bits(noise_fork(deck->noise, 0), position);
    return range.low + (int64_t)(bits % (uint64_t)(range.high - range.low + 1));
}

// Many small sizes still make a huge array. Lowers the largest until their product is modest.
static void shrink_sizes(const ChoiceKind *kinds, int64_t *choices, uint32_t rank,
                         uint32_t first_dim) {
    for (;;) {
        double product = 1;
        int64_t *largest = NULL;
        for (uint32_t i = 0; i < rank; i++) {
            uint32_t choice = size_choice((first_dim + i) % rank);
            if (kinds[choice] != CHOICE_SIZE)
                continue;
            product *= (double)choices[choice];
            largest = largest && *largest >= choices[choice] ? largest : &choices[choice];
        }
        if (!largest || product <= LARGEST_PRODUCT)
            return;
        --*largest;
    }
}

static void start_parameter(Inputs *inputs, const Parameter *parameter, uint32_t round, Guess guess,
                            Deck *deck) {
    bool deals = guess == GUESS_DISTINCT || guess == GUESS_SMALL;
    const ChoiceKind *kinds = &inputs->kinds.items[parameter->first];
    int64_t *choices = &inputs->choices.items[parameter->first];
    if (kinds[CHOICE_LOW] == CHOICE_SCALAR) {
        bool is_free = deals || parameter->shape->width == 1;
        choices[CHOICE_LOW] = is_free ? guess_scalar(inputs, parameter, round, deck) : 1;
    } else if (kinds[CHOICE_LOW] == CHOICE_RANGE) {
        IntegerRange range = noise_range(inputs->noise, parameter->shape->element);
        choices[CHOICE_LOW] = range.low;
        choices[CHOICE_HIGH] = range.high;
    }
    uint32_t rank = type_rank(parameter->shape);
    for (uint32_t d = 0; d < rank; d++) {
        if (kinds[size_choice(d)] != CHOICE_SIZE)
            continue;
        int64_t size = deals                   ? deal(deck)
                       : guess == GUESS_BY_DIM ? deck->cards[(d + round) % deck->count]
                                               : EQUAL_GUESS;
        int64_t room = room_for(parameter, d);
        choices[size_choice(d)] = size < room ? size : room;
    }
    shrink_sizes(kinds, choices, rank, deck->noise.seed % MAX_RANK);
    for (uint32_t d = 0; d <= rank; d++) {
        uint64_t bits = noise_bits(noise_fork(deck->noise, 1), parameter->first + d);
        if (kinds[gap_choice(d)] == CHOICE_GAP)
            choices[gap_choice(d)] = deals ? 1 + (int64_t)(bits % DISTINCT_GAPS) : 0;
    }
}

Noise noise_of_round(uint64_t seed, uint32_t round) {
    return noise_fork((Noise){seed, round_styles[round]}, round);
}

void inputs_start(Inputs *inputs, uint64_t seed, uint32_t round, uint32_t trial, Guess guess) {
    inputs->noise = noise_of_round(seed, round);
    Deck deck = new_deck(inputs, noise_fork(inputs->noise, ~(uint64_t)trial), guess);
    FOR_EACH (parameter, inputs->parameters)
        start_parameter(inputs, parameter, round, guess, &deck);
}

void inputs_set_choices(Inputs *inputs, const int64_t *choices) {
    if (inputs->choices.count)
        memcpy(inputs->choices.items, choices, inputs->choices.count * sizeof *choices);
}

SavedInputs inputs_save(const Inputs *inputs, Arena *arena) {
    return (SavedInputs){ARENA_COPY(arena, inputs->choices.items, inputs->choices.count),
                         inputs->noise};
}

void inputs_restore(Inputs *inputs, const SavedInputs *saved) {
    inputs_set_choices(inputs, saved->choices);
    inputs->noise = saved->noise;
}

// The sizes and strides of an argument, without a buffer.
static View layout_of(const Inputs *inputs, const Parameter *parameter) {
    const int64_t *choices = &inputs->choices.items[parameter->first];
    int64_t sizes[MAX_RANK];
    int64_t gaps[MAX_RANK];
    uint32_t rank = type_rank(parameter->shape);
    for (uint32_t d = 0; d < rank; d++) {
        sizes[d] = choices[size_choice(d)];
        gaps[d] = choices[gap_choice(d)];
    }
    View layout = view_dense(NULL, 0, sizes, rank);
    if (parameter->layout) {
        type_layout(parameter->layout, &layout);
        view_settle_strides(&layout, gaps);
        if (layout.offset == DYNAMIC)
            layout.offset = choices[gap_choice(rank)];
    }
    return layout;
}

static bool has_free_choice(const Inputs *inputs, const Parameter *parameter) {
    for (uint32_t i = 0; i <= gap_choice(type_rank(parameter->shape)); i++)
        if (inputs->kinds.items[parameter->first + i] != CHOICE_FIXED)
            return true;
    return false;
}

static Noise noise_of(const Inputs *inputs, const Parameter *parameter) {
    Noise noise = noise_fork(inputs->noise, parameter - inputs->parameters.items);
    Palette palette = inputs->palette;
    return palette.kind ? noise_fork(noise, palette.repeat * PALETTE_KINDS + palette.kind) : noise;
}

static Drawing drawing_of(const Inputs *inputs, const Parameter *parameter, Noise noise) {
    const int64_t *choices = &inputs->choices.items[parameter->first];
    IntegerRange range = {choices[CHOICE_LOW],
                          choices[type_is_shaped(parameter->shape) ? CHOICE_HIGH : CHOICE_LOW]};
    return (Drawing){inputs->palette, noise, parameter - inputs->parameters.items, range,
                     parameter->reals};
}

static void draw(const Inputs *inputs, const Parameter *parameter, Noise noise, const View *view) {
    Drawing drawing = drawing_of(inputs, parameter, noise);
    draw_elements(&drawing, view);
}

// A search may run a model many times to find the range of its indices, and its weights take longer
// to draw than a run.
static const View *drawn_once(const Inputs *inputs, Parameter *parameter, const View *layout) {
    Noise noise = noise_of(inputs, parameter);
    if (parameter->drawn && parameter->drawn_noise.seed == noise.seed &&
        parameter->drawn_noise.style == noise.style)
        return parameter->drawn;
    if (!parameter->drawn) {
        View view = view_defined(inputs->heap, type_scalar(parameter->shape), layout->sizes,
                                 layout->rank, NULL);
        parameter->drawn = ARENA_COPY(&inputs->heap->arena, &view, 1);
    }
    draw(inputs, parameter, noise, parameter->drawn);
    parameter->drawn_noise = noise;
    return parameter->drawn;
}

static void fill_memory(const Inputs *inputs, const Parameter *parameter, const View *view) {
    Noise noise = noise_of(inputs, parameter);
    View all = view_dense(view->buffer, 0, &view->buffer->count, 1);
    if (all.sizes[0] > view_count(view)) // What lies between the elements shows a stray access.
        draw(inputs, parameter, noise_fork(noise, 0), &all);
    if (parameter->data)
        view_copy(view, parameter->data);
    else
        draw(inputs, parameter, noise, view);
}

// No op changes a tensor, vector or scalar, so a run can read one where it already is.
static View make_value(const Inputs *inputs, Parameter *parameter, Heap *heap, const View *layout) {
    const Type *element = type_scalar(parameter->shape);
    const View *data = parameter->data;
    if (!data && type_is_tensor(parameter->declared) && !has_free_choice(inputs, parameter))
        data = drawn_once(inputs, parameter, layout);
    if (data && (data->buffer->taint_stride || !view_is_dense(data)))
        return view_clone(heap, data);
    View view =
        view_defined(heap, element, layout->sizes, layout->rank, data ? data->buffer->bytes : NULL);
    if (!data)
        draw(inputs, parameter, noise_of(inputs, parameter), &view);
    return view;
}

static View make_argument(const Inputs *inputs, Parameter *parameter, Heap *heap, bool dry_run) {
    const Type *element = type_scalar(parameter->shape);
    View view = layout_of(inputs, parameter);
    int64_t count = view_count(&view);
    if (count > MAX_ELEMENTS) {
        fail_at(inputs->ctx, NULL, "an argument has %s elements, and the limit is %" PRId64,
                numbers_text(&inputs->ctx->scratch, view.sizes, view.rank, "x"), MAX_ELEMENTS);
    }
    bool is_blank = dry_run && count > DRY_RUN_ELEMENTS;
    if (type_is_memref(parameter->declared)) {
        view = view_new_strided(heap, element, &view, buffer_new_unset);
        if (!is_blank)
            fill_memory(inputs, parameter, &view);
        return view;
    }
    if (is_blank)
        return view_splat(heap, element, (Element){.taint = TAINT_UNINITIALISED}, view.sizes,
                          view.rank);
    return make_value(inputs, parameter, heap, &view);
}

View *inputs_make(const Inputs *inputs, Heap *heap, bool dry_run, const View *shared) {
    View *arguments = heap_alloc(heap, inputs->parameters.count * sizeof(View));
    for (uint32_t i = 0; i < inputs->parameters.count; i++) {
        Parameter *parameter = &inputs->parameters.items[i];
        arguments[i] = shared && !type_is_memref(parameter->declared)
                           ? shared[i]
                           : make_argument(inputs, parameter, heap, dry_run);
    }
    return arguments;
}

// Such a range needs no mention: the same seed gives it again.
static bool has_first_range(const Inputs *inputs, const Parameter *parameter) {
    if (inputs->kinds.items[parameter->first + CHOICE_LOW] != CHOICE_RANGE)
        return false;
    const int64_t *choices = &inputs->choices.items[parameter->first];
    IntegerRange first = noise_range(inputs->noise, parameter->shape->element);
    return choices[CHOICE_LOW] == first.low && choices[CHOICE_HIGH] == first.high;
}

bool inputs_make_harsh(Inputs *inputs, Harshness harshness) {
    bool is_new = harshness == HARSH_DATA;
    FOR_EACH (parameter, inputs->parameters) {
        int64_t *choices = &inputs->choices.items[parameter->first];
        if (harshness >= HARSH_ARRAYS && has_first_range(inputs, parameter)) {
            IntegerRange range = whole_range(parameter->shape->element);
            choices[CHOICE_LOW] = range.low;
            choices[CHOICE_HIGH] = range.high;
            is_new |= harshness == HARSH_ARRAYS;
        } else if (harshness == HARSH_ALL &&
                   inputs->kinds.items[parameter->first] == CHOICE_SCALAR) {
            Drawing drawing = drawing_of(inputs, parameter, noise_of(inputs, parameter));
            drawing.integers = whole_range(parameter->shape);
            choices[CHOICE_LOW] = draw_integer(&drawing);
            is_new = true;
        }
    }
    return is_new;
}

static const char *parameter_text(const Inputs *inputs, const Parameter *parameter, Arena *arena) {
    Context *ctx = inputs->ctx;
    const Type *type = parameter->shape;
    const Type *element = type_scalar(type);
    const int64_t *choices = &inputs->choices.items[parameter->first];
    View layout = layout_of(inputs, parameter);
    if (type_is_tensor(type)) {
        type = type_tensor(ctx, layout.sizes, layout.rank, element, NULL);
    } else if (type_is_memref(type)) {
        const Attr *strides = attr_strided(ctx, layout.strides, layout.rank, layout.offset);
        type = type_memref(ctx, layout.sizes, layout.rank, element,
                           parameter->layout ? strides : NULL, NULL);
    }
    const char *text = type_text(ctx, type);
    if (parameter->data && !type_is_shaped(type)) {
        return arena_printf(arena, "%s=%s", text,
                            element_text(type, view_read(parameter->data, NULL)).text);
    }
    if (parameter->reals && !parameter->data)
        return arena_printf(arena, "%s=%.17g..%.17g", text, parameter->reals->low,
                            parameter->reals->high);
    if (!takes_range(element) || parameter->data || has_first_range(inputs, parameter))
        return text;
    if (!type_is_shaped(type))
        return arena_printf(arena, "%s=%" PRId64, text, choices[CHOICE_LOW]);
    return arena_printf(arena, "%s=%" PRId64 "..%" PRId64, text, choices[CHOICE_LOW],
                        choices[CHOICE_HIGH]);
}

double inputs_element_count(const Inputs *inputs) {
    double count = 0;
    FOR_EACH (parameter, inputs->parameters) {
        View layout = layout_of(inputs, parameter);
        count += (double)view_count(&layout);
    }
    return count;
}

bool inputs_have(const Inputs *inputs, ChoiceKind wanted) {
    FOR_EACH (kind, inputs->kinds)
        if (*kind == wanted)
            return true;
    return false;
}

bool inputs_have_short(const Inputs *inputs) {
    FOR_EACH (parameter, inputs->parameters) {
        View layout = layout_of(inputs, parameter);
        if (view_count(&layout) < PALETTE_REPEATS)
            return true;
    }
    return false;
}

bool inputs_are_stated(const Inputs *inputs, uint32_t position) {
    const Parameter *parameter = &inputs->parameters.items[position];
    const int64_t *choices = &inputs->choices.items[parameter->first];
    if (parameter->data || parameter->reals)
        return parameter->data || parameter->reals->low == parameter->reals->high;
    return takes_range(type_scalar(parameter->shape)) &&
           inputs->kinds.items[parameter->first + CHOICE_LOW] == CHOICE_FIXED &&
           choices[CHOICE_LOW] == choices[CHOICE_HIGH];
}

bool inputs_have_sizes(const Inputs *inputs) {
    return inputs_have(inputs, CHOICE_SIZE) || inputs_have(inputs, CHOICE_SCALAR) ||
           inputs_have(inputs, CHOICE_GAP);
}

const char *inputs_text(const Inputs *inputs, Arena *arena) {
    bool any_chosen = inputs_have_sizes(inputs);
    FOR_EACH (parameter, inputs->parameters)
        any_chosen |= inputs->kinds.items[parameter->first + CHOICE_LOW] == CHOICE_RANGE &&
                      !has_first_range(inputs, parameter);
    if (!any_chosen)
        return NULL;
    bool is_numbered = inputs->parameters.count > MOST_LISTED;
    ARRAY(char) text = {0};
    for (uint32_t i = 0; i < inputs->parameters.count; i++) {
        const Parameter *parameter = &inputs->parameters.items[i];
        const char *item = parameter_text(inputs, parameter, arena);
        if (is_numbered && strcmp(item, type_text(inputs->ctx, parameter->declared)) == 0)
            continue;
        item = arena_printf(arena, "%s%s%s", text.count ? ", " : "",
                            is_numbered ? arena_printf(arena, "%u: ", i) : "", item);
        while (*item)
            ARRAY_PUSH(arena, text, *item++);
    }
    ARRAY_PUSH(arena, text, '\0');
    return text.items;
}
