// `pleat run`: run a function, and print or save what it gives.
#include "check.h"
#include "input.h"
#include "output.h"
#include "progress.h"

#include <inttypes.h>
#include <math.h>
#include <pleat/program.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLAG_INPUT = RUN_FLAG_COUNT,
    FLAG_STAND_INS,
    FLAG_OUTPUT,
    FLAG_ALL,
    FLAG_O0,
    FLAG_PRINT_KERNELS,
    FLAG_BENCH,
    FLAG_COUNT
};

enum { MOST_PLACES = 6 };
enum { PRINTED_ELEMENTS = 1000, LAST_ARGUMENT = 1 << 20, BENCH_SECONDS = 1, PRINTED_KERNELS = 10 };

static const Flag flags[FLAG_COUNT] = {
    RUN_FLAGS("Run this function (default: the only public one, else main)",
              "Give up after N steps (default: never)",
              "native (the default where there is a C compiler) or reference"),
    {"input", "[N=]FILE", "Read argument N, or else the next one, from a .npy file"},
    {"stand-ins", NULL, "Use seeded values for missing inputs, data and functions"},
    {"o", "FILE", "Save the next output as a .npy file, and do not print it"},
    {"all", NULL, "Print every element of a large output, or with --bench more kernels"},
    O0_FLAG,
    {"print-kernels", NULL,
     "Run nothing, and print the kernels and the host code as they are lifted"},
    {"bench", NULL, "Print the time of one call and its slowest kernels, and not the outputs"},
};

typedef struct {
    PleatContext *context;
    const char *path;
    PleatRunOptions options;
    bool prints_kernels, prints_all, has_chosen_engine;
    PleatArray *inputs;
    size_t input_count, next_input;
} Run;

static bool read_npy(PleatContext *context, const char *path, PleatArray *array) {
    Input file = {0};
    bool done = input_open(&file, path) &&
                (pleat_npy_read(context, file.bytes, file.size, array) == PLEAT_OK ||
                 report("cannot read '%s': %s", file.name, pleat_error(context)->message));
    input_close(&file);
    return done;
}

static bool take_input(Run *run, const char *value) {
    size_t digits = strspn(value, "0123456789");
    if (digits && value[digits] == '=') {
        run->next_input = strtoull(value, NULL, 10);
        value += digits + 1;
    }
    size_t position = run->next_input++;
    if (position > LAST_ARGUMENT)
        return report("--input takes an argument number of at most %d", LAST_ARGUMENT);
    if (position >= run->input_count) {
        PleatArray *inputs = realloc(run->inputs, (position + 1) * sizeof *inputs);
        if (!inputs)
            return report("out of memory");
        for (run->inputs = inputs; run->input_count <= position; run->input_count++)
            inputs[run->input_count] = (PleatArray){0};
    }
    if (run->inputs[position].element)
        return report("argument %zu has two inputs", position);
    return read_npy(run->context, value, &run->inputs[position]);
}

static bool take_argument(Run *run, const Argument *argument) {
    switch (argument->flag) {
    case ARGUMENT_OPERAND:
        run->path = argument->value;
        return true;
    case FLAG_INPUT:
        return take_input(run, argument->value);
    case FLAG_STAND_INS:
        run->options.stand_ins = argument->on;
        return true;
    case FLAG_OUTPUT:
        return true;
    case FLAG_ALL:
        run->prints_all = argument->on;
        return true;
    case FLAG_PRINT_KERNELS:
        run->prints_kernels = argument->on;
        return true;
    case FLAG_O0:
        run->options.native.unoptimised = argument->on;
        return true;
    case FLAG_BENCH:
        run->options.native.bench_seconds = argument->on ? BENCH_SECONDS : 0;
        return true;
    default:
        run->has_chosen_engine |= argument->flag == FLAG_ENGINE;
        return take_run_flag(&run->options, argument);
    }
}

static bool write_output(const Run *run, const PleatOutput *given, OutputFile *file) {
    if (given->array.undefined) {
        fputs("pleat: warning: ", stderr);
        print_text(stderr, given->name);
        fputs(" has undefined elements, whose values in '", stderr);
        print_text(stderr, file->name);
        fputs("' mean nothing\n", stderr);
    }
    PleatStatus status = pleat_npy_write(run->context, &given->array, output_write, file);
    return succeeded(run->context, status) && output_end(file);
}

// Saves the first `count` outputs in the files that -o names: all of them, or none.
static bool save_outputs(const Run *run, const PleatOutput *given, const Argument *arguments,
                         size_t count) {
    OutputFile *files = malloc((count + 1) * sizeof *files); // malloc() may return NULL for none.
    if (!files)
        return report("out of memory");
    size_t opened = 0;
    bool done = true;
    for (const Argument *argument = arguments; opened < count && done; argument++) {
        if (argument->flag != FLAG_OUTPUT)
            continue;
        if (!output_open(&files[opened], argument->value))
            break;
        done = write_output(run, &given[opened], &files[opened]);
        opened++;
    }
    done = outputs_close(files, opened, done && opened == count);
    free(files);
    return done;
}

