#include "pass/pipeline.h"

#include "support/nearest.h"

enum { MAX_PIPELINE_NESTING = 64 };

#define SPACES " \t\r\n"

static const PassDef *find_pass(Context *ctx, Str name) {
    for (uint32_t i = 0; i < pass_count; i++)
        if (str_is(name, pass_table[i].name))
            return &pass_table[i];
    Nearest nearest = {.word = name};
    for (uint32_t i = 0; i < pass_count; i++)
        nearest_offer(&nearest, pass_table[i].name);
    fail_at(ctx, NULL, "unknown pass '%.*s'; the nearest is '%s'", STR_ARGS(name), nearest.name);
}

static uint32_t find_option(Context *ctx, const PassDef *pass, Str name) {
    Nearest nearest = {.word = name};
    for (uint32_t i = 0; i < pass_option_count(pass); i++) {
        if (str_is(name, pass->options[i].name))
            return i;
        nearest_offer(&nearest, pass->options[i].name);
    }
    if (!nearest.name)
        fail_at(ctx, NULL, "pass '%s' takes no options, but was given '%.*s'", pass->name,
                STR_ARGS(name));
    fail_at(ctx, NULL, "pass '%s' has no option '%.*s'; the nearest is '%s'", pass->name,
            STR_ARGS(name), nearest.name);
}

// How much of `text` comes before the first of the `delimiters` that is not in braces or quotes.
static size_t length_before(Str text, const char *delimiters) {
    size_t depth = 0;
    char quote = '\0';
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        if (quote)
            quote = byte == quote ? '\0' : quote;
        else if (!depth && strchr(delimiters, byte))
            return i;
        else if (byte == '"' || byte == '\'')
            quote = byte;
        else
            depth += (byte == '{') - (byte == '}' && depth);
    }
    return text.length;
}

static Str without_quotes(Str value) {
    bool is_quoted = value.length >= 2 && strchr("\"'", value.bytes[0]) &&
                     value.bytes[value.length - 1] == value.bytes[0];
    return is_quoted ? (Str){value.bytes + 1, value.length - 2} : value;
}

// Takes from `*rest` what comes before such a delimiter, and drops the delimiter.
static Str split_off(Str *rest, const char *delimiters) {
    Str head = {rest->bytes, length_before(*rest, delimiters)};
    size_t taken = head.length + (head.length < rest->length);
    *rest = (Str){rest->bytes + taken, rest->length - taken};
    return head;
}

// The position of `value` among the choices, or -1.
static int position_among(const char *choices, Str value) {
    Str rest = str_of(choices);
    for (int choice = 0; rest.length; choice++)
        if (str_equal(split_off(&rest, "|"), value))
            return choice;
    return -1;
}

// A switch takes each of mlir-opt's spellings.
static uint32_t find_choice(Context *ctx, const PassDef *pass, const PassOption *option,
                            Str value) {
    Str word = position_among("|1|True|TRUE", value) >= 0    ? STR("true")
               : position_among("0|False|FALSE", value) >= 0 ? STR("false")
                                                             : value;
    int choice = position_among(option->choices, word);
    if (choice >= 0)
        return (uint32_t)choice;
    fail_at(ctx, NULL, "option '%s' of pass '%s' is one of %s, not '%.*s'", option->name,
            pass->name, option->choices, STR_ARGS(value));
}

static void set_option(Context *ctx, PassStep *step, Str setting) {
    // As in mlir-opt, an option's name alone switches it on.
    bool has_value = memchr(setting.bytes, '=', setting.length) != NULL;
    uint32_t position = find_option(ctx, step->pass, split_off(&setting, "="));
    Str value = has_value ? without_quotes(setting) : STR("true");
    const PassOption *option = &step->pass->options[position];
    step->values[position] =
        (PassValue){attr_string(ctx, value)->text,
                    option->choices ? find_choice(ctx, step->pass, option, value) : 0};
}

static PassStep make_step(Context *ctx, Str name, Str options, PassAnchor anchor) {
    PassStep step = {.pass = find_pass(ctx, name), .anchor = anchor};
    if (anchor.functions && step.pass->needs_module)
        fail_at(ctx, NULL, "pass '%s' runs on a module; move it out of func.func(...)",
                step.pass->name);
    while (options.length) {
        Str setting = split_off(&options, SPACES);
        if (setting.length)
            set_option(ctx, &step, setting);
    }
    if (step.pass->check_values)
        step.pass->check_values(ctx, step.values);
    return step;
}

