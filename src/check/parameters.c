// What the signature and the user say about each argument.
#include "check/inputs.h"

#include "array/npy.h"
#include "eval/layout.h"
#include "ir/describe.h"
#include "ir/float.h"
#include "text/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { ASSUMED_RANK = 2 };

// An unranked argument is mostly cast at once, and the cast tells its rank.
static const Type *assume_shape(Context *ctx, const Value *argument) {
    const Type *type = argument->type;
    if (!type_is_shaped(type) || type_is_ranked(type))
        return type;
    FOR_USES (use, argument) {
        bool is_cast = op_has(use->user, TRAIT_CAST);
        if (is_cast && type_is_ranked(op_result(use->user, 0)->type))
            return op_result(use->user, 0)->type;
    }
    const int64_t shape[ASSUMED_RANK] = {DYNAMIC, DYNAMIC};
    return type_is_tensor(type) ? type_tensor(ctx, shape, ASSUMED_RANK, type->element, NULL)
                                : type_memref(ctx, shape, ASSUMED_RANK, type->element, NULL, NULL);
}

static void add_choice(Inputs *inputs, Heap *heap, ChoiceKind kind, int64_t value) {
    ARRAY_PUSH(&heap->arena, inputs->kinds, kind);
    ARRAY_PUSH(&heap->arena, inputs->choices, value);
}

// Gives the parameter new choices, which are free wherever its types leave something open.
static void add_choices(Inputs *inputs, Heap *heap, Parameter *parameter) {
    const Type *shape = parameter->shape;
    View layout = {.rank = type_rank(shape)};
    type_sizes(shape, layout.sizes);
    if (parameter->layout)
        type_layout(parameter->layout, &layout);
    parameter->first = inputs->choices.count;
    ChoiceKind values = type_is_shaped(shape) ? CHOICE_RANGE : CHOICE_SCALAR;
    add_choice(inputs, heap,
               takes_range(type_scalar(shape)) && !parameter->data ? values : CHOICE_FIXED, 0);
    add_choice(inputs, heap, CHOICE_FIXED, 1);
    for (uint32_t d = 0; d < layout.rank; d++) {
        add_choice(inputs, heap, layout.strides[d] == DYNAMIC ? CHOICE_GAP : CHOICE_FIXED, 0);
        add_choice(inputs, heap, layout.sizes[d] == DYNAMIC ? CHOICE_SIZE : CHOICE_FIXED,
                   layout.sizes[d]);
    }
    add_choice(inputs, heap, layout.offset == DYNAMIC ? CHOICE_GAP : CHOICE_FIXED, 0);
}

static bool sizes_fit(const Type *declared, const int64_t *sizes, uint32_t rank) {
    if (type_is_shaped(declared) && !type_is_ranked(declared))
        return true;
    int64_t own[MAX_RANK];
    type_sizes(declared, own);
    bool fits = rank == type_rank(declared);
    for (uint32_t d = 0; d < rank && fits; d++)
        fits = own[d] == DYNAMIC || own[d] == sizes[d];
    return fits;
}

static bool type_fits(const Type *declared, const Type *given) {
    if (given->kind != TYPE_TENSOR && given->kind != TYPE_MEMREF)
        return given == declared;
    return type_is_tensor(declared) == type_is_tensor(given) &&
           type_is_memref(declared) == type_is_memref(given) &&
           declared->element == given->element && sizes_fit(declared, given->shape, given->rank);
}

static const Type *strided_type(const Type *type) {
    return type->kind == TYPE_MEMREF && type->layout ? type : NULL;
}

// The first `wanted` that stands outside all brackets, or the end of the text.
static char *find_outside_brackets(char *text, char wanted) {
    int depth = 0;
    for (; *text && (depth || *text != wanted); text++) {
        if (text[0] == '-' && text[1] == '>')
            text++;
        else
            depth += (strchr("<([{", *text) != NULL) - (strchr(">)]}", *text) != NULL);
    }
    return text;
}

// Ends `*text` at the first `mark` outside brackets, and moves on past it; to NULL if there is
// none.
static char *split_off(char **text, char mark) {
    char *first = *text;
    char *end = find_outside_brackets(first, mark);
    *text = *end ? end + 1 : NULL;
    *end = '\0';
    return first;
}

static bool is_blank(const char *text) {
    return text[strspn(text, " \t\n")] == '\0';
}

static bool parse_integer(const char **text, const Type *type, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(*text, &end, 10);
    bool is_number = end != *text && !errno;
    *text = end;
    return is_number && integer_fits(type, *value);
}