static bool print_output(const Run *run, const PleatOutput *output) {
    const PleatArray *array = &output->array;
    print_text(stdout, output->name);
    fputs(": ", stdout);
    for (size_t d = 0; d < array->rank; d++)
        printf("%" PRId64 "x", array->sizes[d]);
    printf("%s%s", array->element, array->rank ? "\n" : " = ");
    size_t limit = run->prints_all ? SIZE_MAX : PRINTED_ELEMENTS;
    PleatStatus status = pleat_array_print(run->context, array, limit, pleat_write_file, stdout);
    return status == PLEAT_WRITE_FAILED ? report("cannot write to standard output")
                                        : succeeded(run->context, status);
}

static void print_timing(const Run *run, const PleatTiming *timing) {
    static const double ms = 1e3, mib = 1 << 20;
    int places = 0; // Enough for four digits, since an exponent would trip scripts.
    while (places < MOST_PLACES && timing->best * pow(10, places) < 1)
        places++;
    printf("best %.*f ms\nmedian %.*f ms of %zu calls in %zu thread%s\n", places, timing->best * ms,
           places, timing->median * ms, timing->calls, timing->threads,
           timing->threads == 1 ? "" : "s");
    printf("peak memory %.1f MiB, of which temporaries %.1f MiB\n",
           (double)timing->peak_bytes / mib, (double)timing->workspace_bytes / mib);
    printf("slowest kernels of %zu launch%s:\n", timing->launches,
           timing->launches == 1 ? "" : "es");
    for (size_t i = 0; i < timing->kernel_count && (run->prints_all || i < PRINTED_KERNELS); i++) {
        const PleatKernelTime *kernel = &timing->kernels[i];
        printf("%10.4f ms %4zux  ", kernel->seconds * ms, kernel->launches);
        print_text(stdout, kernel->file ? kernel->file : "?");
        printf(":%zu:%zu  %s  %s\n", kernel->line, kernel->column, kernel->op, kernel->loops);
    }
}

static bool deliver(const Run *run, const PleatOutputs *given, const Argument *arguments,
                    size_t count) {
    size_t files = 0;
    for (size_t i = 0; i < count; i++)
        files += arguments[i].flag == FLAG_OUTPUT;
    if (files > given->count)
        return report("-o names %zu files, but @%s has %zu outputs", files, given->function,
                      given->count);
    if (given->shapes) {
        fputs("pleat: note: ran with --shapes ", stderr);
        print_word(stderr, given->shapes);
        fputc('\n', stderr);
    }
    if (!save_outputs(run, given->outputs, arguments, files))
        return false;
    if (given->timing)
        print_timing(run, given->timing);
    for (size_t i = files; i < given->count && !given->timing; i++)
        if (!print_output(run, &given->outputs[i]))
            return false;
    return true;
}

// A compiler that the user has named must work, so that is left for the engine to report.
static void settle_engine(Run *run) {
    const char *named = getenv("PLEAT_CC"); // NOLINT(concurrency-mt-unsafe): nothing sets any.
    if (run->has_chosen_engine || run->options.native.bench_seconds ||
        run->options.native.any_size || (named && *named) || pleat_has_native_engine())
        return;
    run->options.engine = PLEAT_REFERENCE_ENGINE;
    fputs("pleat: note: there is no C compiler, so this runs on the slow reference engine\n",
          stderr);
}

static bool run_file(Run *run, Input *input, const Argument *arguments, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!take_argument(run, &arguments[i]))
            return false;
    settle_engine(run);
    if (run->options.native.bench_seconds && run->options.engine != PLEAT_NATIVE_ENGINE)
        return report("--bench times the native engine; give --engine=native");
    PleatModule *module = input_read_module(input, run->path, run->context, NULL);
    if (!module)
        return false;
    if (run->prints_kernels) {
        const char *text;
        return succeeded(run->context, pleat_describe_kernels(module, &run->options, &text)) &&
               (fputs(text, stdout) >= 0 || report("cannot write to standard output"));
    }
    Progress progress;
    PleatOutputs outputs;
    progress_attach(&progress, &run->options);
    PleatStatus status = pleat_run(module, &run->options, run->inputs, run->input_count, &outputs);
    progress_clear(&progress);
    return succeeded(run->context, status) && deliver(run, &outputs, arguments, count);
}

static int run_main(const Argument *arguments, size_t count) {
    Run run = {.context = new_context()};
    run.options.engine = PLEAT_NATIVE_ENGINE;
    Input input = {0};
    bool done = run.context && run_file(&run, &input, arguments, count);
    pleat_context_destroy(run.context);
    input_close(&input);
    free(run.inputs);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

const Command run_command = {
    .name = "run",
    .usage = "[flags] FILE",
    .summary = "Run a function on given or random inputs",
    .flags = flags,
    .flag_count = FLAG_COUNT,
    .least_operands = 1,
    .most_operands = 1,
    .usage_status = EXIT_FAILURE,
    .run = run_main,
};
