// `pleat check`: do two files compute the same?
#include "check.h"

#include "input.h"
#include "progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FLAG_TOLERANCE = RUN_FLAG_COUNT, FLAG_COUNT };

static const Flag flags[FLAG_COUNT] = {
    RUN_FLAGS("Compare this function (default: each public one of BEFORE)",
              "Give up on a run after N steps (default: 2^28)",
              "reference, native, or reference,native for BEFORE and AFTER (default: by size)"),
    {"tolerance", "X", "Relative, for computed floats; 0 for equal bits (default: by type)"},
};

typedef struct {
    const char *paths[2];
    size_t path_count;
    const char *tolerance, *engine;
    const char *pass; // Under `pleat opt --check`.
    PleatCheckOptions options;
    Progress progress;
    size_t counts[PLEAT_NO_VERDICT + 1];
} Check;

#define MIXED_ENGINES "reference,native"

static bool take_engine(PleatRunOptions *options, const char *name) {
    bool is_native = strcmp(name, "native") == 0;
    options->engine = is_native ? PLEAT_NATIVE_ENGINE : PLEAT_REFERENCE_ENGINE;
    return is_native || strcmp(name, "reference") == 0 ||
           report("--engine takes 'reference' or 'native', not '%s'", name);
}

bool take_run_flag(PleatRunOptions *options, const Argument *argument) {
    if (argument->flag == FLAG_ENGINE)
        return take_engine(options, argument->value);
    if (argument->flag == FLAG_ANY_SIZE) {
        options->native.any_size = argument->on;
        return true;
    }
    if (argument->flag == FLAG_TARGET) {
        options->native.target = argument->value;
        return true;
    }
    if (argument->flag == FLAG_ENTRY || argument->flag == FLAG_SHAPES) {
        *(argument->flag == FLAG_ENTRY ? &options->entry : &options->shapes) = argument->value;
        return true;
    }
    size_t number;
    if (!argument_number(argument, &number))
        return false;
    if (argument->flag == FLAG_NATIVE_THREADS)
        options->native.threads = number;
    else
        *(argument->flag == FLAG_SEED ? &options->seed : &options->max_steps) = number;
    return true;
}

static bool take_argument(Check *check, const Argument *argument) {
    if (argument->flag == ARGUMENT_OPERAND) {
        check->paths[check->path_count++] = argument->value;
        return true;
    }
    if (argument->flag == FLAG_ENGINE) {
        check->engine = argument->value;
        check->options.native_if_large = false;
        check->options.before_on_reference = strcmp(check->engine, MIXED_ENGINES) == 0;
        if (check->options.before_on_reference)
            return take_engine(&check->options.run, "native");
    }
    if (argument->flag != FLAG_TOLERANCE)
        return take_run_flag(&check->options.run, argument);
    char *end;
    check->tolerance = argument->value;
    check->options.has_tolerance = true;
    check->options.tolerance = strtod(argument->value, &end);
    return (end != argument->value && !*end) ||
           report("--tolerance takes a number such as 1e-5, not '%s'", argument->value);
}

static void print_flag(FILE *stream, const char *flag, const char *value) {
    if (value) {
        fprintf(stream, " --%s ", flag);
        print_word(stream, value);
    }
}

static void print_command(FILE *stream, const Check *check, const PleatFinding *finding) {
    const PleatRunOptions *options = &check->options.run;
    fputs("  to repeat: pleat check", stream);
    for (size_t i = 0; i < LENGTH_OF(check->paths); i++) {
        fputc(' ', stream);
        print_word(stream, check->paths[i]);
    }
    print_flag(stream, "entry", finding->function);
    fprintf(stream, " --seed %" PRIu64, options->seed);
    print_flag(stream, "shapes", finding->shapes ? finding->shapes : options->shapes);
    print_flag(stream, "tolerance", check->tolerance);
    print_flag(stream, "engine", check->engine);
    print_flag(stream, "target", options->native.target);
    if (options->max_steps)
        fprintf(stream, " --max-steps %" PRIu64, options->max_steps);
    fputc('\n', stream);
}

static void print_line(FILE *stream, const char *label, const char *text) {
    fputs(label, stream);
    print_text(stream, text);
    fputc('\n', stream);
}

static void print_finding(FILE *stream, const Check *check, const PleatFinding *finding) {
    bool differs = finding->verdict == PLEAT_DIFFERENT;
    const char *shapes = finding->shapes ? finding->shapes : check->options.run.shapes;
    fputc('@', stream);
    print_text(stream, finding->function);
    if (finding->verdict == PLEAT_SAME)
        fprintf(stream, ": same on these inputs (%zu trial%s)\n", finding->trials,
                finding->trials == 1 ? "" : "s");
    else
        print_line(stream, differs ? ": different: " : ": no verdict: ", finding->reason);
    if (finding->error)
        fputs(finding->error->report, stream);
    if (finding->note)
        print_line(stream, "  note: ", finding->note);
    if (shapes && (differs || finding->error) && !finding->is_lost)
        print_line(stream, "  inputs: ", shapes);
    if (differs && !finding->is_lost)
        print_command(stream, check, finding);
}