static bool parse_range(const char *text, const Type *type, int64_t *choices) {
    if (!parse_integer(&text, type_scalar(type), &choices[CHOICE_LOW]))
        return false;
    choices[CHOICE_HIGH] = choices[CHOICE_LOW];
    if (type_is_shaped(type) && strncmp(text, "..", 2) == 0) {
        text += 2;
        if (!parse_integer(&text, type->element, &choices[CHOICE_HIGH]))
            return false;
    }
    return is_blank(text) && choices[CHOICE_LOW] <= choices[CHOICE_HIGH];
}

static bool parse_real(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && is_blank(end);
}

// One value of a scalar may be any float, but the ends of a range are finite.
static bool parse_reals(const char *text, Heap *heap, Parameter *parameter) {
    const char *dots = strstr(text, "..");
    const char *low = dots ? arena_printf(&heap->arena, "%.*s", (int)(dots - text), text) : text;
    RealRange range;
    if (!parse_real(low, &range.low) || !parse_real(dots ? dots + 2 : text, &range.high))
        return false;
    if (dots || type_is_shaped(parameter->shape)) {
        parameter->reals = ARENA_COPY(&heap->arena, &range, 1);
        return isfinite(range.low) && isfinite(range.high) && range.low <= range.high;
    }
    Element element = {{float_from_double(parameter->shape->format, range.low), 0}, 0};
    View data = view_splat(heap, parameter->shape, element, NULL, 0);
    parameter->data = ARENA_COPY(&heap->arena, &data, 1);
    return true;
}

static void read_values(Inputs *inputs, Heap *heap, Parameter *parameter, const char *text) {
    const Type *type = parameter->shape;
    inputs->kinds.items[parameter->first + CHOICE_LOW] = CHOICE_FIXED;
    if (type_scalar(type)->kind == TYPE_FLOAT
            ? parse_reals(text, heap, parameter)
            : takes_range(type_scalar(type)) &&
                  parse_range(text, type, &inputs->choices.items[parameter->first]))
        return;
    fail_at(inputs->ctx, NULL,
            "--shapes gives %s the value '%s'; write a number that fits, or LOW..HIGH for floats "
            "or an array of integers",
            type_text(inputs->ctx, type), text);
}

typedef struct {
    Context *ctx;
    const char *text;
    const Type *type;
} TypeReading;

static void read_item_type(void *data) {
    TypeReading *reading = data;
    reading->type = read_type(reading->ctx, str_of(reading->text));
}

static void refine(Context *ctx, Parameter *parameter, uint32_t position, const char *text) {
    TypeReading reading = {ctx, text + strspn(text, " \t\n"), NULL};
    if (!failure_catch(&ctx->failure, read_item_type, &reading)) {
        if (ctx->failure.out_of_memory)
            failure_propagate(&ctx->failure);
        fail_at(ctx, NULL, "--shapes has '%s', which is no type: %s", reading.text,
                arena_printf(&ctx->scratch, "%s", ctx->failure.message));
    }
    if (!type_fits(parameter->declared, reading.type)) {
        fail_at(ctx, NULL, "--shapes gives %s for argument %u, which is %s",
                type_text(ctx, reading.type), position, type_text(ctx, parameter->declared));
    }
    if (reading.type == parameter->declared)
        return;
    parameter->shape = reading.type;
    parameter->layout =
        strided_type(strided_type(reading.type) ? reading.type : parameter->declared);
}

// The item of each argument, or NULL. One that starts with "N:" is for argument N, and any other
// for the argument after the last item's.
static char **deal_items(Context *ctx, const Op *function, const char *shapes) {
    uint32_t argument_count = op_body(function)->arg_count;
    const char *name = symbol_name(function)->text;
    char **items = ARENA_NEW(&ctx->scratch, char *, argument_count);
    if (!shapes)
        return items;
    char *rest = arena_printf(&ctx->arena, "%s", shapes); // Types may point into it.
    uint32_t count = 0;
    bool is_numbered = false;
    for (unsigned long long position = 0; rest && (count || !is_blank(rest)); position++, count++) {
        char *item = split_off(&rest, ',');
        char *end;
        unsigned long long number = strtoull(item, &end, 10);
        if (end != item && *end == ':') {
            position = number;
            item = end + 1;
            is_numbered = true;
        }
        if (position >= argument_count && is_numbered)
            fail_at(ctx, NULL, "--shapes has an item for argument %llu, but @%s has %u arguments",
                    position, name, argument_count);
        if (position < argument_count && items[position])
            fail_at(ctx, NULL, "--shapes has two items for argument %llu", position);
        if (position < argument_count)
            items[position] = item;
    }
    if (count != argument_count && !is_numbered)
        fail_at(ctx, NULL,
                "--shapes has %u items, but @%s has %u arguments; to give only some, number them, "
                "as in '0: tensor<4xf32>'",
                count, name, argument_count);
    return items;
}

