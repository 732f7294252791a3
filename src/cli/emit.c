// `pleat emit-c`: write a function as a C file and its header.
#include "check.h"
#include "input.h"
#include "output.h"

#include <stdlib.h>
#include <string.h>

enum {
    EMIT_OUTPUT,
    EMIT_NAME,
    EMIT_ENTRY,
    EMIT_SHAPES,
    EMIT_TARGET,
    EMIT_O0,
    EMIT_STAND_INS,
    FLAG_COUNT
};

static const Flag flags[FLAG_COUNT] = {
    {"o", "NAME.c", "Write this file, and NAME.h (default: the C file to standard output)"},
    {"name", "NAME", "Start the public names with this (default: model)"},
    {"entry", "NAME", "Write this function (default: the only public one, else main)"},
    {"shapes", "LIST", "Fix what the arguments leave open, as in 'tensor<4x6xf32>, index=3'"},
    TARGET_FLAG,
    O0_FLAG,
    {"stand-ins", NULL, "Write seeded values for constants without data"},
};

typedef struct {
    const char *path, *output, *name;
    PleatRunOptions options;
} Emit;

static void take_argument(Emit *emit, const Argument *argument) {
    const char **const values[FLAG_COUNT] = {&emit->output, &emit->name, &emit->options.entry,
                                             &emit->options.shapes, &emit->options.native.target};
    if (argument->flag == ARGUMENT_OPERAND)
        emit->path = argument->value;
    else if (argument->flag == EMIT_O0)
        emit->options.native.unoptimised = argument->on;
    else if (argument->flag == EMIT_STAND_INS)
        emit->options.stand_ins = argument->on;
    else
        *values[argument->flag] = argument->value;
}

// A C file beside the header of another would be worse than neither. `header` may be empty.
static bool write_code(const PleatCode *code, const char *source, const char *header) {
    const char *paths[] = {source, header};
    const char *texts[] = {code->source, code->header};
    OutputFile files[LENGTH_OF(paths)];
    size_t count = *header ? 2 : 1;
    size_t opened = 0;
    while (opened < count && output_open(&files[opened], paths[opened]))
        opened++;
    bool is_written = opened == count;
    for (size_t i = 0; i < count && is_written; i++)
        is_written = output_write(&files[i], texts[i], strlen(texts[i]));
    return outputs_close(files, opened, is_written);
}

static bool emit_file(const Emit *emit, PleatContext *context, Input *input) {
    char header[PATH_MAX] = "";
    size_t length = strlen(emit->output);
    if (strcmp(emit->output, "-") != 0) {
        if (length < 2 || length >= sizeof header || strcmp(emit->output + length - 2, ".c") != 0)
            return report("-o takes the name of a C file, such as model.c, not '%s'", emit->output);
        snprintf(header, sizeof header, "%.*sh", (int)length - 1, emit->output);
    }
    PleatModule *module = input_read_module(input, emit->path, context, NULL);
    PleatCode code;
    return module && succeeded(context, pleat_emit_c(module, &emit->options, emit->name, &code)) &&
           write_code(&code, emit->output, header);
}

static int emit_main(const Argument *arguments, size_t count) {
    Emit emit = {.output = "-"};
    for (size_t i = 0; i < count; i++)
        take_argument(&emit, &arguments[i]);
    PleatContext *context = new_context();
    Input input = {0};
    bool done = context && emit_file(&emit, context, &input);
    pleat_context_destroy(context);
    input_close(&input);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

const Command emit_command = {
    .name = "emit-c",
    .usage = "[flags] FILE",
    .summary = "Write a function as C, with the kernels that `run` compiles",
    .flags = flags,
    .flag_count = FLAG_COUNT,
    .least_operands = 1,
    .most_operands = 1,
    .usage_status = EXIT_FAILURE,
    .run = emit_main,
};
