// Compiling a format into steps.
#include "text/format.h"

#include "support/scan.h"
#include "text/printer.h"

typedef struct {
    Context *ctx;
    const OpInfo *info;
    const char *at;
    Format *format;
} Compiler;

static _Noreturn void fail_format(const Compiler *compiler, const char *problem) {
    fail_at(compiler->ctx, NULL, "the format of '%s' has %s before '%s'", compiler->info->def->name,
            problem, compiler->at);
}

static bool take(Compiler *compiler, char byte) {
    bool found = *compiler->at == byte;
    compiler->at += found;
    return found;
}

static Str take_name(Compiler *compiler) {
    Str name = {compiler->at, 0};
    for (; is_keyword_byte(*compiler->at) && *compiler->at != '$'; compiler->at++)
        name.length++;
    return name;
}

static void add_field(Compiler *compiler, FormatStep *step, Str name) {
    Field field = signature_field(compiler->info->signature, name);
    if (field.kind == FIELD_NONE || step->field_count == MAX_STEP_FIELDS)
        fail_format(compiler, "an unknown name");
    if (field.kind == FIELD_PROP)
        compiler->format->props |= PROP(field.position);
    step->kinds[step->field_count] = field.kind;
    step->positions[step->field_count++] = field.position;
}

static void compile_arguments(Compiler *compiler, FormatStep *step) {
    if (!take(compiler, '('))
        return;
    while (!take(compiler, ')')) {
        add_field(compiler, step, take_name(compiler));
        if (take(compiler, ','))
            take(compiler, ' ');
    }
}

static bool has_right_fields(const FormatStep *step) {
    switch (step->kind) {
    case STEP_TYPES:
        return step->field_count == 1 && step->kinds[0] <= FIELD_RESULT;
    case STEP_SIGNATURE:
        return !step->field_count || (step->field_count == 2 && step->kinds[0] <= FIELD_RESULT &&
                                      step->kinds[1] <= FIELD_RESULT);
    case STEP_MIXED:
        return step->field_count == 2 && step->kinds[0] == FIELD_OPERAND &&
               step->kinds[1] == FIELD_PROP;
    case STEP_FIELD:
        return step->kinds[0] != FIELD_RESULT;
    default:
        return true;
    }
}

// What follows a `$`.
static void compile_variable(Compiler *compiler, FormatStep *step) {
    Str name = take_name(compiler);
    bool has_arguments = *compiler->at == '(';
    bool is_field = signature_field(compiler->info->signature, name).kind != FIELD_NONE;
    step->directive = directive_named(compiler->ctx, name);
    step->kind = str_is(name, "attrs")                             ? STEP_ATTRS
                 : str_is(name, "attributes")                      ? STEP_ATTRIBUTES
                 : str_is(name, "signature")                       ? STEP_SIGNATURE
                 : str_is(name, "type") && has_arguments           ? STEP_TYPES
                 : str_is(name, "mixed") && has_arguments          ? STEP_MIXED
                 : step->directive && (has_arguments || !is_field) ? STEP_DIRECTIVE
                                                                   : STEP_FIELD;
    if (step->kind == STEP_FIELD)
        add_field(compiler, step, name);
    else if (step->kind != STEP_ATTRS && step->kind != STEP_ATTRIBUTES)
        compile_arguments(compiler, step);
    if (!has_right_fields(step))
        fail_format(compiler, "the wrong kind of name");
}

static Str take_token(Compiler *compiler) {
    take(compiler, '\\');
    Str token = take_name(compiler);
    if (!token.length) {
        token.length = strncmp(compiler->at, "->", 2) == 0 ? 2 : 1;
        compiler->at += token.length;
    }
    return token;
}

static void compile_steps(Compiler *compiler, bool space_before, FormatStep *optional);

static void compile_optional(Compiler *compiler, FormatStep step) {
    Format *format = compiler->format;
    uint32_t position = format->steps.count;
    step.kind = STEP_OPTIONAL;
    ARRAY_PUSH(&compiler->ctx->arena, format->steps, step);
    compile_steps(compiler, false, &step);
    if (!take(compiler, '}') || !step.field_count)
        fail_format(compiler, "an optional part with no field or no end");
    step.span = (uint8_t)(format->steps.count - position - 1);
    format->steps.items[position] = step;
}

// Stops at the end or at a `}`. Gives `optional`, unless it is NULL, the fields of its anchor.
static void compile_steps(Compiler *compiler, bool space_before, FormatStep *optional) {
    while (*compiler->at && *compiler->at != '}') {
        if (*compiler->at == ' ' || *compiler->at == '~') {
            space_before = *compiler->at++ == ' ';
            continue;
        }
        FormatStep step = {.space_before = space_before};
        space_before = false;
        if (take(compiler, '{')) {
            compile_optional(compiler, step);
            continue;
        }
        if (take(compiler, '$'))
            compile_variable(compiler, &step);
        else
            step.token = take_token(compiler);
        // These print their own space, or nothing.
        bool is_unit = step.kind == STEP_FIELD && step.kinds[0] == FIELD_PROP &&
                       compiler->info->signature->props[step.positions[0]].kind == PROP_UNIT;
        step.space_before &= step.kind != STEP_ATTRS && step.kind != STEP_ATTRIBUTES && !is_unit;
        if (optional && step.field_count && (take(compiler, '^') || !optional->field_count)) {
            optional->field_count = step.field_count;
            memcpy(optional->kinds, step.kinds, sizeof step.kinds);
            memcpy(optional->positions, step.positions, sizeof step.positions);
        }
        ARRAY_PUSH(&compiler->ctx->arena, compiler->format->steps, step);
    }
}

const Format *format_of(Context *ctx, const OpInfo *info) {
    if (!info->format) {
        Compiler compiler = {ctx, info, info->def->format, ARENA_NEW(&ctx->arena, Format, 1)};
        compile_steps(&compiler, !strchr("([<", *compiler.at), NULL);
        if (*compiler.at)
            fail_format(&compiler, "a stray brace");
        ((OpInfo *)info)->format = compiler.format;
    }
    return info->format;
}
