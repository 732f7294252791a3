// `pleat opt`: read a file, run passes, print the result.
#include "check.h"
#include "foreign.h"
#include "input.h"
#include "output.h"
#include "stats.h"

#include <pleat/fusion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPLIT_MARK "// -----"

typedef enum {
    FLAG_OUTPUT,
    FLAG_PASS_PIPELINE,
    FLAG_SHORT_PIPELINE,
    FLAG_SPLIT,
    FLAG_GENERIC,
    FLAG_DEBUGINFO,
    FLAG_LOCAL_SCOPE,
    FLAG_ELIDE,
    FLAG_PRINT_AFTER_ALL,
    FLAG_PRINT_SIZES,
    FLAG_PRINT_GRAPH,
    FLAG_VERIFY_EACH,
    FLAG_CHECK,
    FLAG_STATS,
    FLAG_TIMING,
    FLAG_THREADS,
    FLAG_NO_THREADS,
    FLAG_ALLOW_UNREGISTERED,
    FLAG_FOREIGN,
    FLAG_COUNT = FLAG_FOREIGN + FOREIGN_FLAG_COUNT
} OptFlag;

static const Flag flags[FLAG_COUNT] = {
    [FLAG_OUTPUT] = {"o", "OUT", "Write to OUT, which is replaced only on success"},
    [FLAG_PASS_PIPELINE] = {"pass-pipeline", "PASSES",
                            "Run passes, as in 'builtin.module(func.func(cse))'"},
    [FLAG_SHORT_PIPELINE] = {"p", "PASSES", "The same"},
    [FLAG_SPLIT] = {"split-input-file", NULL, "Treat the parts between '" SPLIT_MARK "' apart"},
    [FLAG_GENERIC] = {"mlir-print-op-generic", NULL, "Print ops in the generic form"},
    [FLAG_DEBUGINFO] = {"mlir-print-debuginfo", NULL, "Print locations"},
    [FLAG_LOCAL_SCOPE] = {"mlir-print-local-scope", NULL, "Print attributes without aliases"},
    [FLAG_ELIDE] = {"mlir-elide-elementsattrs-if-larger", "N",
                    "Leave out constants of more than N elements"},
    [FLAG_PRINT_AFTER_ALL] = {"mlir-print-ir-after-all", NULL,
                              "Print the IR to standard error after each pass"},
    [FLAG_PRINT_SIZES] = {"print-sizes", NULL,
                          "Print the result's size formulas and ranges to standard error"},
    [FLAG_PRINT_GRAPH] = {"print-fusion-graph", NULL,
                          "Print the graphs that fusion passes plan to standard error"},
    [FLAG_VERIFY_EACH] = {"verify-each", NULL, "Verify the IR after each pass"},
    [FLAG_CHECK] = {"check", "[=strict]",
                    "Compare runs before and after each pass; strict needs a verdict"},
    [FLAG_STATS] = {"stats", NULL, "Report counts before and after, and time per phase"},
    [FLAG_TIMING] = {"mlir-timing", NULL, "Report time per phase"},
    [FLAG_THREADS] = {"threads", "N", "Use at most N threads (default: one a processor)"},
    [FLAG_NO_THREADS] = {"mlir-disable-threading", NULL, "The same as --threads=1"},
    [FLAG_ALLOW_UNREGISTERED] = {"allow-unregistered-dialect", NULL,
                                 "Always so: other dialects pass through in generic form"},
    FOREIGN_FLAGS,
};

typedef struct {
    const char *input_path, *output_path;
    bool on[FLAG_COUNT];
    bool is_strict; // Of --check.
    size_t elide_above, threads;
    PleatContext *pipeline_context; // Each chunk has a context of its own.
    PleatPipeline *pipeline;
    ForeignOps foreign;
    OutputFile output;
    Stats stats;
} Opt;

