// `pleat emit-c`: write a function as a C file, its header and its weights.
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
    EMIT_MAX_STEPS,
    FLAG_COUNT
};

static const Flag flags[FLAG_COUNT] = {
    {"o", "NAME.c", "Write this, NAME.h and large NAME.c.weights (default: C to standard output)"},
    {"name", "NAME", "Start the public names with this (default: model)"},
    {"entry", "NAME", "Write this function (default: the only public one, else main)"},
    {"shapes", "LIST", "Fix what the arguments leave open, as in 'tensor<4x6xf32>, index=3'"},
    TARGET_FLAG,
    O0_FLAG,
    {"stand-ins", NULL, "Write seeded values for constants without data"},
    {"max-steps", "N", "Give up sizing the workspace after N steps (default: 2^28)"},
};

typedef struct {
    const char *path, *output, *name;
    PleatRunOptions options;
} Emit;

static bool take_argument(Emit *emit, const Argument *argument) {
    const char **const values[FLAG_COUNT] = {&emit->output, &emit->name, &emit->options.entry,
                                             &emit->options.shapes, &emit->options.native.target};
    if (argument->flag == EMIT_MAX_STEPS) {
        size_t steps = 0;
        bool is_number = argument_number(argument, &steps);
        emit->options.max_steps = steps;
        return is_number;
    }
    if (argument->flag == ARGUMENT_OPERAND)
        emit->path = argument->value;
    else if (argument->flag == EMIT_O0)
        emit->options.native.unoptimised = argument->on;
    else if (argument->flag == EMIT_STAND_INS)
        emit->options.stand_ins = argument->on;
    else
        *values[argument->flag] = argument->value;
    return true;
}

// A C file beside the header or the weights of another would be worse than none of them.
static bool write_files(const char *source, const PleatCode *code, const PleatWeights *weights) {
    char header_path[PATH_MAX];
    char weights_path[PATH_MAX + sizeof ".weights"];
    snprintf(header_path, sizeof header_path, "%.*sh", (int)strlen(source) - 1, source);
    snprintf(weights_path, sizeof weights_path, "%s.weights", source);
    const char *paths[] = {source, header_path, weights_path};
    const char *contents[] = {code->source, code->header, weights->bytes};
    size_t sizes[] = {strlen(code->source), strlen(code->header), weights->size};
    OutputFile files[LENGTH_OF(paths)];
    size_t count = strcmp(source, "-") == 0 ? 1 : weights->size ? 3 : 2;
    size_t opened = 0;
    while (opened < count && output_open(&files[opened], paths[opened]))
        opened++;
    bool is_written = opened == count;
    for (size_t i = 0; i < count && is_written; i++)
        is_written = output_write(&files[i], contents[i], sizes[i]);
    return outputs_close(files, opened, is_written);
}

static bool emit_file(const Emit *emit, PleatContext *context, Input *input) {
    size_t length = strlen(emit->output);
    bool is_file = strcmp(emit->output, "-") != 0;
    if (is_file &&
        (length < 2 || length >= PATH_MAX || strcmp(emit->output + length - 2, ".c") != 0))
        return report("-o takes the name of a C file, such as model.c, not '%s'", emit->output);
    PleatModule *module = input_read_module(input, emit->path, context, NULL);
    if (!module)
        return false;
    PleatCode code;
    PleatWeights weights = {0};
    PleatStatus status =
        is_file ? pleat_emit_c_and_weights(module, &emit->options, emit->name, &code, &weights)
                : pleat_emit_c(module, &emit->options, emit->name, &code);
    return succeeded(context, status) && write_files(emit->output, &code, &weights);
}

static int emit_main(const Argument *arguments, size_t count) {
    Emit emit = {.output = "-"};
    for (size_t i = 0; i < count; i++)
        if (!take_argument(&emit, &arguments[i]))
            return EXIT_FAILURE;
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