// No other pass may meet what a legalizing one has yet to repair.
static void add_step(Arena *arena, Pipeline *pipeline, PassStep step) {
    ARRAY_PUSH(arena, *pipeline, step);
    PassStep *at = &ARRAY_LAST(*pipeline);
    for (; step.pass->legalizes && at > pipeline->items && !at[-1].pass->legalizes; at--)
        at[0] = at[-1];
    *at = step;
}

void pipeline_add(Context *ctx, Pipeline *pipeline, Str name, Str options) {
    add_step(&ctx->arena, pipeline, make_step(ctx, name, options, (PassAnchor){0}));
}

// list    := (element (',' element)*)?
// element := op '(' list ')' | pass ('{' options '}')?
typedef struct {
    Context *ctx;
    const char *text, *at, *end;
    Pipeline steps; // In the scratch arena.
} PipelineParser;

static char peek(PipelineParser *parser) {
    parser->at += strspn(parser->at, SPACES);
    return *parser->at;
}

static bool accept(PipelineParser *parser, char wanted) {
    bool found = peek(parser) == wanted;
    parser->at += found;
    return found;
}

static Str take_until(PipelineParser *parser, const char *delimiters) {
    Str taken = {parser->at,
                 length_before((Str){parser->at, (size_t)(parser->end - parser->at)}, delimiters)};
    parser->at += taken.length;
    return taken;
}

static _Noreturn void expected(PipelineParser *parser, const char *what) {
    fail_at(parser->ctx, NULL, "expected %s at character %td of the pipeline '%s'", what,
            parser->at - parser->text + 1, parser->text);
}

// The anchor for what stands in `op(...)`. At depth 0, builtin.module names the root itself.
static PassAnchor nest(Context *ctx, PassAnchor anchor, Str op, uint32_t depth) {
    if (depth == MAX_PIPELINE_NESTING)
        fail_at(ctx, NULL, "the pipeline nests more than %d deep", MAX_PIPELINE_NESTING);
    if (anchor.functions)
        fail_at(ctx, NULL, "func.func(...) can hold only passes, not '%.*s(...)'", STR_ARGS(op));
    if (str_is(op, "func.func"))
        anchor.functions = true;
    else if (str_is(op, "builtin.module"))
        anchor.modules += depth > 0;
    else if (!str_is(op, "any"))
        fail_at(ctx, NULL, "passes run on builtin.module, func.func or any, not on '%.*s'",
                STR_ARGS(op));
    return anchor;
}

static void parse_list(PipelineParser *parser, PassAnchor anchor, uint32_t depth);

static void parse_element(PipelineParser *parser, PassAnchor anchor, uint32_t depth) {
    peek(parser);
    Str name = take_until(parser, "(){}," SPACES);
    if (!name.length)
        expected(parser, "a pass");
    if (accept(parser, '(')) {
        parse_list(parser, nest(parser->ctx, anchor, name, depth), depth + 1);
        if (!accept(parser, ')'))
            expected(parser, "',' or ')'");
        return;
    }
    Str options = STR("");
    if (accept(parser, '{')) {
        options = take_until(parser, "}");
        if (!accept(parser, '}'))
            expected(parser, "'}'");
    }
    PassStep step = make_step(parser->ctx, name, options, anchor);
    ARRAY_PUSH(&parser->ctx->scratch, parser->steps, step);
}

static void parse_list(PipelineParser *parser, PassAnchor anchor, uint32_t depth) {
    if (peek(parser) == ')' || peek(parser) == '\0')
        return;
    do
        parse_element(parser, anchor, depth);
    while (accept(parser, ','));
}

void pipeline_parse(Context *ctx, Arena *arena, Pipeline *pipeline, const char *text) {
    PipelineParser parser = {.ctx = ctx, .text = text, .at = text, .end = text + strlen(text)};
    parse_list(&parser, (PassAnchor){0}, 0);
    if (peek(&parser) != '\0')
        expected(&parser, "',' or the end");
    // From here on nothing fails, so an error adds no step.
    ARRAY_RESERVE(arena, *pipeline, (size_t)pipeline->count + parser.steps.count);
    FOR_EACH (step, parser.steps)
        add_step(arena, pipeline, *step);
}