// Other tools would take text under this name for bytecode.
static bool check_output_name(const char *path) {
    const char *suffix = strrchr(path, '.');
    return !suffix || strcmp(suffix, ".mlirbc") != 0 ||
           report("pleat writes text, not bytecode; for '%s', run it as a plugin: mlir-opt "
                  "--load-pass-plugin=libpleat-mlir.so -p 'builtin.module(pleat)' --emit-bytecode",
                  path);
}

static bool take_argument(Opt *opt, const Argument *argument) {
    switch (argument->flag) {
    case ARGUMENT_OPERAND:
        opt->input_path = argument->value;
        return true;
    case ARGUMENT_PASS:
        return succeeded(opt->pipeline_context,
                         pleat_pipeline_add(opt->pipeline, argument->name, argument->value));
    case FLAG_PASS_PIPELINE:
    case FLAG_SHORT_PIPELINE:
        return succeeded(opt->pipeline_context,
                         pleat_pipeline_parse(opt->pipeline, argument->value));
    case FLAG_OUTPUT:
        opt->output_path = argument->value;
        return check_output_name(argument->value);
    case FLAG_CHECK:
        opt->on[FLAG_CHECK] = argument->on;
        opt->is_strict = argument->value && strcmp(argument->value, "strict") == 0;
        return true;
    case FLAG_THREADS:
        return argument_number(argument, &opt->threads);
    default:
        opt->on[argument->flag] = argument->on;
        return argument->flag != FLAG_ELIDE || argument_number(argument, &opt->elide_above);
    }
}

static bool configure(Opt *opt, const Argument *arguments, size_t count) {
    PleatContext *context = opt->pipeline_context = new_context();
    if (!context || !succeeded(context, pleat_pipeline_create(context, &opt->pipeline)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!take_argument(opt, &arguments[i]))
            return false;
    return stats_init(&opt->stats, opt->pipeline);
}

static PleatStatus print(const Opt *opt, PleatModule *module, PleatWrite *write, void *user) {
    PleatPrintOptions options = {.generic = opt->on[FLAG_GENERIC],
                                 .locations = opt->on[FLAG_DEBUGINFO],
                                 .local_scope = opt->on[FLAG_LOCAL_SCOPE],
                                 .elide = opt->on[FLAG_ELIDE],
                                 .elide_above = opt->elide_above};
    return pleat_print(module, &options, write, user);
}

static bool run_step(Opt *opt, PleatContext *context, PleatModule *module, size_t step) {
    const char *name = pleat_pipeline_pass(opt->pipeline, step);
    PleatModule *before = NULL;
    // That pass is meant to refuse inputs.
    bool checks = opt->on[FLAG_CHECK] && strcmp(name, "equal-dims") != 0;
    if (checks && !succeeded(context, pleat_clone(module, &before)))
        return false;
    double start = stats_now();
    if (!succeeded(context, pleat_apply_step(module, opt->pipeline, step)))
        return false;
    opt->stats.step_seconds[step] += stats_now() - start;
    if ((opt->on[FLAG_VERIFY_EACH] || before) && !succeeded(context, pleat_verify(module)))
        return report("pass '%s' left invalid IR, which is a fault in pleat", name);
    if (before && !check_pass(context, before, module, name, opt->is_strict))
        return false;
    if (!opt->on[FLAG_PRINT_AFTER_ALL])
        return true;
    fprintf(stderr, "// -----// IR Dump After %s //----- //\n", name);
    return succeeded(context, print(opt, module, pleat_write_file, stderr));
}

// A part of the input that is read on its own.
typedef struct {
    const char *bytes;
    size_t size;
    PleatReadOptions options;
} Chunk;

static bool transform(Opt *opt, PleatContext *context, const Chunk *chunk) {
    Stats *stats = &opt->stats;
    PleatModule *module;
    double start = stats_now();
    PleatStatus status = pleat_read(context, chunk->bytes, chunk->size, &chunk->options, &module);
    if (!succeeded(context, status))
        return false;
    stats->read_seconds += stats_now() - start;

    if (opt->on[FLAG_STATS])
        stats_add_counts(&stats->before, module);
    for (size_t step = 0; step < pleat_pipeline_length(opt->pipeline); step++)
        if (!run_step(opt, context, module, step))
            return false;
    if (opt->on[FLAG_STATS])
        stats_add_counts(&stats->after, module);
    if (opt->on[FLAG_PRINT_SIZES] &&
        !succeeded(context, pleat_print_sizes(module, pleat_write_file, stderr)))
        return false;

    start = stats_now();
    status = print(opt, module, output_write, &opt->output);
    stats->print_seconds += stats_now() - start;
    return succeeded(context, status);
}

static bool process_chunk(Opt *opt, const Chunk *chunk) {
    PleatContext *context = new_context();
    if (!context)
        return false;
    pleat_set_threads(context, opt->on[FLAG_NO_THREADS] ? 1 : opt->threads);
    declare_foreign_ops(context, &opt->foreign);
    PleatWrite *log = opt->on[FLAG_PRINT_GRAPH] ? pleat_write_file : NULL;
    bool done = succeeded(context, pleat_set_fusion_log(context, log, stderr)) &&
                transform(opt, context, chunk);
    pleat_context_destroy(context);
    return done;
}

// Whether the line is the mark, after any indentation. More dashes make a ruler, not a mark.
static bool is_split_mark(const char *line, const char *end) {
    while (line < end && (*line == ' ' || *line == '\t'))
        line++;
    size_t length = strlen(SPLIT_MARK);
    return (size_t)(end - line) >= length && memcmp(line, SPLIT_MARK, length) == 0 &&
           (line + length == end || line[length] != '-');
}

// Goes on after a chunk that is refused, whose output is then empty.
static bool process_split(Opt *opt, Chunk chunk) {
    const char *end = chunk.bytes + chunk.size;
    bool all_done = true;
    size_t lines = 0;
    for (const char *line = chunk.bytes, *next; line < end && !opt->output.error; line = next) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        next = newline ? newline + 1 : end;
        lines++;
        if (!is_split_mark(line, next))
            continue;
        chunk.size = (size_t)(line - chunk.bytes);
        all_done &= process_chunk(opt, &chunk);
        output_write(&opt->output, SPLIT_MARK "\n", strlen(SPLIT_MARK "\n"));
        chunk.bytes = next;
        chunk.options.lines_before = lines;
    }
    chunk.size = (size_t)(end - chunk.bytes);
    return !opt->output.error && process_chunk(opt, &chunk) && all_done;
}

