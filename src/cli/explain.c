// `pleat explain`: why each reshape that -O leaves has to stay.
#include "foreign.h"
#include "input.h"
#include "output.h"

#include <pleat/fusion.h>

enum { FLAG_JSON, FLAG_DOT, FLAG_FEWEST, FLAG_OUTPUT, FLAG_FOREIGN };
enum { FLAG_COUNT = FLAG_FOREIGN + FOREIGN_FLAG_COUNT };

static const Flag flags[FLAG_COUNT] = {
    {"json", NULL, "Write the reasons for a script to read"},
    {"dot", NULL, "Draw the kernels and what stands between them, for Graphviz"},
    {"fewest-reshapes", NULL, "Explain what that pass leaves, and not -O"},
    {"o", "FILE", "Write to this file (default: standard output)"},
    FOREIGN_FLAGS,
};

static bool explain(const char *path, bool fewest, PleatExplainFormat format,
                    const char *output_path, ForeignOps *foreign) {
    PleatContext *context = new_context();
    if (context)
        declare_foreign_ops(context, foreign);
    Input input = {0};
    PleatModule *module = context ? input_read_module(&input, path, context, NULL) : NULL;
    OutputFile output;
    bool done =
        module && output_open(&output, output_path) &&
        output_close(&output,
                     succeeded(context, (fewest ? pleat_explain_fewest_reshapes : pleat_explain)(
                                            module, format, output_write, &output)));
    pleat_context_destroy(context);
    input_close(&input);
    return done;
}

static int run(const Argument *arguments, size_t count) {
    const char *path = NULL;
    const char *output_path = "-";
    bool wanted[FLAG_COUNT] = {false};
    for (size_t i = 0; i < count; i++) {
        if (arguments[i].flag == ARGUMENT_OPERAND)
            path = arguments[i].value;
        else if (arguments[i].flag == FLAG_OUTPUT)
            output_path = arguments[i].value;
        else
            wanted[arguments[i].flag] = arguments[i].on;
    }
    if (wanted[FLAG_JSON] && wanted[FLAG_DOT])
        return !report("give --json or --dot, not both");
    PleatExplainFormat format = wanted[FLAG_JSON]  ? PLEAT_EXPLAIN_JSON
                                : wanted[FLAG_DOT] ? PLEAT_EXPLAIN_DOT
                                                   : PLEAT_EXPLAIN_TEXT;
    return !explain(path, wanted[FLAG_FEWEST], format, output_path,
                    &(ForeignOps){arguments, count, FLAG_FOREIGN});
}

const Command explain_command = {
    .name = "explain",
    .usage = "[flags] FILE",
    .summary = "List the reshapes that -O leaves, and why each has to stay",
    .flags = flags,
    .flag_count = FLAG_COUNT,
    .least_operands = 1,
    .most_operands = 1,
    .usage_status = 1,
    .run = run,
};