static void report_finding(void *user, const PleatFinding *finding) {
    Check *check = user;
    progress_clear(&check->progress);
    check->counts[finding->verdict]++;
    if (!check->pass) {
        print_finding(stdout, check, finding);
        fflush(stdout);
    } else if (finding->verdict != PLEAT_SAME || finding->note) {
        if (finding->verdict != PLEAT_DIFFERENT)
            fprintf(stderr, "pleat: warning: pass '%s' is %s on ", check->pass,
                    finding->verdict == PLEAT_SAME ? "only partly checked" : "unchecked");
        print_finding(stderr, check, finding);
    }
}

static PleatStatus compare(Check *check, PleatModule *before, PleatModule *after,
                           PleatVerdict *verdict) {
    check->options.report = report_finding;
    check->options.user = check;
    progress_attach(&check->progress, &check->options.run);
    PleatStatus status = pleat_check(before, after, &check->options, verdict);
    progress_clear(&check->progress);
    return status;
}

bool check_pass(PleatContext *context, PleatModule *before, PleatModule *after, const char *pass,
                bool is_strict) {
    Check check = {.paths = {"BEFORE", "AFTER"}, .pass = pass, .options.native_if_large = true};
    PleatVerdict verdict;
    if (compare(&check, before, after, &verdict) != PLEAT_OK)
        fprintf(stderr, "pleat: warning: pass '%s' is unchecked: %s\n", pass,
                pleat_error(context)->message);
    if (verdict == PLEAT_DIFFERENT)
        return report("pass '%s' changed what the program computes", pass);
    return verdict == PLEAT_SAME || !is_strict ||
           report("pass '%s' could not be checked, which --check=strict does not allow", pass);
}

// BEFORE may be the input of --legalize-reshapes, so it is read as that pass would read it.
static PleatVerdict check_files(Check *check, PleatContext *context, Input *inputs) {
    PleatVerdict verdict = PLEAT_NO_VERDICT;
    PleatPipeline *legalizing;
    if (!succeeded(context, pleat_pipeline_create(context, &legalizing)) ||
        !succeeded(context, pleat_pipeline_parse(legalizing, "legalize-reshapes")))
        return verdict;
    PleatModule *before = input_read_module(&inputs[0], check->paths[0], context, legalizing);
    PleatModule *after =
        before ? input_read_module(&inputs[1], check->paths[1], context, NULL) : NULL;
    if (!after || !succeeded(context, compare(check, before, after, &verdict)))
        return verdict;
    const size_t *counts = check->counts;
    if (counts[PLEAT_SAME] + counts[PLEAT_DIFFERENT] + counts[PLEAT_NO_VERDICT] > 1) {
        printf("%zu same on these inputs, %zu different, %zu without a verdict\n",
               counts[PLEAT_SAME], counts[PLEAT_DIFFERENT], counts[PLEAT_NO_VERDICT]);
    }
    return verdict;
}

static int run(const Argument *arguments, size_t count) {
    Check check = {.options.native_if_large = true};
    for (size_t i = 0; i < count; i++)
        if (!take_argument(&check, &arguments[i]))
            return PLEAT_NO_VERDICT;
    if (strcmp(check.paths[0], "-") == 0 && strcmp(check.paths[1], "-") == 0) {
        report("only one of BEFORE and AFTER can be standard input");
        return PLEAT_NO_VERDICT;
    }
    PleatContext *context = new_context();
    Input inputs[2] = {0};
    PleatVerdict verdict = context ? check_files(&check, context, inputs) : PLEAT_NO_VERDICT;
    pleat_context_destroy(context);
    input_close(&inputs[0]);
    input_close(&inputs[1]);
    // The usual status of a failed write would say that the files differ.
    if (fflush(stdout) != 0 || ferror(stdout)) {
        report("cannot write to standard output");
        return PLEAT_NO_VERDICT;
    }
    return (int)verdict;
}

const Command check_command = {
    .name = "check",
    .usage = "[flags] BEFORE AFTER",
    .summary = "Run two files on the same inputs: exit 0 if same, 1 if different, 2 if unknown",
    .flags = flags,
    .flag_count = FLAG_COUNT,
    .least_operands = 2,
    .most_operands = 2,
    .usage_status = PLEAT_NO_VERDICT,
    .run = run,
};