static bool process_input(Opt *opt, const Input *input) {
    if (!output_open(&opt->output, opt->output_path))
        return false;
    PleatReadOptions options = {
        .name = input->name, .borrow_text = true, .pipeline = opt->pipeline};
    Chunk whole = {input->bytes, input->size, options};
    bool done = opt->on[FLAG_SPLIT] ? process_split(opt, whole) : process_chunk(opt, &whole);
    if (!output_close(&opt->output, done))
        return false;
    if (opt->on[FLAG_STATS])
        stats_print_counts(&opt->stats);
    if (opt->on[FLAG_STATS] || opt->on[FLAG_TIMING])
        stats_print_times(&opt->stats);
    return true;
}

static int run(const Argument *arguments, size_t count) {
    Opt opt = {.input_path = "-", .output_path = "-", .foreign = {arguments, count, FLAG_FOREIGN}};
    Input input = {0};
    bool done = configure(&opt, arguments, count) && input_open(&input, opt.input_path) &&
                process_input(&opt, &input);
    input_close(&input);
    stats_free(&opt.stats);
    pleat_context_destroy(opt.pipeline_context);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

const Command opt_command = {
    .name = "opt",
    .usage = "[flags] [passes] [IN|-] [-o OUT]",
    .summary = "Verify MLIR text, run passes on it and print it",
    .flags = flags,
    .flag_count = FLAG_COUNT,
    .most_operands = 1,
    .takes_passes = true,
    .usage_status = EXIT_FAILURE,
    .run = run,
};