Inputs inputs_new(Context *ctx, Heap *heap, const Op *function, const char *shapes) {
    const Block *entry = op_body(function);
    char **items = deal_items(ctx, function, shapes);
    Inputs inputs = {.ctx = ctx, .heap = heap};
    for (uint32_t i = 0; i < entry->arg_count; i++) {
        const Type *declared = entry->args[i].type;
        if (!is_storable(type_scalar(declared)))
            fail_at(ctx, NULL, "cannot make an argument of type %s", type_text(ctx, declared));
        const Type *shape = assume_shape(ctx, &entry->args[i]);
        Parameter parameter = {declared, shape, .layout = strided_type(shape)};
        char *values = items[i];
        if (values)
            refine(ctx, &parameter, i, split_off(&values, '='));
        add_choices(&inputs, heap, &parameter);
        if (values)
            read_values(&inputs, heap, &parameter, values);
        ARRAY_PUSH(&heap->arena, inputs.parameters, parameter);
    }
    return inputs;
}

// Integers convert where they fit. Floats do not, except that f32 stands in for the formats that
// NumPy lacks.
static void convert(Context *ctx, uint32_t position, const View *to, const View *from) {
    const Type *type = to->buffer->element;
    const Type *own = from->buffer->element;
    bool rounds = type->kind == TYPE_FLOAT && own == npy_element(ctx, type);
    if (!rounds && !(takes_range(type) && takes_range(own))) {
        fail_at(ctx, NULL, "argument %u takes %s elements, but its input has %s; convert it to %s",
                position, type_text(ctx, type), type_text(ctx, own),
                npy_type_name(ctx, type_is_wide(type) ? type_i64(ctx) : npy_element(ctx, type)));
    }
    FOR_INDICES (at, from->sizes, from->rank) {
        Element element = view_read(from, at.indices);
        int64_t integer = rounds ? 0 : integer_of(own, element.scalar);
        bool is_huge = integer < 0 && own->kind == TYPE_INTEGER && own->signedness == UNSIGNED;
        bool keeps_bits =
            own->width == type->width && type->kind == TYPE_INTEGER && type->signedness == SIGNLESS;
        if (!rounds && !keeps_bits && (is_huge || !integer_fits(type, integer))) {
            fail_at(ctx, NULL, "argument %u takes %s elements, but its input has %s at [%s]",
                    position, type_text(ctx, type), element_text(own, element).text,
                    numbers_text(&ctx->scratch, at.indices, at.rank, ", "));
        }
        view_write(to, at.indices, (Element){convert_scalar(own, element.scalar, type), 0});
    }
}

void inputs_give(Inputs *inputs, Heap *heap, uint32_t position, const View *data) {
    Context *ctx = inputs->ctx;
    Parameter *parameter = &inputs->parameters.items[position];
    const Type *declared = parameter->declared;
    const Type *element = type_scalar(declared);
    if (!sizes_fit(declared, data->sizes, data->rank)) {
        fail_at(ctx, NULL, "argument %u is %s, but its input has the shape (%s)", position,
                type_text(ctx, declared),
                numbers_text(&ctx->scratch, data->sizes, data->rank, ", "));
    }
    View converted = *data;
    if (data->buffer->element != element) {
        converted = view_new(heap, element, data->sizes, data->rank);
        convert(ctx, position, &converted, data);
    }
    for (uint32_t i = 0; i <= gap_choice(type_rank(parameter->shape)); i++)
        inputs->kinds.items[parameter->first + i] = CHOICE_FIXED;
    if (type_is_tensor(declared))
        parameter->shape = type_tensor(ctx, data->sizes, data->rank, element, NULL);
    else if (type_is_memref(declared))
        parameter->shape = type_memref(ctx, data->sizes, data->rank, element, NULL, NULL);
    if (parameter->layout && parameter->layout->rank != data->rank)
        parameter->layout = NULL;
    parameter->data = ARENA_COPY(&heap->arena, &converted, 1);
    add_choices(inputs, heap, parameter);
}
